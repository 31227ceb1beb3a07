"""With a suppression comment, the real renderers produce the same page and the same warnings."""

import ast
import io
import json
import pydoc
import re
import shutil
import subprocess
from pathlib import Path
from types import ModuleType

import pytest

from svw import Checker
from svw.markup import read_prose
from svw.markup.comments import find_ignore_file_insertions, find_ignore_insertions

pytestmark = pytest.mark.slow

SPOKEN = "Yeah, we're gonna wing it, I guess."
MDX_COMPILER = Path(__file__).with_name("mdx_compiler")


def normalize_html(html):
    """Remove comments, and the whitespace that a browser does not display."""
    html = " ".join(re.sub(r"<!--.*?-->", "", html, flags=re.DOTALL).split())
    return re.sub(r" ?(</?(?:aside|blockquote|d[dlt]|div|h\d|li|p|section|t[dh])\b[^>]*>) ?", r"\1", html)


def render_docutils(sources, directory):
    core = pytest.importorskip("docutils.core")
    for source in sources:
        warnings = io.StringIO()
        settings = {"warning_stream": warnings, "halt_level": 5, "file_insertion_enabled": False}
        html = core.publish_parts(source, writer="html5", settings_overrides=settings)["html_body"]
        yield re.sub(r"line \d+", "", html), re.findall(r"\((?:WARNING|ERROR|SEVERE)/\d\).*", warnings.getvalue())


def render_sphinx(sources, directory, suffix=".rst"):
    """Build one project. Labels and objects are global, so each page gets its own names in place of NAME."""
    pytest.importorskip("myst_parser")
    application = pytest.importorskip("sphinx.application")
    namespace = pytest.importorskip("sphinx.util.docutils").docutils_namespace
    names = [f"page{index:04}" for index in range(len(sources))]
    for name, source in zip(names, sources, strict=True):
        (directory / f"{name}{suffix}").write_text(source.replace("NAME", name), "utf-8")
    (directory / "index.rst").write_text("Index\n=====\n")
    (directory / "conf.py").write_text(
        "extensions = ['myst_parser']\nmyst_heading_anchors = 3\nsuppress_warnings = ['toc']\n"
        "myst_enable_extensions = ['attrs_block', 'attrs_inline', 'colon_fence', 'deflist', 'fieldlist']\n"
    )
    output, warnings = directory / "output", io.StringIO()
    with namespace():
        application.Sphinx(
            directory, directory, output, output / "cache", "json", status=None, warning=warnings
        ).build()
    for name in names:
        page = json.loads((output / f"{name}.fjson").read_text("utf-8"))
        messages = re.findall(rf"{name}\.\w+(?::\d*)?: (.*)", warnings.getvalue())
        metadata = {key: value for key, value in (page["meta"] or {}).items() if key != "myst_slugs"}  # Line numbers.
        html = f"{page['title']} {metadata} {page['body']}"
        yield html.replace(name, "NAME"), [message.replace(name, "NAME") for message in messages]


def render_myst(sources, directory):
    return render_sphinx(sources, directory, ".md")


def render_asciidoctor(sources, directory):
    if not shutil.which("asciidoctor"):
        pytest.skip("needs Asciidoctor")
    paths = [directory / f"page{index:04}.adoc" for index in range(len(sources))]
    for path, source in zip(paths, sources, strict=True):
        path.write_text(source, "utf-8")
    command = ["asciidoctor", "--safe-mode=secure", "--embedded", "--attribute=showtitle", *paths]
    warnings = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    for path in paths:
        yield path.with_suffix(".html").read_text("utf-8"), re.findall(rf"{path.name}: line \d+: (.*)", warnings)


def render_mdx(sources, directory):
    if not (shutil.which("node") and (MDX_COMPILER / "node_modules").is_dir()):
        pytest.skip(f"needs `npm ci` in {MDX_COMPILER}")
    command = ["node", MDX_COMPILER / "render.js"]
    return json.loads(subprocess.check_output(command, input=json.dumps(sources), encoding="utf-8"))


