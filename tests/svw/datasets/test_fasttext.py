import pytest

from svwcore import InputError


@pytest.mark.parametrize("name", ["a.txt", "a.train", "a"])
@pytest.mark.parametrize(
    "content",
    [
        "__label__a Go on\n__label__b Stop, now\n",
        "\ufeff__label__a\tGo on\r\n\r\n  __label__b  Stop, now",
        "Go on __label__a\nStop, now\t__label__b\n",
        "Go __label__a on\n__label__b __label__b Stop, now\n",
    ],
)
def test_fasttext_reader_accepts_label_at_any_position(read_dataset, name, content):
    assert read_dataset({name: content}).rows == [("Go on", "a"), ("Stop, now", "b")]


@pytest.mark.parametrize("separator", [" ", ",", ", ", ""])
def test_fasttext_reader_parses_multiple_labels(read_dataset, separator):
    assert read_dataset({"a.txt": f"__label__b{separator}__label__a Go\n__label__a On\n"}).labels == [
        ("a", "b"),
        ("a",),
    ]


@pytest.mark.parametrize(
    ("line", "missing_field"), [("Go", "label"), ("__label__ Go", "label"), ("__label__a", "text")]
)
def test_fasttext_reader_reports_incomplete_line_number(read_dataset, small_chunks, line, missing_field):
    with pytest.raises(InputError, match=f"a.txt: line 31 has no {missing_field}"):
        read_dataset({"a.txt": "__label__a Go\n" * 30 + line})


@pytest.mark.parametrize("line", ["__label__bill,charged twice", "__label__bill;charged", "ok __label__bill|charged"])
def test_fasttext_reader_requires_space_after_label(read_dataset, line):
    with pytest.raises(InputError, match=r"line 2: '.' follows __label__bill; put a space after the label"):
        read_dataset({"a.txt": f"__label__a Go\n{line}\n"})


def test_fasttext_reader_accepts_declared_punctuation(read_dataset):
    assert read_dataset({"a.txt": "__label__a, Go\n"}).rows == [("Go", "a")]
    assert read_dataset({"a.txt": "__label__a,b Go\n"}, exact_labels=True).labels == ["a,b"]
    assert read_dataset({"a.txt": "__label__a,b Go\n"}, label_separator=",").labels == [("a", "b")]


@pytest.mark.parametrize("prefix", ["class__", "__class__", "__LABEL__", "_label_", "label:"])
def test_other_label_prefix_is_named_in_error(read_dataset, prefix):
    files = {"t.txt": f"{prefix}a red apple\n{prefix}b green pear\n"}
    with pytest.raises(InputError, match=f"starts with '{prefix}', but the prefix of a label must be __label__"):
        read_dataset(files)
    assert read_dataset(files, "x=t.txt").labels == ["x", "x"]
