"""Discovery selects the files that git lists, in a repository and outside one."""

import random
from pathlib import Path

import pytest

from svw.runner.selection import Selection
from svw.workspace.workspace import Workspace

NAMES = ["a.md", "n1.md", "docs/a.md", "docs/B.md", "docs/api/a.md", "docs/api/n1.md", "api/docs/b.md", "a b.md/a.md"]
COMPONENTS = ["*", "*", "**", "**", "*.md", "a.md", "docs", "docs", "api", "a*", "?.md", "[a-b].md", "[!a]*", "b.md"]
COMPONENTS += ["n[[:digit:]].md", "[[:upper:]]*", "a\\ b.md", "d**s", "*i"]


def generate_ignore_file(generator):
    lines = []
    for _ in range(generator.randint(1, 5)):
        prefix = generator.choice(["", "", "!"]) + generator.choice(["", "", "", "/"])
        suffix = generator.choice(["", "", "", "/", " "])
        lines.append(prefix + "/".join(generator.choices(COMPONENTS, k=generator.choice([1, 1, 2, 2, 3]))) + suffix)
    return generator.choice(["\n", "\r\n"]).join(lines)


def select_names(*paths, as_walked=False):
    selection = Selection(Workspace(), paths, as_walked=as_walked)
    assert selection.errors == []
    return [job.name for job in selection.jobs]


def list_git_names(project):
    names = project.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout.split("\0")
    return sorted(name for name in names if name.endswith(".md"))


@pytest.mark.parametrize("tree_count", [60, pytest.param(1000, marks=pytest.mark.slow)])
def test_discovery_agrees_with_git_on_random_ignore_files(project, tree_count):
    generator = random.Random(tree_count)
    names = [f"{index}/{name}" for index in range(tree_count) for name in NAMES]
    project.write(dict.fromkeys(names, ""))
    for index in range(tree_count):
        directories = ["."] if index % 3 else [".", "docs"]
        project.write({f"{index}/{name}/.gitignore": generate_ignore_file(generator) for name in directories})
    names_outside_repository = select_names(".")
    project.git("init")
    assert len(names) / 3 < len(names_outside_repository) < len(names)
    assert select_names(".") == names_outside_repository == list_git_names(project)
    project.git("add", "--force", *generator.sample(names, tree_count))
    expected = list_git_names(project)
    assert select_names(".") == select_names(*names, as_walked=True) == expected
    assert select_names(*map(str, range(10))) == [name for name in expected if name[1] == "/"]


@pytest.mark.parametrize("is_repository", [True, False])
@pytest.mark.parametrize(
    ("ignore_file", "expected"),
    [
        ("*\n!*/\n!*.md", ["docs/a.md", "docs/api/a.md", "n1.md"]),
        ("docs/**\n!*.md", ["docs/a.md", "n1.md"]),
        ("docs/**/", ["docs/a.md", "n1.md"]),
        ("n[[:digit:]].md\n[[]\n[+--]", ["docs/a.md", "docs/api/a.md"]),
    ],
)
@pytest.mark.filterwarnings("error::FutureWarning")
def test_discovery_applies_ignore_file(project, is_repository, ignore_file, expected):
    if is_repository:
        project.git("init")
    project.write({".gitignore": ignore_file, "docs/a.md": "", "docs/api/a.md": "", "n1.md": ""})
    assert select_names(".") == expected
    assert select_names("docs/api") == ["docs/api/a.md"]


def test_tracked_file_in_ignored_directory_is_discovered(project):
    project.commit({"docs/build/howto.md": ""})
    project.write({".gitignore": "build/", "docs/build/output.md": ""})
    names = ["docs/build/howto.md", "docs/build/output.md"]
    assert select_names(".") == select_names("docs") == select_names(*names, as_walked=True) == names[:1]
    assert select_names("docs/build") == names
    project.write({"docs/build/.gitignore": "*"})
    assert select_names("docs/build") == names[:1]


@pytest.mark.parametrize("name", ["[a]", ":(b)", "-c", "é d"])
def test_name_of_root_is_not_parsed_as_pathspec(project, name):
    project.git("init")
    try:
        project.write({".gitignore": "b.md", f"{name}/a.md": "", f"{name}/b.md": ""})
    except OSError:
        pytest.skip("the file system rejects this name")
    assert select_names(name) == [f"{name}/a.md"]


def test_linked_worktree_uses_shared_exclude_file(project, monkeypatch):
    project.commit({"a.md": ""})
    project.git("worktree", "add", "../linked")
    project.write({".git/info/exclude": "mine.md", "../linked/mine.md": ""})
    monkeypatch.chdir("../linked")
    assert select_names(".") == ["a.md"]


def test_ignore_case_applies_and_global_ignore_file_does_not(project):
    project.git("init")
    project.write({".gitignore": "DRAFT.md", "draft.md": "", "a.md": "", "../ignore": "a.md"})
    project.git("config", "core.ignoreCase", "true")
    project.git("config", "core.excludesFile", Path("../ignore").resolve())
    assert select_names(".") == ["a.md"]


def test_nested_repository_uses_its_own_rules(project):
    project.write({".gitignore": "a.md", "clone/.gitignore": "b.md", "clone/a.md": "", "clone/b.md": ""})
    project.git("init", cwd="clone")
    assert select_names(".") == ["clone/a.md"]
    project.git("init")
    assert select_names(".") == ["clone/a.md"]
