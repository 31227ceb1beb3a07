"""SRT and WebVTT. A cue is a record, and its result is a setting on its timing line, which players do not display."""

import html
import re
from urllib.parse import quote

from svw.filtering.formats.base import RecordError, Records, TextualFormat
from svw.filtering.predictions import Predictions, encode_strings, format_numbers, format_result, join_columns

_TIMING = r"[ \t]*+\d++[:.,][\d:.,]++[ \t]*+-->[^\r\n]*+"
# An identifier is a number, or any line that follows a blank one.
_IDENTIFIER = r"(?:[ \t]*+\d++[ \t]*+|(?:\A|(?<=\n\n)|(?<=\n\r\n))(?!.*-->)[^\r\n]++)\r?\n"
_CUE_START = rf"(?m)^(?:{_IDENTIFIER})?{_TIMING}"
_NON_CUE_BLOCK = re.compile(r"\n\r?\n(?:NOTE|STYLE|REGION|WEBVTT)\s")
_MARKUP = re.compile(r"<[\w/][^<>\n]*+>|\{\\[^{}\n]*+\}|^[ \t]*+(?:-|&gt;&gt;|>>)", re.MULTILINE)  # With turn marks.
_MAX_CUE_START_BYTES = 1 << 10


class SubtitleFormat(TextualFormat):
    has_header = True
    file_separator = b"\n"

    def split_header(self, block: bytes) -> tuple[bytes, bytes]:
        first_cue = re.search(_CUE_START.encode(), block)
        if not first_cue and not block.startswith(b"WEBVTT"):
            return b"", block
        offset = first_cue.start() if first_cue else len(block)
        return block[:offset], block[offset:]

    def find_record_end(self, pending: bytes | bytearray, new_offset: int = 0) -> int:
        """A cue extends to the start of the next, since SRT files have blank lines inside cues."""
        window_start = max(pending.rfind(b"-->") - _MAX_CUE_START_BYTES, 0)
        matches = re.compile(_CUE_START.encode()).finditer(pending, window_start)
        return max((match.start() for match in matches), default=0)

    def parse_text(self, text: str) -> Records:
        preamble, *parts = re.split(f"({_CUE_START.removeprefix('(?m)')})", text, flags=re.MULTILINE)
        starts, bodies = parts[::2], parts[1::2]
        errors = [RecordError(0, "expected a cue, with times such as 00:00:01,000 --> 00:00:02,000")]
        sources = [(start + body).removesuffix("\n") for start, body in zip(starts, bodies, strict=True)]
        return Records(list(map(_extract_plain_text, bodies)), sources, errors if preamble.strip() else [])

    def annotate_records(self, sources: list[str], predictions: Predictions) -> bytes:
        label_name, *number_names = (f" {quote(f'{self.options.key}_{name}')}:" for name in self.options.result_names)
        labels = predictions.map_results(lambda result: (label_name + quote(format_result(result), safe=",")).encode())
        numbers = map(format_numbers, predictions.get_numbers(), number_names, strict=True)
        old_results = re.compile(rf" {re.escape(quote(self.options.key))}_(?:label|confidence|\S*_fraction):\S*")
        cues = [re.split(f"(?m)(^{_TIMING})", source, maxsplit=1) for source in sources]
        starts = encode_strings(identifier + old_results.sub("", timing) for identifier, timing, _ in cues)
        return join_columns([starts, labels, *numbers, encode_strings(f"{body}\n" for _, _, body in cues)])


def _extract_plain_text(body: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", _NON_CUE_BLOCK.split(body, maxsplit=1)[0])).split())
