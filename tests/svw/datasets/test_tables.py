import csv
import io
import re
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from svwcore import InputError, LimitError

ROWS = [
    ("Where is my parcel?", "shipping"),
    ('"Reset" fails, twice; why | how', "login"),
    ("The café’s bill\nis 1,50 € too high 🎉", "billing"),
    ("NA", "login"),
]
HEADER = ("text", "label")


def format_csv(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return stream.getvalue()


CLEAN = format_csv([HEADER, *ROWS])
VARIANTS = {
    "clean": CLEAN,
    "semicolons": format_csv([HEADER, *ROWS], delimiter=";"),
    "tabs": format_csv([HEADER, *ROWS], delimiter="\t"),
    "bars": format_csv([HEADER, *ROWS], delimiter="|"),
    "all quoted": format_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "Python on Windows without newline=''": format_csv([HEADER, *ROWS], lineterminator="\r\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "header case and spaces": format_csv([(" Text ", "LABEL"), *ROWS]),
    "other default names": format_csv([("Message", "Category"), *ROWS]),
    "spaces around cells": format_csv([HEADER, *((f" {text} ", f" {label} ") for text, label in ROWS)]),
    "label first": format_csv(row[::-1] for row in [HEADER, *ROWS]),
    "an index and more columns": format_csv([("", *HEADER, "note"), *((7, *row, "x") for row in ROWS)]),
    "rows that stop early": format_csv([(*HEADER, "note"), *ROWS]),
    "padded rows": format_csv((*row, "", "") for row in [HEADER, *ROWS]),
    "only the data padded": format_csv([HEADER, *((*row, "") for row in ROWS)]),
    "empty rows": format_csv([(), ("", ""), HEADER, ROWS[0], (), (" ", "\t"), *ROWS[1:], ("", ""), ()]),
    "Excel's separator line": "sep=;\n" + format_csv([HEADER, *ROWS], delimiter=";"),
    "two files joined": format_csv([HEADER, *ROWS[:2]]) + "\ufeff" + format_csv([HEADER, *ROWS[2:]]),
    "fastText's prefix": format_csv([HEADER, *((text, f"__label__{label}") for text, label in ROWS)]),
}


@pytest.mark.parametrize("name", ["a.csv", "A.TSV", "a.txt", "a"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_table_variants_yield_same_rows(read_dataset, variant, name):
    result = read_dataset({name: VARIANTS[variant]})
    assert (result.rows, result.warnings) == (ROWS, [])


@pytest.mark.parametrize("title", ["Tickets, March\n", "Tickets,\n,\n", "Text export\nMade on;1 May\n\n"])
def test_preamble_rows_are_skipped_with_warning(read_dataset, title):
    result = read_dataset({"a.csv": title + CLEAN})
    assert result.rows == ROWS
    assert re.fullmatch(r"skipped \d rows? above the header \((first: )?a.csv: row 1\)", *result.warnings)


def test_row_numbers_match_spreadsheet(read_dataset, small_chunks):
    result = read_dataset({"a.csv": format_csv([("Title",), HEADER, *[*ROWS, ()] * 60])})
    assert result.rows == ROWS * 60
    assert result.locations == [f"a.csv: row {number + 3}" for number in range(300) if number % 5 < 4]


def test_table_reader_accepts_markdown_table(read_dataset):
    assert read_dataset({"a.txt": "| text | label |\n|---|:-:|\n| Go | a |\n"}).rows == [("Go", "a")]


def test_unquoted_table_preserves_quotation_marks(read_dataset):
    content = 'text\tlabel\n"Go," he said\ta\n"Unclosed\tb\n'
    assert read_dataset({"a.tsv": content}).rows == [('"Go," he said', "a"), ('"Unclosed', "b")]
    assert read_dataset({"a.csv": 'text,label\n"Go,a\nOn",b\n'}, no_quotes=True).rows == [('"Go', "a"), ('On"', "b")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\nGo,a\nGo, now,b\n", "row 3 has more than the 2 cells .* contains commas"),
        ("label,text,,\na,Go,,\nb,Go, now,\n", "row 3 has more than the 2"),
        ("text,label\nGo,a\nStop,\n", "row 3 has no label; .* --skip-incomplete"),
        ("text,label\nGo,a\nStop\n", "row 3 has no label"),
        ("text,label\nGo,a\n ,b\n", "row 3 has no text"),
        ('text,label\nGo,a\n"Stop,b\nOn,a\n', "row 3: unescaped quotation mark"),
        ('text,label\n"Go \\"on\\" now",a\n', "row 2: unescaped quotation mark"),
        (
            'text,label\nGo,a\n"Stop,a\nOn,a\n5 inch",a\n',
            "row 3: unescaped quotation mark .* extends into the next row",
        ),
        ("Go,a\ntext,label\nStop,a\n", "row 1 is data, but the header is below it"),
        (
            "ham,Go\nspam,Win\n",
            "no column is named 'text'; the columns are: 'ham', 'Go'. .* number if there is no header",
        ),
        ("text,grade\nGo,a\n", "no column is named 'label'.* --label-column"),
        ("message,comment,label\nGo,x,a\n", "the text could be in any of 'message', 'comment'"),
        ("text,label,Label\nGo,a,b\n", "the label could be in any of"),
        ("text,label\n", "there are no labelled texts"),
        ("\n", "the file is empty"),
    ],
)
def test_invalid_table_error_states_cause(read_dataset, content, message):
    with pytest.raises(InputError, match=f"^a.csv: {message}"):
        read_dataset({"a.csv": content})


def test_column_count_above_limit_raises_limit_error(read_dataset):
    with pytest.raises(LimitError, match="20,001 columns"):
        read_dataset({"a.csv": "text,label" + ",x" * 19_999})


def test_column_names_match_ignoring_case_and_spacing(read_dataset):
    content = "text,Ticket Body,Queue\nx,Go,a\n"
    assert read_dataset({"a.csv": content}, text_column="ticket_body", label_column="queue").rows == [("Go", "a")]


@pytest.mark.parametrize("first", ["ham", "comment", "topic"])
def test_column_numbers_keep_first_data_row(read_dataset, first):
    result = read_dataset({"sms": f"{first}\tGo\nspam\tWin\n{first}\tOk\n"}, text_column="2", label_column="1")
    assert (result.rows, result.warnings) == ([("Go", first), ("Win", "spam"), ("Ok", first)], [])


def test_column_numbers_skip_header(read_dataset):
    result = read_dataset({"a.csv": "label,sms\nham,Go\n"}, text_column="2", label_column="1")
    assert result.rows == [("Go", "ham")]
    assert result.warnings == ["read the first row of 1 file as a header (a.csv: row 1)"]


SMS = "v1,v2,,,\nham,Go,,,\nspam,Win,,,\nham,Ok,,,\nspam,Call,,,\nham,Well, see you,,\n"


@pytest.mark.parametrize(("label", "text"), [("v1", "v2"), ("1", "2")])
def test_nonstandard_header_is_detected_and_extra_cells_rejected(read_dataset, label, text):
    with pytest.raises(InputError, match=r"--text-column.* likewise the label, with --label-column"):
        read_dataset({"a.csv": SMS})
    with pytest.raises(InputError, match=r"row 6 has more than the 2 .* --skip-incomplete"):
        read_dataset({"a.csv": SMS}, text_column=text, label_column=label)
    result = read_dataset({"a.csv": SMS}, text_column=text, label_column=label, skip_incomplete=True)
    assert result.labels == ["ham", "spam", "ham", "spam"]
    assert result.warnings[-1] == "skipped 1 row with too many cells (a.csv: row 6)"


def test_headerless_padded_table_rejects_extra_cells(read_dataset):
    with pytest.raises(InputError, match="row 5 has more than the 2"):
        read_dataset({"a.csv": SMS.partition("\n")[2]}, text_column="2", label_column="1")


def test_numeric_text_column_logs_warning(read_dataset):
    result = read_dataset({"a.csv": "review,review_text,label\n5,Fine,a\n1,Poor,b\n"})
    assert result.warnings == ["the texts of 1 file have no letters; is --text-column needed? (a.csv)"]


def test_single_column_table_uses_filename_as_label(read_dataset):
    assert read_dataset({"spam.csv": 'text\nWin; now\n"Go, go"\n'}).rows == [("Win; now", "spam"), ("Go, go", "spam")]


def test_skip_incomplete_counts_skipped_rows(read_dataset):
    result = read_dataset({"a.csv": "text,label\nGo,a\n,a\nOn,\nUp,\n"}, skip_incomplete=True)
    assert result.rows == [("Go", "a")]
    assert result.warnings == [
        "skipped 1 row with no text (a.csv: row 3)",
        "skipped 2 rows with no label (first: a.csv: row 4)",
    ]


def test_row_filters_keep_weights_aligned(read_dataset):
    content = "text,label,split,w\nA,a,train,1\nB,a,test,x\nC,junk,dev,3\nD,b,dev,0.5\n"
    where = [("split", "train"), ("Split", "dev")]
    result = read_dataset({"a.csv": content}, where=where, weight_column="w", skip_label=["junk"])
    assert (result.rows, result.weights) == ([("A", "a"), ("D", "b")], [1, 0.5])
    assert result.locations == ["a.csv: row 2", "a.csv: row 5"]
    assert result.warnings[0] == "skipped 1 row by --where (a.csv: row 3)"


@pytest.mark.parametrize("weight", ["", "-1", "nan", "1,5"])
def test_invalid_weight_raises_input_error(read_dataset, weight):
    with pytest.raises(InputError, match=r"row 2: the weight must be a number >= 0"):
        read_dataset({"a.csv": f"text;label;w\nGo;a;{weight}\n"}, weight_column="w")


def test_sentence_unit_splits_rows(read_dataset):
    result = read_dataset({"a.csv": "text,label\nGo on. Stop now.,a\nWait.,b\n"}, unit="sentence")
    assert result.rows == [("Go on.", "a"), ("Stop now.", "a"), ("Wait.", "b")]
    assert result.locations == ["a.csv: row 2", "a.csv: row 2", "a.csv: row 3"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.text(" ,;|\t\n\"'\\é\u2028\x85\fx").map("x{}x".format), st.sampled_from("ab")), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_table_reader_round_trips_csv_writer_output(read_dataset, small_chunks, rows, separator):
    assert read_dataset({"a.csv": format_csv([HEADER, *rows], delimiter=separator)}).rows == rows
