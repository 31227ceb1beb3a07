"""Invariants of every format."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svw.markup import FORMATS, detect_format, read_prose
from svw.markup.builder import MAX_NESTING
from svwcore import InputError, LimitError
from tools.fuzz import syntax
from tools.fuzz.invariants import check_line_ends, check_ranges

NESTINGS = {
    "myst": ("markdown", lambda n: "".join(f"{'`' * (n - level + 2)}{{note}}\n" for level in range(n)) + "Text"),
    "indented mdx": ("mdx", lambda n: "\n" + "    " * n + "Text"),
    "rst list": ("rst", lambda n: "\n" + "- " * n + "Text"),
    "rst quote": ("rst", lambda n: "".join(f"{' ' * level}Text\n\n" for level in range(n + 1))),
    "asciidoc": ("asciidoc", lambda n: "".join(f"{'=' * (level + 4)}\n" for level in range(n)) + "Text"),
    "latex": ("latex", lambda n: "\n" + "\\footnote{" * n + "Text" + "}" * n),
}


@pytest.mark.parametrize("format", FORMATS)
@given(st.data())
def test_source_ranges_match_text_with_any_line_ends(format, data):
    text = "".join(data.draw(st.lists(st.sampled_from(syntax.get_fragments(format)), min_size=3, max_size=30)))
    try:
        prose = read_prose(syntax.wrap_document(text, format), format)
    except InputError:
        assert format == "python"
    else:
        check_ranges(prose)
        check_line_ends(prose)


@pytest.mark.parametrize("format", FORMATS)
@given(st.text(st.characters(exclude_characters='\\"\0') | st.sampled_from("\ud800\ufdd0\ufdd1\ufeff\x0c\x85\r\n a")))
def test_source_ranges_match_arbitrary_characters(format, text):
    check_ranges(read_prose(syntax.wrap_document(text, format), format))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("source", ["", "\ufeff", " \r\n"])
def test_read_prose_is_empty_for_empty_file(format, source):
    prose = read_prose(source, format)
    assert (prose.text, prose.blocks, prose.comments) == ("", [], [])


@pytest.mark.parametrize("case", NESTINGS)
def test_read_prose_enforces_max_nesting(case):
    format, build_source = NESTINGS[case]
    assert read_prose(build_source(MAX_NESTING), format).text.endswith("Text")
    with pytest.raises(LimitError, match=r"^line \d+: markup is nested deeper than the limit of 64 levels"):
        read_prose(build_source(MAX_NESTING + 1), format)


def test_nesting_error_reports_line():
    with pytest.raises(LimitError, match=r"^line 3:"):
        read_prose("Text\r\n\r\n" + "- " * 100_000 + "Text", "rst")


@pytest.mark.parametrize(
    ("format", "opener"), [("markdown", "> "), ("markdown", "- "), ("html", "<div>"), ("latex", "\\emph{")]
)
def test_read_prose_does_not_limit_nonrecursive_nesting(format, opener):
    assert read_prose(opener * 5000 + "Text", format).text == "Text"


@pytest.mark.parametrize(
    ("format", "unit"),
    [
        ("asciidoc", "a:[\\]"),
        ("asciidoc", "a:\\["),
        ("latex", "\\footnote{\\(} \\(\n\n"),
        ("markdown", "{{ a {% b $$ "),
        ("mdx", "{a "),
        ("rst", "*a `b |c "),
    ],
)
def test_read_prose_continues_after_unclosed_openers(format, unit):
    assert read_prose(unit * 2000 + "\n\nThe end", format).text.endswith("The end")


def test_detect_format_uses_case_insensitive_suffix():
    names = ["a/b.MD", "c.Rmd", "d.tar.rst", "Makefile", "e.md/f", "g.c"]
    assert list(map(detect_format, names)) == ["markdown", "markdown", "rst", None, None, None]


def test_unknown_format_error_lists_formats():
    with pytest.raises(InputError, match="unknown format 'word'; the formats are markdown, mdx"):
        read_prose("", "word")


@pytest.mark.parametrize("format", ["markdown", "mdx", "html", "rst"])
def test_packed_origins_give_same_source_ranges(format, monkeypatch):
    source = "# Ünï\n\n- a {ref}`b <c>` <code>d</code> 🎉 &amp;\n\n| e | *f* |\n|-|-|\n"

    def get_character_ranges():
        prose = read_prose(source, format)
        return [prose.get_source_range(offset, offset + 1) for offset, text in enumerate(prose.text) if text.strip()]

    expected = get_character_ranges()
    monkeypatch.setattr("svw.markup.builder.MAX_UNPACKED_CHARACTERS", 0)
    assert get_character_ranges() == expected
