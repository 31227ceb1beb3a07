import codecs
import os
import random
import shutil
import subprocess
import sys

import pytest

from svw.runner import fixing
from svw.runner.patches import build_patch

SAFE, SAFE_FIXED = "The job is gonna run.", "The job is going to run."
OTHER, OTHER_FIXED = "The disk is gonna fill.", "The disk is going to fill."
UNSAFE, UNSAFE_FIXED = "You can utilize the cache.", "You can use the cache."
DENY = 'deny.utilize = "use"\n'
requires_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX file names, modes and links")


def read_text(project, name="a.md"):
    return (project.directory / name).read_bytes().decode()


def test_fix_applies_safe_fixes_and_reports_the_rest(project):
    project.write({"svw.toml": DENY, "a.md": f"{SAFE}\n\n{UNSAFE}\n", "clean.md": "The job runs daily.\n"})
    clean_status = (project.directory / "clean.md").stat()
    result = project.check("--fix", "--format=concise")
    assert (result.code, read_text(project)) == (1, f"{SAFE_FIXED}\n\n{UNSAFE}\n")
    assert [line.split()[:2] for line in result.out.splitlines()] == [["a.md:3:1:", "denied"]]
    assert result.err.endswith("Fixed 1 finding in 1 file; --unsafe-fixes would edit 1 more.\n")

    result = project.check("--fix", "--unsafe-fixes")
    assert (result.code, read_text(project)) == (0, f"{SAFE_FIXED}\n\n{UNSAFE_FIXED}\n")
    assert result.out.endswith("no findings.\nFixed 1 finding in 1 file.\n")
    assert project.check("--fix", "--unsafe-fixes").out.endswith("Fixed 0 findings.\n")
    assert (project.directory / "clean.md").stat().st_ino == clean_status.st_ino


def test_remaining_findings_and_warnings_have_positions_in_the_fixed_text(project):
    project.write({"svw.toml": DENY, "a.md": f"{SAFE} {UNSAFE} <!-- svw ignroe -->\n"})
    report = project.get_report("--fix")
    assert report == project.get_report()
    assert report["findings"][0]["column"] == len(SAFE_FIXED) + 2
    assert len(report["warnings"]) == 1


@pytest.mark.parametrize(
    ("encoding", "codec", "bom"),
    [
        ("utf-8", "utf-8", b""),
        ("utf-8", "utf-8", codecs.BOM_UTF8),
        ("utf-8-sig", "utf-8", b""),
        ("utf-8-sig", "utf-8", codecs.BOM_UTF8),
        ("cp1252", "cp1252", b""),
        ("utf-16", "utf-16-be", codecs.BOM_UTF16_BE),
        ("utf-16", "utf-16-le", codecs.BOM_UTF16_LE),
        ("utf-16", "utf-16-le", b""),
        ("utf-32", "utf-32-be", codecs.BOM_UTF32_BE),
    ],
)
def test_fix_changes_only_the_edited_bytes(project, encoding, codec, bom):
    template = "{0}\r\n\r\nThe café opens.  \n\n{0}\r\rIt closes.\t\r\n\n{0}"
    project.write({"a.md": bom + template.format(SAFE).encode(codec)})
    assert project.check("--fix", "--encoding", encoding).code == 0
    assert (project.directory / "a.md").read_bytes() == bom + template.format(SAFE_FIXED).encode(codec)


def test_fix_uses_the_coding_line_of_python_source(project):
    template = '# coding: latin-1\n"""{}"""\nNAME = "café"\n'
    project.write({"a.py": template.format(SAFE).encode("latin-1")})
    assert project.check("--fix", "a.py").code == 0
    assert (project.directory / "a.py").read_bytes() == template.format(SAFE_FIXED).encode("latin-1")


@pytest.mark.parametrize(
    ("settings", "content", "expected"),
    [
        ('encoding = "ascii"\ndeny.utilize = "employé"', UNSAFE.encode(), 'ascii cannot encode "é"'),
        ('encoding = "cp932"', SAFE.encode() + b"\n\n\x87\x90\n", "would change bytes outside the edits"),
    ],
)
def test_file_that_cannot_be_encoded_is_unchanged(project, settings, content, expected):
    project.write({"svw.toml": settings, "a.md": content})
    result = project.check("--fix", "--unsafe-fixes")
    assert (result.code, (project.directory / "a.md").read_bytes()) == (2, content)
    assert expected in result.err


