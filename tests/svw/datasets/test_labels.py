import pytest

from svw.datasets import dataset
from svwcore import InputError, LimitError


def make_files(*labels):
    return {"a.tsv": "text\tlabel\n" + "".join(f"Go\t{label}\n" for label in labels)}


@pytest.mark.parametrize(
    ("first", "second"),
    [("spam", "Spam"), ("spam", "spam."), ("1", "1.0"), ("1", "+1"), ("not spam", "not_spam"), ("ab", "ａｂ")],
)
def test_near_duplicate_label_raises_input_error(read_dataset, first, second):
    with pytest.raises(InputError, match=r"row 3: the label .* is nearly .*row 2.* --relabel"):
        read_dataset(make_files(first, second))
    assert read_dataset(make_files(first, second), relabel=[(second, first)]).labels == [first, first]
    assert read_dataset(make_files(first, second), exact_labels=True).labels == [first, second]


def test_distinct_similar_labels_remain_separate(read_dataset):
    labels = ["1", "-1", "10", "1.5", "1-5", "15", "C", "C++", "C#", "+", "-", "None", "Arts, crafts"]
    assert read_dataset(make_files(*labels)).labels == labels


@pytest.mark.parametrize("label", ["NA", "n/a", "NULL", "nan", "?", "#REF!"])
def test_missing_value_label_raises_input_error(read_dataset, label):
    with pytest.raises(InputError, match=r"row 3: the label .* usually denotes a missing value"):
        read_dataset(make_files("a", label))
    result = read_dataset(make_files("a", label), skip_label=[label])
    assert (result.labels, result.warnings) == (["a"], [f"skipped 1 row labelled {label!r} (a.tsv: row 3)"])


@pytest.mark.parametrize(("cell", "separator"), [("b;a", ";"), ("b, a", ","), ("b|a", "|"), ("['b', 'a']", ",")])
def test_joined_labels_require_label_separator(read_dataset, cell, separator):
    with pytest.raises(InputError, match=r"row 2: the label .* looks like multiple labels.* --label-separator"):
        read_dataset(make_files(cell, "a"))
    assert read_dataset(make_files(cell, "a", "[]"), label_separator=separator).labels == [("a", "b"), ("a",), ()]


def test_empty_multilabel_cell_raises_input_error(read_dataset):
    with pytest.raises(InputError, match=r"row 3 has no label; add one, write \[\] if none applies"):
        read_dataset(make_files("a;b", ""), label_separator=";")


def test_multilabel_row_after_sample_requires_flag(read_dataset, small_chunks, monkeypatch):
    monkeypatch.setattr(dataset, "_MULTILABEL_SAMPLE_CHARACTERS", 100)
    files = {"a.txt": "__label__a Go\n" * 50 + "__label__a __label__b On\n"}
    with pytest.raises(InputError, match=r"line 51 has multiple labels, \['a', 'b'\]; pass --multilabel"):
        read_dataset(files)
    assert read_dataset(files, multilabel=True).labels[-2:] == [("a",), ("a", "b")]


def test_labels_resolve_to_model_classes(read_dataset, stub_model):
    assert read_dataset(make_files("Spoken", "x"), model=stub_model, relabel=[("x", "written")]).labels == [
        "spoken",
        "written",
    ]
    assert read_dataset(make_files("1.0", "0"), model=stub_model.replace(classes=(0, 1))).labels == [1, 0]
    with pytest.raises(InputError, match="row 2: the model has no class 'x', only 'spoken', 'written'"):
        read_dataset(make_files("x"), model=stub_model)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("aaa", "every text has the label 'a', but training needs at least two classes"),
        ("aab", r"too few training texts: 3 in 2 classes; the class 'b' has only one \(a.tsv: row 4\)"),
        (["a", "x" * 201], "row 3: the label .* check --label-column"),
    ],
)
def test_untrainable_classes_raise_input_error(read_dataset, labels, message):
    with pytest.raises(InputError, match=message):
        read_dataset(make_files(*labels), for_training=True)


def test_singleton_class_logs_warning(read_dataset):
    (warning,) = read_dataset(make_files("ham", "ham", "spam", "spam", "spma"), for_training=True).warnings
    assert warning.endswith("possibly a typo ('spma', a.tsv: row 6)")


def test_class_count_above_limit_raises_limit_error(read_dataset):
    with pytest.raises(LimitError, match="row 10002: more classes than the limit of 10,000"):
        read_dataset(make_files(*range(10_001)))
