import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.analytics.examples import cloud, counts, normalized_with_sheet


def with_gaps(values, share=0.25):
    return np.where(np.random.default_rng(1).random(values.shape) < share, np.nan, values)


LOGS = np.log2(counts(80, 12) + 1)
TABLES = {
    "plain": LOGS,
    "tied": np.log2(counts(80, 12, mean=1) + 1),
    "gaps": with_gaps(LOGS),
    "tied_gaps": with_gaps(np.log2(counts(80, 12, mean=1) + 1)),
    # Many of these genes lack a whole batch or group.
    "mostly_gaps": with_gaps(LOGS, 0.6),
    "constant_sample": np.column_stack([cloud(30, 11), np.ones(30)]),
}
SHEET = {
    "run": list("ccaaaabbbbbc"),
    "plate": [10, 10, 2, 2, 2, 9, 9, 9, 9, 9, 10, 2],
    "group": list("yxxxyzzzyxzy"),
    "age": [31, 45, 52, 28, 67, 39, 71, 58, 44, 36, 63, 49.5],
}
DESIGNS = [("run", None), ("run", "group"), ("plate", "group"), ("run", "age")]
REFERENCE = """
sheet <- data.frame(%s)
for (name in names(tables)) {
  x <- tables[[name]]
  give(limma::normalizeQuantiles(x), name, "quantile")
  give(limma::avearrays(x, ID = sheet$group), name, "average")
  for (batch in c("run", "plate")) {
    give(limma::removeBatchEffect(x, sheet[[batch]]), name, batch, "None")
    for (kept in c("group", "age"))
      give(limma::removeBatchEffect(x, sheet[[batch]], design = model.matrix(~sheet[[kept]])), name, batch, kept)
  }
}
"""


@pytest.fixture(scope="module")
def limma(run_r):
    columns = ", ".join(f"{name} = c{tuple(cells)}" for name, cells in SHEET.items())
    return run_r(REFERENCE % columns, TABLES, ["limma"])


@pytest.mark.parametrize("name", TABLES)
def test_quantile_normalization_matches_limma(limma, name):
    assert_allclose(normalized_with_sheet(TABLES[name], SHEET, quantile=True), limma[f"{name} quantile"], atol=1e-9)


@pytest.mark.parametrize("name", TABLES)
def test_averages_match_limma(limma, name):
    assert_allclose(normalized_with_sheet(TABLES[name], SHEET, average_by="group"), limma[f"{name} average"], atol=1e-9)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(("batch", "kept"), DESIGNS)
def test_batch_removal_matches_limma(limma, name, batch, kept):
    ours = normalized_with_sheet(TABLES[name], SHEET, remove_batch=batch, keep_effect=kept)
    assert_allclose(ours, limma[f"{name} {batch} {kept}"], atol=1e-7)