@requires_posix
def test_fix_preserves_mode_and_symbolic_link(project):
    project.write({"b.md": SAFE})
    (project.directory / "b.md").chmod(0o750)
    (project.directory / "a.md").symlink_to("b.md")
    assert project.check("--dry-run", "a.md", "b.md").out.count("+++ b/b.md\n") == 1
    result = project.check("--fix", "a.md", "b.md")
    assert (result.code, result.out.splitlines()[-1]) == (0, "Fixed 1 finding in 1 file.")
    assert (project.directory / "a.md").is_symlink()
    assert (read_text(project, "b.md"), (project.directory / "b.md").stat().st_mode & 0o777) == (SAFE_FIXED, 0o750)


@pytest.mark.parametrize(
    ("protect_file", "expected"),
    [(lambda path: path.chmod(0o444), "read-only"), (lambda path: os.link(path, "copy"), "hard links")],
)
def test_file_that_cannot_be_replaced_is_reported_and_others_are_fixed(project, protect_file, expected):
    project.write({"a.md": SAFE, "b.md": SAFE})
    protect_file(project.directory / "a.md")
    result = project.check("--fix")
    assert (result.code, read_text(project), read_text(project, "b.md")) == (2, SAFE, SAFE_FIXED)
    assert result.out.startswith("a.md:1:1: ")
    assert result.err.startswith("svw: error: a.md: ")
    assert expected in result.err


def test_file_changed_after_the_check_is_not_overwritten(project, monkeypatch):
    project.write({"a.md": SAFE})
    read_file = fixing.read_project_file
    monkeypatch.setattr(
        fixing, "read_project_file", lambda *arguments: project.write({"a.md": OTHER}) or read_file(*arguments)
    )
    result = project.check("--fix")
    assert (result.code, read_text(project)) == (2, OTHER)
    assert "a.md: not fixed: the file changed during the run" in result.err


def test_interrupt_during_a_write_leaves_the_old_file_and_no_other(project, monkeypatch):
    def raise_interrupt(descriptor):
        raise KeyboardInterrupt

    project.write({"a.md": SAFE})
    monkeypatch.setattr(os, "fsync", raise_interrupt)
    assert project.check("--fix").code == 130
    assert ([path.name for path in project.directory.iterdir()], read_text(project)) == (["a.md"], SAFE)


def test_fix_with_workers(project):
    project.write({"a/svw.toml": "", "a/a.md": SAFE, "b.md": OTHER})
    command = [sys.executable, "-m", "svw", "check", "--fix", "--workers=2", "--model", project.model_file]
    subprocess.run(command, check=True, capture_output=True)
    assert (read_text(project, "a/a.md"), read_text(project, "b.md")) == (SAFE_FIXED, OTHER_FIXED)


@pytest.mark.parametrize("flags", [["--diff=HEAD"], ["--baseline=baseline.json"]])
def test_fix_skips_findings_that_are_not_reported(project, flags):
    project.commit({"a.md": f"{SAFE}\n", "b.md": f"{SAFE}\n"})
    project.check("--write-baseline=baseline.json")
    project.write({"a.md": f"{SAFE} {OTHER}\n\n{SAFE}\n"})
    for _ in range(2):
        assert project.check("--fix", *flags).code == 0
        assert read_text(project) == f"{SAFE} {OTHER_FIXED}\n\n{SAFE_FIXED}\n"
        assert read_text(project, "b.md") == f"{SAFE}\n"


@requires_posix
@pytest.mark.parametrize("command", [["git", "apply"], ["patch", "-p1", "--binary"]])
def test_dry_run_prints_a_patch_that_applies(project, command):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    padding = "It runs.\n\n" * 9
    templates = {
        "a.md": f"\ufeff{{0}}\r\n\r\n{padding}{{0}}",
        "my docs/é b.md": "A\fB\n\n{0}\r\rIt ends.",
        'a"\t\\.md': "{0}\n",
    }
    project.commit({name: template.format(SAFE) for name, template in templates.items()})
    result = project.check("--fix", "--dry-run", project.directory)
    assert (result.code, result.err) == (1, "Would fix 4 findings in 3 files.\n")
    assert project.git("status", "--short").stdout == ""
    subprocess.run(command, input=result.out.encode(), check=True, capture_output=True)
    assert {name: read_text(project, name) for name in templates} == {
        name: template.format(SAFE_FIXED) for name, template in templates.items()
    }


