"""Upload to Download, beside a fresh script of the fastest peers that writes the same tables.

python -m benchmarks.whole_jobs

Our time also holds what the scripts are spared: the upload, the quality checks, the comparison with noise, the page.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from benchmarks.contest import Contest, print_heading, run_contest, unthrottle_blas
from benchmarks.served import running_server, through_api
from benchmarks.tables import REAL_DATA, write_counts
from tests.support.instance import Instance

TARGET = 3
RECOMMENDED = {"preset": "recommended"}


def script(folder: Path, program: list[str | Path], table: Path, *options: str) -> Path:
    folder.mkdir(exist_ok=True)
    subprocess.run([*program, table, folder, *options], check=True)
    return folder


def same_tables(site: Instance, job: dict[str, str], folder: Path) -> bool:
    def both(name: str) -> list[pl.DataFrame]:
        options = {"separator": "\t", "null_values": "NA", "infer_schema_length": None}
        return [pl.read_csv(source, **options) for source in (site.file(job, name), folder / name)]

    ours, theirs = (table[:, 1:].to_numpy() for table in both("normalized.tsv"))
    same = np.allclose(ours, theirs, rtol=1e-4, atol=1e-4, equal_nan=True)
    if not (folder / "clusters.tsv").exists():
        return same
    same &= {name for name in site.state(job)["files"] if name.endswith(".tsv")} == {it.name for it in folder.iterdir()}
    clusters = both("clusters.tsv")
    if (folder / "tree.tsv").exists():
        return same and adjusted_rand_score(*(it["cluster"] for it in clusters)) == 1
    # K-Means starts at random, so the clusters need only be as good.
    points = np.nan_to_num(ours[both("normalized.tsv")[0].to_series().is_in(clusters[0].to_series().to_list())])
    our_spread, their_spread = (_inertia(points, it["cluster"].to_numpy()) for it in clusters)
    return same and our_spread <= 1.005 * their_spread


def _inertia(points: np.ndarray, labels: np.ndarray) -> float:
    return sum(points[labels == it].var(axis=0).sum() * (labels == it).sum() for it in set(labels))


def contests(site: Instance) -> list[Contest]:
    def contest(work: str, peer: str, table: Path, recipe: dict, program: list, ways: list[list[str]]) -> Contest:
        peers = [partial(script, site.folder / "-".join([table.stem, *way]), program, table, *way) for way in ways]
        ours = partial(through_api, site, {"table": table}, recipe)
        return Contest(work, peer, TARGET, ours, peers, partial(same_tables, site))

    write_counts(60_000, 200, counts := site.folder / "counts.csv")
    return [
        contest(
            "TMM and CPM, 60,000 × 200",
            "data.table, edgeR",
            counts,
            {"normalize": {"depth": "tmm", "unit": "cpm"}},
            ["Rscript", Path(__file__).with_name("peers") / "tmm.R"],
            [[]],
        ),
        contest(
            "Mammary, the recommended recipe",
            "polars, fastcluster, scikit-learn",
            REAL_DATA / "GSE60450_Lactation-GenewiseCounts.txt",
            RECOMMENDED,
            [sys.executable, "-m", "benchmarks.peers.mammary"],
            [["matrix"], ["vectors"]],
        ),
        contest(
            "Tissues, K-Means and influence",
            "polars, scikit-learn",
            REAL_DATA / "hpa_tissue_consensus.tsv.gz",
            RECOMMENDED | {"cluster": {"method": "kmeans"}, "influence": True},
            [sys.executable, "-m", "benchmarks.peers.tissues"],
            [["float32"], ["float64"]],
        ),
    ]


def main() -> int:
    unthrottle_blas()
    with running_server() as site:
        print_heading("Upload to Download")
        agreed = [run_contest(contest) for contest in contests(site)]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
