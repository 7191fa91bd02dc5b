import subprocess

from playwright.sync_api import expect

from tests.support.instance import EXAMPLE
from tests.support.steps import choose_file, drawn, expect_status, press_submit, previewed


def test_gene_sets_are_chosen_tested_and_kept_for_the_next_run(page, site, tmp_path):
    rows = [line.split("\t") for line in EXAMPLE.read_text().splitlines()[1:]]
    rows.sort(key=lambda row: int(row[-1]) / (1 + sum(map(int, row[-24:]))))
    sets = {"last_tissue": rows[-100:], "others": rows[:2000:5]}
    gmt = tmp_path / "own.gmt"
    gmt.write_text("".join("\t".join([name, "", *(row[0] for row in it)]) + "\n" for name, it in sets.items()))
    subprocess.run([*site.command, "manage", "gene_sets", "add", "Tissues", gmt], env=site.environment, check=True)

    choose_file(page, EXAMPLE)
    previewed(page)
    foreign = {"name": "foreign.gmt", "mimeType": "text/plain", "buffer": b"set\t\tx1\tx2\tx3\n"}
    page.get_by_label("Drop gene sets").set_input_files(foreign)
    expect(page.locator("#problem")).to_contain_text("None of its 3 IDs")
    page.get_by_label("Drop gene sets").set_input_files(gmt)
    expect(page.locator("#words")).to_contain_text('enrichment in the gene sets "own.gmt"')
    page.get_by_label("Or use this server’s gene sets").select_option("Tissues")
    expect(page.locator("#words")).to_contain_text('enrichment in the gene sets "Tissues"')
    job = press_submit(page)
    expect_status(page, "Download")
    expect(page.locator("#enrichment")).to_contain_text('The clearest is "last tissue"')
    expect(drawn(page, "enrichment")).to_contain_text("last tissue")

    page.get_by_role("link", name="Run again with changes").click()
    area = page.locator("[data-upload=gene_sets]")
    expect(area).to_contain_text("Tissues")
    page.get_by_label("No clustering").check()
    expect(page.locator("#problem")).to_contain_text("leave out the gene sets")
    area.get_by_role("button", name="Remove").click()
    expect(page.locator("#problem")).to_be_empty()
    assert press_submit(page) != job
