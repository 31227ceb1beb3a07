"""Invariants of the `Prose` that a reader returns for any input."""

from svw.markup import Prose, read_prose
from svw.markup.builder import FILLER, MARKER
from svwcore import PLACEHOLDER

# Characters that a reader may substitute for one source character: LaTeX's opening quote, and NUL or a lone surrogate.
_SUBSTITUTES = {PLACEHOLDER, "‘", "”", "\ufffd"}
# A container's marker is rewritten as CommonMark's, and stays so where it turns out to be text, as in an HTML block.
_REWRITTEN_MARKERS = {"-", "#", "~"}
# A source range longer than its character is an entity, an escape, a ligature or an attribute.
_ESCAPE_PREFIXES = tuple("&\\`'\"-{<")


def check_ranges(prose: Prose) -> None:
    """Assert that each character's range contains it or its escape sequence, and that ranges ascend in a block."""
    source = prose.source
    assert not any(mask in prose.text and mask not in source for mask in (FILLER, MARKER)), "unremoved mask"
    for block in prose.blocks:
        previous = (0, 0)
        for offset, character in enumerate(prose.text[block.start : block.end], block.start):
            if character.isspace():
                continue
            start, end = span = prose.get_source_range(offset, offset + 1)
            source_text = source[start:end]
            assert 0 <= start < end <= len(source), f"{character!r} has the range {span}"
            assert span == previous or start >= previous[1], f"{character!r} at {span} follows {previous}"
            is_escaped = len(source_text) > 1 and source_text.startswith(_ESCAPE_PREFIXES)
            is_marker = character in _REWRITTEN_MARKERS and _opens_container(prose, start)
            is_substitute = character in _SUBSTITUTES or is_marker
            assert source_text == character or is_substitute or is_escaped, f"{source_text!r} for {character!r}"
            previous = span
    for comment in prose.comments:
        assert 0 <= comment.start < comment.end <= len(source) and 0 <= comment.prose_offset <= len(prose.text), comment


def _opens_container(prose: Prose, offset: int) -> bool:
    context = prose.source[max(offset - 4, 0) : offset + 1]
    return prose.format in ("markdown", "mdx", "notebook") and any(marker in context for marker in "!?=:/")


def check_line_ends(prose: Prose) -> None:
    r"""Assert that a source with \n has the same blocks and positions with \r\n, with \r and with a BOM."""
    expected = _get_positions(prose)
    for variant in prose.source.replace("\n", "\r\n"), prose.source.replace("\n", "\r"), f"\ufeff{prose.source}":
        variant_prose = read_prose(variant, prose.format, code_directives=prose.code_directives)
        assert _get_positions(variant_prose) == expected, f"{variant!r} has different blocks or positions"


def _get_positions(prose: Prose) -> list[object]:
    ranges = [prose.get_source_range(block.start, block.end) for block in prose.blocks]
    ranges += [(comment.start, comment.end) for comment in prose.comments]
    return [prose.text, prose.blocks, *(prose.lines.get_position(offset) for span in ranges for offset in span)]
