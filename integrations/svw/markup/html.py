"""HTML pages, which may be templates with front matter."""

import re

from svw.markup.builder import ProseBuilder
from svw.markup.elements import ElementHandler
from svw.markup.front_matter import read_front_matter
from svw.markup.html_reader import HtmlReader
from svw.markup.masker import Masker
from svw.markup.templates import OPENERS, TemplateMasker

# Skip scripts and code: their braces and dollar signs would pair with those in the text.
_TEMPLATE_OR_CODE = re.compile(rf"{OPENERS}|<(?i:(script|style|pre|code))\b")


def scan_document(source: str, builder: ProseBuilder) -> None:
    masker = Masker(read_front_matter(source, builder), builder)
    templates = TemplateMasker(masker)

    def mask_match(match: re.Match[str]) -> None:
        if not match[1]:
            templates.mask_template(match)
        elif closer := masker.lookahead.find_next(f"</(?i:{match[1].lower()})", match.end()):
            masker.write_mask(closer.start(), "")

    masked = masker.apply_pattern(_TEMPLATE_OR_CODE, mask_match)
    with builder.enter_frame(masked):
        elements = ElementHandler(builder)
        HtmlReader(builder, elements).read_fragment(masked, 0)
        elements.close_document()
