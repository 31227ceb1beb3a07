"""The string values of front matter, with their source offsets."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import cycle, repeat
from typing import NamedTuple

from svw.markup.builder import ProseBuilder
from svw.markup.offsets import iter_replaced_segments
from svwcore.errors import LimitError, MissingExtraError

MAX_FRONT_MATTER_CHARACTERS = 1_000_000


class Value(NamedTuple):
    """A string, or an item of a list of strings. `start:end` excludes its delimiters."""

    key: str  # Nested keys are joined by dots.
    start: int
    end: int
    escapes: re.Pattern[str] | None


_BACKSLASH_ESCAPE = re.compile(
    r"\\(?:u[dD][89abAB]\w\w\\u[dD]\w{3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|\n\s*+|.)", re.ASCII
)
_DOUBLED_QUOTE = re.compile("''")
_YAML_PROPERTIES = re.compile(r"(?:[&!]\S*+\s*+)*+(?:[|>].*+)?")
_TOML_TOKEN = re.compile(
    r'''\#.*+ | ^[ \t]*+\[\[?(?P<table>[\w. -]++)\]\]?[ \t]*+(?=\#|$)
      | (?:^|(?<=[{,]))[ \t]*+(?P<key>[\w.-]++|"[^"\n]*+")[ \t]*+= | (?P<open>\{) | (?P<close>\})
      | """(?P<long_basic>(?:[^"\\]++|\\[\s\S]|"(?!""(?!")))*+)"{0,3} | "(?P<basic>(?:[^"\\\n]++|\\.)*+)"?
      | '{3}(?P<long_literal>(?:[^']++|'(?!'{2}(?!')))*+)'{0,3} | '(?P<literal>[^'\n]*+)'?''',
    re.VERBOSE | re.MULTILINE,
)
_JSON_TOKEN = re.compile(
    r'(?P<open>\{)|(?P<close>\})|(?P<key>"(?:[^"\\]++|\\.)*+")\s*+:|"(?P<basic>(?:[^"\\]++|\\.)*+)"?'
)
_HEADER_FIELD = re.compile(r"^(?P<key>[^:\n]++):(?P<value>.*+(?:\n[ ].*+)*+)", re.MULTILINE)


def read_values(builder: ProseBuilder, syntax: str, start: int, end: int) -> None:
    """Add each value in `start:end` whose key is in `builder.front_matter`. `syntax` is yaml, toml, json or header."""
    if end - start > MAX_FRONT_MATTER_CHARACTERS:
        raise LimitError(f"front matter has {end - start:,} characters; the limit is {MAX_FRONT_MATTER_CHARACTERS:,}")
    source, keys = builder.frame.text, {key.lower() for key in builder.front_matter}
    if syntax == "yaml":
        values = _iter_yaml_values(builder, start, end)
    elif syntax == "header":
        fields = _HEADER_FIELD.finditer(source, start, end)
        values = (Value(field["key"], *field.span("value"), None) for field in fields)
    else:
        values = _iter_token_values(builder, (_TOML_TOKEN if syntax == "toml" else _JSON_TOKEN), start, end)
    for key, first, last, escapes in values:
        if key.lower() not in keys:
            continue
        builder.start_block("heading")  # Headings get no automatic fixes, which could break a value's quoting.
        if escapes:
            for segment in iter_replaced_segments(escapes, _decode_escape, source, first, last):
                builder.add_text(*segment)
        else:
            builder.copy_range(first, last)
        builder.start_block()


def _decode_escape(escape: str) -> str:
    if escape == "''" or escape[1] in '"\\/':
        return escape[1]
    if escape[1] in "xuU" and len(escape) > 2:
        units = [int(digits, 16) for digits in re.findall(r"(?<=\\.)[\da-fA-F]++", escape)]
        code_point = units[0] if len(units) == 1 else 0x10000 + (units[0] & 0x3FF) * 0x400 + (units[-1] & 0x3FF)
        character = unescape(f"&#{code_point};")  # Replaces invalid code points.
        return character if character.isprintable() else " "
    return "" if escape[1] == "\n" else " "


def _iter_token_values(builder: ProseBuilder, pattern: re.Pattern[str], start: int, end: int) -> Iterator[Value]:
    """Yield the strings of TOML or JSON, whose parsers report no offsets."""
    path = ["", ""]  # The TOML table, the keys of the open braces, and the current key.
    for token in pattern.finditer(builder.frame.text, start, end):
        match token.lastgroup:
            case "table":
                path = [token["table"].strip(), ""]
            case "key":
                path[-1] = token["key"].strip('"')
            case "open":
                builder.check_nesting(len(path) - 1, token.start())
                path.append("")
            case "close":
                del path[max(len(path) - 1, 2) :]
            case str(group):
                escapes = _BACKSLASH_ESCAPE if group.endswith("basic") else None
                yield Value(".".join(filter(None, path)), *token.span(group), escapes)


def _iter_yaml_values(builder: ProseBuilder, start: int, end: int) -> Iterator[Value]:
    """Yield the strings of YAML. Parser events, unlike nodes, need no recursion and expand no aliases."""
    try:
        import yaml  # type: ignore[import-untyped, unused-ignore]
    except ImportError as error:
        raise MissingExtraError("Reading YAML front matter", "yaml") from error
    source, resolver = builder.frame.text, yaml.resolver.Resolver()
    path: list[str] = []  # For each open collection, its current key. That of a sequence is empty.
    is_key_flags: list[Iterator[bool]] = [repeat(False)]
    try:
        for event in yaml.parse(source[start:end], yaml.SafeLoader):
            if isinstance(event, yaml.CollectionEndEvent):
                del path[-1], is_key_flags[-1]
            if not isinstance(event, yaml.NodeEvent):
                continue
            is_key, first = next(is_key_flags[-1]), start + event.start_mark.index
            if isinstance(event, yaml.CollectionStartEvent):
                builder.check_nesting(len(path), first)
                path.append("")
                is_key_flags.append(cycle([isinstance(event, yaml.MappingStartEvent), False]))
            elif is_key:
                path[-1] = getattr(event, "value", "")
            elif isinstance(event, yaml.ScalarEvent):
                is_string = resolver.resolve(yaml.ScalarNode, event.value, event.implicit).endswith(":str")
                last = start + event.end_mark.index
                if is_string and (properties := _YAML_PROPERTIES.match(source, first, last)):
                    escapes = {'"': _BACKSLASH_ESCAPE, "'": _DOUBLED_QUOTE}.get(event.style or "")
                    quote_length = 1 if escapes else 0
                    yield Value(
                        ".".join(filter(None, path)), properties.end() + quote_length, last - quote_length, escapes
                    )
    except LimitError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        offset = min(start + (mark.index if mark else 1), end - 1)
        cause = getattr(error, "problem", None) or "it contains an invalid character"
        builder.add_warning(
            f"the front matter is not valid YAML, so the rest of it is not checked: {cause}", offset, offset + 1
        )
