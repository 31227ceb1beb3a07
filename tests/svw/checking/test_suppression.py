import pytest

import svw

SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily at noon."


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        ("markdown", f"- {SPOKEN}\n  <!-- svw off -->\n- {SPOKEN}\n  <!-- svw on -->\n- {SPOKEN}", ["1:3", "5:3"]),
        ("markdown", f"<!-- svw ignore -->\n{SPOKEN}\n\n{SPOKEN}", ["4:1"]),
        ("markdown", f"<!-- svw ignore -->\n\n{SPOKEN} {SPOKEN}\n\n{SPOKEN}", ["5:1"]),
        ("markdown", f"<!-- svw ignore --> {SPOKEN}\n\n{SPOKEN}", ["3:1"]),
        ("markdown", f"{SPOKEN} {SPOKEN} <!-- svw ignore --> {SPOKEN}", ["1:1", "1:93"]),
        ("markdown", f"Yeah, <!-- svw ignore --> we're gonna. {SPOKEN}", ["1:40"]),
        ("markdown", f"{SPOKEN}\n\n<!-- svw ignore -->", ["1:1"]),
        ("markdown", f"`<!-- svw off -->`\n\n```\n<!-- svw ignore-file -->\n```\n\n{SPOKEN}", ["7:1"]),
        ("markdown", f"{SPOKEN}\n\n<!-- svw off -->\n\n{SPOKEN}\n\n<!-- svw off -->\n\n{SPOKEN}", ["1:1"]),
        ("markdown", f"{SPOKEN} <!-- svw off -->{SPOKEN}<!-- svw on --> {SPOKEN}", ["1:1", "1:104"]),
        ("markdown", f"<!-- svw on -->\n\n{SPOKEN}", ["3:1"]),
        ("markdown", f"{SPOKEN}\n\n<!-- svw ignore-file -->\n\n<!-- svw on -->\n\n{SPOKEN}", []),
        ("markdown", f"<!--SVW Ignore: a customer's words-->\r\n{SPOKEN}\r\n\r\n{SPOKEN}", ["4:1"]),
        ("markdown", f"<!-- svw: off -->\n{SPOKEN}\n\n<!-- svw-on -->\n{SPOKEN}", ["5:1"]),
        ("markdown", f"<!-- Checked by svw in CI. -->\n{SPOKEN}\n\n<!-- svwcore off -->\n{SPOKEN}", ["2:1", "5:1"]),
        ("mdx", f"{{/* svw ignore */}}\n\n{SPOKEN}\n\n{SPOKEN}", ["5:1"]),
        ("rst", f".. svw ignore\n\n{SPOKEN}\n\n{SPOKEN}", ["5:1"]),
        ("html", f"<!-- svw ignore -->\n<p>{SPOKEN}</p>\n<p>{SPOKEN}</p>", ["3:4"]),
        ("asciidoc", f"// svw ignore\n{SPOKEN}\n\n{SPOKEN}", ["4:1"]),
        ("latex", f"{SPOKEN} % svw ignore\n{SPOKEN}", ["2:1"]),
        ("python", f'# svw ignore\ndef f():\n    """{SPOKEN}"""\ndef g():\n    """{SPOKEN}"""', ["5:8"]),
    ],
)
def test_directives_suppress_findings(stub_model, format, text, expected):
    result = svw.Checker(stub_model).check_document(text, format)
    assert [f"{finding.line}:{finding.column}" for finding in result.findings] == expected
    assert result.warnings == []


def test_unknown_directive_warns_and_suppresses_nothing(project):
    project.write({"a.md": f"{WRITTEN}\n\n<!-- svw ingore -->\n{SPOKEN}"})
    assert project.get_finding_locations() == ["a.md:4:1"]
    assert project.check().err == (
        'svw: warning: a.md:3:1: unknown directive "ingore"; '
        'the known ones are "svw ignore", "svw off", "svw on", "svw ignore-file"\n'
    )


@pytest.mark.parametrize(
    ("reason", "warning_count"),
    [("file", 1), ("FILE: generated", 1), ("this whole page", 1), ("all", 1), ("file names are chatty", 0)],
)
def test_ignore_with_file_scope_as_reason_warns(stub_model, reason, warning_count):
    result = svw.Checker(stub_model).check_document(f"<!-- svw ignore {reason} -->\n{SPOKEN}\n\n{SPOKEN}")
    assert [finding.line for finding in result.findings] == [4]
    assert ["svw ignore-file" in warning.message for warning in result.warnings] == [True] * warning_count


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<!-- svw ignore[slang] -->\nIt is gonna run.\n\nIt is gonna run.", [(4, ["slang"])]),
        ("<!-- svw ignore[slang] -->\nYeah, it is gonna run.", [(2, ["filler"])]),
        ("<!-- svw ignore[Slang, filler]: a quote -->\nYeah, it is gonna run.", []),
        ("It is gonna run. <!-- svw ignore [emoji] -->", [(1, ["slang"])]),
        ("It is gonna run. <!-- svw ignore [a customer's words] -->", []),
        ("Yeah, it is gonna run.\n\n<!-- svw ignore-file[filler] -->", [(1, ["slang"])]),
        ("<!-- svw off[slang,filler] -->\n\n<!-- svw on[slang] -->\nYeah, it is gonna run.", [(4, ["slang"])]),
        ("<!-- svw off[slang] -->\nIt is gonna run.\n\n<!-- svw on -->\nIt is gonna run.", [(5, ["slang"])]),
        ("<!-- svw ignore[spoken-style] -->\nIt is on the yahoo server.", []),
        ("<!-- svw ignore -->\n- It is gonna run.\n- It is gonna run.\n\nIt is gonna run.", [(5, ["slang"])]),
    ],
)
def test_directive_with_rules_suppresses_only_those(stub_model, text, expected):
    result = svw.Checker(stub_model).check_document(text)
    assert [(finding.line, [cue.rule for cue in finding.cues]) for finding in result.findings] == expected
    assert result.warnings == []


@pytest.mark.parametrize(
    ("suffix", "message"),
    [("[slagn]", 'did you mean "slang"?'), ("[]", "expected rule names"), ("[slang", "expected rule names")],
)
def test_invalid_rule_list_warns_and_suppresses_nothing(stub_model, suffix, message):
    result = svw.Checker(stub_model).check_document(f"<!-- svw ignore{suffix} -->\nIt is gonna run.")
    assert (len(result.findings), [message in warning.message for warning in result.warnings]) == (1, [True])


@pytest.mark.parametrize("directive", ["ignore", "ignore-file", "off", "ignore[slang]", "ingore"])
def test_directives_option_disables_every_directive(stub_model, directive):
    result = svw.Checker(stub_model, directives=False).check_document(f"<!-- svw {directive} -->\nIt is gonna run.")
    assert (len(result.findings), result.warnings) == (1, [])
