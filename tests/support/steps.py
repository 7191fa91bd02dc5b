"""What a visitor does in the browser."""

import re

from playwright.sync_api import expect


def choose_file(page, *paths):
    page.goto("/")
    page.get_by_label("Drop a file here").set_input_files(list(paths))


def previewed(page):
    """The preview, once it is of the table and options as they now stand."""
    preview = page.locator("#preview[aria-busy=false]")
    expect(preview).to_be_visible(timeout=120_000)
    return preview


def press_submit(page):
    page.get_by_role("button", name="Submit").click()
    page.wait_for_url(re.compile("/results/"))
    return {"id": page.url.rpartition("/")[2]}


def expect_status(page, status):
    expect(page.locator("#status")).to_have_text(re.compile(f"^({status}|Error)$"), timeout=180_000)
    assert page.locator("#status").inner_text() == status, page.locator("main").inner_text()


def look_up(page, job_id):
    page.goto("/results")
    page.get_by_label("Job ID").fill(job_id)
    page.keyboard.press("Enter")


def sign_up(page, name):
    page.goto("/signup")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill("correct horse battery")
    page.get_by_label("Password confirmation").fill("correct horse battery")
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("button", name="Log out")).to_be_visible()


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link, exact=True).click()
    return download.value.path()


def drawn(page, name):
    """A figure, unfolded and scrolled to, which is when it is drawn."""
    figure = page.locator(f"[data-figure={name}]")
    figure.evaluate("figure => figure.closest('details')?.setAttribute('open', '')")
    page.wait_for_function("it => (it.scrollIntoView(), it.ariaBusy === 'false')", arg=figure.element_handle())
    expect(figure.locator(".plot-container, canvas").first).to_be_attached()
    return figure


def draw_all(page):
    for figure in page.locator("[data-figure]:not(#gene *)").all():
        drawn(page, figure.get_attribute("data-figure"))


def find(page, text):
    expect(page.get_by_role("button", name="Find", exact=True)).to_be_enabled()
    page.get_by_label("Find by ID or symbol").fill(text)
    page.keyboard.press("Enter")


def rows_of(page, label):
    """A table's rows, each with its cells by their headings."""
    read = "table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))"
    headings, *rows = page.get_by_role("group", name=label).locator("table").evaluate(read)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def small_table(path, samples="abcd"):
    rows = [[f"g{gene}", *(20 + (gene * 7 * (at + 1) + at) % 90 for at in range(len(samples)))] for gene in range(40)]
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in [["gene", *samples], *rows]))
    return path
