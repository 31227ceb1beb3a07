import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import svw
from svw.checking.phrase_index import PhraseIndex
from svw.rules import find_matches
from svw.rules.lexicon import load_lexicon
from svw.rules.prefilter import RULE_MARKS, RulePrefilter
from svwcore import InputError, LimitError, TextTypeError

DENY = {"utilize": "use", "simply": "", "just": {"message": "Say what the step is."}, "in order to": "to"}


def get_cues(checker, text, format="markdown"):
    return [sorted((cue.text, cue.rule) for cue in finding.cues) for finding in checker.check(text, format)]


@pytest.fixture(scope="module")
def checker(stub_model):
    return svw.Checker(stub_model, deny=DENY)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We utilize a cache.", ["utilize"]),
        ("UTILIZE it, or Simply wait.", ["Simply", "UTILIZE"]),
        ("Wait in\n*order*  to retry.", ["in order to"]),
        ("# Utilize", ["Utilize"]),
        ("Das ist ja just so, oder nicht?", ["just"]),
        ("Use just-in-time builds.", ["just"]),
        ("Adjust and justify the utilizer.", []),
        ("Run `just` or see https://example.org/just now.", []),
        ("Wait in order.\n\nTo retry, wait.", []),
        ('Do not write "simply" here.', []),
        ("> We utilize a cache.", []),
        ("<!-- svw ignore -->\nWe utilize a cache.", []),
        ("<!-- svw ignore[denied] -->\nWe utilize a cache.", []),
        ("<!-- svw ignore[slang] -->\nWe utilize a cool cache.", ["utilize"]),
    ],
)
def test_deny_reports_entire_words_in_any_case(checker, text, expected):
    assert get_cues(checker, text) == ([[(phrase, "denied") for phrase in expected]] if expected else [])


def test_denied_finding_has_rule_message_and_status(checker):
    (finding,) = checker.check("Then just wait.")
    assert (finding.rule, finding.severity, finding.fix) == ("denied", "error", None)
    assert "Say what the step is." in finding.message
    assert [sentence.status for sentence in checker.sentences("Then just wait. It ends.")] == ["flagged", "passed"]


def test_denied_phrase_joins_the_cues_of_a_flagged_sentence(checker):
    assert get_cues(checker, "We are gonna utilize it.") == [[("gonna", "slang"), ("utilize", "denied")]]


def test_longest_denied_phrase_wins(stub_model):
    checker = svw.Checker(stub_model, deny={"log": "journal", "log in": "sign in"})
    assert checker.fix("Log in to read the log.", unsafe=True) == "Sign in to read the journal."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Utilize the cache.", "Use the cache."),
        ("Simply run the installer.", "Run the installer."),
        ("You can simply utilize it in order to wait.", "You can use it to wait."),
        ("Use the simply-typed calculus in utilize.py now.", None),
        ("# Utilize the cache", None),
    ],
)
def test_denied_replacement_is_an_unsafe_fix(checker, text, expected):
    assert (checker.fix(text), checker.fix(text, unsafe=True)) == (text, expected or text)


def test_denied_phrase_inside_its_replacement_is_not_reported(stub_model):
    checker = svw.Checker(stub_model, deny={"github": "GitHub", "node": "Node.js", "repo": "git repo"})
    fixed = checker.fix("The repo on Github needs node to build.", unsafe=True)
    assert (fixed, checker.check(fixed)) == ("The git repo on GitHub needs Node.js to build.", [])


def test_always_reports_only_its_rule_under_the_threshold(stub_model):
    checker = svw.Checker(stub_model, always=["emoji"])
    assert get_cues(checker, "The release is ready! 🎉\n\nThe job runs!") == [[("🎉", "emoji")]]
    assert get_cues(checker, "🎉") == [[("🎉", "emoji")]]


@pytest.mark.parametrize("rule", sorted(svw.RULES.keys() - {"denied", "spoken-style"}))
def test_always_reports_the_examples_of_each_rule(stub_model, rule):
    texts = [example.before for example in svw.RULES[rule].examples]
    findings = svw.Checker(stub_model, threshold=1, always=[rule]).check_many(texts)
    assert [[finding.rule for finding in items] for items in findings] == [[rule]] * len(texts)


@pytest.mark.parametrize("emoji", [":)", ";-)", "=)", "^_^", "xD", "\\o/", ":tada:", "⭐", "✅"])
def test_always_reports_each_form_of_emoji(stub_model, emoji):
    assert len(svw.Checker(stub_model, always=["emoji"]).check(f"The release is ready {emoji}", "text")) == 1


def test_lexicon_phrases_contain_the_marks_of_their_rules():
    entries = [(line.split()[0], line[line.index("[") : line.index("]")]) for line in load_lexicon().entry_lines]
    marked_entries = [(rule, re.sub("<emo.*?>", "🎉", phrase)) for rule, phrase in entries if rule in RULE_MARKS]
    assert marked_entries
    assert [phrase for rule, phrase in marked_entries if not re.search(RULE_MARKS[rule], phrase)] == []


