"""After a fix, each format's reference parser sees the same structure, and the text of the fixed sentences."""

import ast
import json
import random
import re
from html import unescape
from html.parser import HTMLParser
from textwrap import indent
from typing import NamedTuple

import pytest

from svw.markup import read_prose
from svw.rules import apply_edits
from tests.svw.markup.test_comments_rendering import render_asciidoctor, render_docutils, render_mdx

DOCUMENT_COUNT = 40
# § is inline code and ¶ is a link. Several sentences put a block marker directly after a phrase that is deleted.
SENTENCES = [
    "Well, it is kind of slow!",
    "Okay, so we're gonna need a bunch of tests for §.",
    "Oh, § is a weird name, right?",
    "We really need ¶ and a whole bunch of memory :)",
    "Well, ¶ says that it is, like, pretty easy.",
    "Go ahead and run it (whew) - then wait.",
    "It took (whew) 2) of the steps, to be honest.",
    "It prints (sigh) # or (sigh) + or (sigh) > there.",
    "Well, A. Smith wrote it, lol.",
    "Awesome!",
    "The job runs daily.",
]
EMPHASIS_TAGS = {"em", "strong"}


class Syntax(NamedTuple):
    emphasis: list[str]
    code: str
    link: str
    containers: list[tuple[str, str]]  # A template, and the prefix of each further line.


MARKDOWN = Syntax(
    ["*{}*", "**{}**", "_{}_"],
    "`a, really b`",
    "[the really big guide](a.md)",
    [("{}", ""), ("- a\n- {}", "  "), ("1. a\n\n   - {}", "     "), ("# Well, hi!\n\n{}", "")],
)
RST = Syntax(
    ["*{}*", "**{}**"],
    "``a, really b``",
    "`the really big guide <https://example.org>`__",
    [("{}", ""), ("- a\n- {}", "  "), (".. note:: {}", "   "), ("term\n    {}", "    "), (":field: {}", "   ")],
)
HTML = Syntax(
    ["<em>{}</em>", "<strong>{}</strong>"],
    "<code>a, really b</code>",
    '<a href="a">the really big guide</a>',
    [("<p>{}</p>", "  "), ("<ul>\n<li>\n{}\n</li>\n</ul>", "")],
)
ASCIIDOC = Syntax(
    ["_{}_", "*{}*"],
    "`a, really b`",
    "https://example.org[the really big guide]",
    [("{}", ""), ("* a\n* {}", ""), ("NOTE: {}", ""), ("====\n{}\n====", "")],
)
LATEX = Syntax(
    [r"\emph{{{}}}", r"\textbf{{{}}}"],
    r"\texttt{really}",
    r"\href{a}{the really big guide}",
    [("{}", ""), ("\\begin{{itemize}}\n\\item {}\n\\end{{itemize}}", "  ")],
)


def generate_document(syntax, rng):
    """Return paragraphs of `SENTENCES`, with random emphasis and line breaks."""
    blocks = []
    for template, prefix in rng.choices(syntax.containers, k=2):
        words = " ".join(rng.choices(SENTENCES, k=rng.randint(1, 3))).split()
        start = rng.randrange(len(words))
        stop = min(start + rng.randint(1, 3), len(words))
        if all(re.fullmatch(r"[A-Za-z']+[,.!]?", word) for word in words[start:stop]):
            words[start:stop] = rng.choice(syntax.emphasis).format(" ".join(words[start:stop])).split()
        text = words[0]
        for word in words[1:]:
            can_start_line = re.match(r"[*_]*[A-Za-z]{2}|[§¶]|<\w|\\", word)
            text += (f"\n{prefix}" if can_start_line and rng.random() < 0.25 else " ") + word
        blocks.append(template.format(text.replace("§", syntax.code).replace("¶", syntax.link)))
    return "\n\n".join([*blocks, "The end.\n"])