def render_pydoc(sources, directory):
    for source in sources:
        module = ModuleType("example")
        module.__file__ = str(directory / f"{len(source)}_{hash(source)}.py")
        Path(module.__file__).write_text(source, "utf-8")
        exec(compile(source, module.__file__, "exec"), vars(module))
        yield pydoc.plaintext.docmodule(module).replace(module.__file__, ""), [ast.dump(ast.parse(source))]


# In a template, § is the sentence. A template in a `*_WITHOUT_COMMENT` list has no safe position for a comment.
RST = [
    "§",
    "Title\n=====\n§",
    "Text.\n\n¶\n§\n¶\n\nText.",
    "¶¶\n §\n¶¶\n\nText.",
    "§\n¶\n\nSubtitle\n--------\n\n:Author: Name",
    "Text.\n\n.. _NAME:\n\n§\n¶\n\nSee NAME_.",
    "Text.\n\n.. _NAME:\n.. _NAME-2:\n\n¶\n§\n¶\n\nSee NAME_.",
    "- Text.\n\n  .. _NAME:\n\n§\n¶\n\nSee NAME_.",
    "Text.\n\n.. _NAME:\n\n§",
    "Text.\n\n.. class:: NAME\n\n§",
    "Text.\n\n.. _NAME:\n\n.. figure:: https://example.org/a.png\n   :width: 10\n\n   §\n\nText.",
    "- Text.\n\n  .. figure:: https://example.org/a.png\n\n     §",
    "- .. figure:: https://example.org/a.png\n\n     §",
    ".. note:: §",
    ".. note::\n   §",
    ".. note::\n   :class: wide\n\n   §",
    ".. note:: Text.\n\n   §",
    ".. admonition:: §\n\n   Text.",
    ".. topic:: Title\n\n   §",
    ".. rubric:: §",
    ".. list-table::\n\n   * - a\n     - §\n   * - c\n     - d",
    "- a\n- §\n- c",
    "- a\n\n  - b\n  - §\n\n- c",
    "- a\n\n  §\n\n- c",
    "- a\n\n§\n\n- c",
    "1. a\n2. §\n3. c",
    "#. a\n#. §\n#. c",
    "Text.\n\n| §\n| b",
    "Text.\n\n:a: §\n:b: c",
    "Text.\n\n§\n   Definition.\n\nTerm\n   Definition.",
    "Term\n   Definition.\n\nOther\n   §\n\nLast\n   Definition.",
    "Text [1]_.\n\n.. [1] §",
    "Text::\n\n   code\n\n§ Example::\n\n   code",
    "Text.\n\n----\n\n§",
    "= =\na b\n= =\n\n§",
]
RST_WITHOUT_COMMENT = [
    ".. figure:: https://example.org/a.png\n\n   §\n\n   Legend.",
    "(a) §\n(b) b",
    "1. §\n1. b",
    ".. table:: §\n\n   = =\n   a b\n   = =",
    '.. csv-table::\n\n   "§", b\n   c, d',
    '.. csv-table::\n\n   a, b\n\n   "§", d',
    ".. figure:: https://example.org/a.png\n\n   Caption.\n\n   §",
    "| a\n| §\n| c",
    "| a\n|    §",
    "Text.\n\n:a: b\n\n:c: §\n\n:d: e",
    "Text.\n\n:a: b\n:c:\n\n   §",
    "Term\n   Definition.\n\n§\n   Definition.",
    "- Term\n     Definition.\n\n  §\n     Definition.",
    "Text [1]_ [2]_.\n\n.. [1] Text.\n\n.. [2] §",
    "-a  Text.\n\n-b  §",
    "(a) a\n\n(b) §",
    "¶ =\nText.\n\n§\n¶ =",
    "¶¶ =\nText.\n\n- §\n¶¶ =",
    f"+{'-' * 37}+\n| {'Text.':35} |\n+{'-' * 37}+\n| § |\n+{'-' * 37}+",
]
SPHINX = [
    "Text.\n\n.. _NAME:\n\n§\n¶\n\nSee :ref:`NAME`.",
    "Text.\n\n.. index::\n   single: word\n\n§\n¶",
    "Text.\n\n.. module:: NAME\n\n§\n¶",
    ":orphan:\n\n§\n¶",
    "Text.\n\n.. rst-class:: wide\n\n§",
    ".. versionadded:: 1.0\n   §",
    ".. versionadded:: 1.0\n\n   §",
    ".. deprecated:: 1.0 §",
    ".. function:: NAME(a)\n\n   §\n\n   :param a: Text.",
    ".. function:: NAME(a)\n\n   Text.\n\n   :param a: §\n   :returns: Text.",
    ".. py:function:: NAME(a)\n\n   Text.\n\n   .. versionadded:: 1.0\n\n§",
    ".. glossary::\n\n   NAME\n      §",
    ".. hlist::\n\n   * a\n   * §",
    ".. seealso::\n\n   §",
    ".. only:: html\n\n   §",
]
SPHINX_WITHOUT_COMMENT = [
    ".. function:: NAME(a, b)\n\n   :param a: Text.\n   :param b: §",
    ".. versionadded:: 1.0 Text.\n\n   §",
]
ASCIIDOC = [
    "§",
    "= §\nAuthor Name\n\nText.",
    "Text.\n\n[[label]]\n== §\n\nSee <<label>>.",
    "Text.\n\n§\n¶",
    ".§\n----\ncode\n----",
    "[source]\n.§\n----\ncode\n----",
    "NOTE: §",
    "[NOTE]\n§",
    "[NOTE]\n====\n§\n====",
    "Text.\n\n. §\n. b",
    "[loweralpha]\n. §\n. b",
    ". a\n. §\n. c",
    ". a\n\n. §\n\n. c",
    ". a\n\n.. §\n\n. c",
    ". a\n[loweralpha]\n.. §\n. c",
    ". a\n+\nMore.\n\n. §\n. c",
    ". a\n+\nMore.\n. §\n. c",
    ". a\n+\n----\ncode\n----\n\n. §\n. c",
    ". a\n+\n----\ncode\n----\n. §\n. c",
    ". a\n+\n--\nOne.\n\nTwo.\n--\n\n. §\n. c",
    ". a\n+\n§\n+\n----\ncode\n----\n. c",
    ". a\n+\n[NOTE]\n§\n\n. c",
    ". a\n+\nNOTE: §\n\n. c",
    ". a\n\n§\n\n. c",
    "* [x] a\n* [ ] §",
    "----\na <1>\nb <2>\n----\n<1> Text.\n<2> §",
    "a:: Text.\nb:: §\nc:: Text.",
    "a:: Text.\n\nb:: §\n+\nMore.\n\nc:: Text.",
    "a::\n§\nb:: Text.",
    "a::\n  §\nb:: Text.",
    "a::\n\n§\n\nb:: Text.",
    "a:: Text.\n\n§:: Text.",
    "|===\n|a |b\n\n|c\n|§\n|===",
    "|===\n|a |b\n\n|c |§\n|e |f\n|===",
    "|===\n|a\na|\n* b\n* §\n|===",
    ". a\n\nifndef::hidden[]\n. §\nendif::[]\n. c",
    "a::\n\nText.\n\n§::\n\nText.",
    "ifndef::hidden[]\n§\nendif::[]",
]
ASCIIDOC_WITHOUT_COMMENT = [
    ". a\n+\n.§\n----\ncode\n----\n. c",
    ". a\n\n  literal\n\n. §",
    ". a\n+\n[source]\ncode\n\n. §",
    "a::\nb:: §",
    "a:: One\n  two.\n\nb:: §",
    "a:: Text.\n  §",
    "a::\n\n* §",
]
MARKDOWN = [
    "§",
    "§ Text.",
    "**§** Text.",
    "§  \nText.",
    "[§](https://example.org)",
    "[§]\n\n[§]: https://example.org",
    "Yeah, we're gonna see https://example.org/a",
    "Yeah, we're gonna see https://example.org/a. Text.",
    "**Yeah, we're gonna see www.example.org**",
    "Yeah, we're gonna ask name@example.org",
    "Yeah, we're gonna use `code`",
    "# Title\n\n## §\n\nText.",
    "# Title\nText.\n## §\nText.",
    "# Title\n\n- a\n- b\n\n§\n---",
    "1. a\n2. §\n3. c",
    "- [ ] §",
    "| a | b |\n|-|-|\n| § | c |",
    "Text.[^1]\n\n[^1]: §",
    "<details>\n<summary>§</summary>\n\nText.\n\n</details>",
]
MARKDOWN_WITHOUT_COMMENT = ["---\na: b\n---\n\n# §", "# Title\n\n- a\n\n  ## §"]
MDX = [
    "<Note>§</Note>",
    "<Note>\n  §\n</Note>",
    "export const a = 1\n\n§",
    ":::note\n§\n:::",
]
MDX_WITHOUT_COMMENT = ["Text.\n\n:::note[§]\nText.\n:::"]
MYST = [
    "# Title\n\n(NAME)=\n## §\n\nSee {ref}`NAME`.",
    "# Title\n\n(NAME)=\n\n{.wide}\n## §\n\nSee {ref}`NAME`.",
    "Text.\n\n(NAME)=\n:::{admonition} §\nText.\n:::",
    "```{note} §\n```",
    "```{note}\n:class: wide\n§\n```",
    "```{figure} https://example.org/a.png\n§\n```",
    "```{versionadded} 1.0\n§\n```",
    "```{list-table}\n* - a\n  - §\n```",
    "Term\n: §",
]
MYST_WITHOUT_COMMENT = [
    "```{admonition} §\nText.\n```",
    "```{csv-table}\n:delim: ;\n§\n```",
    "```{glossary}\nNAME\n  §\n```",
    "```{rubric} §\n```",
    "```{eval-rst}\n§\n```",
    "[§]{.wide}",
]
PYTHON = [
    '"""§"""',
    '#!/usr/bin/env python\n"""§"""\ndef f(): pass',
    'class A:\n    """Text.\n\n    §\n    """\n    def f(self): pass',
    '@staticmethod\ndef f(): "§"',
    'a = 1\n"""§"""  # noqa',
]


