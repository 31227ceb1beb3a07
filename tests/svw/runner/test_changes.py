import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from svw.runner import history

SPOKEN = "Yeah, we're gonna wing it, I guess."
OTHER_SPOKEN = "Wow, this is cool."
WRITTEN = "The job runs daily at noon."
WRAPPED = "Yeah, we're gonna\nreally\nwing it, I guess.\n"


def test_diff_reports_only_sentences_changed_since_merge_base(project):
    project.commit({"a.md": f"{SPOKEN}\n\n{WRAPPED}\n{WRITTEN}\n", "same.md": SPOKEN, "theirs.md": SPOKEN})
    project.git("branch", "topic")
    project.commit({"theirs.md": WRITTEN})
    project.git("switch", "topic")
    project.commit({"a.md": f"{SPOKEN}\n\n{WRAPPED.replace('really', 'truly')}\n{WRITTEN}\n", "new.md": SPOKEN})
    project.write({"untracked.md": SPOKEN})
    assert project.get_finding_locations("--diff", "main") == ["a.md:3:1", "new.md:1:1", "untracked.md:1:1"]
    assert project.get_report("--diff", "main")["summary"] == {
        "files": 3,
        "sentences": 3,
        "findings": 3,
        "baselined": 0,
    }


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (WRAPPED, WRAPPED.replace("really\n", ""), ["a.md:1:1"]),
        (f"{SPOKEN}\n{WRITTEN}\n{SPOKEN}\n", f"{SPOKEN}\n{SPOKEN}\n", []),
        (f"{WRITTEN}\n{SPOKEN}\n", f"{SPOKEN}\n", []),
        (f"{SPOKEN}\n\n{WRITTEN}\n", f"{SPOKEN}\r\n\r\n{WRITTEN}\r\n", []),
        (f"{WRITTEN}\r\r{WRITTEN}\r", f"{WRITTEN}\r\r{SPOKEN}\r", ["a.md:3:1"]),
        (f"{SPOKEN}\n", f"{SPOKEN}\n\n++ b/other.md\n\n@@ -1 +1 @@\n\n{SPOKEN}\n", ["a.md:7:1"]),
        (f"{SPOKEN} Wow, it works. {OTHER_SPOKEN}", f"{SPOKEN} It works. {OTHER_SPOKEN}", []),
        (f"{SPOKEN} It works. {OTHER_SPOKEN}", f"{SPOKEN} Wow, it works. {OTHER_SPOKEN}", ["a.md:1:37"]),
        (f"{WRAPPED}{OTHER_SPOKEN}", f"{WRAPPED}{OTHER_SPOKEN}".replace("\n", " ").replace(", ", ",\n"), []),
        (f"{SPOKEN}\n\n{OTHER_SPOKEN}", f"- {OTHER_SPOKEN}\n- *{SPOKEN}*", []),
        (f"{WRITTEN} {SPOKEN}", f"{SPOKEN} {WRITTEN} {SPOKEN}", ["a.md:1:1"]),
        (f"> {SPOKEN}", SPOKEN, ["a.md:1:1"]),
        (f"```\n{SPOKEN}\n```", SPOKEN, ["a.md:1:1"]),
        (f"<!-- svw ignore -->\n{SPOKEN}", SPOKEN, ["a.md:1:1"]),
        (b"\xff" + SPOKEN.encode(), SPOKEN, ["a.md:1:1"]),
    ],
)
def test_diff_reports_only_new_or_changed_sentences(project, before, after, expected):
    project.commit({"a.md": before})
    project.write({"a.md": after})
    assert project.get_finding_locations("--diff", "HEAD") == expected


@pytest.mark.parametrize("name", ["new.md", "é x.md", *(['a"\\\t.md'] if sys.platform != "win32" else [])])
def test_diff_follows_renames_regardless_of_git_configuration(project, name):
    document = f"{SPOKEN}\n\n" + f"{WRITTEN}\n\n" * 10
    project.commit({"old.md": document, "docs/keep": ""})
    for setting in ("diff.noprefix true", "diff.renames false", "color.ui always", "diff.interHunkContext 50"):
        project.git("config", *setting.split())
    project.git("mv", "old.md", f"docs/{name}")
    assert project.get_finding_locations("--diff", "HEAD") == []
    project.write({f"docs/{name}": f"{WRITTEN}\n\n{document}{SPOKEN}\n"})
    assert project.get_finding_locations("--diff", "HEAD", cwd="docs") == [f"{name}:25:1"]