def list_elements(html):
    """Return the tags other than emphasis, and the text of each link, heading and code span."""
    elements = []

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            elements.append((tag, attributes))

        def handle_endtag(self, tag):
            elements.append((tag, None))

    Parser().feed(html)
    assert all(elements.count((tag, None)) == html.count(f"<{tag}") for tag in EMPHASIS_TAGS)
    protected_text = re.findall(r"(?s)<(a|code|h1|span)\b(.*?)</\1>", html)
    return [element for element in elements if element[0] not in EMPHASIS_TAGS], protected_text


def count_markup_characters(html):
    """Count the delimiters that are displayed, as they are when an edit breaks a pair."""
    return len(re.findall(r"[*_`]", unescape(re.sub(r"<[^>]*>", "", html))))


def render_markdown(sources, directory):
    parser = pytest.importorskip("markdown_it").MarkdownIt()
    return [(parser.render(source), []) for source in sources]


def render_notebook(sources, directory):
    return render_markdown(["".join(json.loads(source)["cells"][0]["source"]) for source in sources], directory)


def render_docstring(sources, directory):
    return render_docutils([ast.get_docstring(ast.parse(source).body[0]) for source in sources], directory)


def render_html(sources, directory):
    return [(source, []) for source in sources]


def render_latex(sources, directory):
    """LaTeX has no parser short of TeX, so this converts the commands of `LATEX` to tags."""
    for source in sources:
        source = re.sub(r"\\(?:emph|textbf)\{([^{}]+)\}", r"<em>\1</em>", source.replace("\n\n", "<p>"))
        source = re.sub(r"\\href\{a\}\{([^{}]+)\}|\\texttt\{(\w+)\}", r"<a>\1\2</a>", source)
        yield source, re.findall(r"\\\w+|[{}]", source)


def wrap_notebook(text):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(keepends=True)}]}, indent=1)


def wrap_docstring(text):
    return f'def f():\n    """\n{indent(text, "    ")}    """\n'


@pytest.mark.parametrize(
    ("format", "syntax", "wrap_text", "render_sources"),
    [
        ("markdown", MARKDOWN, str, render_markdown),
        ("markdown", MARKDOWN, lambda text: text.replace("\n", "\r\n"), render_markdown),
        ("notebook", MARKDOWN, wrap_notebook, render_notebook),
        ("rst", RST, str, render_docutils),
        ("python", RST, wrap_docstring, render_docstring),
        ("html", HTML, str, render_html),
        ("latex", LATEX, str, render_latex),
        pytest.param("asciidoc", ASCIIDOC, str, render_asciidoctor, marks=pytest.mark.slow),
        pytest.param("mdx", MARKDOWN, str, render_mdx, marks=pytest.mark.slow),
    ],
)
def test_fix_preserves_structure(checker, tmp_path, format, syntax, wrap_text, render_sources):
    rng = random.Random(0)
    sources = [wrap_text(generate_document(syntax, rng)) for _ in range(DOCUMENT_COUNT)]
    fixed_sources = [checker.fix(source, format, unsafe=True) for source in sources]
    assert sum(map(str.__ne__, sources, fixed_sources, strict=True)) > 0.9 * DOCUMENT_COUNT
    pages = list(render_sources(sources + fixed_sources, tmp_path))
    for index, fixed_source in enumerate(fixed_sources):
        (html, warnings), (fixed_html, fixed_warnings) = pages[index], pages[DOCUMENT_COUNT + index]
        assert (list_elements(fixed_html), fixed_warnings) == (list_elements(html), warnings), fixed_source
        assert count_markup_characters(fixed_html) == count_markup_characters(html), fixed_source
        assert checker.fix(fixed_source, format, unsafe=True) == fixed_source
        for finding in checker.check(sources[index], format):
            if finding.fix:
                prose = read_prose(apply_edits(sources[index], finding.fix.edits), format).text
                expected_text = re.sub("|".join(map(re.escape, (syntax.code, "`"))), "\ufffc", finding.fix.text)
                assert expected_text in " ".join(prose.split()), sources[index]