def apply_insertions(source, insertions):
    for offset, text in reversed(insertions):
        source = source[:offset] + text + source[offset:]
    return source


@pytest.mark.parametrize(
    ("format", "render", "templates", "templates_without_comment"),
    [
        pytest.param("rst", render_docutils, RST, RST_WITHOUT_COMMENT, id="docutils"),
        pytest.param("rst", render_sphinx, RST + SPHINX, SPHINX_WITHOUT_COMMENT, id="sphinx"),
        pytest.param("asciidoc", render_asciidoctor, ASCIIDOC, ASCIIDOC_WITHOUT_COMMENT, id="asciidoctor"),
        pytest.param("mdx", render_mdx, MARKDOWN + MDX, MARKDOWN_WITHOUT_COMMENT + MDX_WITHOUT_COMMENT, id="mdx"),
        pytest.param(
            "markdown", render_myst, MARKDOWN + MYST, MARKDOWN_WITHOUT_COMMENT + MYST_WITHOUT_COMMENT, id="myst"
        ),
        pytest.param("python", render_pydoc, PYTHON, [], id="pydoc"),
    ],
)
def test_ignore_insertions_preserve_page(stub_model, tmp_path, format, render, templates, templates_without_comment):
    checker, edits, actual_without_comment = Checker(stub_model), [], []
    for template in templates + templates_without_comment:
        source = template.replace("§", SPOKEN).replace("¶", "=" * len(SPOKEN)) + "\n"
        prose, findings = read_prose(source, format), checker.check(source, format)
        assert len(findings) == 1, template
        if not (insertions := find_ignore_insertions(prose, *findings[0].prose_range)):
            actual_without_comment.append(template)
        for edit in filter(None, [insertions, find_ignore_file_insertions(prose)]):
            edits.append((source, apply_insertions(source, edit)))
            assert checker.check(edits[-1][1], format) == [], template
    sources = list(dict.fromkeys(source for edit in edits for source in edit))
    rendered = zip(sources, render(sources, tmp_path), strict=True)
    pages = {source: (normalize_html(html), warnings) for source, (html, warnings) in rendered}
    assert all(pages[source][0] for source, _ in edits)
    for source, edited in edits:
        assert pages[edited] == pages[source], edited
    assert actual_without_comment == templates_without_comment
