"""Unified diffs of a file's bytes, which `git apply` and `patch -p1` accept."""

import os
import re
from collections.abc import Iterator, Sequence
from io import BytesIO

from svw.runner.line_matching import LineMatcher

_NO_NEWLINE_MARKER = b"\n\\ No newline at end of file\n"


def build_patch(name: str, old_content: bytes, new_content: bytes) -> bytes:
    return b"".join(_iter_patch_lines(name, BytesIO(old_content).readlines(), BytesIO(new_content).readlines()))


def _iter_patch_lines(name: str, old_lines: list[bytes], new_lines: list[bytes]) -> Iterator[bytes]:
    yield b"--- %s\n+++ %s\n" % (_quote_name(f"a/{name}"), _quote_name(f"b/{name}"))
    for opcodes in LineMatcher(old_lines, new_lines).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = opcodes[0], opcodes[-1]
        yield b"@@ -%s +%s @@\n" % (_format_range(old_start, old_end), _format_range(new_start, new_end))
        for tag, old_start, old_end, new_start, new_end in opcodes:
            yield from _prefix_lines(b" " if tag == "equal" else b"-", old_lines[old_start:old_end])
            if tag != "equal":
                yield from _prefix_lines(b"+", new_lines[new_start:new_end])


def _prefix_lines(prefix: bytes, lines: Sequence[bytes]) -> Iterator[bytes]:
    return (prefix + line + (b"" if line.endswith(b"\n") else _NO_NEWLINE_MARKER) for line in lines)


def _format_range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + 1 if end > start else start, end - start)


def _quote_name(name: str) -> bytes:
    """Quote as git does: with octal escapes in double quotes, or with a tab after a name that has a space."""
    encoded = os.fsencode(name)
    escaped = re.sub(rb'[\0-\x1f\x7f"\\]|\s\Z', lambda match: b"\\%03o" % ord(match[0]), encoded)
    return b'"%s"' % escaped if escaped != encoded else encoded + (b"\t" if b" " in encoded else b"")
