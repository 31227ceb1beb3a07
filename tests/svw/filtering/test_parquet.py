import gzip
import io

import pytest

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

SPOKEN, WRITTEN = {"label": "spoken", "confidence": 0.65}, {"label": "written", "confidence": 0.5}


def encode_table(table, **options):
    buffer = io.BytesIO()
    pq.write_table(table, buffer, **options)
    return buffer.getvalue()


def decode_table(content):
    return pq.read_table(pa.BufferReader(content), use_threads=False)


@pytest.mark.parametrize(("name", "compress"), [("a.parquet", bytes), (None, bytes), ("a.parquet.gz", gzip.compress)])
@pytest.mark.parametrize("flags", [[], ["--context"]])
def test_table_gains_only_result_column(run_filter, name, compress, flags):
    table = pa.table({"id": pa.array([1, None], pa.int8()), "Body": ["gonna", "wow wow"]}, metadata={"a": "b"})
    output = run_filter(compress(encode_table(table, row_group_size=1, compression="zstd")), *flags, name=name).content
    assert decode_table(output).drop_columns("svw").equals(table, check_metadata=True)
    assert decode_table(output)["svw"].to_pylist() == [SPOKEN, SPOKEN | {"confidence": 0.85}]
    assert pq.read_metadata(pa.BufferReader(output)).row_group(0).column(0).compression == "ZSTD"
    assert decode_table(run_filter(output, *flags).content).equals(decode_table(output))


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("doc.body", [{"body": "gonna"}, {"body": "a"}]),
        ("doc", [[{"content": "gonna"}], [{"content": "a"}]]),
        ("doc", pa.array(["gonna", "a"]).dictionary_encode()),
        ("doc", pa.array(["gonna", "a"], pa.large_string())),
    ],
)
def test_keep_selects_rows_by_nested_field(run_filter, field, values):
    table = pa.table({"doc": values})
    output = run_filter(encode_table(table), "--field", field, "--keep", "spoken").content
    assert decode_table(output).to_pylist() == table.to_pylist()[:1]


def test_null_text_stops_or_is_skipped(run_filter):
    content = encode_table(pa.table({"text": ["gonna", None, "a"]}), row_group_size=1)
    assert 'row 2: "text" is null' in run_filter(content).err
    assert decode_table(run_filter(content, "--skip-invalid").content)["svw"].to_pylist() == [SPOKEN, WRITTEN]


def test_abstention_is_null(run_filter):
    output = run_filter(encode_table(pa.table({"text": ["a"]})), "--min-confidence", "0.6", "--sentences").content
    assert decode_table(output)["svw"].to_pylist() == [{"label": None, "confidence": 0.5, "spoken_fraction": 0}]


def test_table_without_rows_keeps_schema(run_filter):
    output = run_filter(encode_table(pa.table({"text": pa.array([], pa.string())}))).content
    assert decode_table(output).column_names == ["text", "svw"]


def test_truncated_file_is_rejected(run_filter):
    content = encode_table(pa.table({"text": ["a"]}))[:-9]
    assert "a.parquet: not readable as Parquet" in run_filter(content, name="a.parquet").err
