"""The number of clusters that a scan points to, in a table that has some."""

import numpy as np

from analytics.cluster.scan import Scan

# A step in k is an elbow if it removes this many times the spread that the next steps do.
ELBOW = 2
MOST_FINER = 2


def best_k(scan: Scan) -> int:
    """The gap statistic's choice, or the silhouettes' where the gap has no peak.

    A whole standard error below the highest gap merges clusters that lie close, so the margin is half of one.
    """
    gap, error = scan.gap, scan.gap_error
    top = 1 + int(gap[1:].argmax())
    k = 2 + int(np.argmax(gap[1:] >= gap[top] - error[top] / 2))
    while _is_elbow(scan, k + 1) and gap[k] >= gap[top] - error[top]:
        k += 1
    still_rising = gap[-1] >= gap[k - 1] - error[-1]
    if not still_rising or (_is_elbow(scan, k) and _stands_out(scan, k)):
        return k
    excess, top = scan.excess[1:], int(scan.excess[1:].argmax())
    return 2 + int(np.argmax(excess >= excess[top] - scan.noise_deviation[1 + top] / 2))


def finer_peaks(scan: Scan, chosen: int) -> list[int]:
    """Larger k with a higher gap, at which the silhouette's excess over noise rises to a peak again."""
    excess, gap = scan.excess, scan.gap

    def is_peak(at: int) -> bool:
        risen = excess[at] - excess[chosen - 1 : at].min() > scan.noise_deviation[at]
        return risen and excess[at] == excess[at - 1 : at + 2].max() and gap[at] > gap[chosen - 1]

    peaks = [at for at in range(chosen, len(excess) - 1) if is_peak(at) and _stands_out(scan, at + 1)]
    return sorted(at + 1 for at in sorted(peaks, key=lambda at: -excess[at])[:MOST_FINER])


def _is_elbow(scan: Scan, k: int) -> bool:
    steps = -np.diff(np.log(scan.table.spread))[k - 2 : k + 1]
    return len(steps) > 1 and bool(steps[0] > ELBOW * steps[1:].mean())


def _stands_out(scan: Scan, k: int) -> bool:
    return bool(scan.excess[k - 1] > 3 * scan.noise_deviation[k - 1])
