import numpy as np

from analytics.cluster.clustering import Clustering, cluster_means, inertia, refuse_k_above, squares_around
from analytics.cluster.numbering import numbered_by_size
from analytics.cluster.starts import spread_out_starts
from analytics.engine.assignment import Assignment, assign, move, unassigned
from analytics.engine.compiled import inlined, kernel
from analytics.engine.screen import Screen, round_row, screen_of, visitors_of
from analytics.engine.space import distinct_rows, near_origin
from analytics.engine.tiles import one_pair
from analytics.journal import Journal
from analytics.recipe.cluster import KMeans
from analytics.table import Indices, Matrix
from analytics.threads import in_order

# A start ends when its centres move by less than this share of the mean variance, as in scikit-learn.
TOLERANCE = 1e-4


def cluster(points: Matrix, options: KMeans, *, seed: int, journal: Journal) -> Clustering:
    """Lloyd's algorithm from k-means++ starts. The start with the least inertia wins, and is run to a standstill."""
    # The first few rows nearly always show that there are enough distinct ones.
    if len(distinct_rows(points[: 4 * options.count]).first) < options.count:
        refuse_k_above(len(distinct_rows(points).first), options.count)
    screen = screen_of(near_origin(points))
    tolerance = TOLERANCE * inertia(screen.exact, np.ones(len(points), dtype=np.intp)) / points.size

    def one_start(number: int) -> tuple[float, Indices]:
        starts = spread_out_starts(screen, options.count, np.random.default_rng([seed, number]))
        return lloyd(screen, screen.exact[starts], options.max_iter, tolerance)

    _, best = min(in_order(one_start, range(options.restarts), journal.advance), key=lambda ended: ended[0])
    _, labels = lloyd(screen, cluster_means(screen.exact, best + 1), options.max_iter, 0.0)
    return Clustering(numbered_by_size(labels))


def lloyd(screen: Screen, centres: Matrix, rounds: int, tolerance: float) -> tuple[float, Indices]:
    """Improve the centres in place, and give the inertia and each point's centre."""
    assignment = unassigned(screen, len(centres))
    _iterate(screen, visitors_of(screen, centres), assignment, rounds, tolerance)
    return squares_around(screen.exact, centres, assignment.labels), assignment.labels


@kernel
def _iterate(screen: Screen, centres: Screen, assignment: Assignment, rounds: int, tolerance: float) -> None:
    for _ in range(rounds):
        moved = assign(screen, centres, assignment)
        for centre in range(len(centres.exact)):
            if assignment.counts[centre] == 0:
                move(screen.exact, _farthest(screen.exact, centres.exact, assignment), centre, assignment)
        if _recentre(centres, assignment) <= tolerance or not moved:
            break


@inlined
def _recentre(centres: Screen, assignment: Assignment) -> float:
    shift = 0.0
    for centre in range(len(centres.exact)):
        for coordinate in range(centres.exact.shape[1]):
            mean = assignment.sums[centre, coordinate] / assignment.counts[centre]
            shift += (mean - centres.exact[centre, coordinate]) ** 2
            centres.exact[centre, coordinate] = mean
        round_row(centres, centre)
    return shift


@inlined
def _farthest(points: Matrix, centres: Matrix, assignment: Assignment) -> int:
    """The point that an empty cluster takes over: the one that fits worst among those that have company."""
    worst, farthest = -1.0, 0
    for point in range(len(points)):
        square = one_pair(points, point, centres, assignment.labels[point], False)
        if square > worst and assignment.counts[assignment.labels[point]] > 1:
            worst, farthest = square, point
    return farthest
