"""Plain text, with the conventions of mail and README files: bullets, `>` quotes and underlined titles."""

import re

from svw.markup.builder import ProseBuilder

_BULLET = r"(?:[-*+•]|\d{1,2}[.)])[ \t]++"
_QUOTE = r"(?:>[ \t]*+)++"
_RULE = r"[-=*_~#+]{3,}+[ \t]*+$"
# A marked line, or a run of lines of which only the first may have a bullet.
_LINES = re.compile(
    rf"""(?=\S)(?P<quote>{_QUOTE})?+
    (?: (?P<rule>{_RULE})
      | (?P<bullet>{_BULLET})?+
        (?P<words>[^\n]*+ (?(quote)|(?:\n[^\S\n]*+(?!{_BULLET}|>|{_RULE})\S[^\n]*+)*+)) )""",
    re.MULTILINE | re.VERBOSE,
)


def scan_document(source: str, builder: ProseBuilder) -> None:
    open_quote_end = -1
    for match in _LINES.finditer(source):
        builder.quoted = bool(match["quote"])
        is_quoted_text = builder.quoted and match["words"]
        follows_quoted_text = open_quote_end >= 0 and match.start() == open_quote_end + 1
        if is_quoted_text and follows_quoted_text and not match["bullet"]:
            builder.add_text("\n", open_quote_end, open_quote_end + 1)
        else:
            builder.start_block("item" if match["bullet"] else "paragraph")
        builder.add_text(match["words"] or "", *match.span("words"))
        open_quote_end = match.end() if is_quoted_text else -1
