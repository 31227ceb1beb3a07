"""Masks inline site syntax: template tags, math, attribute lists, includes and citations."""

import re

from svw.markup.builder import FILLER, ProseBuilder
from svw.markup.markdown.code import CodeIndex
from svw.markup.markdown.patterns import ATTRIBUTES, CROSS_REFERENCE, INLINE_NOTE, WIKILINK
from svw.markup.masker import Masker
from svw.markup.templates import OPENERS, TemplateMasker

_TAG = re.compile(
    rf"{OPENERS}|\{{{ATTRIBUTES}[^{{}}`\n]*+\}}(?P<attributes>)|\{{![^{{}}`\n]*+\}}(?P<included>)"
    r"|\{::options[^{}\n]*+\}(?P<options>)"
    rf"|\[-?@[^\[\]`\n]*+\](?![(\[:])(?P<cited>)|@{CROSS_REFERENCE}(?P<reference>)|\\@ref\([\w:.-]++\)(?P<bookdown>)"
    rf"|\^(?<=\S\^)(?=\[)(?P<note>)|{WIKILINK}(?P<wikilink>)"
)


def mask_tags(text: str, builder: ProseBuilder) -> str:
    masker = Masker(text, builder)
    templates = TemplateMasker(masker, CodeIndex(text).overlaps_boundary)
    closing_offsets: list[int] = []

    def end_sentence(start: int, end: int) -> None:
        builder.end_sentence()

    def mask_match(match: re.Match[str]) -> None:
        if match.lastgroup == "note":
            if note := re.compile(INLINE_NOTE).match(text, match.start()):
                masker.defer_action(note.start(), note.start() + 2, end_sentence)
                closing_offsets.append(note.end() - 1)
        elif match.lastgroup == "wikilink":
            masker.write_mask(match.start(), FILLER * len(match[0]))
            masker.write_mask(text.index("]]", match.end()), FILLER * 2)
        elif match.lastgroup is None:
            templates.mask_template(match)
        elif match.lastgroup in ("cited", "reference", "bookdown"):
            masker.write_placeholder(*match.span())
        elif not text.endswith(("```", "~~~", "``` "), 0, match.start()):  # A fence's attributes determine its type.
            masker.drop_range(*match.span())

    masked = masker.apply_pattern(_TAG, mask_match)
    if not closing_offsets:
        return masked
    # The brackets that close notes are masked last, because masks are written in order and a note contains tags.
    bracket_masker = Masker(masked, builder)
    for offset in sorted(set(closing_offsets)):
        if masked[offset] == "]":
            bracket_masker.defer_action(offset, offset + 1, end_sentence)
    return bracket_masker.get_text()
