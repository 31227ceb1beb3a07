"""Read fastText's format: one text per line, in which each word that starts with __label__ is a label."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from svw.datasets.rows import Rows, make_location_formatter
from svw.datasets.sources import ReadContext
from svw.datasets.streams import Chunk
from svwcore.errors import InputError

LABEL_PREFIX = "__label__"
LABEL_PATTERN = re.compile(rf"{LABEL_PREFIX}(?<!\S{LABEL_PREFIX})(\S*)")
_LABEL_THEN_TEXT = re.compile(rf"\n{LABEL_PREFIX}(\S+)(.*)")
_PUNCTUATION = re.compile("[,;|]")
_OTHER_PREFIX = re.compile(r"(?i)\s*+(_*+[a-z]++__|_*+(?:label|class|category)(?:_++|[:=]))(\S++)\s++\S")


def read_fasttext(head: str, chunks: Iterator[Chunk], context: ReadContext) -> Iterator[Rows]:
    context.log.layout_counts["fastText lines"] += 1
    for chunk in chunks:
        parts = _LABEL_THEN_TEXT.split(f"\n{chunk.text}")
        labels: list[Any] = parts[1::3]
        has_one_label_per_line = len(labels) == chunk.text.count("\n") == chunk.text.count(LABEL_PREFIX)
        is_regular = has_one_label_per_line and not any(map(_PUNCTUATION.search, set(labels)))
        if is_regular:
            texts = parts[2::3]
            line_numbers: Sequence[int] = range(chunk.first_line, chunk.first_line + len(labels))
        else:
            lines, line_numbers = chunk.split_nonblank_lines()
            line_parts = list(map(LABEL_PATTERN.split, lines))
            texts = [" ".join(map(str.strip, parts[::2])) for parts in line_parts]
            labels = [_split_joined_labels(parts[1::2]) or "" for parts in line_parts]
        rows = Rows(texts, labels, make_location_formatter(context.source.name, "line", line_numbers))
        if not (is_regular or context.options.exact_labels):
            _reject_attached_text(rows, context.options.label_separator)
        yield rows


def reject_other_prefix(lines: list[str], filename: str) -> None:
    """Reject lines that all start with a label in another notation: they would be read as text of one class."""
    matches = [match for line in lines if (match := _OTHER_PREFIX.match(line))]
    if len(matches) == len(lines) and len({match[1] for match in matches}) == 1:
        prefix, label = matches[0].groups()
        raise InputError(
            f"{filename}: each line starts with {prefix!r}, but the prefix of a label must be {LABEL_PREFIX}, as in"
            f" {LABEL_PREFIX}{label:.40}; if the entire file is one class, write LABEL=FILE"
        )


def _reject_attached_text(rows: Rows, label_separator: str | None) -> None:
    """Reject `__label__bill,charged twice`, whose label would include the first word of its text."""
    for names in dict.fromkeys(rows.labels):
        for name in names:
            if (mark := _PUNCTUATION.search(name)) and mark[0] not in (label_separator or ""):
                label = f"{LABEL_PREFIX}{name[: mark.start()]:.40}"
                raise InputError(
                    f"{rows.format_location(rows.labels.index(names))}: {mark[0]!r} follows {label}; put a space after"
                    f" the label, and {LABEL_PREFIX} before each other one. If {name[:40]!r} is one label, pass"
                    " --exact-labels"
                )


def _split_joined_labels(labels: list[str]) -> tuple[str, ...]:
    """Split labels that are separated by a comma, a semicolon or nothing instead of whitespace."""
    return tuple(name.rstrip(",;") for label in labels for name in label.split(LABEL_PREFIX))
