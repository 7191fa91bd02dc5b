from collections.abc import Iterator
from typing import Literal, Self

from pydantic import model_validator

from analytics.phrases import quoted
from analytics.recipe import citations as cited
from analytics.recipe.base import Options, option
from analytics.recipe.citations import Statement

Scaling = Literal["none", "sum", "max", "center", "zscore", "standardize", "l1", "l2"]

DEPTHS = {"none": "None", "tmm": "TMM (edgeR)", "mrn": "MRN (DESeq2)"}
UNITS = {"none": "Unchanged", "cpm": "CPM", "fpkm": "FPKM", "tpm": "TPM", "cp10k": "Counts per 10,000"}
SCALINGS = {
    "none": "None",
    "sum": "Fraction of the sum",
    "max": "Percentage of the maximum",
    "center": "Centred",
    "zscore": "Z-score",
    "standardize": "Standardized",
    "l1": "Unit L1 norm",
    "l2": "Unit L2 norm",
}

DEPTHS_IN_METHODS = {
    "tmm": Statement("Library sizes were normalized by the trimmed mean of M-values (TMM).", (cited.TMM,)),
    "mrn": Statement("Library sizes were normalized by the median of ratios.", (cited.MEDIAN_OF_RATIOS,)),
}
UNITS_IN_METHODS = {
    "cpm": Statement("Values were expressed as counts per million (CPM)."),
    "fpkm": Statement("Values were expressed as fragments per kilobase per million (FPKM).", (cited.FPKM,)),
    "tpm": Statement("Values were expressed as transcripts per million (TPM).", (cited.TPM,)),
    "cp10k": Statement("Values were expressed as counts per 10,000."),
}
SCALINGS_IN_METHODS = {
    "sum": "divided by its sum",
    "max": "expressed as a percentage of its maximum",
    "center": "centred on its mean",
    "zscore": "converted to z-scores",
    "standardize": "standardized to a mean of 0 and a population variance of 1",
    "l1": "scaled to unit L1 norm",
    "l2": "scaled to unit L2 norm",
}


class Normalize(Options):
    """The steps run in the order of these fields, on all genes."""

    depth: Literal["none", "tmm", "mrn"] = option(
        "none", "Sequencing depth", "Corrects read counts for library size and composition.", labels=DEPTHS
    )
    unit: Literal["none", "cpm", "fpkm", "tpm", "cp10k"] = option(
        "none", "Unit", "FPKM and TPM need each gene's length.", labels=UNITS
    )
    floor: float | None = option(None, "Floor", "Raises smaller values to this one.", empty="None", advanced=True)
    log2: bool = option(False, "Take log2", "Keeps a few very high genes from deciding everything.")
    pseudocount: float = option(1.0, "Pseudocount", "Added before the log, so that zero has one.", ge=0, advanced=True)
    quantile: bool = option(False, "Quantile normalization", "Gives all samples one distribution.", advanced=True)
    remove_batch: str | None = option(
        None, "Remove batch", "The sample-sheet column that names the batches.", empty="None", names_of="sample_column"
    )
    keep_effect: str | None = option(
        None,
        "Protect the effect of",
        "The column of interest, which batch removal must leave alone.",
        empty="Nothing",
        names_of="sample_column",
    )
    average_by: str | None = option(
        None, "Average replicates by", "One mean for each group of this column.", empty="None", names_of="sample_column"
    )
    scale_samples: Scaling = option(
        "none", "Scale each sample", "Applied to each sample across its genes.", labels=SCALINGS, advanced=True
    )
    scale_genes: Scaling = option(
        "none", "Scale each gene", "Z-scores group genes by their pattern, not by their level.", labels=SCALINGS
    )

    @model_validator(mode="after")
    def _steps_agree(self) -> Self:
        if self.unit == "tpm" and self.depth != "none":
            raise ValueError(
                f"TPM divides each sample by its own total, which would cancel {self.depth.upper()}. Set the "
                "sequencing depth (normalize.depth) to none, or choose CPM or FPKM as the unit (normalize.unit)."
            )
        if self.keep_effect is not None and self.remove_batch is None:
            raise ValueError(
                "An effect is protected (normalize.keep_effect) only while a batch is removed. Name the batch column "
                "(normalize.remove_batch), or protect nothing."
            )
        return self

    @property
    def scales_prepared_values(self) -> bool:
        """Whether the values just before scaling differ both from the input and from the end result."""
        unscaled = self.model_copy(update={"scale_samples": "none", "scale_genes": "none"})
        return 0 < len(unscaled.in_words()) < len(self.in_words())

    def in_words(self) -> list[str]:
        steps = [
            (self.depth != "none", self.depth.upper()),
            (self.unit != "none", UNITS[self.unit]),
            (self.floor is not None, f"floor at {self.floor or 0:g}"),
            (self.log2, "log2"),
            (self.quantile, "quantile normalization"),
            (self.remove_batch is not None, f'batch "{self.remove_batch}" removed'),
            (self.keep_effect is not None, f'"{self.keep_effect}" protected'),
            (self.average_by is not None, f'averaged by "{self.average_by}"'),
            (self.scale_samples != "none", f"samples scaled ({SCALINGS[self.scale_samples].lower()})"),
            (self.scale_genes != "none", f"genes scaled ({SCALINGS[self.scale_genes].lower()})"),
        ]
        return [words for chosen, words in steps if chosen]

    def methods_statements(self, gene: str, sample: str) -> Iterator[Statement]:
        """`gene` and `sample` are what one row and one column are called."""
        if self.depth != "none":
            yield DEPTHS_IN_METHODS[self.depth]
        if self.unit != "none":
            yield UNITS_IN_METHODS[self.unit]
        if self.floor is not None:
            yield Statement(f"Values below {self.floor:g} were raised to that floor.")
        if self.log2:
            yield Statement(
                f"The data were transformed to log2(x{f' + {self.pseudocount:g}' * bool(self.pseudocount)})."
            )
        if self.quantile:
            yield Statement(f"The {sample}s were quantile-normalized.", (cited.QUANTILES,))
        if self.remove_batch is not None:
            kept = "" if self.keep_effect is None else f" that preserved the effect of {quoted(self.keep_effect)}"
            yield Statement(
                f"The batch effect of {quoted(self.remove_batch)} was removed with a linear model{kept}, as by "
                "limma's removeBatchEffect.",
                (cited.LIMMA,),
            )
        if self.average_by is not None:
            yield Statement(f"Replicates were averaged by {quoted(self.average_by)}.")
        for noun, scaling in ((sample, self.scale_samples), (gene, self.scale_genes)):
            if scaling != "none":
                yield Statement(f"Each {noun} was {SCALINGS_IN_METHODS[scaling]}.")
