import os
import re
from pathlib import Path

import pytest

from svw.workspace.settings import PARSERS
from svw.workspace.workspace import Workspace

SPOKEN = "Yeah, we're gonna wing it, I guess."
BORDERLINE = "Wow, it works."  # 0.65, where SPOKEN has 0.9.
DOCUMENT = f"{BORDERLINE}\n\n{SPOKEN}\n"
MANUAL = (Path(__file__).parents[3] / "docs" / "settings.md").read_text("utf-8")


def check_document(workspace, path):
    return workspace.get_checker(workspace.get_settings(path)).check(DOCUMENT, workspace.require_format(path), path)


def test_settings_are_independent_of_working_directory_and_input_source(project):
    project.write({"a/stub.svw": project.model_file.read_bytes(), "a/b/x.md": DOCUMENT})
    project.write({"a/svw.toml": 'model = "stub.svw"\n[[overrides]]\npaths = ["b/"]\nthreshold = 0.8'})
    assert project.get_finding_locations(model=False) == ["a/b/x.md:3:1"]
    assert project.get_finding_locations("x.md", cwd="a/b", model=False) == ["x.md:3:1"]
    assert project.get_finding_locations("../b", cwd="a/b", model=False) == ["../b/x.md:3:1"]
    assert project.get_finding_locations("-", "--stdin-filename=a/b/y.md", stdin=DOCUMENT.encode(), model=False) == [
        "a/b/y.md:3:1"
    ]
    findings = check_document(Workspace(), "a/b/x.md")
    assert [finding.to_dict() for finding in findings] == project.get_report(model=False)["findings"]


def test_nearest_settings_apply_and_flags_override_them(project):
    project.write(dict.fromkeys(["x.md", "a/x.md", "b/x.md", "c/x.md"], DOCUMENT))
    project.write({"pyproject.toml": "[tool.svw]\nthreshold = 0.8", "a/pyproject.toml": "[project\nbroken"})
    project.write({"b/svw.toml": "", "b/pyproject.toml": "[tool.svw]\noff = true"})
    project.write({"c/svw.toml": "[tool.svw]\nthreshold = 1"})
    assert project.get_finding_locations() == ["a/x.md:3:1", "b/x.md:1:1", "b/x.md:3:1", "x.md:3:1"]
    assert project.get_finding_locations("c", "--threshold", "60%") == ["c/x.md:1:1", "c/x.md:3:1"]


def test_overrides_apply_in_order_and_append_to_lists(project):
    project.write(dict.fromkeys(["x.md", "blog/x.md", "blog/formal.md", "news/x.md"], DOCUMENT))
    overrides = [
        'paths = ["blog/"]\noff = true',
        'paths = ["formal.md"]\noff = false',
        'paths = ["./news/"]\nallow = ["gonna", "yeah"]',
    ]
    project.write({"svw.toml": "\n[[overrides]]\n".join(['allow = ["Wow"]', *overrides])})
    assert project.get_finding_locations() == ["blog/formal.md:3:1", "x.md:3:1"]
    assert project.get_finding_locations("--allow", SPOKEN) == []


def test_override_selects_model(project, stub_model):
    stub_model.replace(threshold=0.8).save(project.directory / "high-threshold.svw")
    project.write({"stub.svw": project.model_file.read_bytes(), "a.md": DOCUMENT, "b.md": DOCUMENT})
    project.write({"svw.toml": 'model = "stub.svw"\n[[overrides]]\npaths = ["b.md"]\nmodel = "high-threshold.svw"'})
    assert project.get_finding_locations(model=False) == ["a.md:1:1", "a.md:3:1", "b.md:3:1"]
    assert len(project.get_report(model=False)["models"]) == 2


@pytest.mark.parametrize("name", ["svw.toml", "pyproject.toml"])
def test_manual_example_selects_expected_files(project, name):
    example = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
    if name == "pyproject.toml":
        example = "[tool.svw]\n" + re.sub(r"(?m)^\[+", r"\g<0>tool.svw.", example)
    project.write({name: example})
    project.check("--write-baseline", "svw-baseline.json")
    names = [
        "NEWS",
        "a.mdoc",
        "notes/a.txt",
        "CHANGELOG.md",
        "blog/a.md",
        "docs/generated/a.md",
        "docs/transcripts/a.md",
    ]
    project.write(dict.fromkeys(names, DOCUMENT))
    assert project.get_finding_locations() == ["NEWS:3:1", "a.mdoc:3:1", "notes/a.txt:3:1"]


def test_manual_documents_every_setting():
    assert [key for key in PARSERS if f"`{key}`" not in MANUAL] == []


def test_run_settings_select_format_and_exit_code(project):
    project.write({"a.md": SPOKEN, "svw.toml": 'format = "github"\nexit-zero = true'})
    result = project.check()
    assert (result.code, result.out[:25]) == (0, "::error file=a.md,line=1,")


def test_exit_zero_applies_only_to_its_directory(project):
    project.write({"a/svw.toml": "exit-zero = true", "a/x.md": SPOKEN, "b/x.md": SPOKEN})
    assert [project.check(*paths).code for paths in ("ab", "ba", "a", ".")] == [1, 1, 0, 1]


def test_settings_search_stops_at_repository_root(project):
    project.write({"../svw.toml": "threshold = 1", "docs/a.md": SPOKEN})
    assert project.get_finding_locations() == []
    project.git("init")
    assert project.get_finding_locations() == ["docs/a.md:1:1"]


