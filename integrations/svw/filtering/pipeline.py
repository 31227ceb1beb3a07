"""Map blocks of input to blocks of output, in order: in this process, in workers, or in context."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from svw.filtering.formats.base import Format, RecordError, Records
from svw.filtering.labelling import ContextLabeller, Labeller
from svw.filtering.predictions import Predictions, Result
from svwcore.decision import Label
lazy from svw.filtering.workers import map_in_processes

MIN_BYTES_FOR_WORKERS = 1 << 22  # Less input does not amortize their start-up.


class BlockResult(NamedTuple):
    output: Any = b""
    label_counts: dict[Result, int] | None = None
    output_count: int = 0
    position_count: int = 0  # The lines or rows of input that were consumed.
    error_count: int = 0
    first_error: RecordError | None = None


@dataclass(frozen=True)
class Pipeline:
    labeller: Labeller
    selected_classes: frozenset[Label] = frozenset()  # If empty, every record is written, with its result.
    min_confidence: float | None = None
    skip_invalid: bool = False
    uses_context: bool = False
    worker_count: int = 1

    def filter_blocks[B](self, blocks: Iterator[B], format: Format[B]) -> Iterator[BlockResult]:
        """Unless `skip_invalid`, the caller must stop at the first result with an error: all earlier output is in."""
        if self.uses_context:
            yield from self._filter_in_context(blocks, format)
            return
        filter_block, byte_count = partial(self._filter_block, format), 0
        for block in blocks:
            yield filter_block(block)
            if isinstance(block, bytes):  # Arrow has threads, so a process that uses it must not fork.
                byte_count += len(block)
            if self.worker_count > 1 and byte_count > MIN_BYTES_FOR_WORKERS:
                yield from map_in_processes(filter_block, blocks, self.worker_count)

    def _filter_block[B](self, format: Format[B], block: B) -> BlockResult:
        records = format.parse_block(block, self.skip_invalid)
        result = self._format_records(format, records.sources, self.labeller.label_texts(records.texts))
        return _add_input_counts(result, records, format.count_positions(block))

    def _filter_in_context[B](self, blocks: Iterator[B], format: Format[B]) -> Iterator[BlockResult]:
        context = ContextLabeller(self.labeller)
        pending: deque[Any] = deque()  # The sources of each block that has records with no final label.

        def pop_results(predictions: Predictions) -> Iterator[BlockResult]:
            while count := len(predictions.confidences):
                sources = pending.popleft()
                if count < len(sources):
                    pending.appendleft(sources[count:])
                yield self._format_records(format, sources[:count], predictions.slice_texts(slice(len(sources))))
                predictions = predictions.slice_texts(slice(len(sources), None))

        for block in blocks:
            records = format.parse_block(block, self.skip_invalid)
            if records.texts:
                pending.append(records.sources)
            yield from pop_results(context.feed(records.texts))
            if records.errors and not self.skip_invalid:
                yield from pop_results(context.finish())
            yield _add_input_counts(BlockResult(), records, format.count_positions(block))
        yield from pop_results(context.finish())

    def _format_records(self, format: Format[Any], sources: Any, predictions: Predictions) -> BlockResult:
        if self.min_confidence is not None:
            predictions = predictions.abstain_below(self.min_confidence)
        if not self.selected_classes:
            return BlockResult(format.annotate_records(sources, predictions), predictions.count_results(), len(sources))
        mask = predictions.match_classes(self.selected_classes)
        return BlockResult(format.select_records(sources, mask), predictions.count_results(), mask.count(True))


def _add_input_counts(result: BlockResult, records: Records, position_count: int) -> BlockResult:
    first_error = min(records.errors, default=None)
    return result._replace(position_count=position_count, error_count=len(records.errors), first_error=first_error)
