import re

import pytest

from svw.rules import RULES, find_matches, tokens
from svw.rules.lexicon import EXEMPT_RULE, LEXICON_PATH, Lexicon, load_lexicon

LEXICON = load_lexicon()
ENTRIES = [entry for key in sorted(LEXICON.first_keys) for entry in LEXICON.get_entries(key)]

SAFE_FIXES = {
    "Well, it works.": "It works.",
    "Well, okay, so we wait.": "We wait.",
    "Well, npm is slow.": "npm is slow.",
    "Well, setup.py is gone.": "setup.py is gone.",
    "Well, `make` is slow.": "`make` is slow.",
    "well, it works": "it works",
    "Great, now the tests pass!": "Now the tests pass.",
    "We're not gonna wait.": "We're not going to wait.",
    "We’re\xa0gonna wait.": "We’re\xa0going to wait.",
    "I\xa0mean, it’s slow.": "It’s slow.",
    "Lemme check the log.": "Let me check the log.",
    "Go ahead and restart it.": "Restart it.",
    "What the heck is a monad?": "What is a monad?",
    "It is, well, slow.": "It is slow.",
    "It works. 🎉": "It works.",
    "The tests pass :)": "The tests pass.",
    "The tests pass! :-)": "The tests pass.",
    "The tests pass :)!": "The tests pass.",
}
UNSAFE_FIXES = {
    "The cache is kind of thread-safe.": "The cache is more or less thread-safe.",
    "The operation is basically atomic.": "The operation is essentially atomic.",
    "It is kinda slow.": "It is somewhat slow.",
    "It is kind of an odd name.": "It is a somewhat odd name.",
    "It fails, I guess.": "It fails, I think.",
    "It is not really fast.": "It is not particularly fast.",
    "You really don't need any of that stuff.": "You don't need any of that.",
    "It is a weird name.": "It is an unusual name.",
    "An awesome tool is a pretty easy win.": "An excellent tool is a fairly easy win.",
    "A hacky patch landed.": "An inelegant patch landed.",
    "There's a bunch of options.": "There are many options.",
    "It needs a bunch of memory.": "It needs a lot of memory.",
    "We learn new stuff.": "We learn new things.",
    "She grabs the lock.": "She gets the lock.",
    "It is, like, slow.": "It is slow.",
    "It is slow, IMHO.": "It is slow, in my opinion.",
    "The list is sorted, right?": "The list is sorted.",
    "The result is…not equal.": "The result is not equal.",
    "But... it fails.": "But it fails.",
    "So a retry helps.": "A retry helps.",
    "It isn't really a cache.": "It isn't exactly a cache.",
    "We set lots of flags.": "We set many flags.",
    "Awesome! It compiles.": "It compiles.",
    "It compiles. Awesome! Run it.": "It compiles. Run it.",
    "It compiles. Awesome! Great!": "It compiles.",
}


@pytest.mark.parametrize(("before", "after"), SAFE_FIXES.items())
def test_safe_fix(checker, before, after):
    assert checker.fix(before) == after


@pytest.mark.parametrize(("before", "after"), UNSAFE_FIXES.items())
def test_unsafe_fix(checker, before, after):
    assert checker.fix(before, unsafe=True) == after
    assert checker.fix(before) == before


@pytest.mark.parametrize(
    "sentence",
    [
        "Pretty printing is off by default.",
        "Use pretty printing.",
        "This kind of lock works well.",
        "Well-formed input is totally ordered.",
        "It was kind of Ada to help.",
        "OK, Cancel and Apply are buttons.",
        "Let the device cool down.",
        "Call the super method.",
        "Install Font Awesome and the Shoulda gem.",
        "Pass --really or edit stuff.txt in /tmp/stuff.",
        "Run `well, gonna` as described at https://example.org/stuff!x.",
        "Sign in to Yahoo!",
        "The arguments are a, b, ..., z.",
        "So that it restarts, set the flag.",
        "The best way too often fails.",
    ],
)
def test_literal_usage_has_no_match(sentence):
    assert find_matches(sentence) == []


@pytest.mark.parametrize(
    "sentence",
    [
        "We gonna wait.",
        "The stuff that breaks is old.",
        "There is too much stuff.",
        "Passing tests show ✅",
        "React with 🎉",
        "It was made with ❤️ in Paris.",
        "Buy apples, pears, plums...",
        "Awesome!",
    ],
)
def test_match_has_no_fix_in_ambiguous_context(checker, sentence):
    (finding,) = checker.check(sentence)
    assert finding.fix is None


def test_entries_have_known_rules_and_classes():
    assert {entry.rule for entry in ENTRIES} == RULES.keys() - {"denied", "spoken-style"} | {EXEMPT_RULE}
    text = LEXICON_PATH.read_text("utf-8")
    built_in_classes = {value for name, value in vars(tokens).items() if name.isupper() and str(value).startswith("<")}
    assert set(re.findall(r"<[a-z-]+>", text)) == {*re.findall(r"(?m)^<\S+>", text), *built_in_classes}


def test_no_replacement_is_a_cue():
    replacements = {entry.replacement for entry in ENTRIES if entry.replacement}
    assert [text for text in sorted(replacements) if find_matches(f"We note {text} here")] == []


@pytest.mark.parametrize("line", ["slang gonna -> going to", "slang [] -> x"])
def test_entry_without_phrase_is_quoted_in_the_error(line):
    with pytest.raises(ValueError, match=re.escape(repr(line))):
        Lexicon(line)
