import re

import pytest
from lsprotocol import types

import svwcore
from svw.lsp.hover import format_score_table

SPOKEN = "Yeah, we're gonna wing it, I guess."
SCORE_TABLE = """\
Score -8.000: spoken, with 90% confidence
For spoken
 -4.000 "gonna"
 -3.000 "Yeah"
 -2.000 "guess"
Bias +1.000, length adjustment +0.000"""


@pytest.mark.parametrize(
    ("editor", "content"),
    [
        ("utf-16", types.MarkupContent(types.MarkupKind.Markdown, f"```text\n{SCORE_TABLE}\n```")),
        (None, types.MarkupContent(types.MarkupKind.PlainText, SCORE_TABLE)),
    ],
    indirect=["editor"],
)
def test_hover_lists_every_term_of_score(editor, content):
    (diagnostic,) = editor.open_document(f"Done 🎉. {SPOKEN}")
    assert editor.request_hover(0, 9) == types.Hover(content, diagnostic.range)


@pytest.mark.parametrize("position", [(0, 0), (0, 6), (0, 8), (1, 0), (99, 99)])
def test_hover_outside_finding_is_none(editor, position):
    editor.open_document(f"Done 🎉. {SPOKEN}\n")
    assert editor.request_hover(*position) is None


def test_hover_in_unopened_document_is_none(editor):
    assert editor.request_hover(0, 0) is None


def test_format_score_table_terms_sum_to_score():
    explanation = svwcore.load().explain(
        f"{SPOKEN[:-1]}, although the following section describes it in detail.", label="spoken"
    )
    _, headings, *rows = format_score_table(explanation)
    assert headings.split() == ["For", "spoken", "Against"]
    assert len(rows) <= 7
    assert sum(map(float, re.findall(r"[-+]\d+\.\d{3}", " ".join(rows)))) == pytest.approx(explanation.score, abs=0.01)
