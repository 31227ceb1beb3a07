import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

COLUMNS, SPOKEN, WRITTEN = ",svw_label,svw_confidence", ",spoken,0.6500", ",written,0.5000"


def parse_rows(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@pytest.mark.parametrize("name", [None, "a.csv", "a.txt"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_table_gains_only_result_columns(run_filter, name, separator, newline):
    template = '\ufeffid,Text{}\n"007","a ""b""\ngonna"{}\nwow, 5" disk{}\n'
    content, expected = (
        text.replace(", ", ",").replace(",", separator).replace("\n", newline)
        for text in (template.format("", "", ""), template.format(COLUMNS, SPOKEN, WRITTEN))
    )
    assert run_filter(content, name=name).out == expected
    assert run_filter(expected, name=name).out == expected


def test_keep_writes_header_and_unchanged_rows(run_filter):
    assert run_filter('id,text\r\n1,"gonna"\r\n2,b\r\n', "--keep", "spoken").out == 'id,text\r\n1,"gonna"\r\n'


def test_irregular_rows_are_aligned(run_filter):
    result = run_filter('Export\n\ntext,note\n"gonna"\n\n,\na,b,,\ntext,note\n,c', name="a.csv")
    assert result.out == f'Export\n\ntext,note{COLUMNS}\n"gonna",{SPOKEN}\na,b{WRITTEN}\n,c{WRITTEN}\n'


@pytest.mark.parametrize(("row", "message"), [("1,a,b", "3 cells"), ('1,"a" b', "unescaped"), ('1,"a', "unescaped")])
@pytest.mark.parametrize("last_cell", ["gonna", '"gonna"'])
def test_invalid_row_affects_no_other(run_filter, row, message, last_cell):
    content = f'id,text\n0,"a\nb"\n{row}\n2,c\n3,{last_cell}\n'
    stopped = run_filter(content)
    assert (stopped.code, stopped.out) == (2, f'id,text{COLUMNS}\n0,"a\nb"{WRITTEN}\n')
    assert f"line 4: {message}" in stopped.err
    assert [cells[0] for cells in parse_rows(run_filter(content, "--skip-invalid").out)] == ["id", "0", "2", "3"]


def test_unquoted_tsv_keeps_each_line(run_filter):
    result = run_filter('id\ttext\n1\t"gonna\n2\t"b" c\n', name="a.tsv")
    assert result.out.splitlines()[1:] == ['1\t"gonna\tspoken\t0.6500', '2\t"b" c\twritten\t0.5000']


def test_unknown_header_error_names_flag(run_filter):
    content = "id,said\n1,gonna\n2,b\n"
    assert "the columns are: 'id', 'said'. Name it with --field" in run_filter(content).err
    assert run_filter(content, "--field", "said", "--keep", "spoken").out == "id,said\n1,gonna\n"


def test_header_with_spaces_is_detected(run_filter):
    assert "--field" in run_filter("Review ID,Review Text,Stars\n1,a,5\n2,b,4\n").err


def test_field_number_reads_headerless_table(run_filter):
    assert run_filter("1,gonna\n2,b\n", "--field", "2", name="a.csv").out == f"1,gonna{SPOKEN}\n2,b{WRITTEN}\n"


@pytest.mark.parametrize(
    "content",
    ["Well, text, please\nNo, no\nSo, so\n", "Great film,loved it\nBad,so bad\nA,b\n", "1,000\n2,000\n3,000\n"],
)
def test_prose_with_commas_is_text(run_filter, content):
    assert run_filter(content).out.count("written\t") == 3


def test_line_like_header_among_prose_is_text(run_filter):
    assert run_filter("Hello\nlike,comment,subscribe\nNo\nSo\nGo\n").out.count("written\t") == 5


def test_files_write_one_header(run_filter, tmp_path):
    (tmp_path / "b.csv").write_text("id,text\n2,gonna")
    (tmp_path / "c.csv").write_text("text,id\ngonna,3\n")
    assert run_filter("id,text\n1,gonna", "b.csv", "--keep", "spoken", name="a.csv").out == (
        "id,text\n1,gonna\n2,gonna\n"
    )
    assert "c.csv: its columns" in run_filter("id,text\n", "c.csv", name="a.csv").err


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text('a ",;\n\r', max_size=12), max_size=12), st.sampled_from([",", "\t"]))
def test_csv_writer_output_round_trips(run_filter, small_blocks, texts, separator):
    rows, buffer = [["id", "text"], *([str(index), f"x{text}"] for index, text in enumerate(texts))], io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    assert [row[:-2] for row in parse_rows(run_filter(buffer.getvalue()).out, separator)] == rows


@pytest.mark.parametrize(("flags", "separator"), [(["-o", "out.csv"], ","), (["-o", "out.tsv"], "\t")])
def test_lines_convert_to_table_without_formulas(run_filter, tmp_path, flags, separator):
    run_filter('a\tb\n"open\n=1+1\n @x\n-5\nc\rd\n\n', *flags)
    header, *rows = parse_rows((tmp_path / flags[1]).read_bytes().decode(), separator)
    assert header == ["text", "svw_label", "svw_confidence"]
    assert rows == [[text, "written", "0.5000"] for text in ("a\tb", '"open', "'=1+1", "' @x", "-5", "c\rd", "")]


def test_records_are_not_converted(run_filter):
    assert "cannot convert csv to jsonl" in run_filter("id,text\n1,a\n", "--output-format", "jsonl").err
    assert "cannot convert csv to tsv" in run_filter("id,text\n1,a\n", "-o", "out.tsv").err
