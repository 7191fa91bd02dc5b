"""Jobs that are made from a result: its tree cut at another k, or a selection clustered by itself."""

import json
from typing import Any

from analytics.errors import InputError
from analytics.phrases import counted
from analytics.recipe import parse_recipe
from analytics.recipe.model import RECOMMENDED_METHOD
from analytics.recipe.preset import starting_k
from jobs import submissions
from jobs.models import Job
from jobs.visitors import Visitor

FEWEST_TO_CLUSTER = 4


def cut_again(visitor: Visitor, job: Job, k: str, largest_k: int) -> Job:
    if k not in map(str, range(1, largest_k + 1)):
        raise InputError("This result cannot be cut into that many clusters.")
    recipe = _as_it_ran(job)
    recipe["cluster"]["k"] = int(k)
    name = f"{job.name}, cut into {k}"
    return submissions.submit(visitor, job.datasets, parse_recipe(recipe), name, tree_from=job)[0]


def cluster_selection(visitor: Visitor, job: Job, ids: list[str], noun: str) -> Job:
    if len(ids) < FEWEST_TO_CLUSTER:
        raise InputError(f"Select at least {FEWEST_TO_CLUSTER} {noun} to cluster.")
    recipe = _as_it_ran(job)
    recipe["select"][recipe["objects"]] = ids
    cluster = recipe["cluster"] = recipe["cluster"] or {"method": RECOMMENDED_METHOD, "k": len(ids)}
    if isinstance(cluster.get("k"), int):
        cluster["k"] = min(cluster["k"], starting_k(len(ids)))
    name = f"{job.name}, {counted(len(ids), noun[:-1])}"
    return submissions.submit(visitor, job.datasets, parse_recipe(recipe), name)[0]


def cluster_significant(visitor: Visitor, job: Job) -> Job:
    """The recommended clustering of the genes, on the job's own preparation."""
    significant = json.loads((job.folder / "summary.json").read_bytes()).get("compare", {}).get("significant", 0)
    if significant < FEWEST_TO_CLUSTER:
        raise InputError(f"Fewer than {FEWEST_TO_CLUSTER} genes are significant, which is too few to cluster.")
    ran = _as_it_ran(job)
    del ran["normalize"]["scale_genes"]
    recipe = {part: ran[part] for part in ("read", "normalize", "seed")} | {
        "preset": "recommended",
        "select": ran["select"] | {"top_variable": None, "genes": []},
        "objects": "genes",
        "cluster": {"k": starting_k(significant)},
        "compare": ran["compare"] | {"significant_only": True},
    }
    datasets = {role: dataset for role, dataset in job.datasets.items() if role != "to_label"}
    return submissions.submit(visitor, datasets, parse_recipe(recipe), f"{job.name}, significant genes")[0]


def _as_it_ran(job: Job) -> dict[str, Any]:
    """With every default filled in, but the reading options as they were given: the parsed table is kept by those."""
    return json.loads((job.folder / "recipe.json").read_bytes()) | {"read": job.recipe.get("read", {})}
