import json
import re
import sys
from itertools import pairwise

import pytest

from svw import RULES, Checker, Edit, Fix, Rewrite, Span
from svw.checking.exempting import Exempter
from svw.reports import FORMATS
from svw.reports.excerpts import excerpt_fix
from svw.reports.text import render_finding

SPOKEN = "Yeah, we're gonna wing it."
WRITTEN = "The job runs daily at noon."
MESSAGE = "Reword gonna. Reword Yeah."
DESCRIPTION = f"{MESSAGE} In “{SPOKEN}” (unsafe fix: “{SPOKEN[3:]}”)"
MALICIOUS_TEXT = "::error::Wow \x1b[2J \x9b \u202e 100% ##[stop-commands]x ##vso[task.complete] {0} [a]\\(b)."


@pytest.fixture(autouse=True)
def stub_fixes(monkeypatch):
    """Give each finding fixed messages and a fix, so that these tests do not depend on the lexicon's wording."""

    def attach_stub_fix(finding, prose):
        opening = Span.from_offsets(finding.start, finding.start + 3, prose.lines)
        return finding._replace(
            cues=tuple(cue._replace(message=f"Reword {cue.text}.") for cue in finding.cues),
            fix=Fix(finding.text.startswith("Wow"), finding.text[3:], (Edit(opening, ""),), "Remove the opening"),
            rewrites=(Rewrite("Remove the opening", opening, ""),),
        )

    monkeypatch.setattr(
        "svw.checking.checker.attach_rewrites",
        lambda findings, prose, *_: [attach_stub_fix(finding, prose) for finding in findings],
    )


@pytest.fixture
def repository(project):
    project.commit({"docs/a b.md": f"{WRITTEN}\n\nDone 🎉. {SPOKEN}\n"})
    return project


def test_text_report_shows_messages_cues_and_fix(repository, stub_model):
    assert repository.check().out.splitlines() == [
        "docs/a b.md:3:9: error[slang]: Reword gonna. (80% spoken)",
        "  | Yeah, we're gonna wing it.",
        "  | ^^^^        ^^^^^",
        "  = filler: Reword Yeah.",
        "  = unsafe fix: h, we're gonna wing it.",
        "",
        "svw check --fix --unsafe-fixes edits 1 sentence.",
        f"Checked 1 file and 3 sentences with model {stub_model.version}: 1 finding.",
    ]


def test_text_report_wraps_by_terminal_columns(stub_model):
    (finding,) = Checker(stub_model).check("The 漢字 in the cafe\u0301 are cool and they are gonna stay.")
    assert list(render_finding(finding, 34, colour=False))[1:5] == [
        "  | The 漢字 in the cafe\u0301 are cool",
        "  |                          ^^^^",
        "  | and they are gonna stay.",
        "  |              ^^^^^",
    ]
    assert next(render_finding(finding, 34, colour=True)).startswith("\x1b[1m:1:1\x1b[0m")


@pytest.mark.parametrize("padding", ["the job runs and ", "x"])
def test_text_report_cuts_long_sentence_around_cues(project, padding):
    project.write({"a.md": f"If {padding * 150} we are gonna wait, {padding * 150} yeah {padding * 150} ends."})
    lines = project.check().out.splitlines()
    underlined = [
        previous[slice(*carets.span())] for previous, line in pairwise(lines) for carets in re.finditer(r"\^+", line)
    ]
    assert (underlined, lines[1][:5]) == (["gonna", "yeah"], "  | …")
    assert len(lines) < 14 and max(map(len, lines)) <= 120
    assert "gonna wait" in project.get_report(format="gitlab")[0]["description"].partition(" In ")[2]


def test_excerpt_of_fix_shows_first_and_last_change():
    padding = "and the job runs " * 30
    excerpt = excerpt_fix(f"So {padding}gonna {padding}wait! {padding}", f"So {padding}will {padding}wait. {padding}")
    assert re.fullmatch(r"… [a-z ]+ will [a-z ]+ … [a-z ]+ wait\. [a-z ]+ …", excerpt)


