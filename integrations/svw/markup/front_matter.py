"""The YAML, TOML, JSON or `Key: value` metadata that site generators read from the top of a page."""

import re

from svw.markup.builder import ProseBuilder
lazy from svw.markup.metadata import read_values

_KEY = r"""(?:[^\s:#]++(?:[ :][^\s:]++){0,3}?|"[^"\n]*+"|'[^'\n]*+')[ ]*+:(?=\s)"""
_YAML_END = r"(?:---|\.\.\.)[ \t]*+$"
# Pelican and MultiMarkdown have no delimiters, so the first key must be a known one.
_HEADER_KEYS = "authors?|category|date|description|keywords|modified|slug|status|subtitle|summary|tags|template"
_HEADER_LINE = r"\n[A-Za-z][\w -]{0,30}+:.*+"
# A horizontal rule opens no front matter if its first line, or one after a blank line, is prose.
_FRONT_MATTER = rf"""(?mx)(?:[ \t]*+\n)*+(?:
        ---[ \t]*+ (?P<yaml>
            (?:\n[ \t]*+(?:\#.*+|$))*+ (?=\n(?:[ ]*+{_KEY}|---))
            (?:\n(?!{_YAML_END}) (?:\S.*+|[ \t]++\S.*+|[ \t]*+$(?=\n(?:[\s\#}}\]-]|\.\.\.|{_KEY}))))*+
        ) \n{_YAML_END}
      | \+\+\+[ \t]*+ (?P<toml>(?:\n(?!\+\+\+[ \t]*+$).*+)*+) \n\+\+\+[ \t]*+$
      | (?P<json>\{{[ \t]*+(?=\n\s*+") (?:\n(?!\}}[ \t]*+$).*+)*+ \n\}}) [ \t]*+$
    ) | (?P<header>
        (?i:title|(?:{_HEADER_KEYS})(?=:.*+{_HEADER_LINE})):.*+ (?:{_HEADER_LINE}|\n[ ]{{4}}.*+)*+
    ) (?=\n[ \t]*+\n)"""
_PREFILTER = re.compile(r"\s*+(?:---|\+\+\+|\{|[A-Za-z]++:)")  # Avoids compiling that pattern for a plain page.


def read_front_matter(source: str, builder: ProseBuilder) -> str:
    """Add the values of `builder.front_matter` keys, and return `source` with its front matter replaced by newlines."""
    match = _PREFILTER.match(source) and re.match(_FRONT_MATTER, source)
    if not match or not match.lastgroup:
        return source
    if builder.front_matter and not builder.is_nested:
        read_values(builder, match.lastgroup, *match.span(match.lastgroup))
    return "\n" * match.end() + source[match.end() :]
