import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from analytics.explain.agreement import adjusted_rand_index, cross_table, normalized_mutual_information
from tests.analytics.examples import cloud, frame, notes, run

RANDOM = np.random.default_rng(0)
PARTITIONS = {
    "unrelated": (RANDOM.integers(4, size=50), RANDOM.integers(7, size=50)),
    "renamed": ([0, 0, 1, 2], [2, 2, 0, 1]),
    "one lump each": ([0, 0, 0], [0, 0, 0]),
    "dust each": ([0, 1, 2], [2, 1, 0]),
    "lump and dust": ([0, 0, 0], [0, 1, 2]),
    "unused labels": ([0, 3, 3, 5], [1, 1, 4, 4]),
    "one object": ([0], [0]),
    "pairs past 64 bits": (np.arange(300_000) % 2, np.arange(300_000) % 4),
}


@pytest.mark.parametrize("name", PARTITIONS)
def test_the_indices_match_scikit_learn(name):
    one, other = map(np.array, PARTITIONS[name])
    table = cross_table(one, other)
    assert adjusted_rand_index(table) == pytest.approx(adjusted_rand_score(one, other), abs=1e-12)
    assert normalized_mutual_information(table) == pytest.approx(normalized_mutual_info_score(one, other), abs=1e-12)


def test_objects_without_a_class_take_no_part():
    classes = np.array(["up", "down", "flat", None] * 10)
    result = run(frame(cloud(), kind=classes), label="kind", cluster={"method": "kmeans", "k": 3})
    known = np.arange(40) % 4 < 3
    labels = result.tables["clusters"]["cluster"][known]
    assert result.summary["cluster"]["ari"] == pytest.approx(adjusted_rand_score(classes[known], labels))
    assert result.summary["cluster"]["nmi"] == pytest.approx(normalized_mutual_info_score(classes[known], labels))
    assert "leaves out 10 objects" in notes(result)
