from pathlib import Path

import pytest

import svw
from svw import cli
from svw.rules import RULES

MANUAL = Path(__file__).parents[3] / "docs" / "rules.md"


def test_rules_explains_one_rule(capsys):
    assert cli.main(["rules", "Exclamation"]) == 0
    assert capsys.readouterr().out == (
        "exclamation\n  Exclamation marks. Advice: end the sentence with a period.\n\n"
        "    - Now the tests pass!\n    + Now the tests pass.\n"
    )


def test_rules_lists_every_rule(capsys):
    assert cli.main(["rules"]) == 0
    assert [line for line in capsys.readouterr().out.splitlines() if line[:1].isalpha()] == list(RULES)


def test_unknown_rule_gets_a_suggestion(capsys):
    assert cli.main(["rules", "fillers"]) == 2
    assert capsys.readouterr().err == 'svw: error: unknown rule "fillers"; did you mean "filler"?\n'


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_manual_has_the_text_of_each_rule(rule):
    section = f"### {rule.name} {rule.description} ```diff {rule.format_examples()} ```"
    assert " ".join(section.split()) in " ".join(MANUAL.read_text("utf-8").split())


@pytest.mark.parametrize("name", sorted(RULES.keys() - {"spoken-style"}))
def test_examples_are_the_fixes_of_their_rule(name):
    checker = svw.Checker(deny={"utilize": "use"})
    examples = RULES[name].examples
    assert {finding.rule for example in examples for finding in checker.check(example.before)} == {name}
    assert [checker.fix(example.before, unsafe=True) for example in examples] == [item.after for item in examples]
