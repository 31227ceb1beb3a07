"""JSON Lines. Results are spliced into each line, which preserves its key order, spacing and number formats."""

import json
import re
from contextlib import suppress
from itertools import repeat
from operator import countOf, itemgetter
from typing import Any

from svw.filtering.formats.base import DEFAULT_FIELD, RecordError, Records, TextualFormat, split_lines
from svw.filtering.formats.fields import extract_text
from svw.filtering.predictions import Predictions, encode_strings, format_numbers, join_columns
from svwcore.errors import InputError

_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r"\s*+[{:,]\s*+")


class JsonLinesFormat(TextualFormat):
    def parse_text(self, text: str) -> Records:
        field, lines = self.options.field or DEFAULT_FIELD, split_lines(text)
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            objects = json.loads(f"[{',\n'.join(lines)}]")  # One call for all the lines is several times faster.
            if countOf(map(type, objects), dict) == len(objects) == len(lines):
                return Records(_extract_texts(objects, field), lines, [])
        records = Records([], [], [])
        for index, line in enumerate(lines):
            try:
                if line.strip():
                    records.texts.append(extract_text(_parse_object(line), field))
                    records.sources.append(line)
            except InputError as error:
                records.errors.append(RecordError(index, str(error)))
        return records

    def annotate_records(self, sources: list[str], predictions: Predictions) -> bytes:
        key = self.options.key
        member_start = f", {json.dumps(key)}: "
        might_have_key = not key.isascii() or any(map(str.__contains__, sources, repeat(json.dumps(key))))
        if not might_have_key and all(map(str.endswith, sources, repeat("}"))):
            starts, ends = encode_strings(map(itemgetter(slice(-1)), sources)), [b"}}\n"] * len(sources)
            prefix = member_start
        else:
            pairs = [_split_at_value(line, key, member_start) for line in sources]
            starts = encode_strings(before for before, _ in pairs)
            ends, prefix = encode_strings(f"}}{after}\n" for _, after in pairs), ""
        values = [predictions.map_results(lambda result: f'{prefix}{{"label": {json.dumps(result)}'.encode())]
        for name, numbers in zip(self.options.result_names[1:], predictions.get_numbers(), strict=True):
            values.append(format_numbers(numbers, f", {json.dumps(name)}: "))
        return join_columns([starts, *values, ends])

    def create_source(self, text: str) -> str:
        return f'{{"{DEFAULT_FIELD}": {json.dumps(text)}}}'


def _extract_texts(objects: list[dict[str, Any]], field: str) -> list[str]:
    with suppress(LookupError, TypeError):
        values: list[Any] = objects
        for key in field.split("."):
            values = list(map(itemgetter(key), values))
        is_shadowed = "." in field and any(map(dict.__contains__, objects, repeat(field)))
        if countOf(map(type, values), str) == len(values) and not is_shadowed:
            return values
    return [extract_text(record, field) for record in objects]


def _parse_object(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.removeprefix("\ufeff"))  # Each part of a concatenated file may have a BOM.
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON: {getattr(error, 'msg', 'too deep or too long')}") from None
    if not isinstance(record, dict):
        raise InputError("not a JSON object")
    return record


def _split_at_value(line: str, key: str, member_start: str) -> tuple[str, str]:
    """Return the text before and after the value of the top-level `key`, which is appended if `line` lacks it."""
    offset, span = line.index("{"), None
    if f'"{key}"' in line or json.dumps(key) in line:
        while punctuation := _PUNCTUATION.match(line, offset):
            name, offset = _DECODER.raw_decode(line, punctuation.end())
            start = _PUNCTUATION.match(line, offset).end()  # type: ignore[union-attr]  # The line is valid JSON.
            _, offset = _DECODER.raw_decode(line, start)
            if name == key:
                span = start, offset
    if span:
        return line[: span[0]], line[span[1] :]
    end = line.rindex("}")
    return line[:end] + member_start, line[end:]
