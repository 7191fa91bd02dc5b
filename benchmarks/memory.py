"""The time and peak memory of whole jobs, each `corazon run` in a process of its own."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.tables import write_counts

# A child counts its parent's memory in its own peak, so a small process stands between the benchmark and the job.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


def tree(linkage: str, distance: str = "euclidean") -> dict[str, Any]:
    return {"method": "hierarchical", "linkage": linkage, "distance": distance}


# By the table's size: each clustering with its target in GB.
JOBS = {
    (60_000, 100): [
        ({"method": "meanshift"}, 1.5),
        ({"method": "kmeans"}, 1.5),
        *((tree(linkage), 1.5) for linkage in ("ward.d2", "single", "median", "centroid")),
        *((tree(linkage, "pearson"), 1.5) for linkage in ("ward.d2", "ward.d", "average", "mcquitty")),
        *((tree(linkage), 8) for linkage in ("ward.d", "complete", "average", "mcquitty")),
    ],
    (200_000, 20): [(tree("ward.d2"), None), (tree("average", "pearson"), None)],
}
# No filter, so that every gene that varies is clustered.
RECIPE = {"preset": "recommended", "select": {"min_reads": None}}


def print_peaks(only: list[str]) -> None:
    print("\n| Whole job | Genes clustered | Seconds | Peak, GB | Target, GB |\n|---|---|---|---|---|")
    for (genes, samples), jobs in JOBS.items():
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_counts(genes, samples, folder / "counts.csv")
            for cluster, target in jobs:
                work = f"{genes:,} × {samples}, {', '.join(list(cluster.values())[-2:])}"
                if not any(text.lower() in work for text in only):
                    continue
                (folder / "recipe").write_text(json.dumps(RECIPE | {"cluster": cluster}))
                job = [
                    sys.executable,
                    "-m",
                    "corazon_web",
                    "run",
                    "counts.csv",
                    "--recipe",
                    "recipe",
                    "--out",
                    "out",
                    "--no-figures",
                ]
                started = time.perf_counter()
                peak = int(subprocess.check_output([sys.executable, "-c", MEASURE, *job], cwd=folder)) / 1e9
                seconds = time.perf_counter() - started
                clustered = json.loads((folder / "out" / "summary.json").read_bytes())["analysed"]["genes"]
                verdict = f"{target}{', MISSED' if peak > target else ''}" if target else "finishes"
                print(f"| {work} | {clustered:,} | {seconds:.1f} | {peak:.2f} | {verdict} |", flush=True)
