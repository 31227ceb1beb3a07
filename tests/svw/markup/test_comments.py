import re

import pytest

from svw import Checker
from svw.markup import read_prose
from svw.markup.comments import find_ignore_file_insertions, find_ignore_insertions
from tools.fuzz.syntax import wrap_document

SPOKEN = "Yeah, we're gonna wing it, I guess."
OTHER_SPOKEN = "Wow, that is cool."


@pytest.mark.parametrize(
    ("format", "before", "comment", "after", "inline"),
    [
        ("markdown", "One.\n\n", "<!-- svw off -->", "\nTwo.", False),
        ("markdown", "é One. ", "<!--svw off-->", " Two.", True),
        ("markdown", "> One.\n> ", "<!-- svw off -->", "\n> Two.", False),
        ("markdown", "One.\n\n", "% svw off", "\n\nTwo.", False),
        ("markdown", "One. ", "{# svw off #}", " Two.", True),
        ("markdown", "One. ", "{{/* svw off */}}", " Two.", True),
        ("markdown", "One. ", "{% comment %} svw off {% endcomment %}", " Two.", True),
        ("mdx", "One.\n\n    ", "{/* svw off */}", "\nTwo.", False),
        ("html", "<p>One. ", "<!-- svw off -->", " Two.", True),
        ("rst", "One.\n\n", ".. svw off", "\n\nTwo.", False),
        ("asciidoc", "One.\n", "// svw off", "\nTwo.", False),
        ("latex", "One. ", "% svw off", "\nTwo.", True),
        ("python", '"One."\ndef f():\n    ', "# svw off", '\n    "Two."', False),
    ],
)
def test_comment_has_source_range_and_prose_offset(format, before, comment, after, inline):
    prose = read_prose(before + comment + after, format)
    (actual,) = prose.comments
    assert (actual.text, actual.start, actual.end) == ("svw off", len(before), len(before + comment))
    assert (prose.text[actual.prose_offset :].strip(), actual.is_inline) == ("Two.", inline)


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("markdown", "`<!-- svw off -->` `{# svw off #}`\n```\n<!-- svw off -->\n% svw off\n```"),
        ("mdx", "`{/* svw off */}`\n```\n{/* svw off */}\n```"),
        ("html", "<pre><!-- svw off --></pre><script><!-- svw off --></script>"),
        ("rst", "::\n\n   .. svw off"),
        ("asciidoc", "----\n// svw off\n----"),
        ("latex", "\\verb|% svw off| \\% svw off\n\\begin{verbatim}\n% svw off\n\\end{verbatim}"),
        ("python", 'a = """\n# svw off\n"""'),
    ],
)
def test_read_prose_ignores_comment_syntax_in_code(format, source):
    assert read_prose(source, format).comments == []


DOCUMENTS = [
    ("markdown", f"# Title\n\n- *{SPOKEN}* Fine.\n\n{OTHER_SPOKEN}\n\n```\nunclosed"),
    ("markdown", f"---\na: b\n---\n| a |\n|-|\n| {SPOKEN} |\n\n{OTHER_SPOKEN}"),
    ("mdx", f"<Note>\n  {SPOKEN} Fine.\n</Note>\n\n{OTHER_SPOKEN}\n"),
    ("html", f"<!DOCTYPE html>\n<p>{SPOKEN} {OTHER_SPOKEN}</p>\n"),
    ("rst", f"Title\n=====\n\n- {SPOKEN}\n- {OTHER_SPOKEN}\n"),
    ("rst", f".. note:: {SPOKEN}\n\n{OTHER_SPOKEN}\n"),
    ("asciidoc", f"= Title\n\n* Fine.\n\n* {SPOKEN}\n* {OTHER_SPOKEN}\n"),
    ("latex", f"\\begin{{document}}\n{SPOKEN} {OTHER_SPOKEN}\n\\end{{document}}\n"),
    ("python", f'#!/usr/bin/env python\ndef f():\n    """{SPOKEN}"""\ndef g():\n    """{OTHER_SPOKEN}"""\n'),
    ("notebook", wrap_document(f"{SPOKEN}\n\n{OTHER_SPOKEN}", "notebook")),
]


