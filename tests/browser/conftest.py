import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import launch
from tests.support.instance import Instance

expect.set_options(timeout=30_000)


# By module, since Playwright's event loop must be gone before a test touches Django's database.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Instance(tmp_path_factory.mktemp("site")).start("serve") as instance:
        yield instance


@pytest.fixture
def new_page(browser, site):
    """Opens a page in a browser of its own. A script error, blocked script or call to another host fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(browser.new_context(base_url=site.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith((site.url, "blob:")) or faults.append(request.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
