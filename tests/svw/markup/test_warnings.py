import json

import pytest

from svw.markup import read_prose


@pytest.mark.parametrize(
    ("format", "template", "opener"),
    [
        *((format, "One.\n\n{}\n\nTwo.\n", "<!--") for format in ("markdown", "mdx", "html")),
        *(("markdown", "Ünï.\n\n{}\n\nTwo.", opener) for opener in ("```", "~~~~", "<script>", "<style>", "<?php")),
        ("markdown", "One.\n\n{}py\nx\n```\n\nTwo.\n", "````"),
        ("markdown", "One.\n\n{}{{code}}\nx\n\nTwo.\n", ":::"),
        ("markdown", "One.\n\n{}{{r}}\nx\n\nTwo.\n", "```"),
        ("markdown", "One.\n\n{}\n\nTwo.\n", "<blockquote>"),
        ("mdx", "One.\n\n{}\n\nTwo.\n", "<blockquote>"),
        ("mdx", "<Tab>\n\n    {}js\nx\n\nTwo.\n", "```"),
        *(("html", "<p>One.\n\n{}\n<p>Two.", opener) for opener in ("<script>", "<blockquote>")),
        ("html", "<p>One.\n\n{} href='a>\n<p>Two.", "<a"),
        *(
            ("asciidoc", "One.\n\n{}\nx\n\nTwo.\n", opener)
            for opener in ("----", "....", "////", "++++", "____", "|===")
        ),
        ("asciidoc", "====\n\n{}\nx\n====\n\nTwo.\n", "----"),
        ("rst", "One.\n\n{}\na   b\n\nTwo.\n", "==  =="),
        ("latex", "One.\n\n{}\nTwo.\n", "\\begin{quote}"),
        ("python", '"""One.\n\n{}\nx\n\nTwo.\n"""', "```"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_unclosed_opener_gives_warning(format, template, opener, line_end):
    source = template.format(opener).replace("\n", line_end)
    ((message, start, end),) = read_prose(source, format).warnings
    assert message == f'"{opener}" on line 3 is not closed, so the text after it is not checked'
    assert source[start:end] == opener


def test_plaintext_element_is_checked_with_a_warning():
    prose = read_prose("<p>One.\n<plaintext><b>Two.", "html")
    assert prose.text == "One. <b>Two."
    assert [warning.message for warning in prose.warnings] == [
        '"<plaintext>" on line 2 is not closed, so the markup after it is checked as text'
    ]


def test_unclosed_fence_in_notebook_gives_warning():
    source = json.dumps({"cells": [{"cell_type": "markdown", "source": ["```\n", "Two."]}]}, indent=1)
    ((_, start, end),) = read_prose(source, "notebook").warnings
    assert source[start:end] == "```"


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("markdown", "```\nx\n```"),
        ("markdown", "> - ```\n>   x\n>   ````  \n\n"),
        ("markdown", "- ```\n  x\n\nText."),
        ("markdown", "```{note}\nText.\n"),
        ("markdown", "A <!-- b\n\n<div><script>\n\nx</script></div>\n\n<blockquote>\n\nc\n\n</blockquote>"),
        ("markdown", "Text.\n\n```\n"),
        ("mdx", "<Tab>\n    ```\n    x\n    ```"),
        ("html", "<script>a</script><!-- b --><p>c < d &amp"),
        ("asciidoc", "====\n----\nx\n----\n\nText."),
        ("rst", "==  ==\na   b\n==  =="),
        ("latex", "\\begin{verbatim}\nText."),
    ],
)
def test_no_warning_if_nothing_is_hidden(format, source):
    assert read_prose(source, format).warnings == []