def test_concise_report_has_one_line_for_each_finding(repository):
    repository.write({"docs/b.md": "Wow,\nit works."})
    assert repository.check("--format", "concise").out.splitlines() == [
        f"docs/a b.md:3:9: slang {MESSAGE} [unsafe fix]",
        "docs/b.md:1:1: filler Reword Wow. [fix]",
    ]


def test_statistics_count_findings_by_rule_and_phrase(repository):
    repository.write({"docs/b.md": "It is gonna run and gonna stop.\n\nWow, it works."})
    assert repository.check("--stats").out.split("\n\n")[1:3] == [
        "Findings  Fixable  Rule\n       2        2  slang\n       1        1  filler",
        "Findings  Rule          Phrase\n       2  slang         gonna\n       1  filler        yeah\n"
        "       1  filler        wow",
    ]


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("text", "warning[slang]"),
        ("text", "1 finding, including 1 warning."),
        ("concise", " [warning]"),
        ("json", '"severity": "warning"'),
        ("github", "::warning file="),
        ("sarif", '"level": "warning"'),
        ("gitlab", '"severity": "minor"'),
        ("rdjson", '"severity": "WARNING"'),
    ],
)
def test_reports_show_warning_severity(repository, monkeypatch, format, expected):
    assert expected not in repository.check("--format", format).out
    monkeypatch.setattr(
        Exempter,
        "review_findings",
        lambda _, document, findings: [item._replace(severity="warning") for item in findings],
    )
    assert expected in repository.check("--format", format).out


def test_json_report_has_findings_and_totals(repository, stub_model):
    report = repository.get_report()
    (finding,) = report.pop("findings")
    assert [finding[key] for key in ("path", "line", "column", "end_line", "end_column", "text", "score")] == [
        *("docs/a b.md", 3, 9, 3, 35, SPOKEN, -6.0)
    ]
    assert finding["rewrites"] == [
        {"title": "Remove the opening", "replacement": "", "line": 3, "column": 9, "end_line": 3, "end_column": 12}
    ]
    assert report == {
        "files": [{"path": "docs/a b.md", "sentences": 3, "findings": 1, "rate": 1 / 3}],
        "summary": {"files": 1, "sentences": 3, "findings": 1, "baselined": 0},
        **{"models": [stub_model.version], "errors": [], "warnings": []},
    }


def test_github_report_uses_repository_paths(repository, stub_model):
    repository.write({"docs/c,d.md": "Wow,\n9%."})
    tool = f"svw (model {stub_model.version})"
    assert repository.check("--format", "github", ".", "gone.md", cwd="docs").out.splitlines()[:3] == [
        f"::error file=docs/a b.md,line=3,endLine=3,col=9,endColumn=34,title=slang - {tool}::"
        f"{DESCRIPTION}%0A{RULES['slang'].url}",
        f"::error file=docs/c%2Cd.md,line=1,endLine=2,title=filler - {tool}::"
        f"Reword Wow. In “Wow, 9%25.” (fix: “, 9%25.”)%0A{RULES['filler'].url}",
        "::error title=svw::gone.md: No such file or directory",
    ]


def test_gitlab_report_has_issue_fields(repository, stub_model):
    (issue,) = repository.get_report(repository.directory / "docs", format="gitlab")
    assert issue == {
        "description": DESCRIPTION,
        "check_name": "slang",
        "content": {"body": f"{RULES['slang'].summary} See {RULES['slang'].url}"},
        "engine_name": f"svw (model {stub_model.version})",
        "fingerprint": "593465a750d24f19ff37fc554df839c2",
        "severity": "major",
        "location": {"path": "docs/a b.md", "lines": {"begin": 3, "end": 3}},
    }


def test_fingerprints_are_unique_and_survive_moves(repository):
    (before,) = [issue["fingerprint"] for issue in repository.get_report(format="gitlab")]
    repository.write({"docs/a b.md": SPOKEN.replace(" ", "\n") + f"\n\n{SPOKEN}", "docs/b.md": SPOKEN})
    after = [issue["fingerprint"] for issue in repository.get_report(format="gitlab", cwd="docs")]
    assert (after[0], len(set(after))) == (before, 3)


