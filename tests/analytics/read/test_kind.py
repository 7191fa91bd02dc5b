import numpy as np
import pytest

from analytics.read.kind import guess_kind

random = np.random.default_rng(0)
LEVELS = random.lognormal(2, 2.2, (4000, 1)) * random.lognormal(0, 0.3, (4000, 6))
COUNTS = random.poisson(LEVELS).astype(float)
SHARED_READS = np.where(random.random(COUNTS.shape) < 0.3, COUNTS * 0.917, COUNTS)
TABLES = {
    "whole numbers": (COUNTS, "counts"),
    "estimated counts": (SHARED_READS, "counts"),
    "scaled counts": (COUNTS * 41.37, "counts"),
    "per million": (COUNTS / COUNTS.sum(axis=0) * 1e6, "abundance"),
    "per million, rounded": ((COUNTS / COUNTS.sum(axis=0) * 1e6).round(), "abundance"),
    "FPKM": (LEVELS, "abundance"),
    "small values with a long tail": (LEVELS / LEVELS.max() * 25, "abundance"),
    "log of counts": (np.log2(COUNTS + 1), "logged"),
    "log of small abundances": (np.log2(LEVELS / 20 + 1), "logged"),
    "log ratios": (random.normal(size=(4000, 6)), "logged"),
    "intensities less their background": (COUNTS - 40, "intensities"),
    "intensities with their background": (LEVELS + 50, "intensities"),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_kind_follows_from_the_values(name):
    values, kind = TABLES[name]
    notes = []
    assert guess_kind(values, values.min(), notes) == kind
    assert "read.kind" in notes[0]


def test_a_given_kind_is_not_guessed(read):
    reading = read("id,a\ng1,1\n", kind="logged")
    assert (reading.table.kind, reading.notes) == ("logged", [])


def test_the_options_come_back_filled_in(read):
    options = read("id,a\ng1,1\n").options
    assert (options.kind, options.orientation, options.missing) == ("counts", "genes_in_rows", "impute")
