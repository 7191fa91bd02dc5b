"""scikit-learn's models, each with the one setting that can be tuned."""

from typing import Any, NamedTuple

import numpy as np

from analytics.evaluate.target import Target
from analytics.recipe.evaluate import USUAL_COST, USUAL_NEIGHBORS, Evaluate
from analytics.table import Matrix, Vector

# The usual value comes first, and so wins a tie.
TRIED: dict[str, tuple[float | None, ...]] = {
    "svm": (USUAL_COST, 0.01, 100),
    "linear": (USUAL_COST, 0.01, 100),
    "knn": (USUAL_NEIGHBORS, 1, 15),
    "tree": (None, 3),
}
# On large unscaled values that overlap, libsvm would go on for hours.
SVM_STEPS, SVM_STEPS_PER_OBJECT, LOGISTIC_STEPS = 100_000, 100, 1000


class Setting(NamedTuple):
    model: str
    value: float | None

    def in_words(self, *, of_classes: bool) -> str:
        if self.model == "knn":
            return "the nearest neighbour" if self.value == 1 else f"{self.value:g} nearest neighbours"
        if self.model == "tree":
            return f"a decision tree of depth {self.value:g}" if self.value else "a full decision tree"
        name = "a linear SVM" if self.model == "svm" else "logistic regression" if of_classes else "ridge regression"
        return f"{name} with C = {self.value:g}"


class Answers(NamedTuple):
    """`scores` has a column per class. `gaps` lie between the two highest decision values, and are NaN without any."""

    predicted: np.ndarray
    scores: Matrix
    gaps: Vector
    converged: bool = True


def settings_for(options: Evaluate) -> list[Setting]:
    """Those to choose among. What the recipe fixes is not tuned."""
    fixed = {"svm": options.cost, "linear": options.cost, "knn": options.neighbors, "tree": options.max_depth}
    models = list(TRIED) if options.model == "auto" else [options.model]
    settings = [Setting(name, value) for name in models for value in ([fixed[name]] if fixed[name] else TRIED[name])]
    return settings if options.tunes else settings[:1]


def answers_of(setting: Setting, train: Matrix, target: Target, test: Matrix, seed: int) -> Answers:
    from sklearn import config_context

    # Its compiled search for neighbours breaks ties by the number of threads, and its checks outlast a small fit.
    with config_context(assume_finite=True, skip_parameter_validation=True, enable_cython_pairwise_dist=False):
        if setting.model != "tree":
            # It changes no answer, and the solvers keep their digits.
            centre = train.mean(axis=0)
            train, test = train - centre, test - centre
        # libsvm is far slower than BLAS at these products.
        products = setting.model == "svm" and len(train) <= train.shape[1]
        if products:
            train, test = train @ train.T, test @ train.T
        model = _model(setting, len(train), bool(target.classes), products, seed)
        return _classify(model, train, target, test) if target.classes else _regress(model, train, target.values, test)


def _model(setting: Setting, objects: int, of_classes: bool, products: bool, seed: int) -> Any:
    if setting.model == "svm":
        from sklearn.svm import SVC, SVR

        kernel, steps = "precomputed" if products else "linear", SVM_STEPS + SVM_STEPS_PER_OBJECT * objects
        return (SVC if of_classes else SVR)(kernel=kernel, C=setting.value, gamma=1, max_iter=steps)
    if setting.model == "tree":
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        tree = DecisionTreeClassifier if of_classes else DecisionTreeRegressor
        return tree(max_depth=setting.value, random_state=seed)
    assert setting.value
    if setting.model == "knn":
        from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

        voters = min(int(setting.value), objects)
        return (KNeighborsClassifier if of_classes else KNeighborsRegressor)(voters, algorithm="brute")
    from sklearn.linear_model import LogisticRegression, Ridge

    if of_classes:
        return LogisticRegression(alpha=1 / setting.value, max_iter=LOGISTIC_STEPS)
    return Ridge(1 / setting.value, solver="svd")


def _classify(model: Any, train: Matrix, target: Target, test: Matrix) -> Answers:
    present, gaps, converged = np.unique(target.values), np.full(len(test), np.nan), True
    scores = np.zeros((len(test), len(target.classes)))
    if not hasattr(model, "decision_function"):
        scores[:, present] = model.fit(train, target.values).predict_proba(test)
        return Answers(scores.argmax(axis=1), scores, gaps)
    columns = []
    for code in present[1:] if len(present) <= 2 else present:
        columns.append(_decisions(model.fit(train, target.values == code), test))
        converged &= _converged(model)
    decisions = np.column_stack([-columns[0], *columns] if len(present) == 2 else columns or [np.ones(len(test))])
    if len(present) > 1:
        gaps = np.ptp(np.sort(decisions, axis=1)[:, -2:], axis=1)
    # A class that the training set lacks comes last.
    scores[:] = np.minimum(decisions.min(axis=1, keepdims=True), 0) - 1
    scores[:, present] = decisions
    return Answers(scores.argmax(axis=1), scores, gaps, converged)


def _decisions(model: Any, test: Matrix) -> Vector:
    """As `decision_function` gives them, without its checks, and without libsvm's walk over the support vectors."""
    if getattr(model, "kernel", None) == "precomputed":
        return test[:, model.support_] @ model.dual_coef_[0] + model.intercept_
    return test @ model.coef_[0] + model.intercept_


def _regress(model: Any, train: Matrix, numbers: Vector, test: Matrix) -> Answers:
    """The target is standardized, so that an SVM's cost and margin mean the same in any unit."""
    mean, spread = numbers.mean(), numbers.std() or 1
    predicted = model.fit(train, (numbers - mean) / spread).predict(test) * spread + mean
    return Answers(predicted, np.empty((len(test), 0)), np.full(len(test), np.nan), _converged(model))


def _converged(model: Any) -> bool:
    return getattr(model, "max_iter", None) is None or bool(np.max(model.n_iter_) < model.max_iter)
