"""The few browser operations that the tests need, for Chromium through Playwright and Firefox through Selenium."""

import shutil
import time

import pytest

# Records script errors and policy violations. The policy blocks, and so reports, any request to another origin.
_RECORD_FAILURES = """() => {
  window.failures = [];
  addEventListener("error", (event) => failures.push(event.message));
  addEventListener("unhandledrejection", (event) => failures.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => failures.push(event.violatedDirective));
}"""


class ChromiumDriver:
    def __init__(self, browser, theme):
        self._context = browser.new_context(color_scheme=theme)
        self._page = page = self._context.new_page()
        page.add_init_script(f"({_RECORD_FAILURES})()")
        self.open_url, self.reload, self.close = page.goto, page.reload, self._context.close
        self.evaluate, self.click, self.select_option = page.evaluate, page.click, page.select_option
        self.type_text, self.press_key, self.click_point = page.keyboard.type, page.keyboard.press, page.mouse.click

    def set_viewport(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def save_screenshot(self, path):
        self._page.screenshot(path=path)

    def download_file(self, selector):
        with self._page.expect_download() as download:
            self.click(selector)
        return download.value.suggested_filename, download.value.path().read_text("utf-8")


class FirefoxDriver:
    def __init__(self, theme, download_directory):
        executable = shutil.which("firefox-esr") or shutil.which("firefox")
        if not executable or not (geckodriver := shutil.which("geckodriver")):
            pytest.skip("needs Firefox and geckodriver on PATH")
        self._webdriver = webdriver = pytest.importorskip("selenium.webdriver")
        options = webdriver.FirefoxOptions()
        options.binary_location, options.enable_bidi = executable, True
        options.add_argument("--headless")
        options.set_preference("layout.css.prefers-color-scheme.content-override", {"dark": 0, "light": 1}[theme])
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(download_directory))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        self._download_directory = download_directory
        self._driver = driver = webdriver.Firefox(options, webdriver.FirefoxService(geckodriver))
        driver.script.pin(_RECORD_FAILURES)
        self.open_url, self.reload, self.close = driver.get, driver.refresh, driver.quit
        self.save_screenshot = driver.save_screenshot

    def set_viewport(self, width, height):
        viewport = {"width": width, "height": height}
        self._driver.browsing_context.set_viewport(context=self._driver.current_window_handle, viewport=viewport)

    def evaluate(self, function, argument=None):
        return self._driver.execute_script(f"return ({function})(arguments[0])", argument)

    def click(self, selector):
        self._driver.find_element("css selector", selector).click()

    def click_point(self, x, y):
        actions = self._webdriver.ActionChains(self._driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    def select_option(self, selector, value):
        self.click(f'{selector} option[value="{value}"]')

    def type_text(self, text, delay=0):
        actions = self._webdriver.ActionChains(self._driver)
        for character in text:
            actions.send_keys(character).pause(delay / 1000)
        actions.perform()

    def press_key(self, chord):
        names = {"PageDown": "PAGE_DOWN", "ArrowDown": "DOWN"}
        keys = [getattr(self._webdriver.Keys, names.get(name, name.upper()), name) for name in chord.split("+")]
        actions = self._webdriver.ActionChains(self._driver)
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()

    def download_file(self, selector):
        self.click(selector)
        wait_until(lambda: [path.stat().st_size > 0 for path in self._download_directory.iterdir()], [True])
        (path,) = self._download_directory.iterdir()
        content = path.read_text("utf-8")
        path.unlink()
        return path.name, content


def wait_until(get_value, expected, timeout_seconds=20):
    """Poll until `get_value()` equals `expected`."""
    deadline = time.monotonic() + timeout_seconds
    while (value := get_value()) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    assert value == expected, f"expected {expected!r}, got {value!r}"
