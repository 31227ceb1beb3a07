"""Before masking, the prose of each example is the text of its expected HTML outside code."""

import json
import re
from html.parser import HTMLParser

import pytest

from svw.markup import Prose, elements
from svw.markup.builder import ProseBuilder
from svw.markup.markdown import scan_document
from svw.markup.markdown.events import EventReader
from svwcore import PLACEHOLDER

NOT_PROSE = frozenset({"code", "script", "style", "textarea"})
# Expected text according to the HTML standard, where Python's parser deviates from it.
BROWSER_TEXT = {
    "foo <!--> foo -->\n\nfoo <!---> foo -->\n": "foo foo --> foo foo -->",
    "foo <![CDATA[>&<]]>\n": "foo &<]]>",
}


class HtmlTextExtractor(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text = ""
        self.hidden_depth = 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        if tag in NOT_PROSE:
            self.hidden_depth += 1

    def handle_endtag(self, tag):
        if tag in NOT_PROSE:
            self.hidden_depth -= 1

    def handle_data(self, data):
        self.text += "" if self.hidden_depth else data


def read_unmasked_prose(source):
    builder = ProseBuilder(source)
    EventReader(builder, scan_document).read_events()
    return Prose(source, "markdown", builder).text.replace(PLACEHOLDER, "")


@pytest.mark.parametrize("suite", ["commonmark_0.31.2", "gfm_extensions"])
def test_event_reader_matches_text_of_expected_html(shared, suite, monkeypatch):
    monkeypatch.setattr(elements, "BLOCK_CODE", elements.BLOCK_CODE & NOT_PROSE)
    differences = {}
    for example in json.loads((shared / "conformance" / f"{suite}.json").read_text("utf-8")):
        if (suite, example["example"]) == ("gfm_extensions", 20):
            continue
        # GitHub's tag filter shows these tags as text, but they are not prose.
        html = re.sub("&lt;(?:xmp|textarea)>", "", example["html"])
        actual = read_unmasked_prose(example["markdown"])
        expected = BROWSER_TEXT.get(example["markdown"]) or HtmlTextExtractor(html).text
        if 'class="footnotes"' in html:  # A renderer numbers and reorders footnotes, and omits unused ones.
            actual, expected = actual.replace("This is unused.", ""), re.sub(r"[\d↩]", "", expected)
            actual, expected = (" ".join(sorted(text.split())) for text in (actual, expected))
        if "".join(actual.split()) != "".join(expected.split()):
            differences[example["example"]] = example["markdown"], actual, expected
    assert differences == {}
