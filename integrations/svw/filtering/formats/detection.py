"""Identify a format by a file's suffix or, for a pipe or an unspecific suffix, by its first lines."""

import re
from pathlib import PurePath

from svw.datasets.compression import PARQUET_SIGNATURE, strip_compression_suffix
from svwcore.errors import InputError
lazy from svw.datasets.columns import TEXT_NAMES, match_column_names

FORMAT_NAMES = ("text", "jsonl", "csv", "tsv", "parquet", "srt", "vtt")
_FORMATS_BY_SUFFIX = frozendict(
    {name: name for name in FORMAT_NAMES[1:]}, json="jsonl", ndjson="jsonl", tab="tsv", pq="parquet"
)
_JSON_OBJECT = r'\{\s*+"[^"\n]*+"\s*+:'
_SUBRIP_CUE = r"\s*+(?:\d++\s++)?\d++:\d\d:\d\d[,.]\d++ *+-->"
_COLUMN_NAME = r'(?:"[\w .:()/#-]*+"|(?!\d)[\w.:-]*+)'
_SPACED_COLUMN_NAME = rf"{_COLUMN_NAME}(?:(?<=\w) [\w.:()/#-]++){{0,2}}"
# Two phrases with a comma between them can be prose, so names with spaces count only if there are three.
_HEADER = rf"(?:{_COLUMN_NAME}[,;\t]{_COLUMN_NAME}|{_SPACED_COLUMN_NAME}(?:[,;\t]{_SPACED_COLUMN_NAME}){{2,}}+)\r?"
_SEPARATOR = "[,;\t]"
_MAX_TITLE_LINES = 4
_SAMPLE_LINES = 20


def get_suffix_format(path: str) -> str | None:
    return _FORMATS_BY_SUFFIX.get(strip_compression_suffix(PurePath(path)).suffix[1:].lower())


def is_parquet(head: bytes) -> bool:
    return head.startswith(PARQUET_SIGNATURE)


def reject_json_document(head: str) -> None:
    if re.match(rf'\s*+(?:\[\s*+{_JSON_OBJECT}|\{{\s*?\n\s*+")', head):
        raise InputError(
            "a JSON document, not JSON Lines; write one object per line, as `jq -c '.[]'` does for an array, or pass"
            " --input-format text"
        )


def detect_format(head: str, field: str | None) -> str:
    """Return the format of a text file that starts with `head`. With a `field`, it must be one that has fields."""
    if re.match(rf"\s*+(?:\[\s*+)?{_JSON_OBJECT}", head):
        return "jsonl"
    if header := _find_table_header(head, field):
        return "tsv" if "\t" in header else "csv"
    if field:
        return "jsonl"
    if re.match(r"WEBVTT\s", head):
        return "vtt"
    return "srt" if re.match(_SUBRIP_CUE, head) else "text"


def _find_table_header(head: str, field: str | None) -> str | None:
    """Return a line of column names that includes a text column, or that is first and has rows below it."""
    lines = [line for line in head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()]
    for index, line in enumerate(lines[: _MAX_TITLE_LINES + 1]):
        cells = re.split(_SEPARATOR, line.replace('"', ""))
        is_prose = not field and (re.search("[,;] ", line) or any(len(cell.split()) > 3 for cell in cells))
        if len(cells) < 2 or is_prose:
            continue
        rows = re.sub(r'"[^"]*+(?:"|\Z)', "", "\n".join(lines[index:])).split("\n")[1:]  # A cell can span lines.
        full_row_count = sum(len(re.split(_SEPARATOR, row)) >= len(cells) for row in rows)
        if full_row_count >= len(rows) // 2 and match_column_names(cells, field, TEXT_NAMES):
            return line
        if not index and full_row_count >= max(len(rows) - 1, 2) and re.fullmatch(_HEADER, line):
            return line
    return None
