"""Small valid files, damaged at random. FUZZ_ROUNDS makes the search longer."""

import contextlib
import os
import random

import numpy as np
import pytest
from scipy import sparse

from analytics.errors import InputError
from tests.analytics.read import examples

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
PIECES = [b"", b"\t", b"\n", b",", b'"', b"0", b"-1", b"99999999999", b"NA", b"inf", b"#", b" ", b"\r", b"\xff"]
ISOLATED = {"xlsx", "ods", "h5ad", "cell ranger"}
VALID = {
    "gct 1.2": [examples.GCT_2],
    "gct 1.3": [examples.GCT_3],
    "cdt": [examples.CDT],
    "geo": [examples.GEO],
    "distances": [examples.DISTANCES],
    "measurements": [examples.MEASUREMENTS],
    "salmon": [examples.salmon(1, 2)] * 2,
    "rsem": [examples.rsem(1, 2)] * 2,
    "star": [examples.star(1, 2)] * 2,
    "htseq": [examples.htseq(1, 2)] * 2,
    "featurecounts": [examples.featurecounts(1, 2)] * 2,
    "10x": list(examples.TENX.values()),
    "zip": [{"a/q": examples.salmon(1, 2), "b/q": examples.salmon(3, 4)}],
    "tar": [examples.tar_gz(examples.TENX)],
    "feather": [examples.feather()],
    "parquet": [examples.FRAME.to_parquet()],
    "xlsx": [examples.xlsx({"One": examples.ROWS})],
    "ods": [examples.ods_members(examples.ROWS)],
    "cell ranger": [examples.cell_ranger(examples.FEATURES)],
    "h5ad": [examples.h5ad(examples.annotated(sparse.csr_matrix(np.eye(3))))],
}


def damaged(contents, chance):
    is_text = isinstance(contents, str)
    data = bytearray(contents.encode() if is_text else contents)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        if is_text:
            data[at : at + chance.choice([0, 1, 1, 2, 6, 30])] = chance.choice(PIECES)
        else:
            data[at : at + 1] = chance.randbytes(1)
    return bytes(data)


@pytest.mark.parametrize("form", VALID)
def test_a_damaged_file_gives_a_table_or_a_refusal(read, zipped, form):
    for seed in range(ROUNDS // 10 if form in ISOLATED else ROUNDS):
        chance = random.Random(seed)
        files = [zipped(contents) if isinstance(contents, dict) else contents for contents in VALID[form]]
        victim = chance.randrange(len(files))
        files[victim] = damaged(files[victim], chance)
        if form == "ods":  # Damage to the packed bytes would seldom get past the zip's checksums.
            [members] = VALID[form]
            files = [zipped(members | {"content.xml": damaged(members["content.xml"], chance)})]
        kind = form if form in ("distances", "measurements") else None
        with contextlib.suppress(InputError):
            table = read([(f"s{at}", contents) for at, contents in enumerate(files)], kind=kind).table
            assert table.values.shape == (table.gene_ids.n_unique(), table.sample_ids.n_unique()), files
            assert table.values.size
            assert not np.isinf(table.values).any()
