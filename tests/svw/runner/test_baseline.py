import json
import subprocess
import sys
from pathlib import Path

import pytest

from svw.runner import locking, run
from svw.runner.baseline import Baseline
from svw.workspace.workspace import Workspace

SPOKEN = "Yeah, we're gonna wing it, I guess."
OTHER_SPOKEN = "Wow, this is cool."
WRITTEN = "The job runs daily at noon."
FIXTURE = Path(__file__).parent / "fixtures" / "baseline-v1.json"
FIXTURE_DOCUMENT = f'{SPOKEN}\n\nWow, `a "b"` *works*.\n\n{SPOKEN}\n'


def read_baseline_entries(project):
    return json.loads((project.directory / "base.json").read_text("utf-8"))["files"]


def list_entries(project):
    return sorted(path.name for path in project.directory.iterdir())


def test_baseline_version_1_loads_with_same_results(project, stub_model):
    project.write({"base.json": FIXTURE.read_bytes(), "docs/café.md": f"{FIXTURE_DOCUMENT}\n{SPOKEN}\n"})
    assert project.get_finding_locations("--baseline", "base.json") == ["docs/café.md:7:1"]
    assert project.check("--baseline", "base.json").err == (
        f"svw: warning: base.json was written with model 0a1b2c3d, not {stub_model.version}; "
        "to update it, run svw check again with --prune-baseline\n"
    )


def test_write_baseline_reproduces_fixture_bytes(project, stub_model):
    project.write({"docs/café.md": FIXTURE_DOCUMENT, "clean.md": WRITTEN})
    result = project.check("--write-baseline", "base.json")
    assert (result.code, result.err) == (0, "")
    assert result.out.endswith(": 3 findings written to base.json.\n")
    expected = FIXTURE.read_text("utf-8").replace("0a1b2c3d", stub_model.version)
    assert Path("base.json").read_bytes() == expected.encode()


def test_baseline_matches_moved_and_rewrapped_sentences_from_any_directory(project):
    project.write({"docs/a.md": f"{SPOKEN}\n\nWow, café.", "svw.toml": 'baseline = "base.json"'})
    assert project.check("--write-baseline", "../base.json", cwd="docs").code == 0
    project.write(
        {"docs/a.md": "Wow, cafe\u0301.\r\n\r\n- " + SPOKEN.replace(" wing", "\r\n  wing"), "docs/b.md": SPOKEN}
    )
    assert project.get_finding_locations() == ["docs/b.md:1:1"]
    result = project.check("a.md", cwd="docs")
    assert (result.code, result.err) == (0, "")
    assert result.out.endswith(": no findings (2 in the baseline).\n")
    assert project.get_finding_locations("a.md", "--no-baseline", cwd="docs") == ["a.md:1:1", "a.md:3:3"]


def test_stale_entries_are_reported_only_under_checked_paths(project):
    project.write({"a.md": f"{SPOKEN} {SPOKEN}", "b.md": SPOKEN, "other/c.md": SPOKEN})
    project.check("--write-baseline", "base.json")
    project.write({"a.md": SPOKEN})
    Path("b.md").unlink()
    assert project.check("other", "--baseline", "base.json").err == ""
    result = project.check("--baseline", "base.json")
    assert result.code == 0
    assert result.err.splitlines() == [
        f'svw: warning: stale baseline entry: a.md: "{SPOKEN}"',
        "svw: warning: stale baseline entry: b.md: the file no longer exists",
        "svw: warning: base.json has 2 stale entries; to update it, run svw check again with --prune-baseline",
    ]
    project.check("--write-baseline", "base.json")
    assert read_baseline_entries(project) == {"a.md": {SPOKEN: 1}, "other/c.md": {SPOKEN: 1}}


def test_baseline_gives_same_result_for_split_runs(project):
    project.write({"a.md": SPOKEN, "b.md": SPOKEN})
    project.check("--as-walked", "a.md", "--write-baseline", "base.json")
    project.check("--as-walked", "b.md", "--write-baseline", "base.json")
    assert read_baseline_entries(project) == {"a.md": {SPOKEN: 1}, "b.md": {SPOKEN: 1}}
    project.write({"a.md": f"{SPOKEN} {SPOKEN}", "b.md": f"Wow. {SPOKEN}"})
    reports = [project.get_report("--as-walked", name, "--baseline", "base.json") for name in ("a.md", "b.md")]
    assert reports[0]["findings"] + reports[1]["findings"] == project.get_report("--baseline", "base.json")["findings"]
    assert reports[0]["warnings"] == reports[1]["warnings"] == []


