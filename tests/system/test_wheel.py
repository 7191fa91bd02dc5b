import shutil
import subprocess
import sys

import requests

from tests.support.instance import Instance
from tests.support.needs import CHECKOUT


def test_the_wheel_runs_a_job_outside_the_checkout(tmp_path):
    pip, target = [sys.executable, "-m", "pip", "--quiet"], tmp_path / "installed"
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, CHECKOUT], check=True)
    subprocess.run([*pip, "install", "--no-deps", "--target", target, *tmp_path.glob("*.whl")], check=True)
    # A mark in the installed copy shows that it, and not the checkout, is what serves.
    shutil.copy(target / "corazon_web" / "static" / "logo.svg", target / "corazon_web" / "static" / "installed.svg")
    with Instance(tmp_path, [target / "bin" / "corazon"], PYTHONPATH=str(target)).start("serve") as site:
        browser = requests.Session()
        browser.get(site.url)
        form = {"example": "marioni", "csrfmiddlewaretoken": browser.cookies["corazon_csrf"]}
        page = browser.post(site.url, data=form).url
        site.wait_for({"id": page.rpartition("/")[2]}, "download")
        assert "5,088" in browser.get(page).text
        for path in ("static/installed.svg", "static/css/site.css", "static/plotly/plotly.min.js", "help/methods"):
            assert browser.get(f"{site.url}/{path}").ok, path
