"""The GitHub Action and the GitLab job, with their steps run here on a clone such as a runner makes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACTION_DIRECTORY = ROOT / "integrations" / "github-action"
ACTION = yaml.safe_load((ACTION_DIRECTORY / "action.yml").read_text("utf-8"))
# The examples of the manual, by the file name on their first line.
EXAMPLES = dict(re.findall(r"```yaml\n# (\S+)\n(.*?)```", (ROOT / "docs" / "ci.md").read_text("utf-8"), re.DOTALL))
SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily at noon."
PATH_WITH_SVW = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
NEW_SENTENCE_ONLY = (1, [("my docs/new.md", "3")])

pytestmark = pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")


@pytest.fixture
def origin(project):
    """A branch `topic` that adds one chatty sentence, and a `main` that has since moved on."""
    project.commit(
        {
            "my docs/a.md": SPOKEN,
            "b.md": SPOKEN,
            "svw.toml": 'model = "m.svw"',
            "m.svw": project.model_file.read_bytes(),
        }
    )
    project.git("branch", "topic")
    project.commit({"b.md": WRITTEN})
    project.git("switch", "topic")
    project.commit({"my docs/new.md": f"{WRITTEN}\n\n{SPOKEN}\n"})
    return project


def clone_topic(origin, *options):
    origin.git("clone", *options, "--branch=topic", origin.directory.as_uri(), "../clone")
    return origin.directory.parent / "clone"


def run_step(name, directory, base="", variables=None, merge_group_base="", **inputs):
    """Run a step of the action. Unless a step has installed svw, this environment's takes its location."""
    (step,) = [step for step in ACTION["runs"]["steps"] if step.get("name") == name]
    values = {
        f"inputs.{key}": inputs.get(key.replace("-", "_"), details["default"])
        for key, details in ACTION["inputs"].items()
    }
    values["steps.python.outputs.python-path"] = sys.executable
    values["github.event.merge_group.base_sha"] = merge_group_base
    environment = os.environ | {key: values[expression.strip("${} ")] for key, expression in step["env"].items()}
    temporary_directory = Path.cwd().parent / "C:temp"  # A colon, as on Windows.
    environment |= {"GITHUB_ACTION_PATH": str(ACTION_DIRECTORY), "GITHUB_BASE_REF": base, "RUNNER_OS": "Linux"}
    environment |= {"RUNNER_TEMP": str(temporary_directory), **(variables or {})}
    if name == "Check" and not (virtual_environment := Path(environment["RUNNER_TEMP"], "svw")).exists():
        for program in ("bin/svw", "Scripts/svw.exe"):
            (virtual_environment / program).parent.mkdir(parents=True)
            (virtual_environment / program).symlink_to(Path(sys.executable).with_name("svw"))
    command = [shutil.which("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, encoding="utf-8")


def get_commit(project, reference):
    return project.git("rev-parse", reference).stdout.strip()


def get_annotations(process):
    return process.returncode, re.findall(r"^::error file=(.*?),line=(\d+)", process.stdout, re.MULTILINE)


def test_action_reports_only_pull_request_changes_in_shallow_clone(origin):
    directory = clone_topic(origin, "--depth=1")
    assert get_annotations(run_step("Check", directory, base="main", sarif_file="new/out.sarif")) == (
        1,
        [("my docs/new.md", "3")],
    )
    (result,) = json.loads((directory / "new/out.sarif").read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "my%20docs/new.md"}


def test_action_checks_all_sentences_on_push(origin):
    process = run_step("Check", origin.directory, paths="my docs \n\n", arguments="--exit-zero\n--threshold 0.8")
    assert get_annotations(process) == (0, [("my docs/a.md", "1"), ("my docs/new.md", "3")])


def test_action_does_not_evaluate_inputs(origin):
    process = run_step("Check", origin.directory, diff="$(touch ran)", arguments="--allow `>ran`")
    assert (process.returncode, (origin.directory / "ran").exists()) == (2, False)
    assert "--diff $(touch ran): no such branch" in process.stderr


def test_action_reports_only_merge_group_changes(origin):
    base = get_commit(origin, "topic~")
    process = run_step("Check", clone_topic(origin, "--depth=1"), merge_group_base=base)
    assert get_annotations(process) == NEW_SENTENCE_ONLY


def test_action_fetches_base_missing_from_full_clone(origin):
    assert get_annotations(run_step("Check", clone_topic(origin, "--single-branch"), "main")) == NEW_SENTENCE_ONLY


def test_action_fetches_old_versions_in_blobless_clone(origin):
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.commit({"my docs/a.md": f"{SPOKEN}\n\n{WRITTEN}\n"})
    directory = clone_topic(origin, "--depth=1", "--filter=blob:none")
    assert get_annotations(run_step("Check", directory, "main")) == NEW_SENTENCE_ONLY


def test_action_requires_head_checkout_on_pull_request_target(origin):
    variables = {"GITHUB_EVENT_NAME": "pull_request_target", "GITHUB_SHA": get_commit(origin, "main")}
    assert get_annotations(run_step("Check", clone_topic(origin), "main", variables)) == NEW_SENTENCE_ONLY
    origin.git("switch", "main")
    process = run_step("Check", origin.directory, "main", variables)
    assert process.returncode == 2
    assert "ref: ${{ github.event.pull_request.head.sha }}" in process.stdout


@pytest.mark.parametrize("paths", [".", "", "source", "source/my docs/new.md"])
def test_action_finds_checkout_below_workspace(origin, paths):
    workspace = origin.directory.parent / "workspace"
    workspace.mkdir()
    clone_topic(origin, "--depth=1").rename(workspace / "source")
    assert get_annotations(run_step("Check", workspace, "main", paths=paths)) == NEW_SENTENCE_ONLY


def test_action_trusts_checkout_of_another_user(origin):
    variables = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert get_annotations(run_step("Check", clone_topic(origin, "--depth=1"), "main", variables)) == NEW_SENTENCE_ONLY


def test_action_steps_export_library_path(origin):
    python = origin.directory.parent / "toolcache/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\necho "$LD_LIBRARY_PATH"')
    python.chmod(0o755)
    process = run_step("Install svw", origin.directory, variables={"PYTHON": str(python)})
    assert process.stdout.startswith(f"{python.parent}/../lib")


def test_action_finds_svw_on_windows(origin):
    process = run_step("Check", clone_topic(origin), "main", {"RUNNER_OS": "Windows"})
    assert get_annotations(process) == NEW_SENTENCE_ONLY


@pytest.mark.parametrize("is_shallow", [True, False])
def test_action_without_credentials_needs_full_history(origin, is_shallow):
    directory = clone_topic(origin, *(["--depth=1"] if is_shallow else []))
    origin.git("remote", "set-url", "origin", directory / "unreachable", cwd=directory)
    process = run_step("Check", directory, "main")
    assert (process.returncode, "fetch-depth: 0" in process.stdout) == (2 if is_shallow else 1, is_shallow)


def test_action_fails_if_sarif_file_is_unwritable(origin):
    assert run_step("Check", origin.directory, sarif_file="my docs", arguments="--exit-zero").returncode != 0


@pytest.mark.slow
def test_action_installs_svw(origin):
    directory = clone_topic(origin, "--depth=1")
    variables = {"RUNNER_TEMP": str(directory.parent / "temp")}
    installed = run_step("Install svw", directory, variables=variables)
    assert installed.returncode == 0, installed.stderr
    assert get_annotations(run_step("Check", directory, "main", variables)) == NEW_SENTENCE_ONLY


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_action_and_documented_workflow(project):
    project.git("init")
    shutil.copytree(ACTION_DIRECTORY, "action")
    # actionlint checks the steps of workflows only, so the action's are also given to it as one.
    inputs = {name: {"type": "string", **details} for name, details in ACTION["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}})
    example, replaced = re.subn(r"OWNER/\S+", "./action", EXAMPLES[".github/workflows/prose.yml"])
    project.write({".github/workflows/steps.yml": steps, ".github/workflows/prose.yml": example})
    process = subprocess.run(["actionlint"], capture_output=True, text=True)
    assert (replaced, process.returncode, process.stdout + process.stderr) == (1, 0, "")


@pytest.mark.parametrize("has_merged_results", [False, True])
def test_documented_gitlab_job_reports_only_branch_changes(origin, has_merged_results):
    job = yaml.safe_load(EXAMPLES[".gitlab-ci.yml"])["svw"]
    environment = os.environ | {"PATH": PATH_WITH_SVW, "CI_MERGE_REQUEST_DIFF_BASE_SHA": get_commit(origin, "topic~")}
    if has_merged_results:
        origin.git("switch", "main")
        origin.commit({"target.md": SPOKEN})
        origin.git("switch", "topic")
        origin.git("merge", "main")
        environment["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = get_commit(origin, "main")
    directory = clone_topic(origin)
    script = ["bash", "-ec", "\n".join(job["script"])]
    process = subprocess.run(script, cwd=directory, env=environment, capture_output=True, encoding="utf-8")
    assert (process.returncode, process.stdout.partition(": ")[0]) == (1, "my docs/new.md:3:1")
    (issue,) = json.loads((directory / job["artifacts"]["reports"]["codequality"]).read_text())
    assert issue["location"] == {"path": "my docs/new.md", "lines": {"begin": 3, "end": 3}}
