"""Inputs that other prose linters mishandle. C expands to a spoken-style sentence and F to a formal one."""

import re

import pytest

from svw import Checker

SENTENCES = {"C": "Yeah, we're gonna wing it, I guess.", "F": "The job runs daily at noon."}
CASES = [
    ("markdown", "Done 🎉. C", ["1:9"]),
    ("markdown", "F\n\n\nC\n", ["4:1"]),
    ("markdown", "---\nnote: C\n---\nF", []),
    ("markdown", "C\n\n~~~\nC\n~~~\n\nC", ["1:1", "7:1"]),
    ("markdown", "F\u2028F\x0cF\n\nC", ["3:1"]),
    ("markdown", "---\n\nC", ["3:1"]),
    ("markdown", "F\n\n---\nC\n\nF\n\n---\n", ["4:1"]),
    ("markdown", "> C", []),
    ("markdown", "> [!NOTE]\n> C", ["2:3"]),
    ("markdown", '{!yeah gonna!}\n\n--8<-- "yeah gonna"', []),
    ("markdown", '=== "Tab"\n\n    ```\n    C\n    ```\n\n!!! note\n    ```\n    C\n    ```', []),
    ("markdown", "```{doctest}\nC\n```", []),
    ("markdown", "```{eval-rst}\n.. note:: C\n\n::\n\n   C\n```", ["2:11"]),
    ("markdown", '{{< clip label="C" >}}', []),
    ("markdown", "{{% hint %}}\nC\n{{% /hint %}}", ["2:1"]),
    ("mdx", "import Yeah from './gonna'\n\n{/* C */}\n\nF {1 + 2}", []),
    ("mdx", '<Callout kind="x">\n  C\n</Callout>', ["2:3"]),
    ("markdown", "!!! tip\n\n    C", ["3:5"]),
    ("markdown", "```{note}\nC\n```", ["2:1"]),
    ("markdown", ":::tip\nC\n:::", ["2:1"]),
    ("markdown", "~~~~\n~~~\nC\n~~~\n~~~~\n\nC", ["7:1"]),
    ("markdown", "| a | b |\n|-|-|\n| `x \\| y` | C |", ["3:14"]),
    ("markdown", "$$\nyeah + gonna\n$$", []),
    ("markdown", "It costs $5. C It costs $6.", ["1:14"]),
    ("markdown", "Set $HOME. C Then use bin/$NAME.", ["1:12"]),
    ("markdown", "When $yeah + gonna$ grows, see https://a.b/yeah/gonna or <https://a.b/wow>.", []),
    ("markdown", "# Setup\nC\n- First\n- Second", ["2:1"]),
    ("markdown", "- C\n  <!-- svw off -->\n- C\n  <!-- svw on -->\n- C", ["1:3", "5:3"]),
    ("markdown", "<!-- svw ignore -->\nC\n\nC", ["4:1"]),
    ("markdown", "`<!-- svw off -->`\n\n```\n<!-- svw off -->\n```\nC", ["6:1"]),
    ("rst", ".. only:: html\n\n   C\n\n.. code-block:: text\n\n   C", ["3:4"]),
    ("rst", ".. own::\n\n   C\n\n.. console::\n\n   C\n\nSee :own:`yeah gonna` and `yeah gonna`.", ["3:4"]),
    ("rst", "See :ref:`the guide <yeah-gonna>`.", []),
]
LINE_END_VARIANTS = {
    "lf": lambda source: source,
    "crlf with a byte order mark": lambda source: "\ufeff" + source.replace("\n", "\r\n"),
    "cr": lambda source: source.replace("\n", "\r"),
}


def expand_sentences(source):
    return re.sub(r"\b[CF]\b", lambda letter: SENTENCES[letter[0]], source)


def get_span_positions(span):
    return span.line, span.column, span.end_line, span.end_column


@pytest.fixture(scope="module")
def checker(stub_model):
    return Checker(stub_model)


@pytest.mark.parametrize("variant", LINE_END_VARIANTS)
@pytest.mark.parametrize(("format", "source", "starts"), CASES)
def test_check_reports_expected_positions(checker, format, source, starts, variant):
    findings = checker.check(LINE_END_VARIANTS[variant](expand_sentences(source)), format)
    positions = [map(int, start.split(":")) for start in starts]
    expected = [(line, column, line, column + len(SENTENCES["C"])) for line, column in positions]
    assert [get_span_positions(finding.span) for finding in findings] == expected


def test_check_includes_block_quotes_with_quotes_option(stub_model):
    (finding,) = Checker(stub_model, quotes=True).check(expand_sentences("> C"))
    assert get_span_positions(finding.span) == (1, 3, 1, 38)


def test_check_locates_wrapped_sentence_and_each_cue(checker):
    source = "- a\n  - Yeah, this &amp; that\n    are *gonna* be [the\n    plan](b), I guess.\n"
    (finding,) = checker.check(source)
    assert get_span_positions(finding.span) == (2, 5, 4, 23)
    cues = {cue.text: get_span_positions(cue.span) for cue in finding.cues}
    assert cues == {"Yeah": (2, 5, 2, 9), "gonna": (3, 10, 3, 15), "I guess": (4, 15, 4, 22)}


@pytest.mark.parametrize(
    ("source", "count"), [("When $n$ grows, so does $t$.", 1), ("# Setup\nC\n- First\n- Second", 4), ("a|b\n-|-", 2)]
)
def test_sentences_returns_expected_count(checker, source, count):
    assert len(checker.sentences(expand_sentences(source))) == count


@pytest.mark.parametrize(
    "before", ["x.[" + "42 " * 20_000 + "Stop. ", expand_sentences("F ") * 180_000], ids=["bracket", "5 MB"]
)
def test_check_locates_sentence_at_end_of_long_line(checker, before):
    (finding,) = checker.check(before + SENTENCES["C"])
    assert get_span_positions(finding.span)[:2] == (1, len(before) + 1)