@requires_posix
@pytest.mark.parametrize("command", [["git", "apply"], ["patch", "-p1"]])
@pytest.mark.parametrize("outer_argument", ["../x.md", "link.md"])
def test_patch_of_file_outside_working_directory_applies_in_common_ancestor(project, command, outer_argument):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    project.commit({"docs/x.md": SAFE, "docs/guide/y.md": SAFE})
    ancestor = project.directory / "docs"
    (ancestor / "guide/link.md").symlink_to("../x.md")
    result = project.check("--dry-run", outer_argument, "y.md", cwd="docs/guide")
    assert result.err == "Would fix 2 findings in 2 files; apply the diff in the directory docs.\n"
    subprocess.run(command, input=result.out.encode(), cwd=ancestor, check=True, capture_output=True)
    assert read_text(project, "docs/x.md") == read_text(project, "docs/guide/y.md") == SAFE_FIXED


def test_patches_of_random_edits_apply(project):
    generator = random.Random(0)
    versions = {}
    for index in range(60):
        lines = generator.choices([b"a\n", b"b\r\n", b"\n", b"c\n", b"d"], k=generator.randint(1, 30))
        edited_lines = [generator.choices([line, b"", b"x\n", b"\n" + line], [8, 1, 1, 1])[0] for line in lines]
        versions[f"{index}.md"] = b"".join(lines), b"y" + b"".join(edited_lines)
    project.write({name: old for name, (old, _) in versions.items()})
    project.write({"fix.patch": b"".join(build_patch(name, *contents) for name, contents in versions.items())})
    project.git("apply", "fix.patch")
    assert all((project.directory / name).read_bytes() == new for name, (_, new) in versions.items())


@pytest.mark.parametrize(
    ("name", "text", "expected", "exit_code"),
    [
        ("a.md", f"\ufeff{SAFE}\r\n\r\n{UNSAFE}", f"\ufeff{SAFE_FIXED}\r\n\r\n{UNSAFE}", 1),
        ("a.md", SAFE_FIXED, SAFE_FIXED, 0),
        ("a.md", "", "", 0),
        ("excluded.md", SAFE, SAFE, 0),
        ("invalid.py", "def (", "def (", 2),
    ],
)
def test_fix_writes_standard_input_to_standard_output(project, name, text, expected, exit_code):
    project.write({"svw.toml": f'{DENY}exclude = ["excluded.md"]', name: OTHER})
    result = project.check("--fix", "-", "--stdin-filename", name, stdin=text.encode())
    assert (result.code, result.out, read_text(project, name)) == (exit_code, expected, OTHER)
    assert "Checked " in result.err


def test_dry_run_on_standard_input(project):
    result = project.check("--dry-run", "-", "--stdin-filename=a.md", stdin=f"{SAFE}\n".encode())
    assert result.out == f"--- a/a.md\n+++ b/a.md\n@@ -1,1 +1,1 @@\n-{SAFE}\n+{SAFE_FIXED}\n"


def test_dry_run_escapes_control_characters_on_a_terminal(project, monkeypatch):
    project.write({"a.md": f"{SAFE}\r\n\r\n\x1b[2J\r\n"})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert project.check("--dry-run").out.endswith(f"+{SAFE_FIXED}\n \n \ufffd[2J\n")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--unsafe-fixes", "needs --fix"),
        ("--fix --write-baseline b.json", "cannot be used with --write-baseline"),
        ("--fix - a.md", "either - or files"),
        ("--dry-run --format json", "prints a diff"),
    ],
)
def test_conflicting_flags_change_nothing(project, arguments, expected):
    project.write({"a.md": SAFE})
    result = project.check(*arguments.split())
    assert (result.code, read_text(project)) == (2, SAFE)
    assert expected in result.err
