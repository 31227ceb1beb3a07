"""MyST roles and fenced directives, which the parser reports as code."""

import re

from svw.markup.builder import ProseBuilder, Reader
from svw.markup.directives import ADMONITIONS, QUOTATIONS, TITLED, get_title_length, has_program_body, is_code_directive
from svw.markup.offsets import SourceMap
lazy from svw.markup.rst import scan_document as scan_rst

_ROLE = re.compile(r"\{([\w:.+-]++)\}")
_OPENING_LINE = re.compile(r"[ \t]*+[`~]++[ \t]*+\{(?P<name>[\w:-]++)\}[ \t]*+(?P<argument>.*+)")
_OPTIONS = re.compile(r"(?:[ \t]*+:[\w-]++:(?:[ \t].*+)?\n)*+")


def read_role(builder: ProseBuilder, start: int, end: int) -> None:
    """Read the code span at `start:end`, together with a `{role}` at the end of the last segment."""
    text, last = builder.frame.text, builder.segments[-1]
    role = _ROLE.fullmatch(last, max(last.rfind("{"), 0))
    if not role or not text.endswith(role[0], 0, start):
        builder.add_placeholder(start, end)
        return
    role_start = start - len(role[0])
    builder.segments[-1] = last[: role.start()]
    del builder.origins[len(builder.segments) - 1 :]
    builder.origins.append((role_start - role.start(), role_start))
    content = text[start:end].strip("`")
    if length := get_title_length(role[1], content):
        title_start = (start + end - len(content)) // 2
        builder.copy_range(title_start, title_start + length)
    else:
        builder.add_placeholder(role_start, end)


def read_directive(builder: ProseBuilder, start: int, body: SourceMap, scan_markdown: Reader) -> None:
    """Read a fence whose info string starts with a brace. Quarto and R Markdown chunks are code."""
    opening = _OPENING_LINE.match(builder.frame.text, start)
    if not opening or is_code_directive(name := opening["name"].lower(), builder):
        return
    if opening["argument"] and (name in ADMONITIONS or name in TITLED):
        offset = opening.start("argument")
        with builder.enter_nested_frame(opening["argument"], lambda first, last: (offset + first, offset + last)):
            scan_markdown(opening["argument"], builder)
    options = _OPTIONS.match(body.text)
    options_length = options.end() if options else 0
    if not body.text or (not opening["argument"] and has_program_body(name, body.text, options_length, len(body.text))):
        return
    with builder.enter_nested_frame(body.text, body.locate_range):
        builder.quoted |= name in QUOTATIONS
        if name == "eval-rst":
            scan_rst(body.text, builder)
        else:
            scan_markdown("\n" * options_length + body.text[options_length:], builder)
    builder.start_block()