def test_diff_follows_unstaged_rename_with_rewrap_but_not_copy(project):
    project.commit({"old.md": f"{WRAPPED}{WRITTEN}\n", "kept.md": OTHER_SPOKEN})
    Path("old.md").unlink()
    project.write({"new.mdx": f"{WRAPPED.replace('\n', ' ')}{WRITTEN} Wow.\n", "copy.md": OTHER_SPOKEN})
    assert project.get_finding_locations("--diff", "HEAD") == ["copy.md:1:1", "new.mdx:1:72"]


def test_diff_ignores_diff_attribute(project):
    project.commit({"a and b/a.md": OTHER_SPOKEN, "b.md": SPOKEN, ".gitattributes": "*.md -diff"})
    project.write({"a and b/a.md": f"{OTHER_SPOKEN} {SPOKEN}"})
    assert project.get_finding_locations("--diff", "HEAD") == ["a and b/a.md:1:20"]


def test_diff_compares_utf16_sentences(project):
    project.commit({"a.md": OTHER_SPOKEN.encode("utf-16")})
    project.write({"a.md": f"{OTHER_SPOKEN} {SPOKEN}".encode("utf-16")})
    assert project.get_finding_locations("--diff", "HEAD", "--encoding", "utf-16") == ["a.md:1:20"]


def build_notebook(*sentences):
    output = {"output_type": "stream", "name": "stdout", "text": ["OUTPUT\n"] * 20 + [""]}
    cells = [{"cell_type": "code", "source": ["1"], "outputs": [output]}]
    cells += [{"cell_type": "markdown", "source": [sentence]} for sentence in sentences]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


def test_diff_reports_new_sentence_of_notebook_with_clean_filter(project):
    project.git("init")
    project.git("config", "filter.strip.clean", "sed /OUTPUT/d")
    project.commit({".gitattributes": "*.ipynb filter=strip", "a.ipynb": build_notebook(OTHER_SPOKEN)})
    project.write({"a.ipynb": build_notebook(OTHER_SPOKEN, SPOKEN)})
    assert [finding["text"] for finding in project.get_report("--diff", "HEAD")["findings"]] == [SPOKEN]


@pytest.mark.skipif(os.name != "posix", reason="needs tr")
def test_diff_skips_unchanged_file_whose_blob_is_encoded_by_filter(project):
    project.git("init")
    project.git("config", "filter.encode.clean", "tr a-z b-za")
    project.commit({".gitattributes": "*.md filter=encode", "a.md": SPOKEN, "b.md": OTHER_SPOKEN})
    assert project.get_finding_locations("--diff", "HEAD") == []
    project.git("mv", "b.md", "c.md")
    project.commit({})
    assert project.get_finding_locations("--diff", "HEAD~1") == []


def test_diff_reports_change_that_git_assumes_unchanged(project):
    project.commit({"a.md": WRITTEN})
    project.git("update-index", "--assume-unchanged", "a.md")
    project.write({"a.md": SPOKEN})
    assert project.get_finding_locations("--diff", "HEAD") == ["a.md:1:1"]


def test_diff_compares_target_of_named_symlink(project):
    Path("README.md").symlink_to("docs/index.md")
    Path("outside.md").symlink_to("../outside.md")
    project.commit({"docs/index.md": OTHER_SPOKEN, "../outside.md": SPOKEN})
    assert project.get_finding_locations("--diff", "main", "README.md") == []
    project.write({"docs/index.md": f"{OTHER_SPOKEN} {SPOKEN}"})
    locations = project.get_finding_locations("--diff", "main", "README.md", "outside.md")
    assert locations == ["README.md:1:20", "outside.md:1:1"]


def test_diff_error_names_nested_repository_that_lacks_the_reference(project):
    project.commit({"a.md": WRITTEN})
    project.write({"nested/b.md": SPOKEN})
    project.git("-C", "nested", "init", "--initial-branch=trunk")
    project.git("-C", "nested", "commit", "--allow-empty", "--message=Start")
    result = project.check("--diff", "main")
    assert result.code == 2
    assert "--diff main in nested: no such branch" in result.err


def create_diverged_branches(project):
    project.commit({"a.md": WRITTEN})
    project.git("branch", "topic")
    project.commit({"theirs.md": SPOKEN})
    project.git("switch", "topic")
    project.commit({"ours.md": OTHER_SPOKEN})


