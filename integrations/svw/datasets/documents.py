"""Read markup or plain text of a single class, split by sentence, line or document."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from svw import markup
from svw.datasets.rows import Rows, prefix_errors
from svw.datasets.sources import ReadContext
from svw.datasets.streams import Chunk, join_chunks
from svwcore.text.placeholders import PLACEHOLDER, has_letters
from svwcore.text.sentences import split_sentences

_WRAP_WIDTHS = range(40, 133)


def read_document(format: str, head: str, chunks: Iterator[Chunk], context: ReadContext) -> Iterator[Rows]:
    unit, filename = context.options.unit or "sentence", context.source.name
    context.log.layout_counts[f"{format} by {unit}"] += 1
    if format != "text" or unit == "document":
        yield _read_markup(join_chunks(chunks, filename), format, unit, filename)
    elif unit == "sentence" and _is_hard_wrapped(head):
        yield from (_read_plain_text(chunk, unit, filename, newline="\n") for chunk in _align_to_paragraphs(chunks))
    else:  # A file with one text per line often has no full stops, so a newline also ends a sentence.
        yield from (_read_plain_text(chunk, unit, filename, newline="\n\n") for chunk in chunks)


def split_texts(rows: Rows, unit: str) -> Rows:
    """Return one row for each sentence or line of `rows`. A row with an empty text remains, to be reported."""
    segments = [[text[start:end] for start, end in _find_spans(text, unit)] or [""] for text in rows.texts]
    row_indices = [index for index, texts in enumerate(segments) for _ in texts]
    return rows.take(row_indices)._replace(texts=[text for texts in segments for text in texts])


def _read_markup(document: str, format: str, unit: str, filename: str) -> Rows:
    with prefix_errors(filename):
        prose = markup.read_prose(document, format)
    spans = _find_spans(prose.text, unit)
    if PLACEHOLDER in prose.text:  # A span of code alone is not prose.
        spans = [(start, end) for start, end in spans if has_letters(prose.text[start:end])]
    return _build_rows(
        prose.text,
        spans,
        filename,
        lambda start: prose.lines.get_position(prose.get_source_range(start, start + 1)[0])[0],
    )


def _read_plain_text(chunk: Chunk, unit: str, filename: str, newline: str) -> Rows:
    text = chunk.text.replace("\n", newline)
    spans = _find_spans(text, unit)
    return _build_rows(text, spans, filename, lambda start: chunk.first_line + text.count(newline, 0, start))


def _build_rows(text: str, spans: list[tuple[int, int]], filename: str, get_line_number: Callable[[int], int]) -> Rows:
    texts = [text[start:end] for start, end in spans]
    return Rows(texts, [None] * len(texts), lambda index: f"{filename}: line {get_line_number(spans[index][0])}")


def _find_spans(text: str, unit: str) -> list[tuple[int, int]]:
    if unit == "sentence":
        return split_sentences(text)
    return [match.span() for match in re.finditer(r"\S.*" if unit == "line" else r"(?s)\S.*", text)]


def _is_hard_wrapped(head: str) -> bool:
    """Return whether most lines inside paragraphs end near a common margin and in mid-sentence."""
    lines = [line.strip() for line in head.split("\n", 500)[:-1]]
    pairs = [(line, next_line) for line, next_line in pairwise(lines) if line and next_line]
    if not pairs:
        return False
    width = sorted(len(line) for line, _ in pairs)[len(pairs) * 9 // 10]
    wrap_count = sum(len(line) > 0.75 * width and line[-1] not in ".!?" and after[0].islower() for line, after in pairs)
    has_sentences = any(re.search(r"""[.!?]["'”’)]?$""", line) for line in lines)
    return width in _WRAP_WIDTHS and has_sentences and wrap_count >= len(pairs) / 2


def _align_to_paragraphs(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Move the end of each chunk back to a blank line, or else to a line that ends in a full stop."""
    remainder = Chunk("", 1)
    for chunk in chunks:
        text = remainder.text + chunk.text
        end = text.rfind("\n\n") + 1 or (text.rfind(".\n") + 2 if ".\n" in text else len(text))
        yield Chunk(text[:end], remainder.first_line)
        remainder = Chunk(text[end:], remainder.first_line + text.count("\n", 0, end))
    yield remainder