def test_rdjson_report_counts_columns_in_bytes(repository):
    repository.write({"docs/a b.md": f"\ufeffWow.\n\nDone 🎉. {SPOKEN} Wow °."})
    diagnostics = repository.get_report(format="rdjson")["diagnostics"]
    ranges = [diagnostic["location"]["range"] for diagnostic in diagnostics]
    assert [(span["start"]["column"], span["end"]["column"]) for span in ranges] == [(4, 8), (12, 38), (39, 46)]
    start = {"line": 3, "column": 12}
    assert diagnostics[1] == {
        "message": DESCRIPTION,
        "location": {"path": "docs/a b.md", "range": {"start": start, "end": {"line": 3, "column": 38}}},
        "severity": "ERROR",
        "code": {"value": "slang", "url": RULES["slang"].url},
        "suggestions": [{"range": {"start": start, "end": {"line": 3, "column": 15}}, "text": ""}],
    }


def test_sarif_report_has_rule_location_fix_and_fingerprint(repository, stub_model):
    (run,) = repository.get_report(format="sarif")["runs"]
    (result,) = run["results"]
    assert (run["columnKind"], run["tool"]["driver"]["properties"]) == (
        "unicodeCodePoints",
        {"models": [stub_model.version]},
    )
    assert (result["ruleId"], result["level"], result["message"]) == ("slang", "error", {"text": DESCRIPTION})
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (rule["id"], rule["helpUri"]) == ("slang", RULES["slang"].url)
    assert RULES["slang"].examples[0].after in rule["help"]["text"]
    (fix,) = result["fixes"]
    assert (fix["properties"], len(fix["artifactChanges"][0]["replacements"])) == ({"safe": False}, 1)
    (issue,) = repository.get_report(format="gitlab")
    assert result["partialFingerprints"] == {"primaryLocationLineHash": issue["fingerprint"]}
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "docs/a%20b.md"},
        "region": {"startLine": 3, "startColumn": 9, "endLine": 3, "endColumn": 35},
    }


@pytest.mark.parametrize(("limit", "expected_lines"), [(3, [1, 3, 5]), (2, [3, 1, 5])])
def test_sarif_report_over_github_limit_sorts_by_confidence_and_warns(project, monkeypatch, limit, expected_lines):
    monkeypatch.setattr("svw.reports.sarif.MAX_DISPLAYED_RESULTS", limit)
    project.write({"a.md": f"It is cool.\n\n{SPOKEN}\n\nIt is cool."})
    output = project.check("--format", "sarif")
    locations = [result["locations"][0] for result in json.loads(output.out)["runs"][0]["results"]]
    assert [location["physicalLocation"]["region"]["startLine"] for location in locations] == expected_lines
    assert ("svw: warning: the SARIF report has 3 results" in output.err) == (limit == 2)


def test_sarif_report_matches_schema(repository, shared):
    from jsonschema import Draft4Validator

    validator = Draft4Validator(json.loads((shared / "conformance/sarif-schema-2.1.0.json").read_text("utf-8")))
    repository.write({"malicious.txt": MALICIOUS_TEXT, "warned.md": "<!-- svw what -->"})
    for paths in ([".", "malicious.txt", "gone.md"], ["warned.md"]):
        report = repository.get_report(*paths, format="sarif")
        validator.validate(report)
        assert report["$schema"] == validator.schema["id"]
        assert report["runs"][0]["invocations"][0]["executionSuccessful"] == ("gone.md" not in paths)


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "html"])
def test_reports_escape_sentences_and_file_names(project, format):
    name = "a.txt" if sys.platform == "win32" else "::notice::\x1b[2J\n::notice::.txt"
    project.write({name: MALICIOUS_TEXT})
    result = project.check("--format", format, "--max-rate", "0", name, "gone\n::notice::")
    assert "Wow" in result.out
    for line in (result.out + result.err).split("\n"):
        assert line.isprintable()
        assert not re.search(r"##\w*\[", line)
        assert not line.lstrip().startswith("::") or line.startswith(("::error file=", "::error title=svw::gone%0A"))
