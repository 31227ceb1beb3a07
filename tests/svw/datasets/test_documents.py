import textwrap

import pytest

from svw.datasets import Dataset, ReadOptions
from svwcore import PLACEHOLDER, InputError

PAGE = "---\ntitle: No\n---\n# Setup\n\nRun `make` first. It\nbuilds.\n\n```\ncode\n```\n\n`alone`\n"
SENTENCES = [f"The job number {number} runs every day at noon unless someone has paused it." for number in range(40)]


def test_markup_reader_yields_sentences_with_line_numbers(read_dataset):
    result = read_dataset({"a.md": PAGE}, "formal=a.md")
    assert [text for text, _ in result.rows] == ["Setup", f"Run {PLACEHOLDER} first.", "It builds."]
    assert result.labels == ["formal"] * 3
    assert result.locations == ["a.md: line 4", "a.md: line 6", "a.md: line 6"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.html", "<p>Go on.</p><pre>x</pre>"), ("a.rst", "Go on.\n\n.. code-block:: c\n\n   x\n")]
)
def test_markup_reader_handles_html_and_rst(read_dataset, name, content):
    assert read_dataset({name: content}).rows == [("Go on.", "a")]


@pytest.mark.parametrize(
    ("unit", "texts"),
    [
        (None, ["win cash", "go now", "Go.", "Stop."]),
        ("line", ["win cash", "go now", "Go. Stop."]),
        ("document", ["win cash\ngo now\n\nGo. Stop."]),
    ],
)
def test_plain_text_reader_splits_by_unit(read_dataset, unit, texts):
    assert read_dataset({"a.txt": "win cash\r\ngo now\r\n\r\nGo. Stop."}, unit=unit).rows == [
        (text, "a") for text in texts
    ]


def test_plain_text_reader_joins_hard_wrapped_lines(read_dataset, monkeypatch):
    monkeypatch.setattr("svw.datasets.streams._CHUNK_BYTES", 1000)
    paragraphs = [textwrap.fill(" ".join(SENTENCES[index : index + 5]), 60) for index in range(0, 40, 5)]
    result = read_dataset({"a.txt": "\n\n".join(paragraphs)})
    assert [" ".join(text.split()) for text, _ in result.rows] == SENTENCES


def test_format_detection_reads_prose_with_commas_as_text(read_dataset):
    assert read_dataset({"a.txt": "Well, no.\nSo, yes; 1,000 times.\n"}).labels == ["a", "a"]


@pytest.mark.parametrize("separator", ["\t", ",", ";", "|"])
def test_format_detection_reads_headerless_table_as_table(read_dataset, separator):
    with pytest.raises(InputError, match="no column is named 'text'"):
        read_dataset({"a.txt": f"i feel sad{separator}sadness\ni am glad{separator}joy\n"})


def test_input_format_overrides_suffix(read_dataset):
    assert read_dataset({"a.csv": "text,label\n"}, input_format="text").rows == [("text,label", "a")]


def test_where_option_rejects_documents(read_dataset):
    with pytest.raises(InputError, match="need columns"):
        read_dataset({"a.md": "Go."}, where=[("split", "train")])


@pytest.mark.parametrize("separator", [",", ";", "|"])
@pytest.mark.parametrize("count", [1, 10])
def test_class_files_with_unspaced_separators_are_text(read_dataset, separator, count):
    lines = {"pos": ["Great film,loved it", "Superb,see it"], "neg": ["Awful film,hated it", "Too long,dull"]}
    files = {f"{label}.txt": "\n".join(lines[label] * count).replace(",", separator) for label in lines}
    assert read_dataset(files, for_training=True).rows == [
        (line.replace(",", separator), label) for label in lines for line in lines[label] * count
    ]


def test_headerless_table_with_phrase_labels_is_not_text(read_dataset):
    content = "".join(f"text number {index}a,{'card lost' if index % 2 else 'card late'}\n" for index in range(8))
    with pytest.raises(InputError, match="no column is named 'text'"):
        read_dataset({"a.txt": content})


def test_document_set_has_one_text_per_file_of_class_directory(project):
    project.write({"a/1.txt": "Go. Stop.", "b/1.md": "Run. Walk.", "c.txt": "Go. Stop."})

    def read_documents(*paths, **options):
        list(dataset := Dataset(paths, ReadOptions(**options)))
        documents = dataset.create_document_set()
        return documents and list(zip(*documents.open_streams(), strict=True))

    assert read_documents("a", "b") == [("Go. Stop.", "a"), ("Run. Walk.", "b")]
    assert read_documents("a", "b", unit="sentence") is read_documents("a", "c.txt") is None
