import re
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from svw.workspace.patterns import Patterns, expand_braces

ROOT = Path("/top")
FRAGMENTS = ["*", "*", "*", "a", "b", "ab", "?", "/", "**/", ".", "[ab]", "[*]", "[]*]", "\\*", "(", "$"]
NAMES = st.lists(st.text("ab*(", min_size=1, max_size=5), min_size=1, max_size=3).map("/".join)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=7).map("".join), st.lists(NAMES, min_size=5, max_size=5))
def test_match_path_agrees_with_pathspec(pattern, names):
    try:
        reference_spec = GitIgnoreSpec.from_lines([pattern])
    except ValueError, re.error:
        assume(False)
    patterns = Patterns([pattern], ROOT)
    assert [patterns.match_path(ROOT / name) for name in names] == [reference_spec.match_file(name) for name in names]


@pytest.mark.parametrize("fragment", ["*a", "*?", "*[ab]", "**a", "*[!b]a"])
def test_match_path_does_not_backtrack_on_many_stars(fragment):
    """With backtracking, the match time is exponential and the test never finishes."""
    patterns = Patterns([fragment * 30 + "*c"], ROOT)
    assert [patterns.match_path(ROOT / ("a" * 250 + last)) for last in "bc"] == [False, True]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("{a,b}/*.{c,}", ["a/*.c", "a/*.", "b/*.c", "b/*."]),
        ("!{a,{b,c}d}", ["!a", "!bd", "!cd"]),
        ("{[,}],b}", ["[,}]", "b"]),
        *((pattern, [pattern]) for pattern in ("{a}", "{a,b", "a,b}", "\\{a,b}", "[{]a,b}")),
    ],
)
def test_expand_braces(pattern, expected):
    assert expand_braces(pattern) == expected
