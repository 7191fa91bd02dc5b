"""Stores an instance in today's format: `python -m tests.stored.make NAME`.

Add one when a release changes what is stored. Never replace one: each stands for data that people have.
"""

import json
import lzma
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import requests

from tests.support.instance import Instance
from tests.support.people import PASSWORD, Browser, bearer

FOLDER = Path(__file__).parent
GENES, SAMPLES = 160, 14
RECIPES = {
    "genes": {
        "cluster": {"method": "hierarchical", "k": "auto"},
        "reduce": [{"method": method} for method in ("pca", "ca", "tsne")],
        "influence": True,
        "stability": {"rounds": 10},
        "markers": {},
        "compare": {"by": "drug", "groups": ["on", "off"]},
    },
    "samples": {
        "objects": "samples",
        "label": "drug",
        "cluster": {"method": "meanshift"},
        "reduce": [{"method": "pca", "dimensions": 3}, {"method": "mds"}],
        "evaluate": {"target": "drug", "top_features": 10},
    },
    "refused": {"normalize": {"unit": "tpm"}},
}


def uploads():
    random = np.random.default_rng(0)
    drug = np.arange(SAMPLES) % 2
    counts = random.poisson(random.uniform(30, 300, (GENES, 1)) * 4.0 ** np.outer(np.arange(GENES) % 3 - 1, drug))
    rows = [["gene", *(f"s{n}" for n in range(SAMPLES))], *([f"g{n}", *row] for n, row in enumerate(counts))]
    return {
        "table": "".join(",".join(map(str, row)) + "\n" for row in rows),
        "samples": "sample,drug\n" + "".join(f"s{n},{('off', 'on')[it]}\n" for n, it in enumerate(drug)),
        "gene_sets": "set,gene\n" + "".join(f"set {n % 3},g{n}\n" for n in range(90)),
    }


def fill(site):
    """What a later version must find again."""
    browser = Browser(site.url)
    browser.post("/signup", username="lab", password1=PASSWORD, password2=PASSWORD)
    token = browser.new_token()
    jobs = {}
    for name, recipe in RECIPES.items():
        files = {
            role: (f"{role}.csv", text) for role, text in uploads().items() if name == "genes" or role != "gene_sets"
        }
        form = {"recipe": json.dumps({"preset": "recommended"} | recipe), "name": name}
        headers = bearer(token) if name == "genes" else {}
        jobs[name] = requests.post(f"{site.url}/api/v1/jobs", form, files=files, headers=headers).json()
    link = requests.post(f"{site.url}/api/v1/jobs/{jobs['genes']['id']}/link", headers=bearer(token)).json()["id"]
    site.wait_for({"id": link}, "download"), site.wait_for(jobs["samples"], "download")
    site.wait_for(jobs["refused"], "error")
    browser.post(f"/results/{jobs['genes']['id']}/views/save", name="A saved view", state="k=2")
    site.kill("serve")
    site.start("web")
    jobs["queued"] = site.submit(recipe={"normalize": {"unit": "cpm"}}, table=site.folder / "table.csv")
    return {"token": token, "link": link, "jobs": jobs}


def main(name):
    with tempfile.TemporaryDirectory() as folder, Instance(folder, CORAZON_GUEST_JOB_DAYS="36500") as site:
        (site.folder / "table.csv").write_text(uploads()["table"])
        facts = fill(site.start("serve"))
        with closing(sqlite3.connect(site.data / "corazon.sqlite3")) as database, database:
            database.execute("UPDATE jobs_job SET worker = 'worker:1' WHERE worker != ''")
        backup = subprocess.check_output([*site.command, "backup", "-"], env=site.environment)
    (FOLDER / f"{name}.tar.xz").write_bytes(lzma.compress(backup))
    (FOLDER / f"{name}.json").write_text(json.dumps(facts, indent=2) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
