import os
import shutil
import subprocess
import sys

import requests

from tests.support.instance import Instance
from tests.support.needs import CHECKOUT


def files_in(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return {file.relative_to(folder): file.read_bytes() for file in files}


def test_the_wheel_runs_a_job_outside_the_checkout(tmp_path):
    pip, target = [sys.executable, "-m", "pip", "--quiet"], tmp_path / "installed"
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, CHECKOUT], check=True)
    subprocess.run(
        [*pip, "install", "--no-deps", "--no-compile", "--target", target, *tmp_path.glob("*.whl")], check=True
    )
    for package in ("analytics", "jobs"):
        assert files_in(target / package) == files_in(CHECKOUT / package)
    # A mark in the installed copy shows that it, and not the checkout, is what serves.
    shutil.copy(target / "corazon_web" / "static" / "logo.svg", target / "corazon_web" / "static" / "installed.svg")
    # At a new path every kernel would be compiled again, so the checkout's equal copy of this package runs.
    shutil.rmtree(target / "analytics")
    packages = os.pathsep.join(map(str, (target, CHECKOUT)))
    with Instance(tmp_path, [target / "bin" / "corazon"], PYTHONPATH=packages).start("serve") as site:
        browser = requests.Session()
        browser.get(site.url)
        form = {"example": "marioni", "csrfmiddlewaretoken": browser.cookies["corazon_csrf"]}
        page = browser.post(site.url, data=form).url
        site.wait_for({"id": page.rpartition("/")[2]}, "download")
        assert "5,088" in browser.get(page).text
        for path in (
            "static/installed.svg",
            "static/css/site.css",
            "static/plotly/plotly.min.js",
            "help/methods",
            "help/pictures/heatmap.png",
        ):
            assert browser.get(f"{site.url}/{path}").ok, path
