import gzip
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import svwcore
from svw.training.flags import OPTION_HELP, get_method_options
from svwcore.learners import LEARNERS

FAST_COMMAND = "train tickets.csv --method naive-bayes"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def old_model(project, stub_model, tickets):
    """Create m.svw, and assert afterwards that it is unchanged and that no other file was created."""
    stub_model.save("m.svw")
    yield
    assert Path("m.svw").read_bytes() == stub_model.to_bytes()
    assert sorted(path.name for path in project.directory.iterdir()) == ["m.svw", "tickets.csv"]


def test_train_prints_summary(svw, tickets):
    result = svw("train tickets.csv --min-count 1 -o m.svw")
    assert (result.code, result.err) == (0, "")
    assert re.fullmatch(
        r"""Read 90 texts from 1 file \(a table with commas, text in 'text', label in 'label'\)\.
  Class     Texts   Share
  billing      30  33\.33%
  login        30  33\.33%
  shipping     30  33\.33%
Trained hybrid on 90 texts with [\d,]+ features\.
Chosen from the data: --method hybrid --character-ngrams 4 --lowercase --no-placeholders --drop-identifiers .*
Accuracy in cross-validation on 90 texts: [\d.]+%\. That is rough with so few\.
Wrote m\.svw \([\d.]+ kB\) after [\d.]+ s\.
""",
        result.out,
    )
    assert svwcore.load("m.svw").predict(["I forgot my password."]).tolist() == ["login"]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        *((f"--method {method}", {"method": method}) for method in LEARNERS),
        (
            "--method svm --cost 2 --weighting ltc --seed 3",
            {"method": "svm", "cost": 2.0, "weighting": "ltc", "seed": 3},
        ),
        (
            "--epochs 1 --stem --stop-words english --validation 20%",
            {"epochs": 1, "stem": True, "stop_words": "english", "validation": 0.2},
        ),
        (
            "--epochs 1 --selection information-gain --max-features 9",
            {"epochs": 1, "selection": "information-gain", "max_features": 9},
        ),
        (
            "--epochs 1 --ngrams 1 --no-placeholders --memory 1K --workers 2",
            {"epochs": 1, "ngrams": 1, "placeholders": False},
        ),
    ],
)
def test_train_matches_library_model(svw, tickets, flags, options):
    assert svw(f"train tickets.csv -o m.svw {flags}").code == 0
    assert svwcore.load("m.svw").version == svwcore.train(*tickets, **options).version


def test_train_gives_same_model_for_each_format_and_stdin(svw, project, tickets):
    rows = list(zip(*tickets, strict=True))
    fasttext = "".join(f"__label__{label} {text}\n" for text, label in rows)
    project.write({"a.txt": fasttext, "a.jsonl": "\n".join(json.dumps({"text": t, "label": c}) for t, c in rows)})
    expected = svwcore.train(*tickets, method="naive-bayes").version
    for data in ("a.txt", "a.jsonl", "-"):
        assert svw(f"train {data} --method naive-bayes -o m.svw", stdin=gzip.compress(fasttext.encode())).code == 0
        assert svwcore.load("m.svw").version == expected


def test_train_applies_weights_validation_data_stop_words_and_threshold(svw, project, tickets):
    weights = [number % 3 + number % 2 for number in range(90)]
    records = [{"text": t, "label": c, "w": w} for t, c, w in zip(*tickets, weights, strict=True)]
    project.write({"a.json": json.dumps(records), "stop.txt": "\ufeffthe\r\nmy, a\r\n"})
    flags = "--weight-column w --validation-data tickets.csv --stop-words stop.txt --threshold 70%"
    assert svw(f"train a.json --method naive-bayes -o m.svw {flags}").code == 0
    options = {"sample_weight": weights, "validation": tickets, "stop_words": ["the", "my", "a"]}
    expected = svwcore.train(*tickets, method="naive-bayes", **options).replace(threshold=0.7)
    assert svwcore.load("m.svw").version == expected.version


def test_train_supports_multilabel_data(svw, project):
    project.write({"a.csv": "text,tags\n" + "red,r\nblue,b\nred blue,r;b\n" * 12})
    assert svw("train a.csv --label-separator ; --method svm -o m.svw").code == 0
    assert svwcore.load("m.svw").predict(["red blue", "blue"]).tolist() == [("b", "r"), ("b",)]


def test_adaptation_corrects_findings_and_preserves_others(svw, project, stub_model):
    accepted, rejected, other = "Let the engine cool.", "Totally awesome dude.", "Yeah, I guess."
    project.write({"good.txt": accepted, "bad.txt": rejected, "page.md": f"{accepted}\n\n{rejected}\n\n{other}\n"})
    result = svw("train written=good.txt spoken=bad.txt -o house.svw --base-model", project.model_file)
    assert "It agreed with 0 of your 2 texts, and now agrees with 2." in result.out
    assert project.get_finding_locations("page.md") == ["page.md:1:1", "page.md:5:1"]
    assert project.get_finding_locations("page.md", "--model", "house.svw", model=False) == [
        "page.md:3:1",
        "page.md:5:1",
    ]


def test_adaptation_overwrites_base_model_with_one_class(svw, project, stub_model):
    stub_model.save("m.svw")
    project.write({"written.txt": "Let the engine cool."})
    assert "now agrees with 1." in svw("train --base-model m.svw written.txt -o m.svw").out
    assert svwcore.load("m.svw").metadata["adapted_from"]["version"] == stub_model.version


