"""The moderated t-test beside limma, on 60,000 genes by 200 samples. `python -m benchmarks.comparison`"""

import sys
from functools import partial

import numpy as np

from analytics.compare.moderated import moderated_test
from analytics.explain.false_discoveries import benjamini_hochberg
from benchmarks.contest import Contest, in_r, print_heading, run_contest, unthrottle_blas
from benchmarks.tables import simulated_counts

LIMMA = """
library(limma); first <- rep(c(1, 0), ncol(table) / 2); block <- factor((seq_len(ncol(table)) - 1) %/% {size})
design <- if (nlevels(block) > 1) model.matrix(~block + first) else model.matrix(~first)
work <- function() p.adjust(eBayes(lmFit(table, design), trend = TRUE)$p.value[, "first"], "BH")
"""


def contest(values: np.ndarray, work: str, block_size: int) -> Contest:
    places = np.arange(values.shape[1])
    design = np.column_stack([np.eye(len(places) // block_size)[places // block_size], places % 2 == 0])
    return Contest(
        work,
        "limma",
        1,
        lambda: benjamini_hochberg(moderated_test(values, design).p),
        [partial(in_r, LIMMA.format(size=block_size), values)],
        partial(np.allclose, rtol=1e-6),
    )


def main() -> int:
    unthrottle_blas()
    values = np.asfortranarray(np.log2(simulated_counts(60_000, 200) + 1))
    print_heading("Simulated log counts, 60,000 × 200")
    designs = {"Two groups": 200, "Two groups in four batches": 50, "100 pairs": 2}
    agreed = [run_contest(contest(values, *design)) for design in designs.items()]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
