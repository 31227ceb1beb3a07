import pytest

from svw.workspace.workspace import Workspace

SPOKEN = "Yeah, we're gonna wing it, I guess."


def list_checked_paths(project, *arguments, **options):
    report = project.get_report(*arguments, **options)
    assert report["errors"] == []
    return sorted(file["path"] for file in report["files"])


def assert_discovers(project, included, skipped):
    """Assert that a walk and `--as-walked` with explicit paths both select exactly `included`."""
    project.write(dict.fromkeys([*included, *skipped], SPOKEN))
    assert list_checked_paths(project) == sorted(included)
    assert list_checked_paths(project, "--as-walked", *included, *skipped) == sorted(included)


def test_discovery_finds_documents_and_skips_default_exclusions(project):
    included = [
        "README.MD",
        "a b/é.markdown",
        "docs/build/x.rst",
        "x.mdx",
        ".github/CONTRIBUTING.md",
        "license-keys.md",
    ]
    skipped = ["notes.txt", "x.html", "x.png", "LICENSE.md", "LICENSE-MIT.md", "MIT-LICENSE.md", "docs/licence.rst"]
    skipped += ["CODE_OF_CONDUCT.md", "docs/code-of-conduct.md", "docs/_build/x.md", "site/x.md", "Vendor/a/x.md"]
    skipped += ["node_modules/a/x.md", ".ipynb_checkpoints/x.md", "env/pyvenv.cfg", "env/x.md", "x.py"]
    assert_discovers(project, included, skipped)


def test_discovery_includes_manual_pages_named_like_licences(project):
    project.git("init")
    included = ["docs/admin/license.md", "docs/Licenses.rst", "docs/files/copying.md"]
    skipped = ["license.md", "Copying.md", "docs/LICENSE.md", "docs/COPYING.rst", "docs/code-of-conduct.md"]
    project.write({"docs/license.md": 'THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND.'})
    assert_discovers(project, included, skipped)


def test_discovery_applies_include_exclude_and_formats(project):
    settings = 'include = ["notes/*.txt", "site/docs/"]\nexclude = ["old/", "*.draft.md", "!keep.draft.md"]\n'
    project.write({"svw.toml": settings + '[formats]\n".page" = "Markdown"\nNEWS = "rst"'})
    included = ["notes/a.txt", "site/docs/a.md", "keep.draft.md", "a.page", "b/NEWS"]
    assert_discovers(
        project, included, ["a.txt", "site/a.md", "site/docs/a.png", "a/old/a.md", "a.draft.md", "old/a.page"]
    )
    assert [Workspace().get_format(name) for name in ("a.page", "b/NEWS")] == ["markdown", "rst"]


def test_include_reads_name_without_suffix_as_text(project):
    project.write({"svw.toml": 'include = ["NOTES", "/docs/{FAQ,TODO}", "src/**"]\nexclude = ["old/NOTES"]'})
    assert_discovers(project, ["a/NOTES", "docs/FAQ"], ["old/NOTES", "FAQ", "src/Makefile", "src/a.png"])


def test_include_warns_once_for_each_unknown_suffix(project):
    project.write({"svw.toml": 'include = ["*.mdoc", "images/*"]'})
    project.write(dict.fromkeys(["a.md", "a.mdoc", "b.mdoc", "images/a.png"], SPOKEN))
    [warning] = project.get_report()["warnings"]
    assert warning.startswith('"include" selects .mdoc files, which are not checked: ')
    assert '"*.mdoc" under [formats]' in warning


def test_ignore_rules_match_git_check_ignore(project):
    project.git("init")
    project.write({".gitignore": "\ufeff# a\r\n/top.md\r\nout/\r\ngen/*\r\n!gen/keep.md\r\n*.tmp.md\r\n!\r\nbad\\"})
    project.write({"a/.gitignore": "!*.tmp.md\nlocal.md\n!out/", ".git/info/exclude": "mine.md"})
    included = ["a/top.md", "a/x.tmp.md", "a/out/x.md", "gen/keep.md", "local.md"]
    skipped = ["top.md", "out/x.md", "b/out/x.md", "gen/x.md", "x.tmp.md", "a/b/local.md", "mine.md"]
    assert_discovers(project, included, skipped)
    assert project.git("check-ignore", *included, *skipped).stdout.split() == skipped
    assert list_checked_paths(project, cwd="gen") == ["keep.md"]


def test_ignore_file_over_limit_is_error(project):
    project.write({".gitignore": "a\n" * 10_001, "x.md": SPOKEN})
    assert project.check().err.startswith("svw: error: .gitignore: over the limit of 10,000 patterns")


