"""Every feature through every interface, on simulated counts of three sizes.

python -m benchmarks.interfaces [--sizes small usual tenfold] [--only TEXT...]

Each is run once, after a tiny job of its kind has loaded what it needs. The command starts afresh each time.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from analytics import analyse
from benchmarks.contest import unthrottle_blas
from benchmarks.served import Files, running_server, through_api, through_form
from benchmarks.tables import write_counts
from tests.support.instance import Instance

SIZES = {"tiny": (100, 12), "small": (1000, 12), "usual": (15_000, 30), "tenfold": (45_000, 100)}
COMMAND = [sys.executable, "-m", "corazon_web"]
KMEANS = {"cluster": {"method": "kmeans"}}
UNCLUSTERED = {"cluster": None, "reduce": []}
FEATURES: dict[str, dict[str, Any]] = {
    "Normalize": UNCLUSTERED,
    "Ward and PCA (recommended)": {},
    "K-Means, k chosen": {"cluster": {"method": "kmeans", "k": "auto"}},
    "K-Means, influence, stability, markers, enrichment": KMEANS | {"influence": True, "stability": {}, "markers": {}},
    "Mean Shift, 5,000 genes": {"cluster": {"method": "meanshift"}, "select": {"top_variable": 5000}},
    "t-SNE, 5,000 genes": UNCLUSTERED | {"reduce": [{"method": "tsne"}], "select": {"top_variable": 5000}},
    "UMAP, 5,000 genes": UNCLUSTERED | {"reduce": [{"method": "umap"}], "select": {"top_variable": 5000}},
    "Six other maps of the samples": {
        "objects": "samples",
        "reduce": [{"method": method} for method in ("pca", "pcoa", "mds", "nmds", "ca", "isomap")],
    },
    "Compare two groups": UNCLUSTERED | {"compare": {"by": "group", "groups": ["a", "b"]}},
    "Evaluate a predictor": UNCLUSTERED | {"evaluate": {"target": "group", "top_features": 50}},
}


def write_inputs(folder: Path, size: str) -> Files:
    genes, samples = SIZES[size]
    files = {role: folder / f"{size}_{role}.csv" for role in ("table", "samples", "gene_sets")}
    write_counts(genes, samples, files["table"])
    files["samples"].write_text("sample,group\n" + "".join(f"column_{n},{'ab'[n % 2]}\n" for n in range(samples)))
    files["gene_sets"].write_text("set,gene\n" + "".join(f"set {n // 50},g{n}\n" for n in range(genes)))
    return files


def through_command(site: Instance, files: Files, recipe: dict[str, Any], *options: str) -> None:
    (recipe_file := site.folder / "recipe.json").write_text(json.dumps(recipe))
    side_files = [f"--{role.replace('_', '-')}={file}" for role, file in files.items() if role != "table"]
    arguments = [files["table"], *side_files, "--recipe", recipe_file, "--out", site.folder / "out", *options]
    subprocess.run([*COMMAND, "run", *arguments], check=True, stdout=subprocess.DEVNULL)


def through_python(site: Instance, files: Files, recipe: dict[str, Any]) -> None:
    side_files = {role: file for role, file in files.items() if role != "table"}
    analyse(files["table"], recipe, **side_files).write(site.folder / "from_python", figures=False)


INTERFACES: dict[str, Callable[[Instance, Files, dict[str, Any]], object]] = {
    "Form": through_form,
    "API": through_api,
    "Python": through_python,
    "Command": lambda *job: through_command(*job, "--no-figures"),
    "Command with figures": through_command,
}


def seconds(work: Callable[[], object]) -> str:
    started = time.perf_counter()
    work()
    return f"{time.perf_counter() - started:.2f}"


def print_answers_at_once(folder: Path, table: Path) -> None:
    (bad := folder / "bad.json").write_text('{"cluster": {"method": "k-means"}}')
    for what, arguments in {
        "--help": ["--help"],
        "A bad recipe": ["run", table, "--recipe", bad, "--out", folder],
    }.items():
        print(f"{what}: {seconds(partial(subprocess.run, [*COMMAND, *arguments], capture_output=True))} s")


def main() -> None:
    unthrottle_blas()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", nargs="+", choices=list(SIZES), default=list(SIZES)[1:])
    parser.add_argument("--only", nargs="+", default=[""], metavar="TEXT", help="the features whose names hold this")
    parser.add_argument("--through", nargs="+", choices=list(INTERFACES), default=list(INTERFACES))
    asked = parser.parse_args()
    with running_server() as site:
        inputs = {size: write_inputs(site.folder, size) for size in ("tiny", *asked.sizes)}
        print_answers_at_once(site.folder, inputs["tiny"]["table"])
        print(f"\n| Seconds | Table | {' | '.join(asked.through)} |\n|---|---|{'---|' * len(asked.through)}")
        for feature, options in FEATURES.items():
            if not any(text.lower() in feature.lower() for text in asked.only):
                continue
            recipe, unused = {"preset": "recommended"} | options, set() if "enrichment" in feature else {"gene_sets"}
            files = {size: {role: it[role] for role in it.keys() - unused} for size, it in inputs.items()}
            through_api(site, files["tiny"], recipe), through_python(site, files["tiny"], recipe)
            for size in asked.sizes:
                times = [seconds(partial(INTERFACES[name], site, files[size], recipe)) for name in asked.through]
                print(f"| {feature} | {'{:,} × {}'.format(*SIZES[size])} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
