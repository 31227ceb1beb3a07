"""Plain text, as one record for each line or for each sentence."""

import re
from dataclasses import dataclass

from svw.filtering.blocks import BLOCK_BYTES
from svw.filtering.formats.base import Records, TextualFormat, split_lines
from svw.filtering.predictions import Predictions, encode_strings, format_numbers, format_result, join_columns
from svw.filtering.segments import split_segments
from svwcore.text.sentences import split_sentences

_LOOKBEHIND_BYTES = 1 << 13
_TO_LAST_BLANK_LINE = re.compile(rb".*\n[ \t\r]*\n", re.DOTALL)


class LineFormat(TextualFormat):
    def parse_text(self, text: str) -> Records:
        if not self.options.is_passthrough and "\r" in text:
            text = text.replace("\r\n", "\n")
        lines = split_lines(text)
        return Records(lines, lines, [])

    def annotate_records(self, sources: list[str], predictions: Predictions) -> bytes:
        if not sources:
            return b""
        # A line feed before each label is faster than a fourth column.
        labels = predictions.map_results(lambda result: f"\n{format_result(result)}".encode())
        labels[0] = labels[0][1:]
        confidences = format_numbers(predictions.confidences, "\t", "\t")
        return join_columns([labels, confidences, encode_strings(sources)]) + b"\n"


@dataclass
class SentenceFormat(LineFormat):
    is_interactive: bool = False  # A person at a terminal expects an answer to each line.

    def parse_text(self, text: str) -> Records:
        sentences = [" ".join(segment.split()) for segment in split_segments(text)]
        return Records(sentences, sentences, [])

    def find_block_end(self, pending: bytearray, new_offset: int) -> int:
        """Split a paragraph longer than a block well before its incomplete end, between sentences if it has any."""
        if self.is_interactive:
            return self.find_record_end(pending, new_offset)
        if match := _TO_LAST_BLANK_LINE.match(pending, max(new_offset - _LOOKBEHIND_BYTES, 0)):
            return match.end()
        if len(pending) < BLOCK_BYTES:
            return 0
        tail = pending[-_LOOKBEHIND_BYTES:].decode(errors="surrogateescape")
        middle = len(tail) // 2
        if starts := [start for start, _ in split_sentences(tail)[1:-1]]:
            end = starts[len(starts) // 2]
        else:
            end = tail.rfind("\n", 0, middle) + 1 or tail.rfind(" ", 0, middle) + 1 or middle
        return len(pending) - len(tail[end:].encode(errors="surrogateescape"))
