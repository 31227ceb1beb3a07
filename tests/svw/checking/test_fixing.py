import subprocess
import sys

import pytest

from svw import Checker
from svw.checking.fixing import MAX_SENTENCE_LENGTH
from svw.rules import apply_edits

SPOKEN = "Yeah, we're gonna wait, I guess."


def test_fix_makes_all_edits_and_carries_its_safe_subset(stub_model):
    (finding,) = Checker(stub_model).check(SPOKEN)
    fix, safe_fix = finding.get_fix(unsafe=True), finding.get_fix()
    assert (fix.safe, fix.text) == (False, "We're going to wait, I think.")
    assert (safe_fix.safe, safe_fix.text) == (True, "We're going to wait, I guess.")
    assert [apply_edits(SPOKEN, item.edits) for item in (fix, safe_fix)] == [fix.text, safe_fix.text]
    assert [SPOKEN[: span.start] + text + SPOKEN[span.end :] for _, span, text in finding.rewrites] == [
        fix.text,
        safe_fix.text,
    ]


def test_fix_serializes_its_edits_with_source_positions(stub_model):
    (finding,) = Checker(stub_model).check("Text.\n\n- We're\n  gonna run `it`.")
    edit = {"replacement": "going to", "line": 4, "column": 3, "end_line": 4, "end_column": 8}
    assert finding.to_dict()["fix"] == {"safe": True, "text": "We're going to run `it`.", "edits": [edit]}


def test_title_has_the_confidence_that_the_checker_gives(stub_model):
    checker = Checker(stub_model)
    (finding,) = checker.check("Yeah, the yahoo test ran.")
    (remaining,) = checker.check(finding.fix.text)
    assert finding.fix.title == f'Drop "Yeah" (then {remaining.confidence:.0%} spoken)'


def test_title_excludes_a_quotation_when_the_fix_clears_the_finding(stub_model):
    checker = Checker(stub_model)
    (finding,) = checker.check('He said "wow, cool, yeah" and we are gonna agree.')
    assert finding.fix.title == 'Change "gonna" to "going to" (then 50% spoken)'
    assert checker.check(finding.fix.text) == []


def test_match_without_value_is_neither_a_cue_nor_edited(stub_model):
    (finding,) = Checker(stub_model).check("Well, the yahoo test ran.")
    assert ([(cue.text, cue.rule) for cue in finding.cues], finding.fix) == ([("yahoo", "spoken-style")], None)


def test_cue_without_fix_has_advice(stub_model):
    (finding,) = Checker(stub_model, threshold=0.52).check("There is too much stuff.")
    assert (finding.rule, finding.message, finding.fix) == ("vague", '"stuff" is vague: name the thing.', None)


@pytest.mark.parametrize("deny", [{"foo": "yahoo"}, {"foo": "bar", "bar": {"message": "No."}}])
def test_replacement_that_would_be_reported_is_not_offered(stub_model, deny):
    (finding,) = Checker(stub_model, deny=deny).check("Run the foo test.")
    assert finding.fix is None


def test_other_edits_remain_when_one_would_add_a_cue(stub_model):
    (finding,) = Checker(stub_model, deny={"foo": "yahoo"}).check("Yeah, we're gonna run the foo test.")
    assert finding.fix.text == "We're going to run the foo test."


def test_fix_preserves_allowed_phrases(stub_model):
    checker = Checker(stub_model, allow=["gonna", "we're"])
    assert checker.fix("Yeah, we're gonna be a yahoo.", unsafe=True) == "We're gonna be a yahoo."


def test_sentence_over_the_length_limit_has_no_fix(stub_model):
    (finding,) = Checker(stub_model).check("We're gonna run and " * (MAX_SENTENCE_LENGTH // 10) + "stop.")
    assert finding.fix is None


def test_batch_gives_each_document_its_own_fixes(stub_model):
    checker, texts = Checker(stub_model), [SPOKEN, "It runs.", "Yeah, it is gonna stop, I guess.", f"- {SPOKEN}"]
    fixes = [[finding.fix for finding in findings] for findings in checker.check_many(texts)]
    assert fixes == [[finding.fix for finding in checker.check(text)] for text in texts]
    assert all(fixes[0] + fixes[2] + fixes[3])


def test_default_model_fixes_gonna_in_a_sentence_that_stays_flagged():
    assert Checker().fix("Well, you're gonna do it!") == "You're going to do it."


def test_clean_document_imports_no_rules(stub_model_file):
    check = f"svw.Checker({str(stub_model_file)!r}).check('The job runs daily.')"
    script = f"import sys, svw; {check}; print([name for name in sys.modules if name.startswith('svw.rules')])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
