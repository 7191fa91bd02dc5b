"""How often `k: "auto"` finds the true k in the five models of Tibshirani, Walther and Hastie (2001).

python -m benchmarks.choice_of_k [--sets 50] [--seed 0] [--model 1 ... 5]
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from analytics.cluster import hierarchical, kmeans, meanshift
from analytics.cluster.scan import Scan
from analytics.cluster.survey import survey_for_k
from analytics.explain.agreement import cross_table
from analytics.journal import Journal
from analytics.recipe.cluster import Hierarchical, KMeans, MeanShift
from analytics.table import Indices, Matrix

Drawn = tuple[Matrix, Indices]


def no_clusters(random: np.random.Generator) -> Drawn:
    return random.uniform(size=(200, 10)), np.zeros(200, dtype=np.intp)


def three_clusters(random: np.random.Generator) -> Drawn:
    groups = np.repeat(np.arange(3), [25, 25, 50])
    return np.array([[0, 0], [0, 5], [5, -3]])[groups] + random.normal(size=(100, 2)), groups


def four_clusters(random: np.random.Generator, dimensions: int, variance: float) -> Drawn:
    """Drawn again until no two points of different clusters lie within 1 of each other."""
    while True:
        groups = np.repeat(np.arange(4), random.choice([25, 50], 4))
        points = random.normal(0, variance**0.5, (4, dimensions))[groups]
        points += random.normal(size=points.shape)
        if cdist(points, points)[groups[:, None] != groups].min() >= 1:
            return points, groups


def two_elongated(random: np.random.Generator) -> Drawn:
    groups = np.repeat(np.arange(2), 100)
    along = np.tile(np.linspace(-0.5, 0.5, 100), 2) + 10 * groups
    return along[:, None] + random.normal(0, 0.1, (200, 3)), groups


MODELS: dict[str, Callable[[np.random.Generator], Drawn]] = {
    "No clusters in 10 dimensions": no_clusters,
    "Three in 2": three_clusters,
    "Four in 3": partial(four_clusters, dimensions=3, variance=5),
    "Four in 10": partial(four_clusters, dimensions=10, variance=1.9),
    "Two elongated in 3": two_elongated,
}


def plain_gap(scan: Scan) -> int:
    """The paper's rule on the same curve: the first k whose gap is within one standard error of the next."""
    enough = scan.gap[:-1] >= (scan.gap - scan.gap_error)[1:]
    return int(np.append(enough, True).argmax()) + 1


def accuracy(labels: Indices, groups: Indices) -> float:
    """The share of objects in the right cluster, after the best one-to-one matching."""
    table = cross_table(labels - 1, groups)
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / len(groups))


def outcomes(points: Matrix, groups: Indices, seed: int) -> dict[str, float]:
    true_k, journal = groups.max() + 1, Journal()
    found, accuracies = {}, {}
    for name, method, options in (
        ("K-Means", kmeans, KMeans(method="kmeans")),
        ("Ward", hierarchical, Hierarchical(method="hierarchical")),
    ):
        survey = survey_for_k(points, points, options, "objects", seed=seed, journal=journal)
        assert survey and survey.k
        found |= {f"{name}, auto": survey.k == true_k, f"{name}, plain gap": plain_gap(survey.scan) == true_k}
        labels = method.cluster(points, options.with_k(survey.k), seed=seed, journal=journal).labels
        accuracies[f"Accuracy, {name}"] = accuracy(labels, groups)
    labels = meanshift.cluster(points, MeanShift(method="meanshift"), seed=seed, journal=journal).labels
    return {
        **found,
        "Mean Shift": labels.max() == true_k,
        **accuracies,
        "Accuracy, Mean Shift": accuracy(labels, groups),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", type=int, nargs="+", choices=range(1, 6), default=range(1, 6))
    given = parser.parse_args()
    for row, number in enumerate(given.model):
        name, model = list(MODELS.items())[number - 1]
        results = [outcomes(*model(np.random.default_rng([given.seed, number, it])), it) for it in range(given.sets)]
        if row == 0:
            print(f"| Model | {' | '.join(results[0])} |\n|---|{'---|' * len(results[0])}")
        shares = (f"{np.mean([result[column] for result in results]):.0%}" for column in results[0])
        print(f"| {name} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        main()
