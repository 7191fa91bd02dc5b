from typing import Literal

from pydantic import ConfigDict, field_validator

from analytics.errors import InputError
from analytics.phrases import counted, quoted
from analytics.recipe import citations as cited
from analytics.recipe.base import option
from analytics.recipe.explain import Study

Model = Literal["svm", "knn", "tree", "linear", "auto"]

MODELS = {
    "svm": "Linear SVM",
    "knn": "Nearest neighbours",
    "tree": "Decision tree",
    "linear": "Logistic or ridge regression",
    "auto": "The best of these, tuned",
}
MODELS_IN_A_SENTENCE = {
    "svm": "a linear SVM",
    "knn": "nearest neighbours",
    "tree": "a decision tree",
    "linear": "a linear model",
    "auto": "a tuned choice of model",
}
SCHEMES = {
    "kfold": "K-fold cross-validation",
    "loo": "Leave one out (jackknife)",
    "bootstrap": "Bootstrap",
    "montecarlo": "Monte Carlo splits",
    "threeway": "Three-way split",
    "grouped": "Non-redundant folds",
}
SPACES = {"values": "The values", "pca": "Principal components", "ca": "Correspondence-analysis axes"}
USUAL_COST, USUAL_NEIGHBORS = 1.0, 5


class Evaluate(Study):
    """Measures how well the values predict an annotation, on objects that the model has not seen."""

    model_config = ConfigDict(title="Evaluate a predictor")
    citations = (cited.SELECTION_BIAS, cited.SCIKIT_LEARN)
    can_be_skipped = True

    target: str = option(..., "Predict", "Classes, or a number.", empty="Choose", names_of="object_column")
    model: Model = option("svm", "Model", "Any tuning is done inside the training data.", labels=MODELS)
    scheme: Literal["kfold", "loo", "bootstrap", "montecarlo", "threeway", "grouped"] = option(
        "kfold", "Test by", "How the data are split into training and test sets.", labels=SCHEMES
    )
    top_features: int | None = option(
        None, "Top features", "Uses only this many, chosen anew in each training set.", empty="All", ge=1
    )
    group: str | None = option(
        None,
        "Keep together",
        "A column such as the donor. No group is split between training and test.",
        empty="Nothing",
        names_of="object_column",
    )
    find_group: bool = option(
        False, "Find the donors", "With nothing named to keep together, uses a column of donors or patients."
    )
    task: Literal["classes", "number"] | None = option(
        None,
        "Predict it as",
        "Text, or a column with two values, is taken as classes.",
        labels={"classes": "Classes", "number": "A number"},
        empty="Found from the column",
        advanced=True,
    )
    positive: str | None = option(
        None, "Positive class", "The class that sensitivity is about.", empty="The rarer class", advanced=True
    )
    rank_by: Literal["f", "variance"] = option(
        "f",
        "Rank features by",
        "The F statistic finds those that follow the target.",
        labels={"f": "F statistic", "variance": "Variance"},
        advanced=True,
    )
    space: Literal["values", "pca", "ca"] = option(
        "values", "Learn from", "Test objects are projected onto the training set's axes.", labels=SPACES, advanced=True
    )
    axes: int = option(10, "Axes", "How many components or axes the model gets.", ge=1, le=1000, advanced=True)
    folds: int = option(5, "Folds", "For k-fold and non-redundant folds.", ge=2, le=1000, advanced=True)
    repeats: int = option(100, "Repeats", "For the bootstrap and Monte Carlo splits.", ge=1, le=1000, advanced=True)
    test_share: float = option(0.2, "Test share", "For Monte Carlo and three-way splits.", gt=0, le=0.5, advanced=True)
    validation_share: float = option(
        0.2, "Validation share", "The part of a three-way split that tunes the model.", gt=0, le=0.4, advanced=True
    )
    similarity: float = option(
        0.9,
        "Similar from",
        "With no column to keep together, non-redundant folds join objects that correlate this well.",
        gt=0,
        le=1,
        advanced=True,
    )
    cost: float | None = option(
        None,
        "Cost (C)",
        "For the SVM and the linear model. Higher fits the training set more closely.",
        empty="1, unless tuned",
        ge=1e-9,
        le=1e9,
        advanced=True,
    )
    neighbors: int | None = option(
        None, "Neighbours", "How many of the nearest vote.", empty="5, unless tuned", ge=1, advanced=True
    )
    max_depth: int | None = option(
        None,
        "Depth of the tree",
        "The most conditions in a rule.",
        empty="Any, unless tuned",
        ge=1,
        le=100,
        advanced=True,
    )
    permutations: int = option(
        0,
        "Permutations",
        "For a p-value, repeats everything this often with the target shuffled.",
        ge=0,
        le=10_000,
        advanced=True,
    )

    @field_validator("positive", mode="before")
    @classmethod
    def _a_number_names_a_class_too(cls, given: object) -> object:
        return str(given) if isinstance(given, int | float) else given

    @property
    def tunes(self) -> bool:
        return self.model == "auto" or self.scheme == "threeway"

    @property
    def joins_similar(self) -> bool:
        return self.scheme == "grouped" and self.group is None

    def scheme_in_words(self) -> str:
        return {
            "kfold": f"{self.folds}-fold cross-validation",
            "loo": "leave-one-out cross-validation",
            "bootstrap": counted(self.repeats, "bootstrap round"),
            "montecarlo": counted(self.repeats, "random split"),
            "threeway": "a three-way split",
            "grouped": f"{self.folds} non-redundant folds",
        }[self.scheme]

    def in_words(self) -> str:
        model = MODELS_IN_A_SENTENCE[self.model]
        return f"{quoted(self.target)} predicted by {model}{self._inputs()} and tested by {self.scheme_in_words()}"

    def methods_sentence(self) -> str:
        ranking = "the F statistic" if self.rank_by == "f" else "variance"
        tested, validating = self.test_share, self.validation_share
        details = {
            "bootstrap": ", each tested on the objects that were not drawn",
            "montecarlo": f", each holding out {tested:.0%}",
            "threeway": f" ({1 - tested - validating:.0%} training, {validating:.0%} validation, {tested:.0%} test)",
        }.get(self.scheme, "")
        sentences = [
            f"{quoted(self.target)} was predicted by {self._model_in_full()}{self._inputs()}, and the predictions were "
            f"tested by {self.scheme_in_words()}{details}.",
            f"Objects with the same {quoted(self.group)} were kept together." if self.group else "",
            f"Objects with a correlation of at least {self.similarity:g} were kept together." * self.joins_similar,
            f"Features were ranked by {ranking}." if self.top_features else "",
            "Any filtering, batch removal, imputation, scaling, feature choice and tuning was learned from each "
            "training set alone.",
            f"The p-value is from {counted(self.permutations, 'permutation')} of the target." * bool(self.permutations),
        ]
        return " ".join(filter(None, sentences))

    def _inputs(self) -> str:
        top = f"the top {counted(self.top_features, 'feature')}" if self.top_features else ""
        axes = {
            "values": "",
            "pca": counted(self.axes, "principal component"),
            "ca": counted(self.axes, "correspondence-analysis dimension"),
        }[self.space]
        return f" on {' of '.join(filter(None, [axes, top]))}" if top or axes else ""

    def _model_in_full(self) -> str:
        if self.model == "auto":
            return "the best of a linear SVM, a linear model, nearest neighbours and a decision tree"
        name, given, usual = {
            "knn": ("k", self.neighbors, USUAL_NEIGHBORS),
            "tree": ("greatest depth", self.max_depth, None),
        }.get(self.model, ("C", self.cost, USUAL_COST))
        value = given or usual
        setting = f" ({name} tuned)" if self.tunes and not given else f" ({name} = {value:g})" if value else ""
        kind = ", logistic for classes and ridge for a number," * (self.model == "linear")
        return f"{MODELS_IN_A_SENTENCE[self.model]}{setting}{kind if self._inputs() else kind[:-1]}"


def require_predictor(options: Evaluate | None) -> None:
    if options is None:
        raise InputError(
            "A second table is labelled by a predictor. Name what to predict (evaluate.target), or leave out the "
            "table to label (to_label)."
        )
