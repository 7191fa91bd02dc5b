from typing import Literal, Self

from pydantic import ConfigDict, model_validator

from analytics.phrases import quoted
from analytics.recipe import citations as cited
from analytics.recipe.base import option
from analytics.recipe.explain import Study

TESTS = {"moderated": "Moderated t (limma)", "welch": "Welch’s t", "student": "Student’s t"}


class Compare(Study):
    """Finds the genes that differ between two groups of samples."""

    model_config = ConfigDict(title="Compare groups")
    citations = (cited.MODERATED_T, cited.FALSE_DISCOVERIES)

    by: str = option(..., "Groups in", "A column of the sample sheet.", empty="Choose", names_of="sample_column")
    groups: list[str] = option(
        ..., "The two groups", "A positive fold change is higher in the first.", names_of="groups"
    )
    test: Literal["moderated", "welch", "student"] = option(
        "moderated", "Test", "The moderated test has the most power with few samples.", labels=TESTS
    )
    block: str | None = option(
        None,
        "Block",
        "A batch or a pairing to allow for.",
        empty="The removed batch, if any",
        names_of="sample_column",
    )
    replicate: str | None = option(
        None,
        "Pool by",
        "A column such as the donor. Its cells in each group are pooled into one replicate.",
        empty="Cells’ donors",
        names_of="sample_column",
        advanced=True,
    )
    find_replicate: bool = option(
        True, "Find the donors of cells", "Without pooling, the p-values of cells are far too small.", advanced=True
    )
    alpha: float = option(
        0.05, "Significant below", "The adjusted p-value that counts as significant.", gt=0, le=1, advanced=True
    )
    significant_only: bool = option(
        False, "Analyse only the significant genes", "The groups will then separate by construction.", advanced=True
    )

    @model_validator(mode="before")
    @classmethod
    def _numbers_name_groups_too(cls, given: object) -> object:
        if isinstance(given, dict) and isinstance(groups := given.get("groups"), list):
            return given | {"groups": [str(it) if isinstance(it, int | float) else it for it in groups]}
        return given

    @model_validator(mode="after")
    def _two_groups(self) -> Self:
        if len(self.groups) != 2 or len(set(self.groups)) != 2:
            raise ValueError("Name two different groups to compare (compare.groups).")
        if self.block is not None and self.test != "moderated":
            raise ValueError(
                f"{TESTS[self.test]} test cannot allow for a block of batches or pairs, such as {quoted(self.block)} "
                "(compare.block, or normalize.remove_batch). Use the moderated test (compare.test)."
            )
        return self

    def in_words(self) -> str:
        only = ", keeping only the significant genes" * self.significant_only
        pooled = f", pooled by {quoted(self.replicate)}" if self.replicate else ""
        return f"{quoted(self.groups[0])} against {quoted(self.groups[1])} by {TESTS[self.test]}{pooled}{only}"

    def methods_sentence(self) -> str:
        test = {
            "moderated": "the moderated t-test with a mean-variance trend, as in limma",
            "welch": "Welch’s t-test",
            "student": "Student’s t-test",
        }[self.test]
        block = f", with {quoted(self.block)} as a blocking factor" if self.block else ""
        only = " Only those genes were analysed further." * self.significant_only
        return (
            f"The groups {quoted(self.groups[0])} and {quoted(self.groups[1])} of {quoted(self.by)} were compared for "
            f"each expressed gene by {test}{block}, on the log values before any batch removal or scaling. P-values "
            f"were adjusted by the Benjamini–Hochberg method, and called significant below {self.alpha:g}.{only}"
        )