def test_write_baseline_preserves_entries_of_unreadable_file(project):
    project.write({"a.md": SPOKEN, "b.md": SPOKEN})
    project.check("--write-baseline", "base.json")
    project.write({"a.md": b"\xff", "b.md": WRITTEN})
    assert project.check("--write-baseline", "base.json").code == 2
    assert read_baseline_entries(project) == {"a.md": {SPOKEN: 1}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# My notes", "not a baseline, or a corrupt one"),
        ('{"name": "package"}', "not a baseline"),
        ("[" * 100_000, "not a baseline, or a corrupt one"),
        ('{"format": "svw-baseline", "version": 2}', "version 2, which needs a newer svw"),
        ('{"format": "svw-baseline", "version": 1, "models": [], "files": {"a": {"b": "c"}}}', "to a count"),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_invalid_baseline_is_rejected_and_not_overwritten(project, content, message, flag):
    project.write({"a.md": SPOKEN, "base.json": content})
    result = project.check(flag, "base.json")
    assert (result.code, Path("base.json").read_text()) == (2, content)
    assert result.err.startswith("svw: error: base.json: ")
    assert message in result.err


def test_missing_baseline_file_or_directory_is_error(project):
    project.write({"a.md": SPOKEN, "b.md": SPOKEN})
    assert project.check("--baseline", "x").err == "svw: error: x: no such baseline; create it with --write-baseline\n"
    result = project.check("--write-baseline", "no/base.json")
    assert (result.code, result.err) == (2, "svw: error: no/base.json: No such file or directory\n")


def test_prune_baseline_removes_stale_entries_and_adds_none(project):
    project.write({"a.md": f"{SPOKEN} {SPOKEN} Wow.", "b.md": SPOKEN, "c.md": SPOKEN, "other/d.md": SPOKEN})
    project.check("--write-baseline", "base.json")
    project.write({"a.md": f"{SPOKEN} {OTHER_SPOKEN}", "c.md": f"{SPOKEN} {SPOKEN}", "other/d.md": WRITTEN})
    project.write({"svw.toml": 'baseline = "base.json"'})
    Path("b.md").unlink()
    result = project.check("--prune-baseline", "a.md", "c.md")
    assert (result.code, result.err) == (1, "")
    assert result.out.endswith("2 findings (2 in the baseline).\nRemoved 2 stale findings from base.json.\n")
    assert list(read_baseline_entries(project)) == ["a.md", "b.md", "c.md", "other/d.md"]
    assert project.get_finding_locations("--prune-baseline") == ["a.md:1:37", "c.md:1:37"]
    assert read_baseline_entries(project) == {"a.md": {SPOKEN: 1}, "c.md": {SPOKEN: 1}}
    assert project.check().err == ""


def test_prune_baseline_updates_each_baseline_even_without_documents_or_changes(project):
    for name in "ab":
        project.write({f"{name}/x.md": SPOKEN})
        project.check(name, "--write-baseline", f"{name}/base.json")
        project.write({f"{name}/svw.toml": 'baseline = "base.json"\ndiff = "HEAD"'})
    Path("a/x.md").unlink()
    project.commit({"b/x.md": OTHER_SPOKEN})
    assert project.check("a", "b", "--prune-baseline").code == 0
    assert [json.loads(Path(name, "base.json").read_text())["files"] for name in "ab"] == [{}, {}]


def test_prune_baseline_records_new_model_version(project):
    project.write({"base.json": FIXTURE.read_bytes(), "docs/café.md": FIXTURE_DOCUMENT})
    assert project.check("--baseline", "base.json", "--prune-baseline").err == ""
    assert read_baseline_entries(project) == json.loads(FIXTURE.read_bytes())["files"]


def test_prune_baseline_preserves_entries_of_invalid_file_and_does_not_rewrite(project):
    project.write({"a.md": SPOKEN})
    project.check("--write-baseline", "base.json")
    content = Path("base.json").read_bytes().replace(b"\n", b"\r\n")
    project.write({"a.md": b"\xff", "base.json": content, "svw.toml": 'baseline = "base.json"'})
    assert (project.check("--prune-baseline").code, Path("base.json").read_bytes()) == (2, content)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs a baseline"),
        (["--baseline", "missing.json"], "no such baseline"),
        (["--write-baseline", "base.json"], "cannot be used with --write-baseline"),
        (["--baseline", "base.json", "-"], "cannot check standard input"),
    ],
)
def test_prune_baseline_rejects_invalid_arguments(project, arguments, message):
    project.write({"a.md": SPOKEN})
    result = project.check("--prune-baseline", *arguments)
    assert (result.code, result.err.count(message)) == (2, 1)
    assert list_entries(project) == ["a.md"]