@pytest.mark.parametrize("rule", ["slang", "filler", "aside", "vague", "intensifier"])
def test_prefilter_accepts_matching_sentences_and_rejects_plain_ones(rule):
    sentences = [example.before for example in svw.RULES[rule].examples]
    sentences += ["Delete 'em all.", "Well, that’s pretty much it, I guess.", "BTW, it is really super fast (ugh)."]
    matching = [sentence for sentence in sentences if any(match.rule == rule for match in find_matches(sentence))]
    prefilter = RulePrefilter([rule])
    assert matching
    assert list(filter(prefilter.may_match, [*matching, "The job runs daily at noon."])) == matching


def test_allow_takes_precedence_over_deny_and_always(stub_model):
    checker = svw.Checker(stub_model, allow=["just before", "Yahoo!"], deny=DENY, always=["exclamation"])
    assert get_cues(checker, "It runs just before noon. Sign in to Yahoo!") == []
    assert get_cues(checker, "Just wait until just before noon.") == [[("Just", "denied")]]


def test_rule_that_is_off_gives_no_evidence(stub_model):
    checker = svw.Checker(stub_model, rules={"slang": "off"})
    assert checker.check("It is gonna run.") == []
    (finding,) = checker.check("Yeah, it is gonna run.")
    assert (finding.score, [cue.rule for cue in finding.cues]) == (-2.0, ["filler"])
    assert checker.fix("Yeah, it is gonna run.", unsafe=True) == "It is gonna run."


def test_off_takes_precedence_over_always_and_deny(stub_model):
    checker = svw.Checker(stub_model, rules={"emoji": "off", "denied": "off"}, always=["emoji"], deny=DENY)
    assert checker.check("We utilize it. 🎉") == []


def test_denied_phrase_is_reported_although_its_own_rule_is_off(stub_model):
    checker = svw.Checker(stub_model, rules={"slang": "off"}, deny={"gonna": "going to"})
    assert get_cues(checker, "It is gonna run.") == [[("gonna", "denied")]]


def test_default_rule_off_reports_only_named_cues(stub_model):
    text = "It is on the yahoo server. It is gonna run on the yahoo server."
    assert get_cues(svw.Checker(stub_model), text)[0] == [("yahoo", "spoken-style")]
    assert get_cues(svw.Checker(stub_model, rules={"spoken-style": "off"}), text) == [[("gonna", "slang")]]


def test_severity_is_error_if_any_cue_is(stub_model):
    findings = svw.Checker(stub_model, rules={"slang": "warning"}).check("It is gonna run. Yeah, it is gonna run.")
    assert [(finding.rule, finding.severity) for finding in findings] == [("slang", "warning"), ("slang", "error")]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"rules": {"slagn": "off"}}, InputError, 'rules: unknown rule "slagn"; did you mean "slang"?'),
        ({"rules": {"slang": "warn"}}, InputError, 'rules.slang: unknown level "warn"; did you mean "warning"?'),
        ({"rules": {"slang": False}}, InputError, "choose from error, off, warning"),
        ({"rules": ["slang"]}, TextTypeError, "rules must map"),
        ({"always": ["emojis"]}, InputError, 'always: unknown rule "emojis"; did you mean "emoji"?'),
        ({"always": ["spoken-style"]}, InputError, "lower the threshold"),
        ({"always": "emoji"}, TextTypeError, "always must be a list, such as ['emoji']"),
        ({"deny": ["just"]}, TextTypeError, "deny must map"),
        ({"deny": {"just": {"mesage": "No."}}}, InputError, 'unknown key "mesage"; did you mean "message"?'),
        ({"deny": {"just": True}}, InputError, 'deny "just" must be a replacement'),
        ({"deny": {" ": ""}}, InputError, "cannot match"),
        ({"deny": {"`just`": ""}}, InputError, "cannot match"),
        ({"deny": {"a " * 100_001: ""}}, LimitError, "200,000 characters"),
    ],
)
def test_checker_rejects_invalid_style(stub_model, options, error, message):
    with pytest.raises(error, match=re.escape(message)):
        svw.Checker(stub_model, **options)


WORD_LISTS = st.lists(st.sampled_from(["a", "b", "ab", "é", "!"]), max_size=5)


@given(st.lists(WORD_LISTS.filter(bool).map(" ".join), min_size=1, unique=True), st.lists(WORD_LISTS.map(" ".join)))
def test_phrase_index_agrees_with_regular_expressions(phrases, texts):
    expected = [
        [text_index, match.start(), match.start() + len(phrase), phrase_index]
        for text_index, text in enumerate(texts)
        for phrase_index, phrase in enumerate(phrases)
        for match in re.finditer(rf"(?<!\S)(?={phrase}(?!\S))", text)
    ]
    assert sorted(PhraseIndex(phrases).find_phrases([text.upper() for text in texts])) == sorted(expected)


def test_deny_locates_findings_across_batches(checker):
    texts = ["The job runs daily at noon. " * 3000 + "We utilize it.", "", "Just wait."] * 2
    columns = [[finding.column for finding in findings] for findings in checker.check_many(texts)]
    assert columns == [[84_001], [], [1]] * 2
