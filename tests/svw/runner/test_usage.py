SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily."


def test_unused_directives_and_allow_entries_are_reported_on_request(project):
    page = f"<!-- svw ignore -->\n{SPOKEN}\n\n<!-- svw ignore -->\n{WRITTEN}\n"
    project.write({"svw.toml": 'allow = ["Yahoo", "daily"]', "a.md": page, "b.md": "The mail comes from Yahoo.\n"})
    assert project.check().err == ""
    result = project.check("--report-unused", "--allow=noon")
    assert result.code == 0
    assert result.err.splitlines() == [
        'svw: warning: a.md:4:1: unused directive "svw ignore": it suppresses no finding',
        'svw: warning: svw.toml: unused allow entry "daily": it suppresses no finding in the 2 files checked',
        'svw: warning: --allow: unused allow entry "noon": it suppresses no finding in the 2 files checked',
    ]


def test_entry_used_only_by_an_unchanged_file_is_not_reported(project):
    project.commit({"svw.toml": 'allow = ["Yahoo"]', "a.md": "The mail comes from Yahoo.\n"})
    project.write({"b.md": WRITTEN})
    assert project.get_report("--report-unused", "--diff=HEAD")["warnings"] == []


def test_entry_is_not_reported_if_a_file_is_unreadable(project):
    project.write({"svw.toml": 'allow = ["Yahoo"]', "a.md": b"\xff Yahoo", "b.md": WRITTEN})
    report = project.get_report("--report-unused")
    assert (len(report["errors"]), report["warnings"]) == (1, [])