def test_baseline_follows_renamed_file_but_not_copy(project):
    project.write({"old/a.md": f"{SPOKEN} {OTHER_SPOKEN}", "b.md": "Wow."})
    project.check("--write-baseline", "base.json")
    project.commit({"svw.toml": 'baseline = "base.json"'})
    project.git("mv", "old", "new")
    assert (project.check().code, project.check().err, project.check("--as-walked", "new/a.md").code) == (0, "", 0)
    project.write({"copy.md": f"{SPOKEN} {OTHER_SPOKEN}", "c.md": "Wow."})
    assert project.get_finding_locations() == ["c.md:1:1", "copy.md:1:1", "copy.md:1:37"]
    project.check("--prune-baseline")
    assert read_baseline_entries(project) == {"b.md": {"Wow.": 1}, "new/a.md": {SPOKEN: 1, OTHER_SPOKEN: 1}}


def test_baseline_follows_renamed_and_edited_file_in_editor_and_command(project):
    project.write({"a.md": f"{SPOKEN} {OTHER_SPOKEN}"})
    project.check("--write-baseline", "base.json")
    Path("a.md").unlink()
    project.write({"b.md": f"{SPOKEN} Wow."})
    report = project.get_report("--baseline", "base.json")
    assert [finding["text"] for finding in report["findings"]] == ["Wow."]
    assert report["warnings"][0] == f'stale baseline entry: b.md: "{OTHER_SPOKEN}"'
    workspace = Workspace({"model": project.model_file})
    result = workspace.get_checker(workspace.default_settings).check_document(f"{SPOKEN} Wow.")
    result = Baseline.load(Path("base.json")).filter_result(project.directory / "b.md", result)
    assert [finding.text for finding in result.findings] == ["Wow."]


def test_concurrent_writes_preserve_all_entries(project):
    project.write({f"{name}/x.md": SPOKEN for name in "abcd"})
    command = [sys.executable, "-m", "svw", "check", "--model", project.model_file, "--write-baseline", "base.json"]
    processes = [subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in "abcd"]
    assert [process.wait(timeout=120) for process in processes] == [0] * 4
    assert read_baseline_entries(project) == {f"{name}/x.md": {SPOKEN: 1} for name in "abcd"}
    assert list_entries(project) == ["a", "b", "base.json", "c", "d"]


def test_write_baseline_preserves_entries_written_during_check(project, monkeypatch):
    project.write({"a.md": SPOKEN})
    run_jobs = run.run_jobs

    def write_and_run_jobs(*arguments):
        project.write({"base.json": FIXTURE.read_bytes()})
        return run_jobs(*arguments)

    monkeypatch.setattr(run, "run_jobs", write_and_run_jobs)
    project.check("a.md", "--write-baseline", "base.json")
    assert list(read_baseline_entries(project)) == ["a.md", "docs/café.md"]


def test_write_baseline_fails_while_locked(project, monkeypatch):
    monkeypatch.setattr(locking, "TIMEOUT_SECONDS", 0)
    project.write({"a.md": SPOKEN, "base.json.lock": ""})
    result = project.check("--write-baseline", "base.json")
    assert (result.code, list_entries(project)) == (2, ["a.md", "base.json.lock"])
    assert result.err.endswith("if no svw is running, delete base.json.lock\n")


def test_write_baseline_rejects_read_only_file(project):
    project.write({"a.md": SPOKEN, "base.json": FIXTURE.read_bytes()})
    Path("base.json").chmod(0o444)
    result = project.check("--write-baseline", "base.json")
    assert (result.code, result.err) == (2, "svw: error: base.json: the file is read-only\n")
    assert Path("base.json").read_bytes() == FIXTURE.read_bytes()
