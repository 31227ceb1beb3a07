import shutil
from contextlib import ExitStack, closing
from functools import cache
from threading import Thread

import pytest

from svw.web.api import Api
from svw.web.server import Server
from svw.workspace.settings import Settings
from tests.svw.web.drivers import ChromiumDriver, FirefoxDriver
from tests.svw.web.tool import VIEWPORTS, Tool


@pytest.fixture(scope="module")
def start_server():
    """Return a function that starts the web tool with a model file and settings, on a free port."""
    servers = []

    def start_thread(model_file, **settings):
        servers.append(server := Server(Api(Settings(model=model_file, **settings)), 0))
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        return server

    yield start_thread
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="module")
def server(start_server, stub_model_file):
    return start_server(stub_model_file)


@pytest.fixture(scope="module")
def browser():
    if not (executable := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    with (
        pytest.importorskip("playwright.sync_api").sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"]) as browser,
    ):
        yield browser


@pytest.fixture
def page(browser):
    """A tab that fails the test on a script error, a content security policy violation or an external request."""
    failures = []
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", failures.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and failures.append(message.text))
        page.on(
            "request",
            lambda request: request.url.startswith(("http://127.0.0.1:", "file:")) or failures.append(request.url),
        )
        yield page
        assert page.evaluate("window.owned") is None
    assert failures == []


@pytest.fixture(scope="session")
def get_firefox_driver(tmp_path_factory):
    """Return a function that returns the driver of a theme. Firefox starts slowly, so the drivers are reused."""
    with ExitStack() as stack:
        yield cache(lambda theme: stack.enter_context(closing(FirefoxDriver(theme, tmp_path_factory.mktemp(theme)))))


@pytest.fixture(scope="module")
def get_chromium_driver(browser):
    return cache(lambda theme: ChromiumDriver(browser, theme))


@pytest.fixture(params=["chromium-desktop-light", "chromium-phone-dark", "firefox-desktop-dark"])
def tool(request, server):
    """The page of `server`. The test fails on a script error or a content security policy violation."""
    browser_name, device, theme = request.param.split("-")
    driver = request.getfixturevalue(f"get_{browser_name}_driver")(theme)
    driver.set_viewport(*VIEWPORTS[device])
    tool = Tool(driver)
    tool.open_url(server.url)
    yield tool
    failures = tool.evaluate("() => window.owned ? ['injected script ran'] : failures")
    tool.evaluate("() => { Storage.prototype.setItem = () => {}; sessionStorage.clear(); }")
    driver.open_url("about:blank")
    assert failures == []