def test_explicit_path_overrides_defaults_and_gitignore_but_not_exclude(project):
    project.git("init")
    project.write({".gitignore": "out/", "svw.toml": 'exclude = ["old/"]', "x.py": f'"""{SPOKEN}"""'})
    project.write(dict.fromkeys(["out/a/x.md", "site/x.md", "LICENSE.md", "x.txt", "README", "old/x.md"], SPOKEN))
    names = ["LICENSE.md", "README", "x.py", "x.txt"]
    assert list_checked_paths(project, "out", "site", *names) == sorted([*names, "out/a/x.md", "site/x.md"])
    result = project.check("old/x.md")
    assert (result.code, result.err) == (0, "svw: warning: old/x.md is not checked: svw.toml excludes it\n")


def test_discovery_skips_git_submodules(project):
    project.git("init")
    project.write({"theme/.git": "gitdir: ../.git/modules/theme"})
    assert_discovers(project, ["a.md"], ["theme/README.md"])


@pytest.mark.parametrize(
    ("configuration", "format"),
    [
        ("source_suffix = '.txt'", "rst"),
        ("source_suffix: list[str] = ['.rst', '.txt']\npattern = '\\d'", "rst"),
        ("source_suffix = {'.txt': 'restructuredtext', '.md': 'markdown'}", "rst"),
        ("source_suffix = {'.txt': 'markdown'}", "markdown"),
        ("source_suffix = {}\nsource_suffix['.txt'] = 'markdown'", "markdown"),
        ("source_suffix = ['.rst']\nsource_suffix.append('.txt')", "rst"),
        ("# source_suffix = '.txt'\nsource_suffix = '.rst'\nother = '.txt'", "text"),
        ("source_suffix = '.txt' +", "text"),
        ("source_suffix = " + "-" * 10_000 + "1", "text"),
    ],
    ids=range(9),
)
def test_sphinx_configuration_is_parsed_without_execution(project, configuration, format):
    project.write({"docs/conf.py": f"open('ran', 'w')\n{configuration}"})
    non_pages = ["x.txt", "docs/requirements.txt", "docs/_static/x.txt"]
    pages = ["docs/topics/x.txt"]
    assert_discovers(project, *(([], pages + non_pages) if format == "text" else (pages, non_pages)))
    assert Workspace().get_format(pages[0]) == format
    assert not list(project.directory.rglob("ran"))


def test_sphinx_configuration_is_rejected_only_over_token_limit(project):
    ignored = "ignored = [\n" + '    "package.module.function",\n' * 5000 + "]\n"
    project.write({"conf.py": f"{ignored}source_suffix = '.txt'", "a.txt": SPOKEN})
    assert project.get_finding_locations() == ["a.txt:1:1"]
    project.write({"conf.py": "a\n" * 400_000 + "source_suffix = '.txt'"})
    result = project.check()
    assert (result.code, result.err) == (2, "svw: error: conf.py: over the limit of 50,000 words and symbols\n")


def test_discovery_skips_symlinks_and_deduplicates_files(project):
    project.write({"docs/a.md": SPOKEN})
    (project.directory / "docs/loop").symlink_to("..")
    (project.directory / "link.md").symlink_to("docs/a.md")
    assert project.get_finding_locations(".", "docs", "./docs/a.md", "docs/loop/docs/a.md") == ["docs/a.md:1:1"]
    assert project.get_finding_locations("link.md") == ["link.md:1:1"]
    assert project.get_finding_locations("--as-walked", "link.md") == []


def test_discovery_without_documents_warns(project):
    result = project.check()
    assert (result.code, result.out) == (0, "Checked 0 files and 0 sentences: no findings.\n")
    assert result.err.startswith("svw: warning: no documents found in .;")


def test_discovery_includes_committed_sections_with_skipped_names(project):
    committed = ["docs/api/site/a.md", "docs/guides/vendor/a/b.md", "docs/admin/Licenses/a.md", "site/a.md"]
    skipped = ["vendor/a.md", "LICENSES/a.md", "docs/node_modules/a/a.md", "docs/_build/a.md"]
    project.commit(dict.fromkeys([*committed, *skipped], SPOKEN))
    assert_discovers(project, [*committed, "docs/api/site/new.md"], [*skipped, "docs/site/a.md", "a/vendor/a.md"])


def test_discovery_skips_sidecar_files(project):
    project.write({"svw.toml": 'include = ["*.txt"]'})
    assert_discovers(project, ["a.md", "_a.md", ".a.md"], ["._a.md", "~$a.md", ".#a.md", "__MACOSX/._a.txt"])


def test_patterns_expand_braces(project):
    settings = 'include = ["*.{txt,html}"]\nexclude = ["{old,drafts/{a, b}}/", "{{name}}/"]\n'
    project.write({"svw.toml": settings + '[formats]\n"*.{page,mdoc}" = "markdown"'})
    included = ["a.txt", "a.html", "a.mdoc", "drafts/c/a.md", "name/a.md"]
    assert_discovers(project, included, ["a.py", "old/a.md", "drafts/a/a.md", "drafts/b/a.txt", "{{name}}/a.md"])
