import json

import pytest

from svwcore import InputError

ROWS = [("Go\non \u2028 “now”", "a"), ("Stop", "b")]
RECORDS = [{"id": 1, "Text": text, "label": label} for text, label in ROWS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\ufeff" + LINES.replace("\n", "\r\n").rstrip(),
        "\n" + LINES.replace("\n", "\n \n"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
    ],
)
def test_json_reader_accepts_lines_and_arrays(read_dataset, name, content):
    result = read_dataset({name: content})
    assert (result.rows, result.warnings) == (ROWS, [])


def test_json_reader_preserves_line_numbers(read_dataset, small_chunks):
    assert read_dataset({"a.jsonl": f"{LINES}\n" * 9}).locations == [
        f"a.jsonl: line {n}" for n in range(1, 27) if n % 3
    ]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([0, 1], ["0", "1"]),
        ([True, False], ["true", "false"]),
        ([["a"], ["b"]], ["a", "b"]),
        ([["b", "a"], [], "a"], [("a", "b"), (), ("a",)]),
    ],
)
def test_json_reader_converts_label_types(read_dataset, labels, expected):
    assert (
        read_dataset({"a.json": json.dumps([{"text": "Go", "labels": label} for label in labels])}).labels == expected
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"Text": "Go"}', "line 3 has no label"),
        ('{"text": "Go", "label": "a"}', "line 3 has no text"),
        ('{"Text": "Go", "label": null}', "line 3 has no label"),
        ('{"Text": NaN, "label": "a"}', "line 3 has no text"),
        ('{"Text": "Go", "label": {"a": 1}}', "line 3: 'label' must be a string"),
        ('{"Text": "Go", "lab', "line 3, column 16: not valid JSON"),
        ('{"Text": "A", "label": "a"}, {"Text": "B", "label": "a"}', "line 3, column 28: not valid JSON"),
        ('"Go"', "line 3: expected an object"),
        pytest.param("[" * 100_000, "line 3: JSON nested too deeply", id="nested"),
    ],
)
def test_json_reader_reports_invalid_line_number(read_dataset, small_chunks, line, message):
    with pytest.raises(InputError, match=f"^a.jsonl: {message}"):
        read_dataset({"a.jsonl": f"{LINES}{line}\n"})


@pytest.mark.parametrize("value_type", [int, float, bool])
def test_indicator_vector_labels_raise_input_error(read_dataset, value_type):
    content = json.dumps([{"text": "Go", "labels": list(map(value_type, row))} for row in ([0, 1, 0], [1, 0, 0])])
    with pytest.raises(InputError, match="record 1: the labels look like an indicator vector"):
        read_dataset({"a.json": content})
    assert len(read_dataset({"a.json": content}, exact_labels=True).rows) == 2
