import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
PATIENCE = 30_000


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=program, args=QUIET.split())
        yield started
        started.close()


@pytest.fixture
def tab(browser):
    """A page 800 px wide. A script error fails the test, as does a console message or request it did not allow."""
    context = browser.new_context(viewport={"width": 800, "height": 900})
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    page.faults, page.allowed = [], ["data:", "blob:"]
    context.on("request", lambda r: r.url.startswith(tuple(page.allowed)) or page.faults.append(r.url))
    context.on("console", lambda message: page.faults.append(message.text))
    context.on("weberror", lambda error: page.faults.append(str(error.error)))
    yield page
    context.close()
    assert page.faults == []
