"""A repository's configured commands never run, and a failure of git never hides a finding."""

import os
import shutil
from pathlib import Path

import pytest

from svw.workspace import git

SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily at noon."
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs shell scripts and named pipes")


def write_recording_script(path):
    """Write a program that creates a file, and return the path of that file."""
    path.write_text(f'#!/bin/sh\ntouch "{path}.ran"\nexit 1\n')
    path.chmod(0o755)
    return Path(f"{path}.ran")


@posix_only
def test_check_runs_no_command_of_repository(project, monkeypatch):
    project.commit({"docs/a.md": WRITTEN, "docs/site/b.md": WRITTEN, "old.md": WRITTEN})
    project.write({"docs/a.md": SPOKEN, ".gitattributes": "* filter=x diff=x"})
    Path("old.md").rename("docs/new.md")
    script = project.directory / "git"
    markers = [write_recording_script(path) for path in (script, project.directory / ".git/hooks/post-index-change")]
    keys = ["core.fsmonitor", "core.pager", "diff.external", "diff.x.command", "diff.x.textconv"]
    for key in [*keys, "filter.x.clean", "filter.x.smudge", "filter.x.process"]:
        project.git("config", key, script)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    for arguments in ([], ["docs"], ["--diff", "HEAD"], ["--as-walked", "docs/a.md"]):
        assert project.get_finding_locations(*arguments) == ["docs/a.md:1:1"]
    assert [marker for marker in markers if marker.exists()] == []


@posix_only
def test_diff_in_partial_clone_suggests_fetch_and_runs_no_transport(project):
    project.commit({"a.md": WRITTEN})
    project.commit({"a.md": SPOKEN})
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "--filter=blob:none", project.directory.as_uri(), "../clone")
    marker = write_recording_script(project.directory / "upload")
    project.git("config", "remote.origin.uploadpack", project.directory / "upload", cwd="../clone")
    result = project.check("--diff", "HEAD~1", cwd="../clone")
    assert (result.code, marker.exists()) == (2, False)
    project.git("config", "--unset", "remote.origin.uploadpack", cwd="../clone")
    project.git(*result.err.split("`")[1].split()[1:], cwd="../clone")
    assert project.get_finding_locations("--diff", "HEAD~1", cwd="../clone") == ["a.md:1:1"]


@pytest.mark.parametrize("failure", ["not installed", "corrupt index", "invalid configuration", "empty .git"])
def test_git_failure_omits_no_committed_document(project, monkeypatch, failure):
    project.commit({"build/a.md": SPOKEN, "docs/site/a.md": SPOKEN})
    project.write({".gitignore": "build/"})
    if failure == "not installed":
        monkeypatch.setenv("PATH", str(project.directory))
    elif failure == "empty .git":
        Path(".git").rename("../.git")
        Path(".git").mkdir()
    else:
        project.write({".git/index" if failure == "corrupt index" else ".git/config": "[" * 100})
    report = project.get_report()
    assert [finding["path"] for finding in report["findings"]] == ["build/a.md", "docs/site/a.md"]
    (warning,) = report["warnings"]
    assert warning.startswith(f"the files that git ignores in {project.directory} are checked too: git ")
    result = project.check("--diff", "HEAD")
    assert (result.code, result.out) == (2, "")
    assert "svw: error: --diff HEAD: git " in result.err


@posix_only
def test_blocked_git_times_out(project, monkeypatch):
    project.commit({"a.md": SPOKEN})
    os.mkfifo(".gitignore")
    monkeypatch.setattr(git, "TIMEOUT_SECONDS", 0.1)
    assert project.get_finding_locations() == ["a.md:1:1"]


def test_git_variables_of_another_repository_are_ignored(project, monkeypatch):
    project.commit({"a.md": SPOKEN})
    shutil.copytree(".git", "../other.git")
    project.commit({"a.md": WRITTEN})
    project.write({"a.md": SPOKEN})
    monkeypatch.setenv("GIT_DIR", str(project.directory.parent / "other.git"))
    assert project.get_finding_locations("--diff", "HEAD") == ["a.md:1:1"]