def test_settings_file_accepts_bom_and_crlf(project):
    project.write({"a.md": DOCUMENT, "svw.toml": "\ufeff# Café\r\n\r\nthreshold = 0.8\r\n"})
    assert project.get_finding_locations() == ["a.md:3:1"]


def test_clear_caches_reloads_settings_and_changed_models(project, stub_model):
    stub_model.save("m.svw")
    project.write({"svw.toml": 'model = "m.svw"'})
    workspace = Workspace()
    first_model = workspace.get_checker(workspace.get_settings("a.md")).model
    project.write({"svw.toml": 'model = "m.svw"\nallow = ["wow"]'})
    assert len(check_document(workspace, "a.md")) == 2
    workspace.clear_caches()
    assert len(check_document(workspace, "a.md")) == 1
    assert workspace.get_checker(workspace.get_settings("a.md")).model is first_model
    stub_model.replace(threshold=1.0).save("m.svw")
    workspace.clear_caches()
    assert check_document(workspace, "a.md") == []


INVALID_SETTINGS = [
    ("treshold = 0.9", 'unknown setting "treshold"; did you mean "threshold"?'),
    ("max_rate = 0.1", 'did you mean "max-rate"?'),
    ("Threshold = 0.1", 'did you mean "threshold"?'),
    ('write-baseline = "README.md"', 'unknown setting "write-baseline"'),
    ("threshold = 90", '"threshold" must be a number from 0 to 1'),
    ("threshold = nan", '"threshold" must be a number from 0 to 1'),
    ("threshold = 0,9", "not valid TOML: Expected newline or end of document after a statement (at line 1"),
    ('quotes = "false"', '"quotes" must be true or false'),
    ('exclude = "drafts/"', '"exclude" must be a list of strings'),
    ("exclude = ['docs\\old']", "write / on every system"),
    ('exclude = ["../old"]', "leaves the directory"),
    ('encoding = "zlib"', "names no known text encoding"),
    ('encoding = "punycode"', "names no encoding for files"),
    ('model = "a\\u0000b"', '"model" must be a string'),
    ('format = "sarf"', 'did you mean "sarif"?'),
    ('[formats]\n"*.x" = "markdwn"', 'did you mean "markdown"?'),
    ('[formats]\nnotes.x = "text"', "in quotes"),
    ("formats = 1", "[formats] must be a table"),
    ("[overrides]\noff = true", "two pairs of brackets"),
    ("[[overrides]]\noff = true", 'needs a "paths" key'),
    ('[[overrides]]\npaths = ["a"]\nexclude = ["b"]', '"exclude" cannot differ by path'),
    ("threshold = 0.9".encode("utf-16"), "not valid utf-8 at line 1, byte 0; save it as UTF-8"),
    ('exclude = ["' + "{a,b}" * 100 + '"]', "braces expand to more than 100 patterns"),
    ('exclude = ["{a,../b}"]', "leaves the directory"),
    ('exclude = ["**/a/**/a/**/b"]', "** more than 2 times"),
    (("[[overrides]]\npaths = [" + '"a",' * 2000 + "]\n") * 6, "over the limit of 10,000 patterns"),
    ("exclude = [" + f'"{"*a" * 500}",' * 201 + "]", "with 200,000 characters"),
    ('[[overrides]]\npaths = ["a"]\n' * 501, "over the limit of 500 overrides"),
    ("allow = " + "[" * 10_000, "nested too deeply"),
    ("a" + ".a" * 20_000 + " = 1", "nested too deeply"),
    ("".join(f"[t{number}{'.a' * 30}]\n" for number in range(2000)), "over the limit of 50,000 dots"),
    ("allow = [" + '"a",' * 3000 + "]", "more than the limit of 2000 entries"),
    ("threshold = " + "9" * 10_000, "not valid TOML"),
    ("#" * 1_000_001, "larger than the limit of 1 MB"),
]


@pytest.mark.parametrize(("content", "message"), INVALID_SETTINGS, ids=range(len(INVALID_SETTINGS)))
def test_invalid_settings_are_reported_once(project, content, message):
    project.write({"svw.toml": content, "a.md": SPOKEN, "b.md": SPOKEN})
    result = project.check("a.md", "b.md", ".")
    assert result.code == 2
    (line,) = result.err.splitlines()
    assert line.startswith("svw: error: svw.toml: ")
    assert message in line


def test_invalid_settings_do_not_affect_other_directories(project):
    project.write({"a/svw.toml": "nonsense = 1", "a/x.md": SPOKEN, "b/x.md": SPOKEN})
    assert [finding["path"] for finding in project.get_report()["findings"]] == ["b/x.md"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("settings", ['model = "pipe"', 'model = "m.svw"\nbaseline = "pipe"', None])
def test_named_pipe_as_project_file_is_rejected_without_blocking(project, settings):
    project.write({"a.md": SPOKEN, "m.svw": project.model_file.read_bytes()})
    os.mkfifo("pipe")
    if settings:
        project.write({"svw.toml": settings})
    else:
        (project.directory / "svw.toml").symlink_to("pipe")
    result = project.check(model=False)
    assert result.code == 2
    assert "not a regular file" in result.err or "not a model file" in result.err
