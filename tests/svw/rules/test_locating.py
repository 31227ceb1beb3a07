import json

import pytest

import svw
from svw.rules import apply_edits
from svw.rules.edits import Replacement


def build_notebook(*lines):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": list(lines)}]}, indent=1)


@pytest.mark.parametrize(
    ("format", "source", "expected"),
    [
        ("markdown", "\ufeff# A\r\n\r\n- Well, it is *slow*!\r\n", "\ufeff# A\r\n\r\n- It is *slow*.\r\n"),
        ("markdown", "We're **gonna** wait.", "We're **going to** wait."),
        ("markdown", "We&#39;re&nbsp;gonna fix `gonna`.", "We&#39;re&nbsp;going to fix `gonna`."),
        ("markdown", "*Well*, it is slow.", "It is slow."),
        ("markdown", "**Well,** it is slow.", "It is slow."),
        ("markdown", "**Well, it** is slow.", "**It** is slow."),
        ("markdown", "Well, **it** is slow.", "**It** is slow."),
        ("markdown", "We *really* need it.", "We need it."),
        ("markdown", "We <em>really need</em> it.", "We <em>need</em> it."),
        ("markdown", "It has a **bunch of flags**.", "It has **a number of flags**."),
        ("markdown", "It is a *weird* name.", "It is an *unusual* name."),
        ("markdown", "- Well,\n  it is slow.", "- It is slow."),
        ("markdown", "- It has a bunch\n  of flags.", "- It has a number of\n  flags."),
        ("markdown", "- We\n  really\n  need it.", "- We\n  need it."),
        ("markdown", "It ran. Well,\r\nit is slow.", "It ran.\r\nIt is slow."),
        ("markdown", "- It ran,\n  right? Okay,\n  we wait.", "- It ran.\n  We wait."),
        ("rst", "Awesome! Well, A. Smith ran it.", "Well, A. Smith ran it."),
        ("markdown", "We really  \nneed it.", "We  \nneed it."),
        ("markdown", "We're gonna read [the guide](a.md)!", "We're going to read [the guide](a.md)."),
        ("markdown", "| a |\n|---|\n| Well, it is slow. |\n", "| a |\n|---|\n| It is slow. |\n"),
        ("mdx", "<Note>\n  Well,\n  it is slow.\n</Note>\n", "<Note>\n  It is slow.\n</Note>\n"),
        ("rst", ".. note:: We **really**\n   need ``it``!\n", ".. note:: We\n   need ``it``.\n"),
        ("html", "<p><b>Well,</b>\n  it is slow!</p>", "<p>It is slow.</p>"),
        ("asciidoc", "* We _really_\nneed it!\n", "* We\nneed it.\n"),
        ("latex", r"Well, we \emph{really} need~it.", r"We need~it."),
        ("python", 'def f():\n    """Well, we really\n    need it!"""\n', 'def f():\n    """We\n    need it."""\n'),
        ("python", r"'We\'re gonna wait.'", r"'We\'re going to wait.'"),
        ("text", "Well,\nit is slow.", "It is slow."),
        (
            "notebook",
            build_notebook("It has a bunch\n", "of flags 🎉"),
            build_notebook("It has a number of\n", "flags."),
        ),
        ("notebook", build_notebook("Well,\n", "it’s slow."), build_notebook("It’s slow.")),
    ],
)
def test_fix_crosses_line_breaks_and_emphasis(checker, format, source, expected):
    assert checker.fix(source, format, unsafe=True) == expected


GRID_TABLE = "+-------------------------+\n| - We're gonna fix this. |\n+-------------------------+\n"


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("markdown", "# We're gonna fix it"),
        ("markdown", "[We're gonna fix] it.\n\n[We're gonna fix]: a.md"),
        ("markdown", "See [how we're gonna fix it](a.md)."),
        ("markdown", "Well, [the guide](a.md) says so."),
        ("markdown", 'He wrote "we are gonna fix it" there.'),
        ("markdown", "> We're gonna fix it."),
        ("markdown", "Well, <!-- note --> it is slow."),
        ("markdown", "Well, 1) is slow."),
        ("markdown", GRID_TABLE),
        ("rst", GRID_TABLE),
        ("rst", "=== ===================\nA   We're gonna fix it.\n=== ===================\n"),
        ("rst", "We're gonna fix it\n==================\n"),
        ("rst", "See `how we're gonna fix it <https://example.org>`_."),
        ("html", "<p>See <a href='a'>how we're gonna fix it</a>.</p>"),
        ("asciidoc", "See https://example.org[how we're gonna fix it]."),
        ("latex", r"See \href{a}{how we're gonna fix it}."),
        ("python", '"""It prints "x" (whew)"""'),
        ("python", "'We really' \" need it.\""),
    ],
)
def test_fix_leaves_protected_markup(stub_model, format, source):
    checker = svw.Checker(stub_model, quotes=True, always=["slang", "filler", "intensifier"])
    assert checker.check(source, format)
    assert checker.fix(source, format, unsafe=True) == source


@pytest.mark.parametrize(
    ("format", "source", "expected"),
    [
        ("markdown", "Use foo.", r"Use R&D \<\*\> 5%."),
        ("rst", "Use foo.", r"Use R&D <\*> 5%."),
        ("html", "<p>Use foo.</p>", "<p>Use R&amp;D &lt;*&gt; 5%.</p>"),
        ("latex", "Use foo.", r"Use R\&D <*> 5\%."),
        ("notebook", build_notebook("Use foo."), build_notebook(r"Use R&D \<\*\> 5%.")),
        ("python", "'Use foo.'", "'Use foo.'"),
    ],
)
def test_replacement_stays_text(stub_model, format, source, expected):
    assert svw.Checker(stub_model, deny={"foo": "R&D <*> 5%"}).fix(source, format, unsafe=True) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Simply run it.", "Run it."),
        ("Simply, run it.", "Run it."),
        ("It is, simply, slow.", "It is slow."),
        ("If it fails, simply, retry.", "If it fails, retry."),
        ("It is slow, simply.", "It is slow."),
        ("It is (simply) slow.", "It is slow."),
        ("It is a simply awful hour.", "It is an awful hour."),
        ("Utilize a utilize flag.", "Use a use flag."),
        ("UTILIZE IT.", "USE IT."),
    ],
)
def test_denied_phrase_leaves_correct_punctuation_and_case(stub_model, source, expected):
    assert svw.Checker(stub_model, deny={"simply": "", "utilize": "use"}).fix(source, unsafe=True) == expected


def test_apply_edits_accepts_any_order_and_rejects_overlap():
    assert apply_edits("abcd", [Replacement(2, 3, ""), Replacement(0, 1, "xy")]) == "xybd"
    with pytest.raises(ValueError, match="overlap"):
        apply_edits("abcd", [Replacement(0, 2, ""), Replacement(1, 3, "")])
