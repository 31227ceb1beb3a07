"""MB/s of each format's reader, alone and as part of a full check.

The same pages are written in every format. Python is the standard library's `asyncio` and `email`.
"""

import asyncio
import email
import html
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

import pyromark

from svw import Checker
from svw.markup import read_prose
from tools.benchmarks.inputs import read_pages
from tools.benchmarks.measurement import time_call
from tools.experiments.tables import print_header, print_row

ROUND_COUNT = 3


class MarkupStyle(NamedTuple):
    """A format's escape function, and its template for each Markdown element."""

    escape: Callable[[str], str]
    elements: dict[str, str]
    code_indent: str = ""


_ELEMENTS = ("Heading", "Paragraph", "Item", "CodeBlock", "Code", "Emphasis", "Strong", "Link")


def _create_style(escape: Callable[[str], str], *templates: str, code_indent: str = "") -> MarkupStyle:
    return MarkupStyle(escape, dict(zip(_ELEMENTS, templates, strict=True)), code_indent)


def _make_backslash_escaper(characters: str) -> Callable[[str], str]:
    return lambda text: re.sub(f"[{characters}]", r"\\\g<0>", text)


STYLES = {
    "rst": _create_style(
        _make_backslash_escaper(r"*`|\\"),
        *("%s\n========\n\n", "%s\n\n", "- %s\n\n", ".. code-block:: rust\n\n%s\n"),
        *("``%s``", "*%s*", "**%s**", "`%s <https://example.org/page>`_"),
        code_indent="   ",
    ),
    "asciidoc": _create_style(
        _make_backslash_escaper("*`"),
        *("== %s\n\n", "%s\n\n", "* %s\n\n", "[source,rust]\n----\n%s----\n\n"),
        *("`%s`", "_%s_", "*%s*", "https://example.org/page[%s]"),
    ),
    "latex": _create_style(
        _make_backslash_escaper("#$%&_{}"),
        *("\\section{%s}\n\n", "%s\n\n", "\\item %s\n\n", "\\begin{verbatim}\n%s\\end{verbatim}\n\n"),
        *("\\verb|%s|", "\\emph{%s}", "\\textbf{%s}", "\\href{https://example.org/page}{%s}"),
    ),
    "mdx": _create_style(
        _make_backslash_escaper("{<*`"),
        *("## %s\n\n", "%s\n\n", "- %s\n\n", '<Listing kind="code">\n\n~~~rust\n%s~~~\n\n</Listing>\n\n'),
        *("`%s`", "*%s*", "**%s**", "[%s](https://example.org/page)"),
    ),
    "html": _create_style(
        html.escape,
        *("<h2>%s</h2>\n", "<p>%s</p>\n", "<li>%s</li>\n", '<pre><code class="rust">%s</code></pre>\n'),
        *("<code>%s</code>", "<em>%s</em>", "<strong>%s</strong>", '<a href="https://example.org/page">%s</a>'),
    ),
    "text": _create_style(str, "%s\n========\n\n", "%s\n\n", "- %s\n\n", "%s\n", *["%s"] * 4, code_indent="    "),
}


def run_benchmark(data_directory: Path) -> None:
    pages = list(read_pages(data_directory).values())
    checker = Checker()
    print_header("Format", "MB", "Reading, MB/s", "Times slower than Markdown", "Checking, MB/s")
    markdown_speed = 0.0
    for format, documents in _iter_document_sets(pages):
        megabytes = sum(len(document.encode()) for document in documents) / 1e6
        read_speed = megabytes / _measure_min_seconds(read_prose, documents, format)
        check_speed = megabytes / _measure_min_seconds(checker.check, documents, format)
        markdown_speed = markdown_speed or read_speed
        print_row(format, megabytes, read_speed, markdown_speed / read_speed, check_speed, digits=1)


def _iter_document_sets(pages: list[str]) -> Iterator[tuple[str, list[str]]]:
    yield "markdown", pages
    for format, style in STYLES.items():
        yield format, [_convert_page(page, style) for page in pages]
    yield "notebook", [_convert_to_notebook(page) for page in pages]
    modules = [path for package in (asyncio, email) for path in Path(package.__path__[0]).glob("*.py")]
    yield "python", [path.read_text("utf-8") for path in modules]


def _measure_min_seconds(function: Callable[[str, str], object], documents: list[str], format: str) -> float:
    def process_documents() -> None:
        for document in documents:
            function(document, format)

    return min(time_call(process_documents) for _ in range(ROUND_COUNT))


def _convert_page(page: str, style: MarkupStyle) -> str:
    stack: list[tuple[str, list[str]]] = [("", [])]
    event: Any
    for event in pyromark.events(page):
        name, parts = stack[-1]
        if "Start" in event:
            tag = event["Start"]
            stack.append((tag if isinstance(tag, str) else next(iter(tag)), []))
        elif "End" in event:
            content = "".join(stack.pop()[1])
            if name == "Item":
                content = content.strip().replace("\n", "\n  ")
            stack[-1][1].append(style.elements.get(name, "\n\n%s") % content)
        elif "Text" in event:
            is_raw = name == "CodeBlock" and style is not STYLES["html"]
            parts.append(indent(event["Text"], style.code_indent) if is_raw else style.escape(event["Text"]))
        elif "Code" in event:
            parts.append(style.elements["Code"] % style.escape(event["Code"]))
        elif event == "SoftBreak":
            parts.append("\n")
    return "".join(stack[0][1])


def _convert_to_notebook(page: str) -> str:
    """Return a notebook in which each fenced code block of `page` is a code cell."""
    cells: list[dict[str, object]] = [
        {"cell_type": "code" if index % 2 else "markdown", "metadata": {}, "source": part.splitlines(keepends=True)}
        for index, part in enumerate(re.split(r"(?m)^```.*\n", page))
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)
