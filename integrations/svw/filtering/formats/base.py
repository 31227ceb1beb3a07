"""The interface between the pipeline and a format."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from svw.decoding import ENCODING_HINT
from svw.filtering.predictions import Predictions, encode_strings
from svwcore.model import Model

DEFAULT_FIELD = "text"
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


class FormatOptions(NamedTuple):
    model: Model
    field: str | None  # The key or column of the text.
    key: str  # The key or column of the result.
    fraction_name: str | None  # The third part of the result, if texts are split into sentences.
    is_passthrough: bool  # Whether records are selected and written unchanged.
    has_quotes: bool

    @property
    def result_names(self) -> list[str]:
        return ["label", "confidence", *([self.fraction_name] if self.fraction_name else [])]


class RecordError(NamedTuple):
    position: int  # The 0-based line or row in the block.
    reason: str


class Records(NamedTuple):
    texts: list[str]  # The input to the model.
    sources: Any  # The original form of each record, in a sequence that can be sliced.
    errors: list[RecordError]  # The records that were left out as invalid.


class Format[Block](ABC):
    """Instances are sent to worker processes, and keep no state between blocks."""

    position_unit = "line"
    file_separator = b""  # Between the outputs of two files.

    def get_columns(self) -> object:
        """Return a value that is equal for files that can share an output."""
        return None

    @abstractmethod
    def parse_block(self, block: Block, skip_invalid: bool) -> Records:
        """Return the valid records of `block`: all of them if `skip_invalid`, else those before the first error."""

    @abstractmethod
    def count_positions(self, block: Block) -> int:
        """Return the number of lines or rows in `block`."""

    @abstractmethod
    def select_records(self, sources: Any, mask: list[bool]) -> Block:
        """Return the records for which `mask` is true, unchanged."""

    @abstractmethod
    def annotate_records(self, sources: Any, predictions: Predictions) -> Block:
        """Return the records with their results."""


@dataclass
class TextualFormat(Format[bytes]):
    """A format whose blocks are UTF-8, and whose sources are strings without their final line feed."""

    options: FormatOptions
    has_header = False

    @abstractmethod
    def parse_text(self, text: str) -> Records: ...

    def split_header(self, block: bytes) -> tuple[bytes, bytes]:
        """Return the output that precedes the first record, and the rest of the first `block`."""
        return b"", block

    def find_record_end(self, pending: bytes | bytearray, new_offset: int = 0) -> int:
        """Return the length of the complete records in `pending`, whose bytes before `new_offset` contain none."""
        return pending.rfind(b"\n", new_offset) + 1

    def find_block_end(self, pending: bytearray, new_offset: int) -> int:
        return self.find_record_end(pending, new_offset)

    def count_positions(self, block: bytes) -> int:
        return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))  # Ten times as fast as `count`.

    def select_records(self, sources: list[str], mask: list[bool]) -> bytes:
        return b"\n".join([*encode_strings(compress(sources, mask)), b""])

    def parse_block(self, block: bytes, skip_invalid: bool) -> Records:
        try:
            records = self.parse_text(block.decode())
        except UnicodeDecodeError as error:
            column = error.start - block.rfind(b"\n", 0, error.start)
            reason = f"not valid utf-8 at byte {column}; {ENCODING_HINT}"
            records = self._parse_undecodable(block, RecordError(block.count(b"\n", 0, error.start), reason))
        if skip_invalid or not records.errors:
            return records
        first_error = min(records.errors)
        prefix = block[: len(block) - len(block.split(b"\n", first_error.position)[-1])]
        return self.parse_block(prefix[: self.find_record_end(prefix)], True)._replace(errors=[first_error])

    def _parse_undecodable(self, block: bytes, first_error: RecordError) -> Records:
        texts, sources, errors = self.parse_text(block.decode(errors="surrogateescape"))
        mask = [not _UNDECODED_BYTE.search(source) for source in sources]
        errors += [first_error] * mask.count(False)
        return Records(list(compress(texts, mask)), list(compress(sources, mask)), errors)


def split_lines(text: str) -> list[str]:
    """Split at line feeds only, so that there are as many lines as `wc -l` counts."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines
