import json
import os
import subprocess
import sys

import pytest

import svwcore

# The stub model scores these -6, -1, 1, 1, -3 and -1, and flags from -2 down.
TABLE = """text,label
Yeah gonna.,spoken
I guess.,spoken
Run it.,spoken
Run it now.,written
Let it cool.,written
I guess not.,written
It runs.,written
"""
REPORT = """\
Read 7 texts from 1 file (a table with commas, text in 'text', label in 'label').
Accuracy 57.14%, error 42.86%: 3 of 7 texts wrong.

  Class    Texts  Precision  Recall      F1  Fallout  Accuracy   Error
  spoken       3     50.00%  66.67%  57.14%   50.00%    57.14%  42.86%
  written      4     66.67%  50.00%  57.14%   33.33%    57.14%  42.86%
  (macro)            58.33%  58.33%  57.14%   41.67%    57.14%  42.86%
  (micro)            57.14%  57.14%  57.14%   42.86%    57.14%  42.86%

Flagging spoken at the threshold 0.59: precision 50.00%, recall 33.33%, fallout 25.00%.

Confusion matrix
  True \\ predicted  spoken  written
  spoken                 2        1
  written                2        2

Accuracy against coverage (calibration error 20.71%)
  Confidence   Texts  Coverage  Accuracy
  any              7   100.00%    57.14%
  60% or more      2    28.57%    50.00%
  70% or more      1    14.29%   100.00%
  80% or more      1    14.29%   100.00%
  90% or more      0     0.00%         -
  95% or more      0     0.00%         -
  99% or more      0     0.00%         -

Worst mistakes
  a.csv: row 6: written, taken for spoken at 65.0%
    Let it cool.
    misled by: "cool" 4.00
  a.csv: row 7: written, taken for spoken at 55.0%
    I guess not.
    misled by: "guess" 2.00
  a.csv: row 4: spoken, taken for written at 50.0%
    Run it.
    misled by: no n-gram, only the bias
"""


@pytest.fixture(autouse=True)
def files(project, stub_model):
    stub_model.save("m.svw")
    project.write({"a.csv": TABLE})


def test_eval_prints_text_report(svw):
    result = svw("eval m.svw a.csv")
    assert (result.code, result.err) == (0, "")
    assert result.out == REPORT


def test_eval_prints_json_report(svw, stub_model):
    report = json.loads(svw("eval m.svw a.csv --format json --mistakes 1 --threshold 0.7").out)
    assert (report["model"], report["accuracy"], report["confusion"]) == (stub_model.version, 4 / 7, [[2, 1], [2, 2]])
    assert (report["flagging"]["precision"], report["flagging"]["recall"]) == (1, 1 / 3)
    assert report["mistakes"] == [
        {
            "place": "a.csv: row 6",
            "text": "Let it cool.",
            "label": "written",
            "predicted": "spoken",
            "confidence": pytest.approx(0.65),
            "ngrams": [["cool", 4]],
        }
    ]


def test_eval_result_is_independent_of_chunk_size(svw, project, monkeypatch):
    lines = [f"__label__written {'cool ' * (number * 7 % 40)}it\n" for number in range(40)]
    project.write({"b.txt": "".join(lines)})
    expected = svw("eval m.svw b.txt --mistakes 3").out
    monkeypatch.setattr("svw.datasets.streams._CHUNK_BYTES", 300)
    assert svw("eval m.svw b.txt --mistakes 3").out == expected
    assert "Worst mistakes\n  b.txt: line 18:" in expected


def test_eval_lists_top_confusions_for_many_classes(svw, project):
    words = [f"w{number:02}" for number in range(15)]
    svwcore.train(words * 3, words * 3, method="naive-bayes", validation=0).save("m.svw")
    project.write({"b.csv": "text,label\n" + "".join(f"{word},{word}\n" for word in words) + "w01,w02\n" * 2})
    out = svw("eval m.svw b.csv").out
    assert "  True  Predicted  Texts\n  w02         w01      2\n" in out
    assert "row 17: w02, taken for w01" in out
    assert '"w01"' in out.partition("misled by:")[2]


def test_eval_supports_multilabel_model(svw, project):
    labels = [("r",), ("b",), ("b", "r")] * 9
    svwcore.train(["red", "blue", "red blue"] * 9, labels, method="svm", ngrams=1).save("m.svw")
    project.write({"b.txt": "__label__r red\n__label__r __label__b red blue\n__label__r red blue\n"})
    report = json.loads(svw("eval m.svw b.txt --format json").out)
    assert (report["accuracy"], report["micro"]["precision"], report["micro"]["recall"]) == (2 / 3, 4 / 5, 1)
    assert report["mistakes"][0]["ngrams"][0][0] == "blue"
    assert "line 3: r, taken for b + r" in svw("eval m.svw b.txt").out


def test_eval_escapes_terminal_and_ci_commands(svw, project):
    project.write({"b.jsonl": json.dumps({"text": "::error::cool \x1b[2J\n::stop \ud800", "label": "written"})})
    out = svw("eval m.svw b.jsonl").out
    assert "::error::cool" in out
    assert "\x1b" not in out
    assert not any(line.lstrip().startswith("::") for line in out.splitlines())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.csv m.svw", "a.csv"),
        ("m.svw missing.csv", "missing.csv: No such file"),
        ("m.svw chatty=a.csv", "a.csv: row 2: the model has no class 'chatty'"),
        ("m.svw a.csv --mistakes -1", "--mistakes must be >= 0, got -1"),
    ],
)
def test_eval_rejects_invalid_arguments(svw, line, message):
    result = svw(f"eval {line}")
    assert (result.code, result.out) == (2, "")
    assert message in result.err


@pytest.mark.skipif(os.name != "posix", reason="Windows reports a closed pipe differently")
def test_eval_exits_quietly_on_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [sys.executable, "-m", "svw", "eval", "m.svw", "a.csv"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.usefixtures("tickets")
def test_eval_rejects_threshold_for_multiclass_model(svw):
    svw("train tickets.csv --method rocchio -o t.svw")
    result = svw("eval t.svw tickets.csv --threshold 0.9")
    assert result.code == 2
    assert "--threshold needs a binary model" in result.err


def test_eval_reports_accuracy_by_file_for_class_directories(svw, project):
    svwcore.train(["red", "blue"] * 20, ["a", "b"] * 20, validation=0).save("m.svw")
    project.write({"d/a/1.txt": "red\nred\nblue\n", "d/b/1.txt": "blue\nblue\nred\n"})
    assert "Accuracy by file: 100.00% of 2 files." in svw("eval m.svw d").out


def test_eval_does_not_flag_unknown_text_under_low_threshold(svw, project):
    project.write({"a.csv": "text,label\nZqxwv,written\nIt is gonna run,spoken\n"})
    result = svw("eval --threshold 0.3 --format json", project.model_file, "a.csv")
    assert json.loads(result.out)["flagging"]["precision"] == 1
