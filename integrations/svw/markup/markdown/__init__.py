"""Markdown: CommonMark, GFM, and what documentation sites add to them.

Site syntax is first masked or rewritten as CommonMark of the same length, so that pyromark's offsets are the source's.
"""

import re

from svw.markup.builder import Kind, ProseBuilder
from svw.markup.front_matter import read_front_matter
from svw.markup.markdown.events import EventReader
from svw.markup.markdown.patterns import ATTRIBUTES, CROSS_REFERENCE, INLINE_NOTE, WIKILINK
lazy from svw.markup.markdown.containers import ContainerRewriter
lazy from svw.markup.markdown.tags import mask_tags

# Prefilters: most pages need neither pass, and a search that starts with a literal is much faster than a pass.
# The first also locates the lines for `ContainerRewriter`, so it must match every line that that rewrites.
# Each branch starts with a literal or a set, which the engine tests without entering the branch.
_AFTER_QUOTE_MARK = r"\[! | [*_\#][*_\# ]*+[A-Z] | [A-Z][A-Za-z]{1,9}+: | :[a-z] | [^\0-\x7f]{1,2}+[ ]"
_AFTER_LIST_MARKER = rf"[ ]++(?:!!! | \?\?\? | ===[+!]*+[ ] | >[ >]*+(?:{_AFTER_QUOTE_MARK}))"
_CONTAINER_PREFILTER = re.compile(
    rf"""\n(?=[^\n`A-Za-z]|.[.)ivx]|im)[ \t]*+(?: >[ \t>]*+(?:{_AFTER_QUOTE_MARK}) | [ \t>]*+(?:
        !(?:!!|\[.*?\)\{{) | \?\?\? | ===[+!]*+[ ] | :(?:::|[ \t]) | ///(?:[ ]?\w++[ ]*+)?(?=[|\n]) | %
      | -(?:-*+8<|{_AFTER_LIST_MARKER}) | \*(?:\[|{_AFTER_LIST_MARKER}) | \+(?:[-=:+]{{2}}|{_AFTER_LIST_MARKER})
      | [0-9]\d*+[.)]{_AFTER_LIST_MARKER} | \[(?:TOC|\[_|[^\]\n]*+\]:[ ]*+(?:\#|<>)) | \(\S++(?:(?<=\)=)|(?<=\))[ ])
      | <(?:<<[ ]|\w++[^<>\n]*?[ ]markdown) | \{{:[ ]*+\. | \\[a-z]{{3}} | import[ ] | [A-Za-z\#@][ivx]*+[.)][ ]
    ))""",
    re.VERBOSE,
)
_BRACE_PREFILTER = re.compile(rf"\{{(?:[{{%#!]|/\*|::|{ATTRIBUTES})")
_BACKSLASH_PREFILTER = re.compile(r"\\(?:[(\[]|begin|@ref)")
# These are compiled on first use.
_REFERENCE_PREFILTER = rf"@(?:(?<=\[@)|(?<=\[-@)|{CROSS_REFERENCE})"
_MARKDOC_CLOSER = r"\{% ?/[a-z]"  # Markdoc has no indented code.


def scan_document(source: str, builder: ProseBuilder, kind: Kind = "paragraph") -> None:
    text = rewrite_containers_if_present(read_front_matter(source, builder), builder)
    has_tags = _may_contain_tags(text)
    indented_code = not (has_tags and "%" in text and re.search(_MARKDOC_CLOSER, text))
    with builder.enter_frame(mask_tags(text, builder) if has_tags else text):
        EventReader(builder, scan_document, indented_code=indented_code).read_events(kind)


def rewrite_containers_if_present(text: str, builder: ProseBuilder) -> str:
    line_starts = [match.start() for match in _CONTAINER_PREFILTER.finditer(f"\n{text}\n")]
    return ContainerRewriter(text, builder).rewrite_lines(line_starts) if line_starts else text


def _may_contain_tags(text: str) -> bool:
    return bool(
        ("{" in text and _BRACE_PREFILTER.search(text))
        or ("$" in text and "$$" in text)
        or ("\\" in text and _BACKSLASH_PREFILTER.search(text))
        or ("%" in text and "<%" in text)
        or ("@" in text and re.search(_REFERENCE_PREFILTER, text))
        or ("^" in text and "^[" in text and re.search(INLINE_NOTE, text))
        or ("|" in text and "[[" in text and re.search(WIKILINK, text))
    )
