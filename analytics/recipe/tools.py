"""The options of the tools that need no job: scoring predictions, and single tests."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.recipe.base import Options, option

MOST_VALUES = 10_000
LARGEST_COUNT = 10**12
LARGEST_VALUE = 1e50

Name = Annotated[str, Field(max_length=500)]
Count = Annotated[int, Field(ge=0, le=LARGEST_COUNT)]
Number = Annotated[float, Field(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
# Text as it was typed or pasted, or a list.
Values = str | list[Annotated[float, Field(allow_inf_nan=True)] | None]
Alternative = Literal["two_sided", "less", "greater"]

HOW_TO_TYPE = f"Up to {MOST_VALUES:,} numbers, on lines of their own or with spaces between them."


class ScoreColumns(Options):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    actual: Name | None = option(None, "Actual column", "The name of the column that holds the truth.")
    predicted: Name | None = option(None, "Predicted column", "It may hold classes, scores or numbers.")
    positive: Name | None = option(
        None, "Positive class", "The class to be found. By default the rarer; for scores, the one that scores high."
    )
    threshold: float | None = option(None, "Threshold", "Scores from this one up count as positive.", advanced=True)
    task: Literal["classes", "number"] | None = option(
        None,
        "Task",
        "Whether the actual values are classes or amounts.",
        labels={"classes": "Classes", "number": "A number"},
        empty="Guessed",
        advanced=True,
    )
    decimal: Literal[".", ","] | None = option(
        None,
        "Decimal mark",
        "Settles numbers like 1,200.",
        labels={".": "Point", ",": "Comma"},
        empty="Found from the numbers",
        advanced=True,
    )
    sheet: Name | None = option(None, "Sheet", "Of a workbook that has several.", advanced=True)


class ScoreCells(Options):
    model_config = ScoreColumns.model_config

    tp: Count = option(..., "True positives", "Positive, and called so.")
    fn: Count = option(..., "False negatives", "Positive, but missed.")
    fp: Count = option(..., "False positives", "Negative, but called positive.")
    tn: Count = option(..., "True negatives", "Negative, and called so.")
    positive: Name | None = option(None, "Name of the positive class", "Optional.")


class SingleTest(Options):
    alternative: Alternative = option(
        "two_sided",
        "Direction",
        "Choose it before you look at the data.",
        labels={"two_sided": "Different", "less": "Lower", "greater": "Higher"},
    )
    confidence: float = option(0.95, "Confidence", "Of the interval, as a fraction.", ge=0.5, le=0.9999)


class ZTest(SingleTest):
    values: Values | None = option(None, "Values", HOW_TO_TYPE)
    sample_mean: Number | None = option(None, "Sample mean", "In place of the values.")
    size: Count | None = option(None, "Sample size", "In place of the values.", ge=1)
    mean: Number = option(..., "Mean to test against", "What the population’s mean is supposed to be.")
    sd: Number | None = option(None, "Standard deviation", "The population’s. Without it, that of the values.", gt=0)


class TTest(SingleTest):
    first: Values = option(..., "First group", HOW_TO_TYPE)
    second: Values = option(..., "Second group", "For pairs, in the order of the first.")
    test: Literal["welch", "student", "paired"] = option(
        "welch",
        "Test",
        "Student’s assumes that both groups vary alike.",
        labels={"welch": "Welch’s", "student": "Student’s", "paired": "Paired"},
    )


class ProportionTest(SingleTest):
    count: Count = option(..., "Count", "How many of the sample have the trait.")
    size: Count = option(..., "Sample size", "How many were looked at.", ge=1)
    proportion: float = option(..., "Proportion to test against", "A fraction, such as 0.25.", ge=1e-12, lt=1)
    population: Count | None = option(None, "Population size", "Optional: for the finite-population correction.")


TESTS: dict[str, type[SingleTest]] = {"z": ZTest, "t": TTest, "proportion": ProportionTest}


def checked[Tool: Options](tool: type[Tool], given: Mapping[str, Any]) -> Tool:
    """An option that is None or blank counts as left out, as in a form."""
    filled = {key: it for key, it in given.items() if it is not None and not (isinstance(it, str) and not it.strip())}
    try:
        return tool.model_validate(filled)
    except ValidationError as error:
        faults = {fault["loc"][0]: fault for fault in error.errors()}
        raise InputError(" ".join(_sentence(tool, fault) for fault in list(faults.values())[:5])) from None


def called(tool: type[Options], key: str) -> str:
    """An option as both the page and a script know it."""
    title = tool.model_fields[key].title or key
    return title if title.lower() == key else f"{title} ({key})"


def _sentence(tool: type[Options], fault: ErrorDetails) -> str:
    key = str(fault["loc"][0])
    if key not in tool.model_fields:
        return f"There is no option {quoted(key)} here. The options are {', '.join(tool.model_fields)}."
    if fault["type"] == "missing":
        return f"{called(tool, key)} must be given."
    reason = fault["msg"].replace("Input should", "it should").partition(", unable")[0]
    return f"{called(tool, key)} cannot be {quoted(str(fault['input']))}: {reason}."


def score_options(given: Mapping[str, Any], *, has_table: bool) -> ScoreColumns | ScoreCells:
    if has_table == any(given.get(cell) is not None for cell in ("tp", "fp", "fn", "tn")):
        raise InputError(
            "Give either a table with actual and predicted columns, or the four cells of a confusion matrix: tp, fp, "
            "fn and tn."
        )
    if has_table:
        return checked(ScoreColumns, given)
    cells = checked(ScoreCells, given)
    if not cells.tp + cells.fp + cells.fn + cells.tn:
        raise InputError("All four cells are 0, so there is nothing to score.")
    return cells
