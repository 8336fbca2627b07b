import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from service.support import Tailrace

PATIENCE_MS = 90_000  # only a failing test waits this long
# The first is the same browser without its windows and toolbars, which take longer to open than most pages.
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")  # no wider: its event loop would run under other tests
def chromium():
    """Playwright starts it headless, with a new profile."""
    path = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not path:
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)
        yield browser
        browser.close()


@pytest.fixture
def settings():
    """The server's environment; a test overrides this by parametrizing it."""
    return {}


@pytest.fixture
def api(tmp_path, settings):
    with Tailrace(tmp_path).serve("--jobs", "1", **settings) as api:
        yield api


@pytest.fixture
def page(chromium, api):
    """Fails its test on a console error, a breach of the security policy or a request to another origin."""
    faults = []

    def on_console(message):
        # Chromium logs every refusal by the API, though the page handles it.
        refusal = "status of 4" in message.text and "/api/v1/" in message.location["url"]
        if message.type in ("error", "warning") and not refusal:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith(f"{api.origin}/"):
            faults.append(f"a request to {request.url}")

    with chromium.new_context(base_url=api.origin, viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", on_console)
        context.on("request", on_request)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        yield context.new_page()
    assert faults == []
