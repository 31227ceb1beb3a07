import sys

import pytest

from svw.markup import read_prose
from svwcore import LimitError, MissingExtraError

KEYS = ("title", "summary", "seo.description")
CASES = {
    "plain": ["---\ntitle: «Ünï 🎉 one\n  two» # a\nother: b\nsummary: 2020-01-01\n---\n«Text»"],
    "quoted": ["---\ntitle: '«It''s»'\nsummary: \"«A \\\"b\\\" \\u00e9\\tc»\"\n---\n", "It's", 'A "b" é c'],
    "block scalars": ["---\ntitle: >- # a\n  «One\n  two»\nsummary: &a !!str |\n  «Three»\n\n  «Four»\nb: *a\n---\n"],
    "nested keys and lists": ["---\nseo: {title: a, description: «One»}\nSummary:\n- «Two»\n- a: b\n- «Three»\n---\n"],
    "after a blank line": ["\n---\ntitle: «One»\n...\n"],
    "toml": [
        "+++\ntitle = \"«A \\\"b\\\"»\" # \"c\"\nd = 'e'\nsummary = [\n'«One»',\n'''\n«It's»''']\n"
        '[seo]\ntitle = "f"\ndescription = """«Two»"""\n+++\n',
        'A "b"',
        "One",
        "It's",
        "Two",
    ],
    "json": [
        '{\n"a": "title", "seo": {"description": "«One \\ud83c\\udf89»"},\n"title": "«Two»"\n}\n',
        "One 🎉",
        "Two",
    ],
    "header": ["Title: «One»\nDate: today\nSummary: «Two\n    three»\n\n«Text»"],
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("format", ["markdown", "mdx", "html", "asciidoc"])
def test_values_of_named_keys_are_prose(assert_prose_blocks, monkeypatch, format, case):
    monkeypatch.setattr("tools.fuzz.invariants.read_prose", lambda *args, **_: read_prose(*args, front_matter=KEYS))
    assert assert_prose_blocks(format, *CASES[case], front_matter=KEYS).warnings == []


def test_directive_options_are_not_front_matter():
    assert read_prose("```{note}\n---\ntitle: a\n---\nText\n```", front_matter=KEYS).text == "Text"


def test_invalid_yaml_gives_warning():
    prose = read_prose("---\ntitle: One\nsummary: a: b\n---\nText", front_matter=KEYS)
    ((message, start, _),) = prose.warnings
    assert message.startswith("the front matter is not valid YAML")
    assert prose.source[start:].startswith(": b")
    assert prose.text.endswith("Text")


def test_nesting_limit_applies_to_yaml():
    with pytest.raises(LimitError, match="line 2: markup is nested"):
        read_prose("---\na: " + "[" * 5000 + "\n---\n", front_matter=KEYS)


def test_only_yaml_with_named_keys_requires_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "yaml", None)
    assert read_prose("---\ntitle: a\n---\nText").text == read_prose("Text", front_matter=KEYS).text == "Text"
    with pytest.raises(MissingExtraError, match='"yaml" extra'):
        read_prose("---\ntitle: a\n---\n", front_matter=KEYS)