def test_diff_during_merge_reports_only_branch_changes(project):
    create_diverged_branches(project)
    project.git("merge", "--no-commit", "main")
    assert project.get_finding_locations("--diff", "main") == ["ours.md:1:1"]


def test_diff_accepts_range_that_ends_at_head(project):
    create_diverged_branches(project)
    for reference in ("main...HEAD", "main..HEAD", "main...", "main...topic"):
        assert project.get_finding_locations("--diff", reference) == ["ours.md:1:1"]
    assert project.check("--diff", "topic...main").err == (
        "svw: error: --diff topic...main: a range must end at HEAD; "
        "check out main and name one reference: --diff topic\n"
    )


def test_diff_treats_file_as_new_if_base_version_exceeds_size_limit(project, monkeypatch):
    monkeypatch.setattr(history, "MAX_DOCUMENT_BYTES", 100)
    project.commit({"a.md": f"{SPOKEN} " * 10, "b.md": SPOKEN})
    project.write({"a.md": SPOKEN, "b.md": f"{SPOKEN} {WRITTEN}"})
    assert project.get_finding_locations("--diff", "HEAD") == ["a.md:1:1"]


def test_diff_setting_applies_only_to_its_directory(project):
    project.commit({"a/svw.toml": 'diff = "HEAD"', "a/x.md": SPOKEN, "b/x.md": SPOKEN})
    assert project.get_finding_locations("a", "b") == project.get_finding_locations("b", "a") == ["b/x.md:1:1"]


def test_diff_reports_new_copy_of_baselined_sentence(project):
    project.commit({"a.md": f"{WRITTEN}\n\n{SPOKEN}\n"})
    project.check("--write-baseline", "base.json")
    project.write({"a.md": f"{SPOKEN}\n\n{WRITTEN}\n\n{SPOKEN}\n"})
    assert project.get_finding_locations("--diff", "HEAD", "--baseline", "base.json") == ["a.md:1:1"]


def test_diff_reports_everything_before_first_commit(project):
    project.write({"a.md": SPOKEN})
    project.git("init")
    project.git("add", "a.md")
    assert project.get_finding_locations("--diff", "HEAD") == ["a.md:1:1"]


def test_diff_in_shallow_clone_suggests_fetch(project):
    project.commit({"a.md": WRITTEN})
    project.git("branch", "base")
    project.commit({"a.md": SPOKEN})
    project.git("clone", "--depth=1", "--no-single-branch", project.directory.as_uri(), "../clone")
    for reference in ("origin/base", "HEAD~1"):
        result = project.check("--diff", reference, cwd="../clone")
        assert result.code == 2
        assert "in this shallow clone; fetch the history with `git fetch --unshallow`" in result.err


def test_suggested_commands_fetch_reference_in_single_branch_clone(project):
    project.commit({"a.md": WRITTEN})
    project.git("switch", "--create", "topic")
    project.commit({"a.md": SPOKEN})
    project.git("clone", "--depth=1", project.directory.as_uri(), "../clone")
    message = project.check("--diff", "origin/main", cwd="../clone").err
    for command in reversed(re.findall("`git (.*?)`", message)):
        project.git("-C", str(project.directory.parent / "clone"), *shlex.split(command))
    assert project.check("--diff", "origin/main", cwd=project.directory.parent / "clone").code == 1


def test_diff_rejects_invalid_repository_reference_and_flags(project):
    project.write({"a.md": SPOKEN})
    assert project.check("--diff", "main").err == "svw: error: --diff needs a git repository, and a.md is not in one\n"
    project.commit({"svw.toml": 'diff = "--output=injected"'})
    assert project.check().err == "svw: error: --diff --output=injected: no such branch, tag or commit\n"
    assert not list(project.directory.glob("injected*"))
    assert "cannot check standard input" in project.check("--diff", "main", "-").err
    assert "cannot be used with --diff" in project.check("--diff", "main", "--write-baseline", "b.json").err


def test_diff_setting_does_not_apply_to_standard_input(project):
    project.commit({"svw.toml": 'diff = "main"', "a.md": SPOKEN})
    assert project.get_finding_locations() == []
    assert project.get_finding_locations("-", "--stdin-filename=a.md", stdin=SPOKEN.encode()) == ["a.md:1:1"]
