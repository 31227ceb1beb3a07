from collections import Counter

import pytest

from svw.runner.renames import MAX_FILES_PER_ITEM, match_renames


@pytest.mark.parametrize(
    ("old_files", "new_files", "expected"),
    [
        ({"a": "xy"}, {"b": "xz"}, {"b": "a"}),
        ({"a": "xyz"}, {"b": "xvw"}, {}),
        ({"a": "xyz"}, {"b": "x", "c": "xyw"}, {"c": "a"}),
        ({"a": "xy", "b": "xz"}, {"c": "xzw", "d": "xyw"}, {"c": "b", "d": "a"}),
        ({"old/z": "x"}, {"a": "x", "new/z": "x"}, {"new/z": "old/z"}),
        ({"old/z": "xy"}, {"a": "x", "new/z": "x"}, {"new/z": "old/z"}),
    ],
)
def test_match_renames_pairs_most_similar_files(old_files, new_files, expected):
    counts = [{name: Counter(items) for name, items in files.items()} for files in (old_files, new_files)]
    assert match_renames(*counts) == expected


def test_match_renames_pairs_many_identical_files():
    indices = range(2 * MAX_FILES_PER_ITEM)
    old_files, new_files = ({f"{prefix}{index}": Counter("x") for index in indices} for prefix in "ab")
    assert match_renames(old_files, new_files) == {f"b{index}": f"a{index}" for index in indices}