def test_base_model_with_method_resumes_training(svw, tickets):
    assert svw(f"{FAST_COMMAND} -o base.svw").code == 0
    assert svw("train tickets.csv --base-model base.svw --method logistic --epochs 1 -o m.svw").code == 0
    assert svwcore.load("m.svw").version == svwcore.train(*tickets, init=svwcore.load("base.svw"), epochs=1).version


def test_cluster_training_matches_local_model(svw, tickets):
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=1, processes=False, protocol="tcp://", **loopback) as cluster:
        assert svw(f"{FAST_COMMAND} -o m.svw --scheduler", cluster.scheduler_address).code == 0
        assert cluster.scheduler.n_tasks > 0
        unsupported = svw("train tickets.csv -o m.svw --scheduler", cluster.scheduler_address)
    assert svwcore.load("m.svw").version == svwcore.train(*tickets, method="naive-bayes").version
    assert "'logistic' cannot run on a cluster; these can: paper" in unsupported.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tickets.csv missing.csv -o m.svw", "missing.csv: No such file"),
        ("tickets.csv -o missing/m.svw", "missing/m.svw: its directory does not exist"),
        ("tickets.csv -o .", "is a directory; -o must be the path"),
        ("tickets.csv -o -", "standard output is reserved for the summary"),
        ("tickets.csv -o tickets.csv", "exists and is not a model"),
        ("a=tickets.csv -o m.svw", "every text has the label 'a'"),
        ("- -o m.svw", "standard input: these texts have no labels"),
        ("tickets.csv -o m.svw --min-count 999", "min_count"),
        ("tickets.csv -o m.svw --max-features 0", "--max-features must be an integer"),
        ("tickets.csv -o m.svw --cost 2", "'logistic' has no option 'cost'"),
        ("tickets.csv -o m.svw --memory 5", "--memory must be a size with its unit"),
        ("tickets.csv -o m.svw --where label", "--where must have the form NAME=VALUE"),
        ("tickets.csv -o m.svw --where label=x", "no labelled texts; skipped 90 rows by --where"),
        ("tickets.csv -o m.svw --validation-data x=tickets.csv", "row 2: the model has no class 'x'"),
        ("tickets.csv -o m.svw --base-model m.svw", "row 2: the model has no class 'billing'"),
        ("tickets.csv -o m.svw --base-model m.svw --method svm", "'svm' cannot start from a model"),
        ("tickets.csv -o m.svw --base-model m.svw --epochs 2", "--epochs does not apply to adaptation"),
        ("tickets.csv -o m.svw --margin 2", "--margin applies only to adaptation"),
        ("tickets.csv -o m.svw --validation 0.1 --validation-data tickets.csv", "mutually exclusive"),
    ],
)
def test_train_failure_reports_cause_and_preserves_old_model(svw, old_model, line, message):
    result = svw(f"train {line}", stdin=b"Go on.")
    assert (result.code, result.out) == (2, "")
    assert re.match(f"svw: error: .*{message}", result.err)


@pytest.mark.parametrize(
    ("read_only_path", "message"), [(".", "its directory is read-only"), ("m.svw", "read-only, so it is not")]
)
def test_train_rejects_read_only_output_before_reading_data(svw, old_model, monkeypatch, read_only_path, message):
    monkeypatch.setattr(
        os, "access", lambda path, mode: not Path(path).samefile(read_only_path)
    )  # Permission bits do not restrict root.
    assert svw("train missing.csv -o m.svw").err.startswith(f"svw: error: m.svw: {message}")


@posix_only
@pytest.mark.parametrize(("flags", "message"), [("", "m.svw: File too large"), ("--memory 1K", ".+ set TMPDIR .+")])
def test_train_reports_full_disk(run_svw, project, old_model, flags, message):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}  # Otherwise Python would truncate its .pyc files.
    result = run_svw(
        *f"{FAST_COMMAND} -o m.svw {flags}".split(), cwd=project.directory, preexec_fn=limit_file_size, env=environment
    )
    assert (result.returncode, result.stdout) == (2, "")
    assert re.fullmatch(f"svw: error: {message}\n", result.stderr)


@posix_only
def test_train_exits_quietly_on_interrupt_while_reading(old_model):
    command = [sys.executable, "-m", "svw", "train", "-", "-o", "m.svw"]
    options = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    # A job that a script starts in the background inherits an ignored SIGINT.
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options
    ) as process:
        process.stdin.write(b"__label__a Go on\n" * 20_000)  # More than a pipe holds, so the reading has begun.
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_train_preserves_old_model_on_interrupt_while_saving(svw, old_model, monkeypatch):
    def raise_interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", raise_interrupt)
    assert svw(f"{FAST_COMMAND} -o m.svw").code == 130


def test_train_decodes_utf8_in_ascii_locale(run_svw, project):
    project.write({"d/café/a.txt": "Crème brûlée.\n" * 6, "d/thé/a.txt": "Go on.\n" * 6})
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ["d", "--relabel", "thé=théière", "-o", "é.svw", "--method", "naive-bayes"]
    result = run_svw("train", *arguments, cwd=project.directory, env=environment)
    assert (result.returncode, result.stderr) == (0, "")
    assert svwcore.load("é.svw").classes == ("café", "théière")


def test_progress_bar_is_shown_on_terminal_unless_quiet(svw, tickets, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert {"reading", "counting", "indexing", "learning"} <= set(
        re.findall(r"\w+", svw(f"{FAST_COMMAND} -o m.svw").err)
    )
    assert svw(f"{FAST_COMMAND} -o m.svw --quiet").err == ""


def test_train_help_documents_every_method_option(svw):
    assert OPTION_HELP.keys() == get_method_options().keys()
    assert "examples:\n  svw train " in svw("train --help").out
