import pytest

import svw

SPOKEN = "It is gonna run."
WRITTEN = "The job runs daily at noon."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"<!-- svw ignore -->\n{SPOKEN}", []),
        (f"{SPOKEN}\n\n<!-- svw ignore -->\n{WRITTEN}", [(3, "svw ignore")]),
        (f"{SPOKEN} {WRITTEN} <!-- svw ignore -->", [(1, "svw ignore")]),
        (f"<!-- svw ignore[slang,emoji] -->\n{SPOKEN}", [(1, "svw ignore[emoji]")]),
        (f"<!-- svw off -->\n{WRITTEN}\n\n<!-- svw on -->\n{SPOKEN}", [(1, "svw off")]),
        (f"<!-- svw off -->\n{WRITTEN}\n\n{SPOKEN}", []),
        (f"<!-- svw ignore-file -->\n\n> {SPOKEN}", [(1, "svw ignore-file")]),
        ("<!-- svw ignore[denied] -->\nWe utilize it.", []),
        (SPOKEN, []),
    ],
)
def test_find_usage_reports_unused_directives(stub_model, text, expected):
    warnings = svw.Checker(stub_model, deny={"utilize": "use"}).find_usage(text).unused_directives
    assert [(warning.span.line, warning.message.split('"')[1]) for warning in warnings] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is cool. The job runs daily.", {"cool"}),
        ("Yeah, the cool job runs daily.", {"cool"}),
        ("It runs just before noon.", {"just  before"}),
        ("> It is cool.", set()),
    ],
)
def test_find_usage_reports_used_phrases(stub_model, text, expected):
    checker = svw.Checker(stub_model, allow=["cool", "daily", "just  before"], deny={"just": ""})
    assert checker.find_usage(text).used_phrases == expected


def test_redundant_exemptions_are_both_used(stub_model):
    usage = svw.Checker(stub_model, allow=["cool"]).find_usage("<!-- svw ignore -->\nIt is cool.")
    assert usage == svw.Usage([], frozenset({"cool"}))
