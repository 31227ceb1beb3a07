"""Parquet, in record batches. The result is one struct column."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from svw.datasets.columns import find_text_column
from svw.filtering.blocks import BLOCK_BYTES
from svw.filtering.formats.base import Format, FormatOptions, RecordError, Records
from svw.filtering.formats.fields import extract_text
from svw.filtering.predictions import Predictions
from svwcore.errors import InputError, MissingExtraError

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    raise MissingExtraError("Parquet", "corpus") from None

_MAX_BATCH_ROWS = 4096  # Dictionary encoding makes the stored size of a row an underestimate.
_ROW_GROUP_BYTES = 1 << 24


class ParquetFormat(Format[Any]):
    position_unit = "row"

    def __init__(self, file: IO[bytes], options: FormatOptions) -> None:
        with _convert_errors():
            # By default, a whole row group is read at once, and it can be the whole file.
            self._file = pq.ParquetFile(file, pre_buffer=False, buffer_size=BLOCK_BYTES)
        self.output_schema = schema = self._file.schema_arrow
        field = options.field or ""
        if field not in schema.names and (first_key := field.partition(".")[0]) in schema.names:
            self._column, self._field = first_key, field
        else:
            self._column = self._field = schema.names[find_text_column(schema.names, options.field)]

        label_type = pa.array(options.model.classes).type
        fields = [("label", pa.list_(label_type) if options.model.multilabel else label_type)]
        result_type = pa.struct(fields + [(name, pa.float64()) for name in options.result_names[1:]])
        self._result_field, self._result_index = pa.field(options.key, result_type), schema.get_field_index(options.key)
        if not options.is_passthrough:
            is_new = self._result_index < 0
            result_field = self._result_field
            self.output_schema = schema.append(result_field) if is_new else schema.set(self._result_index, result_field)

    @property
    def row_count(self) -> int:
        return int(self._file.metadata.num_rows)

    @property
    def compression(self) -> str:
        codec = self._file.metadata.row_group(0).column(0).compression if self.row_count else "SNAPPY"
        return {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}.get(codec, codec)

    def get_columns(self) -> object:
        return self.output_schema

    def read_blocks(self) -> Iterator[Any]:
        with _convert_errors():
            for index in range(self._file.num_row_groups):
                group = self._file.metadata.row_group(index)
                batch_size = min(BLOCK_BYTES * group.num_rows // max(group.total_byte_size, 1) + 1, _MAX_BATCH_ROWS)
                yield from self._file.iter_batches(batch_size, [index], use_threads=False)

    def parse_block(self, block: Any, skip_invalid: bool) -> Records:
        column = block.column(self._column)
        with _convert_errors():
            values = column.to_pylist(maps_as_pydicts="lossy")
        if self._field == self._column and set(map(type, values)) == {str}:
            return Records(values, block, [])
        texts, mask, errors = [], [False] * len(values), []
        for index, value in enumerate(values):
            try:
                texts.append(extract_text({self._column: value}, self._field))
                mask[index] = True
            except InputError as error:
                errors.append(RecordError(index, str(error)))
                if not skip_invalid:
                    break
        return Records(texts, self.select_records(block, mask), errors)

    def count_positions(self, block: Any) -> int:
        return len(block)

    def select_records(self, sources: Any, mask: list[bool]) -> Any:
        return sources.filter(pa.array(mask, pa.bool_()))

    def annotate_records(self, sources: Any, predictions: Predictions) -> Any:
        fields = list(self._result_field.type)
        labels = pa.array(predictions.results, fields[0].type).take(predictions.result_indices)
        numbers = [pa.array(values.round(4), pa.float64()) for values in predictions.get_numbers()]
        results = pa.StructArray.from_arrays([labels, *numbers], fields=fields)
        if self._result_index < 0:
            return sources.append_column(self._result_field, results)
        return sources.set_column(self._result_index, self._result_field, results)


class ParquetOutput:
    """Collect batches into row groups, with the schema and the compression of the first input."""

    def __init__(self, stream: IO[bytes], first_format: ParquetFormat) -> None:
        self._schema = first_format.output_schema
        self._writer = pq.ParquetWriter(stream, self._schema, compression=first_format.compression)
        self._batches: list[Any] = []
        self._byte_count = 0

    def write(self, batch: Any) -> None:
        self._batches.append(batch)
        self._byte_count += batch.nbytes
        if self._byte_count >= _ROW_GROUP_BYTES:
            self._write_row_group()

    def close(self) -> None:
        try:
            self._write_row_group()
        finally:
            self._writer.close()

    def _write_row_group(self) -> None:
        batches, self._batches, self._byte_count = self._batches, [], 0
        if batches:
            self._writer.write_table(pa.Table.from_batches(batches, self._schema))


@contextmanager
def _convert_errors() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"not readable as Parquet: {error}") from None
