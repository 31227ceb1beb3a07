"""Contexts in which an edit would change meaning, grammar or a link."""

import pytest

import svw


@pytest.mark.parametrize(
    "sentence",
    [
        # "go ahead" is the main verb.
        "Once it's approved, you can go ahead and we'll do the rest.",
        "If the checks pass, the deploy can go ahead and you'll get an email.",
        "If the light is green, go ahead and if not, stop.",
        "The migration will go ahead and then lock the table.",
        # The mark belongs to a token, a label or a quotation.
        "To quit without saving, type :q!",
        "Quit with :wq!",
        "The default password is Secret123!",
        "The number of orderings is n!",
        "The number of orderings is (n - 1)!",
        "In Ruby you just call save!",
        "Click Got it!",
        "Choose **Got it!**",
        'He said "that is all!',
        # The opener is an answer.
        "Is it thread-safe? Yeah, but only on Linux.",
        "# Can I delete it?\n\nOkay, make a backup first.",
        # A lower-case name would get a capital.
        "Okay, kubectl prints the pods.",
        "Well, self is None here.",
        "Well, stdout is closed.",
        "Well, pump and tank are monitored.",
        # A period would end a question.
        "We have, and isn't that a fine thing!!",
        "Can you believe it!",
        "Man is it slow, or is it slow!",
        "Wanna try it!",
        "Is it left, right?",
        "How cool is that!",
        "Does it work :)",
        # The emoji is a complement.
        "The smiley is written :)",
        "Tier 1 platforms are marked 👍",
        # The opener is part of the clause.
        "Oh, the hypocrisy.",
        "Anyway you do it, it works.",
        "So, you can see, controls are not enough.",
        "Now, the limit is 5, but it will be 10.",
        # The emoticon closes a parenthesis.
        "These are common (especially the latter two :-).",
        "It merges sooner (smaller conflicts ;-), and it keeps the history.",
        # A replacement would have another sense.
        "The part where this stuff about blocks appears is unclear.",
        "If you're nuts, you can switch it off.",
        "We want to be cool like Swift.",
        # The ellipsis is syntax.
        "The slice is a[1:] and ... means all axes.",
        # The phrase has its literal sense.
        "The pattern is literally interpreted.",
        "We set a bit higher up in the register.",
        "You need a cool dry room.",
        "It uses the font awesome icons.",
        "Install the awesome window manager.",
        "The head over to the left moves.",
        "I guess the password and the server checks it.",
        "I gotta new laptop.",
        "It holds a bunch of 10,000 items.",
        "Your mileage may vary (literally, with the distance).",
    ],
)
def test_sentence_has_no_fix(checker, sentence):
    assert checker.fix(sentence, unsafe=True) == sentence


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("You can go ahead and restart it.", "You can restart it."),
        ("So here you can use an enum.", "Here you can use an enum."),
        ("The thing is... where's our message?", "The thing is — where's our message?"),
        ("And they are... except for accessors.", "And they are — except for accessors."),
        ("It has a fixed length (yuck).", "It has a fixed length."),
        ("It runs on Linux!", "It runs on Linux."),
    ],
)
def test_fix_is_unsafe(checker, before, after):
    assert (checker.fix(before), checker.fix(before, unsafe=True)) == (before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Okay, kubectl is gonna print it!", "Okay, kubectl is going to print it."),
        ("Well, can you believe it!", "Can you believe it!"),
        ("What we need is time!", "What we need is time."),
        ("Do it now!", "Do it now."),
        ("**It works now!**", "**It works now.**"),
        ("Why is it slow? Well, the cache is empty.", "Why is it slow? The cache is empty."),
    ],
)
def test_other_edits_remain_safe(checker, before, after):
    assert checker.fix(before) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Go read the stuff_ page, folks!", "Go read the stuff_ page."),
        ("Well, it is cool_, you know!", "It is cool_."),
        ("Well, help_ is gonna help!", "Well, help_ is going to help."),
        ("It has a bunch_ of flags.", "It has a bunch_ of flags."),
    ],
)
def test_fix_preserves_rst_reference_without_backticks(checker, before, after):
    assert checker.fix(before, "rst", unsafe=True) == after


@pytest.mark.parametrize(
    "sentence",
    ["It is not simply a script.", "It isn't simply a script.", "Put simply, it is a map.", "Put it simply."],
)
def test_denied_phrase_is_not_deleted_where_the_clause_depends_on_it(stub_model, sentence):
    (finding,) = svw.Checker(stub_model, deny={"simply": ""}).check(sentence)
    assert finding.fix is None


def test_denied_phrase_is_not_reported_in_an_address(stub_model):
    checker = svw.Checker(stub_model, deny={"master": "primary", "github": "GitHub"})
    assert checker.check("Copy master.cfg from github.com to /etc/master/ now.") == []
    assert len(checker.check("It is a master/replica pair.")) == 1
