"""The web tool's page, as a user sees and operates it in either browser."""

from tests.svw.web.drivers import wait_until

VIEWPORTS = {"desktop": (1280, 800), "phone": (390, 750)}
CARD = '#findings > [aria-current="true"]'
SPOKEN, FIXED = "Yeah, the job is gonna run daily.", "The job is going to run daily."
WRITTEN = "The backup starts at noon."

_FIND_VISIBLE = "[...document.querySelectorAll(selector)].filter((element) => element.checkVisibility())"
_GET_HIGHLIGHTS = """(name) => [...CSS.highlights.get(name)].map((source) => {
  const lines = [...backdrop.children].map((line) => line.firstChild);
  const getOffset = (node, offset) =>
    lines.slice(0, lines.indexOf(node)).reduce((sum, line) => sum + line.length + 1, offset);
  const start = getOffset(source.startContainer, source.startOffset);
  return lines.map((line) => line.data).join("\\n").slice(start, getOffset(source.endContainer, source.endOffset));
})"""
_GET_WORD_CENTER = """(word) => {
  const node = [...backdrop.children].find((line) => line.textContent.includes(word)).firstChild;
  const range = new Range();
  range.setStart(node, node.data.indexOf(word));
  range.setEnd(node, node.data.indexOf(word) + word.length);
  const box = range.getClientRects()[0];
  return [Math.round(box.left + box.width / 2), Math.round(box.top + box.height / 2)];
}"""
_IS_IN_VIEW = """(selector) => {
  const element = document.querySelector(selector);
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const points = [[left + 8, top + 4], [right - 8, bottom - 4]];
  return points.every((point) => element.contains(document.elementFromPoint(...point)));
}"""


class Tool:
    def __init__(self, driver):
        self.driver = driver
        self.evaluate, self.type_text, self.press_key = driver.evaluate, driver.type_text, driver.press_key

    def open_url(self, url):
        self.driver.open_url(url)
        self.wait_until_idle()

    def reload(self):
        self.driver.reload()
        self.wait_until_idle()

    def wait_until_idle(self):
        script = "() => Boolean(panel.dataset.state) && !document.querySelector('[aria-busy=true]')"
        wait_until(lambda: self.evaluate(script), True)

    def paste_text(self, text, selector="#text", wait=True):
        script = """([selector, text]) => {
          document.querySelector(selector).focus();
          document.querySelector(selector).select();
          document.execCommand(text ? "insertText" : "delete", false, text);
        }"""
        self.evaluate(script, [selector, text])
        if wait:
            self.wait_until_idle()

    def click(self, selector):
        self.driver.click(selector)
        self.wait_until_idle()

    def click_word(self, word):
        self.driver.click_point(*self.evaluate(_GET_WORD_CENTER, word))

    def select_option(self, selector, value):
        is_setting = selector != "#format"
        if is_setting:
            self.driver.click("#open-settings")
        self.driver.select_option(selector, value)
        if is_setting:
            self.driver.click("#open-settings")
        self.wait_until_idle()

    def open_explanation(self):
        if not self.evaluate("() => explanation.open"):
            self.click("#explanation summary")

    def get_value(self, selector="#text"):
        return self.evaluate("(selector) => document.querySelector(selector).value", selector)

    def get_texts(self, selector):
        """Return the displayed text, or the alternative text, of each visible element."""
        script = f"(selector) => {_FIND_VISIBLE}.map((element) => element.alt ?? element.innerText)"
        return [" ".join(text.split()) for text in self.evaluate(script, selector)]

    def expect_texts(self, selector, *expected):
        wait_until(lambda: self.get_texts(selector), list(expected))

    def expect_summary(self, headline, detail):
        self.expect_texts("#summary > *", headline, detail)

    def expect_highlights(self, name, *expected):
        wait_until(lambda: self.evaluate(_GET_HIGHLIGHTS, name), list(expected))

    def expect_in_view(self, selector):
        wait_until(lambda: self.evaluate(_IS_IN_VIEW, selector), True)

    def fits_viewport(self):
        script = "() => [...document.querySelectorAll('html, .toolbar, .scroller')].map(%s)"
        return all(self.evaluate(script % "(element) => element.scrollWidth <= element.clientWidth"))
