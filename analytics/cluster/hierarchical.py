import numpy as np

from analytics.cluster.clustering import Clustering, refuse_k_above
from analytics.cluster.linkage import centres
from analytics.cluster.linkage.chain import merges_by_chain
from analytics.cluster.linkage.clusters import LARGEST, MEAN, SMALLEST, Rule
from analytics.cluster.linkage.spanning import merges_by_spanning
from analytics.cluster.numbering import numbered_by_size
from analytics.cluster.tree import cut_tree, tree_of
from analytics.engine.space import Distinct, distinct_rows, in_space
from analytics.engine.tiles import EUCLIDEAN, GIVEN, MANHATTAN, SQUARED
from analytics.journal import Journal
from analytics.limits import limits
from analytics.recipe.cluster import Hierarchical, Linkage
from analytics.table import Matrix, Vector

ON_CENTRES = {
    ("ward.d2", EUCLIDEAN): centres.Rule(ward=True),
    ("centroid", EUCLIDEAN): centres.Rule(),
    ("median", EUCLIDEAN): centres.Rule(halves=True),
    ("ward.d", SQUARED): centres.Rule(ward=True),
    ("average", SQUARED): centres.Rule(spread=True),
    ("mcquitty", SQUARED): centres.Rule(spread=True, halves=True),
}
ON_ROWS = {
    "ward.d2": Rule(MEAN, ward=True, squared=True),
    "ward.d": Rule(MEAN, ward=True),
    "average": Rule(MEAN),
    "mcquitty": Rule(MEAN, halves=True),
    "complete": Rule(LARGEST),
    "single": Rule(SMALLEST),
}
BYTES_FOR_ROWS = 5_000_000_000
# Ward is the recommended linkage, so under a correlation too a job on a transcriptome stays within 1.5 GB.
BYTES_FOR_WARD_ROWS = 500_000_000


def cluster(points: Matrix, options: Hierarchical, *, seed: int, journal: Journal) -> Clustering:
    """The whole tree, exactly, in time that grows with the square of the objects and memory that does not."""
    points, form = in_space(points, options.distance)
    distinct = distinct_rows(points)
    refuse_k_above(len(distinct.first), options.count)
    tree = tree_of(_merges(points, form, distinct, options.linkage, journal))
    return cut_into(tree, options.count)


def cut_into(tree: Matrix, k: int) -> Clustering:
    return Clustering(numbered_by_size(cut_tree(tree, k)), tree)


def _merges(points: Matrix, form: int, distinct: Distinct, linkage: Linkage, journal: Journal) -> Matrix:
    copies = np.setdiff1d(np.arange(len(points)), distinct.first, assume_unique=True)
    at_no_height = np.column_stack([distinct.first[distinct.of_row[copies]], copies, np.zeros(len(copies))])
    if len(distinct.first) == 1:
        return at_no_height
    # In a table sorted by expression each row would be nearer than all before it, and the searches could skip none.
    shuffle = np.random.default_rng(0).permutation(len(distinct.first))
    rows = distinct.first[shuffle]
    unique = points[np.ix_(rows, rows)] if form == GIVEN else points[rows]
    merges = _merges_of_distinct(unique, form, distinct.weights[shuffle], linkage, journal)
    merges[:, :2] = rows[merges[:, :2].astype(np.intp)]
    return np.vstack([at_no_height, merges])


def _merges_of_distinct(points: Matrix, form: int, weights: Vector, linkage: Linkage, journal: Journal) -> Matrix:
    squared = form == EUCLIDEAN
    if linkage == "single" and form != GIVEN:
        merges = merges_by_spanning(points, journal, manhattan=form == MANHATTAN)
    elif (linkage, form) in ON_CENTRES:
        merges = centres.merges_by_centres(points, weights, ON_CENTRES[linkage, form], journal)
    else:
        rule, lean = ON_ROWS[linkage], (linkage, form) == ("ward.d2", SQUARED)
        memory = min(BYTES_FOR_WARD_ROWS if lean else BYTES_FOR_ROWS, limits().memory_bytes // 3)
        merges, squared = merges_by_chain(points, form, weights, rule, memory, journal), rule.squared
    if squared:
        merges[:, 2] = np.sqrt(merges[:, 2])
    return merges
