import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[3] / "docs" / "settings.md").read_text("utf-8")


def list_findings(project, *arguments):
    findings = project.get_report(*arguments)["findings"]
    return [(finding["path"], finding["line"], finding["rule"], finding["severity"]) for finding in findings]


@pytest.mark.parametrize(("name", "prefix"), [("svw.toml", ""), ("pyproject.toml", "tool.svw.")])
def test_style_settings_reach_the_checker(project, name, prefix):
    settings = f"""{"[tool.svw]" if prefix else ""}
        always = ["exclamation"]
        front-matter = ["title"]
        [{prefix}rules]
        exclamation = "warning"
        [{prefix}deny]
        utilize = "use"
        just = {{ message = "Name the step." }}
    """
    page = '+++\ntitle = "How to utilize the cache"\n+++\n\nThe job has finished!\n\nNow just run it.\n'
    project.write({name: settings, "a.md": page})
    expected = [("a.md", 2, "denied", "error"), ("a.md", 5, "exclamation", "warning"), ("a.md", 7, "denied", "error")]
    assert list_findings(project) == expected
    assert "Name the step." in project.get_report()["findings"][2]["message"]


def test_overrides_merge_tables_by_key(project):
    settings = """
        rules = { denied = "warning" }
        deny = { utilize = "use" }
        [[overrides]]
        paths = ["api/"]
        always = ["exclamation"]
        [overrides.rules]
        exclamation = "warning"
        [overrides.deny]
        simply = ""
    """
    page = "You can utilize the cache.\n\nYou simply run it.\n\nThe job has finished!\n"
    project.write({"svw.toml": settings, "a.md": page, "api/b.md": page})
    assert list_findings(project) == [
        ("a.md", 1, "denied", "warning"),
        ("api/b.md", 1, "denied", "warning"),
        ("api/b.md", 3, "denied", "warning"),
        ("api/b.md", 5, "exclamation", "warning"),
    ]


@pytest.mark.parametrize(
    ("level", "arguments", "exit_code"),
    [("warning", [], 0), ("error", [], 1), ("OFF", [], 0), ("warning", ["--max-rate=0.1"], 0)],
)
def test_only_errors_fail_the_run(project, level, arguments, exit_code):
    project.write({"svw.toml": f'rules.denied = "{level}"\ndeny.utilize = "use"', "a.md": "You can utilize it.\n"})
    assert project.check(*arguments).code == exit_code


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('[rules]\nslnag = "off"', 'unknown rule "slnag"; did you mean "slang"?'),
        ('[rules]\nslang = "warn"', 'unknown level "warn"; did you mean "warning"?'),
        ("[rules]\nslang = false", 'invalid value for "slang"; write entries such as aside = "warning"'),
        ('[rules]\nallow = ["a"]', 'contains the setting "allow"; move it above'),
        ('[deny]\nbaseline = "b.json"', 'contains the setting "baseline"; move it above'),
        ('[rule]\nslang = "off"', 'unknown setting "rule"; did you mean "rules"?'),
        ('always = ["Emojis"]', 'did you mean "emoji"?'),
        ('frontmatter = ["title"]', 'did you mean "front-matter"?'),
        ('deny = ["simply"]', '"deny" must be a table with entries such as utilize = "use"'),
        ('[deny]\njust = { mesage = "No." }', 'did you mean "message"?'),
        ('[deny]\n" " = "a"', "has a blank key"),
        ('[[overrides]]\npaths = ["unused/"]\nrules.fillers = "off"', 'did you mean "filler"?'),
    ],
)
def test_invalid_style_names_the_file_and_the_correction(project, settings, expected):
    project.write({"svw.toml": settings, "a.md": "The job runs daily.\n"})
    result = project.check()
    assert result.code == 2
    assert result.err.startswith("svw: error: svw.toml: ")
    assert expected in result.err


def test_name_of_a_setting_can_be_denied(project):
    project.write({"svw.toml": '[deny]\nDiff = "difference"\nallow = "let"', "a.md": "The diff is small.\n"})
    assert project.get_report()["findings"][0]["fix"]["text"] == "The difference is small."


def test_manual_example_reports_a_claim_that_a_task_is_easy(project):
    settings = re.search(r"## House style.*?```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
    project.write(dict.fromkeys(["a.md", "blog/a.md"], "Simply run the installer, it's easy.\n"))
    project.write({"svw.toml": settings})
    assert list_findings(project) == [("a.md", 1, "denied", "error"), ("blog/a.md", 1, "denied", "warning")]