def apply_insertions(source, insertions):
    for offset, text in reversed(insertions):
        source = source[:offset] + text + source[offset:]
    return source


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("format", "source"), DOCUMENTS)
def test_ignore_insertions_suppress_sentence_or_file(stub_model, format, source, newline):
    source, checker = source.replace("\n", newline), Checker(stub_model)
    prose, (first, second) = read_prose(source, format), checker.check(source, format)
    edited = apply_insertions(source, find_ignore_insertions(prose, *first.prose_range))
    assert [finding.text for finding in checker.check(edited, format)] == [second.text]
    assert edited.count(newline) == edited.count("\n")
    assert checker.check(apply_insertions(source, find_ignore_file_insertions(prose)), format) == []


@pytest.mark.parametrize(
    ("format", "marked"),
    [
        ("rst", "Text.\n\n«.. svw ignore\n\n».. _label:\n\n====\n§\n====\n"),
        ("rst", "«.. svw ignore\n\n».. figure:: a.png\n\n   §\n"),
        ("rst", "«.. svw ignore\n\n».. versionadded:: 1.0\n   §\n"),
        ("rst", "1. Text.\n2. «.. svw ignore\n\n   »§\n"),
        ("rst", ":a: Text.\n:b: §\n"),
        ("asciidoc", ". a\n+\nMore.\n«// svw off\n»\n. §«\n// svw on»\n. c\n"),
        ("asciidoc", "* a\n\n  table\n  -----------\n  * §\n"),
        ("asciidoc", "Text.\n\n«// svw ignore\n»* §\n"),
        ("mdx", "Text.\n\n«{/* svw ignore */}\n\n»## §\n"),
        ("mdx", "Yeah, we're gonna see«{/* svw ignore */}» https://example.org\n"),
        ("markdown", "«<!-- svw ignore -->\n\n»```{note} §\n```\n"),
        ("markdown", "```{admonition} §\nText.\n```\n"),
        ("rst", "«.. svw off\n\n».. index:: word\n\n§\n\n«.. svw on\n\n»Text.\n"),
        ("asciidoc", "«// svw off\n»* §«\n// svw on»\n* Text.\n"),
        ("markdown", "# §\n"),
        ("markdown", '=== "One"\n\n    Text.\n\n=== "§"\n'),
        ("markdown", f"+{'-' * 37}+\n| § |\n+{'-' * 37}+\n"),
        ("html", "<title>§ Text.</title>"),
        ("html", "{% block title %}§{% endblock %}"),
        ("html", "<title>Text</title><h1>§«<!-- svw ignore -->»</h1>"),
        ("latex", "§« % svw ignore\n» Text.\n"),
    ],
)
def test_ignore_insertions_are_exactly_marked_text(stub_model, format, marked):
    marked = marked.replace("§", SPOKEN)
    source = re.sub("«[^»]*»", "", marked)
    (finding,) = Checker(stub_model).check(source, format)
    insertions = find_ignore_insertions(read_prose(source, format), *finding.prose_range)
    assert apply_insertions(source, insertions) == re.sub("[«»]", "", marked)


def test_ignore_insertions_skip_front_matter_values():
    prose = read_prose(f"---\ntitle: {SPOKEN}\n---\n{SPOKEN}\n", front_matter=["title"])
    title, paragraph = (find_ignore_insertions(prose, block.start, block.end) for block in prose.blocks)
    assert (title, paragraph) == ([], [(len(prose.source) - 1, "<!-- svw ignore -->")])


def test_ignore_insertions_are_empty_for_plain_text():
    prose = read_prose(SPOKEN, "text")
    assert find_ignore_insertions(prose, 0, len(SPOKEN)) == find_ignore_file_insertions(prose) == []
