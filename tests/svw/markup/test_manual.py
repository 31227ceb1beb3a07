import re
from pathlib import Path

from svw.markup import FORMATS

MANUAL = (Path(__file__).parents[3] / "docs" / "formats.md").read_text("utf-8")


def test_manual_table_matches_format_records():
    rows = re.findall(r"(?m)^\| `(\w+)` \| (.*?) \| (.*?) \| (yes|no) \|$", MANUAL)
    assert [row[0] for row in rows] == list(FORMATS)
    for name, suffixes, comment, discovered in rows:
        format = FORMATS[name]
        assert tuple(suffixes.replace("`", "").split()) == format.suffixes
        assert comment.strip("`") == (format.comment_template.format("svw ignore") or "none")
        assert (discovered == "yes") == format.is_discovered


def test_manual_settings_example_excludes_directive(project):
    project.write({"a.rst": ".. shell-session::\n\n   Yeah, we're gonna wing it, I guess.\n"})
    assert project.get_finding_locations() == ["a.rst:3:4"]
    project.write({"svw.toml": re.search(r"(?s)```toml\n(.*?)```", MANUAL)[1]})
    assert project.get_finding_locations() == []
