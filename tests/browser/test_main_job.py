import subprocess
import zipfile

import pandas as pd
from playwright.sync_api import expect

from analytics import analyse
from tests.support.instance import ENDLESS, EXAMPLE
from tests.support.steps import choose_file, downloaded, expect_status, look_up, press_submit, sign_up, small_table


def test_a_guest_gets_an_id_that_opens_the_results_for_anyone(new_page, tmp_path):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    choose_file(page, small_table(tmp_path / "counts.tsv"))
    job = press_submit(page)
    expect(page.get_by_text("Anyone who has it can read the results")).to_be_visible()
    expect_status(page, "Download")
    page.get_by_role("button", name="Copy ID").click()
    assert page.evaluate("navigator.clipboard.readText()") == job["id"]
    with zipfile.ZipFile(downloaded(page, "All results (zip)")) as archive:
        assert pd.read_table(archive.open("normalized.tsv"), index_col=0).shape == (40, 4)
    page.get_by_role("link", name="Results", exact=True).click()
    expect(page.get_by_role("link", name="counts.tsv")).to_be_visible()

    colleague = new_page()
    look_up(colleague, f" {job['id'].lower()} ")
    expect_status(colleague, "Download")
    expect(colleague.get_by_role("button", name="Delete job")).to_have_count(0)


def test_a_users_job_is_listed_for_them_and_invalid_for_others(page, new_page, tmp_path):
    sign_up(page, "mammary-lab")
    choose_file(page, small_table(tmp_path / "counts.tsv"))
    page.get_by_label("Name of the job").fill("Lactation")
    page.get_by_label("K-Means", exact=True).check()
    page.get_by_role("group", name="K-Means parameters").get_by_label("Number of clusters").fill("5")
    job = press_submit(page)
    expect_status(page, "Download")
    page.get_by_role("link", name="Results", exact=True).click()
    expect(page.get_by_role("row", name="Lactation")).to_contain_text("K-Means into 5 clusters")
    assert len(pd.read_table(downloaded(page, "Normalized table"))) == 40

    stranger = new_page()
    look_up(stranger, job["id"])
    expect_status(stranger, "Invalid")
    page.get_by_role("button", name="Log out").click()
    look_up(page, job["id"])
    expect_status(page, "Invalid")


def test_a_job_is_seen_queued_then_running_and_can_be_cancelled(page, site):
    ahead = site.submit(recipe=ENDLESS)
    site.wait_for(ahead, "running")
    choose_file(page, EXAMPLE)
    page.get_by_label("K-Means", exact=True).check()
    for option in ("k", "restarts"):
        page.locator(f"[name='cluster.kmeans.{option}']").fill(str(ENDLESS["cluster"][option]))
    press_submit(page)
    expect_status(page, "Queued")
    expect(page.locator("#stage")).to_have_text("Place in line: 1")
    page.route("**/status", lambda route: route.fulfill(status=503, json={"message": "The database is away."}))
    expect(page.locator("#stage")).to_contain_text("this page keeps trying")
    page.unroute("**/status")
    site.cancel(ahead)
    expect_status(page, "Running")
    expect(page.locator("#stage")).to_have_text("Clustering the genes")
    assert page.get_by_role("progressbar").evaluate("bar => bar.value") > 0
    page.get_by_role("button", name="Cancel job").click()
    expect_status(page, "Cancelled")


def test_a_bad_cell_gives_error_with_its_row_and_column(page, tmp_path):
    (tmp_path / "typo.tsv").write_text(EXAMPLE.read_text() + "Actb" + "\t5" * 24 + "\tn.d\n")
    choose_file(page, tmp_path / "typo.tsv")
    press_submit(page)
    expect_status(page, "Error")
    expect(page.locator(".problem")).to_contain_text('Row 3,002 (Actb), column "skin_2": "n.d" is not a number')


def test_a_job_that_was_refused_runs_again_with_changes(page, tmp_path):
    (tmp_path / "twins.tsv").write_text("gene\ta\tb\n" + "".join(f"g{n}\t{20 + n}\t{20 + n}\n" for n in range(30)))
    choose_file(page, tmp_path / "twins.tsv")
    press_submit(page)
    expect_status(page, "Error")
    expect(page.locator(".problem")).to_contain_text("distinct")
    page.get_by_role("link", name="Run again with changes").click()
    page.get_by_label("No clustering").check()
    press_submit(page)
    expect_status(page, "Download")


def test_the_form_the_api_the_command_and_python_give_the_same_tables(page, site, tmp_path):
    page.goto("/")
    page.get_by_role("radio", name="Twelve tissues (simulated)").check()
    jobs = [press_submit(page), site.submit(EXAMPLE)]
    subprocess.run([*site.command, "run", EXAMPLE, "--no-figures", "--out", tmp_path / "command"], check=True)
    analyse(pd.read_table(EXAMPLE, index_col=0)).write(tmp_path / "python")
    for job in jobs:
        tables = [name for name in site.wait_for(job, "download")["files"] if name.endswith(".tsv")]
        assert {"normalized.tsv", "clusters.tsv", "tree.tsv", "pca.tsv"} <= set(tables)
        for name in tables:
            served = site.file(job, name)
            assert served == (tmp_path / "command" / name).read_bytes() == (tmp_path / "python" / name).read_bytes()
