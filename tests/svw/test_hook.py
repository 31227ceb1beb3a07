"""The hook, run by the real pre-commit."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily at noon."
SETTINGS = 'model = "m.svw"\ninclude = ["notes/*.txt"]\nexclude = ["old/"]\n[formats]\n"*.page" = "markdown"\n'
INCLUDED = ["-dash.md", "a b/é.mdx", "docs/a.rst", "docs/vendor/a.md", "notes/a.txt", "x.page"]
EXCLUDED = ["LICENSE.md", "a.txt", "image.png", "old/a.md", "vendor/a.md", "numpy.py", "svw/__init__.py"]


def install_hook(project, monkeypatch, repository):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(project.directory.parent / "cache"))
    configuration = yaml.safe_dump({"repos": [repository]})
    project.commit(
        {".pre-commit-config.yaml": configuration, "svw.toml": SETTINGS, "m.svw": project.model_file.read_bytes()}
    )
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)


def assert_commit_fails_until_edited(project):
    project.write(dict.fromkeys(INCLUDED + EXCLUDED, SPOKEN))
    project.git("add", "--all")
    project.write({"unstaged.md": SPOKEN})
    result = project.git("commit", "--message", "Chatty", check=False)
    reported = [line.partition(":")[0] for line in result.stderr.splitlines() if ": error[" in line]
    assert (result.returncode, reported) == (1, INCLUDED), result.stderr
    assert project.get_finding_locations(model=False) == [f"{name}:1:1" for name in sorted([*INCLUDED, "unstaged.md"])]

    project.write(dict.fromkeys(INCLUDED, WRITTEN))
    project.git("add", "--update")
    assert "Passed" in project.git("commit", "--message", "Edited").stderr
    assert project.git("log", "--format=%s").stdout.split() == ["Edited", "Change"]


def install_local_hook(project, monkeypatch, hook_id):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    (hook,) = [hook for hook in hooks if hook["id"] == hook_id]
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    install_hook(
        project, monkeypatch, {"repo": "local", "hooks": [hook | {"language": "system", "language_version": "default"}]}
    )


def test_hook_runs_from_current_environment(project, monkeypatch):
    install_local_hook(project, monkeypatch, "svw")
    assert_commit_fails_until_edited(project)


def test_fix_hook_edits_staged_files_and_stops_the_commit_for_review(project, monkeypatch):
    install_local_hook(project, monkeypatch, "svw-fix")
    project.write(dict.fromkeys(["-a.md", "old/a.md"], "The job is gonna run.\n"))
    project.git("add", "--all")
    result = project.git("commit", "--message", "Add pages", check=False)
    assert (result.returncode, "Fixed 1 finding in 1 file." in result.stderr) == (1, True)
    assert project.git("diff", "--name-only").stdout == "-a.md\n"
    assert (project.directory / "-a.md").read_text() == "The job is going to run.\n"
    assert "Passed" in project.git("commit", "--all", "--message", "Add pages").stderr


@pytest.mark.slow
def test_hook_installs_from_clone(project, monkeypatch):
    clone = project.directory.parent / "svwcore"
    for name in ("svwcore", "integrations/svw"):  # The working tree, committed or not.
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    for arguments in (["init"], ["add", "--all"], ["commit", "--message", "Release"]):
        project.git(*arguments, cwd=clone)
    revision = project.git("rev-parse", "HEAD", cwd=clone).stdout.strip()
    recipe = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.DOTALL)[1]
    (repository,) = yaml.safe_load(recipe.replace("COMMIT", f"'{revision}'"))["repos"]
    install_hook(project, monkeypatch, repository | {"repo": str(clone)})
    assert_commit_fails_until_edited(project)


def test_as_walked_uses_run_settings_of_working_directory(project):
    project.write({"a/svw.toml": "exit-zero = true", "a/x.md": WRITTEN, "b.md": SPOKEN})
    assert project.check("--as-walked", "a/x.md", "b.md").code == 1
