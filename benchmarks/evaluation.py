"""Leave-one-out with feature choice on the Golub table, beside scikit-learn. `python -m benchmarks.evaluation`"""

import sys
from functools import partial

import numpy as np
from joblib import parallel_config
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from analytics import analyse
from analytics.evaluate.problem import problem_of
from analytics.evaluate.trials import held_out
from benchmarks.contest import Contest, print_heading, run_contest, unthrottle_blas
from benchmarks.tables import REAL_DATA


def contest(top_features: int, scaling: str) -> Contest:
    evaluate = {"target": "class", "scheme": "loo", "top_features": top_features}
    recipe = {"objects": "samples", "normalize": {"scale_genes": scaling}, "evaluate": evaluate}
    table, classes = (REAL_DATA / f"golub_all_aml_train.{ending}" for ending in ("gct", "cls"))
    analysis = analyse(table, recipe, samples=classes)._analysis
    problem = problem_of(analysis)
    # Choosing before scaling is the peer's fastest order, and changes no F statistic.
    scaler = [StandardScaler()] if scaling == "standardize" else []
    pipeline = make_pipeline(SelectKBest(k=top_features), *scaler, SVC(kernel="linear"))

    def ours() -> np.ndarray:
        with threadpool_limits(1, "blas"):
            return held_out(problem_of(analysis)).answers.predicted

    def theirs(backend: str) -> np.ndarray:
        with parallel_config(backend, n_jobs=1 if backend == "sequential" else -1):
            return cross_val_predict(pipeline, problem.material.values, problem.target.values, cv=LeaveOneOut())

    work = f"Top {top_features:,} genes{', standardized' * bool(scaler)}"
    peers = [partial(theirs, backend) for backend in ("sequential", "threading", "loky")]
    return Contest(work, "scikit-learn", 2, ours, peers, np.array_equal)


def main() -> int:
    unthrottle_blas()
    print_heading("Leave-one-out with a linear SVM: Golub, 7,129 × 38")
    agreed = [run_contest(contest(*case)) for case in [(50, "none"), (50, "standardize"), (1000, "standardize")]]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
