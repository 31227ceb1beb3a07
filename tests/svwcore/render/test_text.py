import re

import svwcore
from svwcore.render import render_text
from svwcore.text.display import measure_column_width, truncate_to_width
from tests.diagrams import FAMILY, FLAG


def test_colour_adds_only_ansi_escapes():
    explanation = svwcore.load("speech").explain("Well, the results are reproducible.")
    coloured = render_text(explanation, colour=True)
    assert "\x1b[" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == render_text(explanation)


def test_render_text_escapes_terminal_and_ci_commands():
    model = svwcore.load("speech").replace(classes=("::stop::\x1b[2J", "::b\n::c"))
    text = render_text(model.explain("::error::Well\x1b]0;x\x07, I\r\n::warning:: guess ##[error] \u202eabc"))
    assert not re.search(r"[\x00-\x09\x0b-\x1f\u202e]|##\[|^\s*::", text, re.MULTILINE)


def test_wide_and_combining_characters_are_measured_in_columns():
    texts = "abc", "日本", "e\u0301", "\u0301", FLAG, FAMILY, "❤️"
    assert list(map(measure_column_width, texts)) == [3, 4, 1, 0, 2, 2, 2]


def test_truncation_does_not_split_grapheme_clusters():
    assert truncate_to_width(FLAG * 9, 4) == f"{FLAG * 2}…"
    assert truncate_to_width(FAMILY * 9, 4) == f"{FAMILY * 2}…"
