"""The locations of the findings in pages of each dialect."""

import json
import re
from pathlib import Path

import pytest

from svw import Checker
from svw.markup import detect_format

SENTENCE = "Okay, so yeah, it's kinda broken, I guess."
RECORDS = [json.loads(line) for line in Path(__file__).with_name("finding_cases.jsonl").read_text("utf-8").splitlines()]
# Both marks are replaced by `SENTENCE`. A finding is expected at each ✓, and nowhere else.
MARKED_SOURCES = {
    "markdown": [
        "{::comment}\n✗\n\n✗\n{:/}\n\n✓",
        "{::comment}\nx\n\n✓\n\n{::comment}\n✗\n{:/comment}",
        "> ✓\n{: .prompt-tip }\n\n> ✗",
        "{: .warning-title }\n> ✓\n>\n> ✓\n\n{: .pull-right }\n> ✗",
        "> [!tip]+ A title\n> ✓\n\n> [!NOTE] ✓",
        "> **Warning:** ✓\n\n> Note: ✓\n\n> ⚠️ **Important**\n> ✓\n\n> __Tip__: ✓\n\n> **Alice**\n> ✗",
        "> She wrote this.\n> Note: ✗",
        "- > **Note**\n  > ✓",
        "The value is\n$$\ny = 2.\n$$\n✓",
        "The value is $$y = 2.$$ ✓",
        "The value is\n\\[ y = 2 \\]\n✓",
        "$$\nx\n\n✓\n\n$$\ny\n$$\n\n✓",
        "- $$\n- ✓\n- $$$",
        "| a | b | c |\n|-|-|-|\n| $$ | ✓ | $$$ |",
        "Set $PATH first. ✓ Then match ^foo$ in it.",
        "![✓](a.png){#fig-a width=50%}\n\n![✗](b.png)",
        "It runs daily^[✓ See [@a].] at noon. ✓",
        "+---+"
        + "-" * 44
        + "+\n| a | b"
        + " " * 42
        + "|\n+===+"
        + "=" * 44
        + "+\n| c | ✓ |\n+---+"
        + "-" * 44
        + "+\n\n✓",
        "(i) One.\n(ii) ✓\n\nA.  Two.\n\n    ✓\n\n#.  Three.\n\n    ✓\n\niii. Four.\n\n     ✓",
        "\\clearpage\n\\vspace{1cm}\n✓\n\n\\begin{flushright}✓\\end{flushright}",
        "\\begin{verbatim}\n\n✗\n\n\\end{verbatim}\n\n✓",
        "Start:\n\n    \\begin{verbatim}\n\n✓\n\nEnd:\n\n    \\end{verbatim}",
        "Start:\n\n    {% comment %}\n\n✓\n\nEnd:\n\n    {% endcomment %}",
        "Start:\n\n    {{< highlight go >}}\n\n✓\n\nEnd:\n\n    {{< /highlight >}}",
        '\n\n+++\nsummary = "✗"\n+++\n✓',
        "---\n# A comment\n\ntitle: ✗\n\nlist:\n- ✗\n---\n✓",
        "---\nNote: this page is old.\n\n✓\n\n---\n",
        "---\n# Title\n✓\n\n---\n",
        "Date: 2020-01-01\nSummary: ✗\n    ✗\n\n✓",
        "Summary: it is short. ✓\n\n✓",
        "{/*\n✗\n\n✗\n*/}\n\n✓",
        "{/* x\n\n✓\n\n{/* ✗ */}",
        "{# x\n\n✓\n\n{# ✗ #}",
        "{{% note\n\n✓\n\n{{% /note %}}",
        "* !!! note\n\n      ✓\n\n10. ??? tip\n\n        ✓",
        "# Title\n%✗\n%✗\n\n✓\n\n%% ✗ %%",
        "It expands\n%APPDATA% first. ✓",
        "```{python3}\n✗\n```\n\n```{newlang}\n# ✗\nx = 1\n```\n\n```{own}\n# Title\n\n✓\n```",
        '{{< tabpane text=true >}}\n{{< tab header="x" >}}\n✓\n{{< /tab >}}\n{{< /tabpane >}}',
        '{{< tabpane lang="go" >}}\n{{< tab "x" >}}\n✗\n{{< /tab >}}\n'
        '{{% tab "y" %}}\n✓\n{{% /tab %}}\n{{< /tabpane >}}',
        ":::plantuml\n✗\n:::\n\n::: {.mermaid}\n✗\n:::\n\n::: code-group\n✓\n:::",
        "{% callout %}\n\n    ✓\n\n    ```\n    ✗\n    ```\n\n{% /callout %}",
        "Default value<br/> <br />✓",
        "See [-@yeah-kinda], @sec-yeah-kinda and @tbl:gonna-wanna.",
        "See [[yeah kinda#gonna|the schedule]]. ✓",
        "It runs daily.[^1] ✓\n\n[^1]: ✓",
        'It prints "done."<sup>[2]</sup> ✓ It runs daily.[1][2, 3] ✓',
        "| a |\n|---|\n| 0xdeadbeef12… |\n| :+1: |\n| 1, 2, ..., `n` |",
        "<div><blockquote>✗</div>\n\n✓",
        "> :warning: **Warning**\n> ✓\n\n> ### Note\n> ✓\n\n> *Note:* ✓\n\n> **Pro tip:** ✓",
        "\\noindent ✓\n\n![✓](a.png){width=5 #fig-a}",
        "It runs daily.[see @a, p. 3] ✓ It runs daily.[1](#a) ✓ It runs daily.^1^ ✓",
        "[_]: # (svw ignore)\n\n✗\n\n✓",
        "- Use {{ a\n- ✓\n- b }}\n\nUse {{< foo here.\n\n✓\n\nAnd >}} ends.",
        '{{< figure caption="One.\n✗" >}}\n\n{{/*\n✗ */}}',
        "A <code> tag.\n\n✓\n\nThe </code> tag.",
        '[comment]: <> (svw off)\n\n✗\n\n[//]: # "svw on"\n\n✓',
    ],
    "transcript": ["A: That's a lot\nB: ✓\nInterviewer:✓", "alice: fine\nbob: ✓", "<alice> fine\n<bob> ✓", ">> ✓"],
    "mdx": [
        "export const A = () => <b>`</b>;\n\n✓\n\nUse `a`.",
        "Use { here.\n\n✓\n\nAnd } there.",
        "The file contains <!-- b\n\n✓\n\n<!-- c -->",
        "export const A = () => <code>src/*</code>;\n\n✓\n\n{/* ✗ */}",
        "export const A = () => <b>a ` b</b>;\n\n✓",
        "export const A = () => <b>a /* b</b>;\n\n✓",
        "- Step\n  ```js\n  x\n\n✓\n\n```\n✗\n```",
        "> ```js\n> x\n\n✓\n\n```\n✗\n```",
        "```md\n1. a\n    ```js\n    x\n    ```\n✗\n```\n\n✓",
        "You can then\nexport default settings.\n✓",
        "import files from the disk first. ✓",
        "# Title\nimport A from 'gonna-yeah-kinda'\n\n✓",
        "<div><blockquote>✗</div>\n\n✓",
        "<div>\n<blockquote>\n✗\n</div>\n\n✓",
    ],
    "html": [
        "<p>{{</p><p>✓</p><p>}}</p>",
        "<xmp><script></xmp><p>✓<p>It says <q>✗</q>",
        "<td><blockquote>✗</td><td>✓",
        "<blockquote><p>a</p><div>b</div>✗</blockquote>✓",
        "<textarea><script></textarea><p>✓",
        "<title>Open<p>✓",
        "<li><code>a</li><li>✓</li><li>b</code></li>",
        "<td>\\(</td><td>✓</td><td>x = 1\\)</td>",
        "<p>It runs daily.<sup><a href=#a>1</a></sup> ✓",
        "<p>Default value<br>\n<br>✓",
    ],
    "rst": [
        ".. deprecated-removed:: 1 2\n   ✓\n\n.. doctest-skip::\n\n   ✗",
        ".. |a| replace::\n   ✓\n.. |b| image:: a.png\n   :alt: ✗",
        ".. version-changed:: 2 ✓\n\n.. rst-class:: a\n\n   ✓",
        ".. bokeh-plot::\n   :a: b\n\n   ✗\n\n.. own::\n\n   # ✗\n   import a\n\n.. note::\n\n   x = 1\n\n   ✓",
        "It runs daily. [1]_ ✓ It runs daily.\\ :sup:`1` ✓",
    ],
    "asciidoc": [
        "ifdef::a,b[✓]\n\nifdef::a[:b: ✗]\n\nifndef::a[NOTE: ✓]",
        "****\n....\n✗\n****\n\n✓",
        "====\n____\n✗\n====\n\n✓",
        "====\n|===\n|a\n====\n\n✓",
        "Set $PATH first. ✓ Then match ^foo$ in it.",
        "It runs daily.^1^ ✓",
        "-----BEGIN PGP SIGNED MESSAGE-----\n\n✗",
    ],
    "latex": [
        "It runs daily.~\\cite{a} ✓",
        "\\newcommand{\\bdm}{\\[}\\newcommand{\\edm}{\\]}\nThen\n\\bdm y. \\edm\n✓",
        "\\begin{itemize}\\item A $ sign\n\\item ✓\n\\item b $\\end{itemize}",
        "\\iffalse ✗ \\ifnum1=1 a\\else b\\fi ✗ \\else ✓\\fi",
        "\\iffalse\n% \\fi\n\\newif\\ifa $a \\iff b$ \\ifthenelse{a}{b}{c} ✗\n\\fi\n✓",
        "\\iffalse\n\n✓",
        "\\let\\ifa=\\iffalse\n\\newif\\ifb\n\\ifb ✓\\fi",
        "\\DefineVerbatimEnvironment{Code}{Verbatim}{}\n\\begin{Code}\n✗\n\\end{Code}\n✓",
        "\\newtcblisting{demo}{}\\newminted[py]{python}{}\n\\begin{demo}✗\\end{demo}\\begin{py*}{}✗\\end{py*}✓",
        "\\newenvironment{shell}{\\small\\verbatim}{\\endverbatim}\n\\begin{shell}✗\\end{shell}✓",
        "✓\n\nUse \\verb|\\begin{document}| first.\n% \\begin{document}\n\n✓",
        "\\title{✓}\\def\\a{\\title{✗}}\\begin{abstract}✓\\end{abstract}\\foo{✗}\\begin{document}✓",
        "\\begin{minipage}{5cm}{\\small ✓}\\end{minipage}\\begin{center}{✓}\\end{center}",
        "It says \\textquote[a]{✗} and \\foreignquote{english}{✗}\n\n\\blockquote{✗}✓",
        "\\def\\bq{\\begin{align*}}\\def\\eq{\\end{align*}}\nThen\n\\bq y \\shortintertext{✓} z \\eq\n✓",
        "\\begin{equation}\ny\n\\unknown\n\n✓\n\n\\begin{equation}z\\end{equation}",
        "The value is $y = 2.$ ✓ It is $$y.\\,$$ ✓",
        "It costs \\$PATH first. ✓ Then match foo\\$ in it.",
    ],
    "python": [
        'def f():\n    """Run.\n\n    === "A"\n\n        ✓\n    """',
        'def f():\n    """Run.\n\n    ??? tip "A title"\n\n        ✓\n\n    Warning:\n\n        ✓\n    """',
        'def f():\n    """Run.\n\n    Example:\n\n        ✗\n    """',
        'def f():\n    """Run.\n\n    Split at \\n.\n\n    ✓\n    """',
        'class A:\n    type B[T] = list[T]\n    """✓"""',
    ],
    "text": ["Use `make' first. ✓ Then use `install' as root.", "It runs daily.[12] ✓ It is in the U.K. ✓"],
}


@pytest.fixture(scope="module")
def get_locations():
    checker = Checker()

    def get_finding_locations(source, format):
        findings = [finding.to_dict() for finding in checker.check(source, format)]
        return sorted([finding["line"], finding["column"]] for finding in findings)

    return get_finding_locations


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["kind"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_findings_are_at_recorded_locations(get_locations, record, line_end):
    assert get_locations(record["text"].replace("\n", line_end), detect_format(record["file"])) == record["findings"]


@pytest.mark.parametrize(
    ("format", "marked"), [(format, marked) for format, sources in MARKED_SOURCES.items() for marked in sources]
)
def test_findings_are_at_marks(get_locations, format, marked):
    lines = marked.replace("✗", SENTENCE).replace("✓", "✓" + SENTENCE[1:]).split("\n")
    expected = [[number, mark.end()] for number, line in enumerate(lines, 1) for mark in re.finditer("✓", line)]
    assert get_locations(re.sub("[✓✗]", SENTENCE, marked), format) == expected
