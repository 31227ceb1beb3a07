import json

import pytest
from lsprotocol import types

from svw.lsp.allowlist import allow_phrase
from svwcore.errors import InputError

SPOKEN = "Yeah, we're gonna wing it, I guess."
BORDERLINE = "It is cool."
FIX_ALL = "Apply all safe svw fixes"
FULL_RANGE = types.Range(types.Position(0, 0), types.Position(999, 0))


def test_code_actions_list_rewrites_directives_and_allowed_phrases(editor):
    (diagnostic,) = editor.open_document(SPOKEN)
    actions = editor.request_actions(diagnostic.range)
    assert list(actions) == [
        'Drop "Yeah", change "gonna" to "going to", change "I guess" to "I think" (then 50% spoken)',
        'Drop "Yeah", change "gonna" to "going to" (then 55% spoken)',
        "Ignore this sentence",
        'Allow "gonna" in svw.toml',
        'Allow "Yeah" in svw.toml',
        'Allow "I guess" in svw.toml',
        "Ignore this file",
        FIX_ALL,
    ]
    assert all(list(action.diagnostics) == [diagnostic] for title, action in actions.items() if title != FIX_ALL)
    assert [title for title, action in actions.items() if action.is_preferred] == [list(actions)[1]]
    assert actions["Ignore this file"].edit.document_changes[0].text_document.version == 1


def test_code_actions_are_empty_for_other_kinds_and_outside_findings(editor):
    editor.open_document(f"Done.\n\n{SPOKEN}")
    assert editor.request_actions(FULL_RANGE, only=[types.CodeActionKind.Refactor, "source.fixAll.ruff", "sour"]) == {}
    assert editor.request_actions(types.Range(types.Position(0, 0), types.Position(0, 5))) == {}


@pytest.mark.parametrize("editor", ["utf-8", "utf-16"], indirect=True)
@pytest.mark.parametrize("kind", ["source", "source.fixAll", "source.fixAll.svw"])
def test_fix_all_applies_the_safe_fixes_of_the_file(editor, kind):
    template = "Done 🎉. The job is {0} run.\r\n\r\nIt is cool.\r\n\r\nThe disk\r\nis {0} fill."
    editor.open_document(template.format("gonna"))
    (action,) = editor.request_actions(types.Range(types.Position(1, 0), types.Position(1, 0)), only=[kind]).values()
    assert action.kind == max(kind, "source.fixAll")
    assert editor.get_marked_texts(editor.apply_action(action)) == [BORDERLINE]
    assert editor.texts["a.md"] == template.format("going to")
    assert editor.request_actions(FULL_RANGE, only=[kind]) == {}


def test_fix_all_skips_findings_in_the_baseline(editor):
    accepted = "The job is gonna run."
    files = {"a.md": {accepted: 1}}
    editor.write("baseline.json", json.dumps({"format": "svw-baseline", "version": 1, "models": [], "files": files}))
    editor.configure('baseline = "baseline.json"')
    editor.open_document(f"{accepted} The disk is gonna fill.")
    assert list(editor.apply_action(editor.request_actions(FULL_RANGE)[FIX_ALL])) == []
    assert editor.texts["a.md"] == f"{accepted} The disk is going to fill."


@pytest.mark.parametrize(("option", "expected"), [("error", [2, 1]), ("information", [4, 3]), ("hint", [4, 4])])
def test_house_style_sets_codes_severities_and_fixes(editor, option, expected):
    editor.configure('always = ["exclamation"]\nrules.denied = "warning"\ndeny.utilize = "use"')
    editor.set_options(severity=option)
    diagnostics = editor.open_document("You can utilize the cache.\n\nThe job has finished!")
    assert [(item.code, item.severity) for item in diagnostics] == [
        ("denied", expected[0]),
        ("exclamation", expected[1]),
    ]
    editor.apply_action(next(iter(editor.request_actions(diagnostics[0].range).values())))
    assert editor.texts["a.md"] == "You can use the cache.\n\nThe job has finished!"


def test_code_actions_for_selection_quote_each_sentence(editor):
    editor.open_document(f"{BORDERLINE} {SPOKEN}")
    assert {f'Ignore "{BORDERLINE}"', 'Ignore "Yeah, we\'re gonna wing it, I g…"'} < set(
        editor.request_actions(FULL_RANGE)
    )


@pytest.mark.parametrize("editor", ["utf-8", "utf-16", "utf-32", None], indirect=True)
def test_rewrite_action_yields_confidence_in_its_title(editor):
    (diagnostic,) = editor.open_document("Hi.\r\n\r\nDone 🎉. Yeah, it is cool.\r\n")
    (after,) = editor.apply_action(editor.request_actions(diagnostic.range)['Drop "Yeah" (then 65% spoken)'])
    assert editor.texts["a.md"] == "Hi.\r\n\r\nDone 🎉. It is cool.\r\n"
    assert after.message.startswith('"cool"')


DOCUMENTS = {
    "a.md": f"- {SPOKEN}\n- {BORDERLINE}\n",
    "a.mdx": f"<Note>\n  {SPOKEN}\n</Note>\n\n{BORDERLINE}\n",
    "a.rst": f"Title\n=====\n\n{SPOKEN}\n\n{BORDERLINE}\n",
    "a.html": f"<p>{SPOKEN}</p>\n<p>{BORDERLINE}</p>\n",
    "a.adoc": f"= Title\n\n{SPOKEN}\n\n{BORDERLINE}\n",
    "a.tex": f"{SPOKEN} {BORDERLINE}\n",
    "a.py": f'def f():\n    """{SPOKEN}"""\n\n\ndef g():\n    """{BORDERLINE}"""\n',
    "a.ipynb": f'{{"cells": [{{"cell_type": "markdown", "source": ["{SPOKEN} {BORDERLINE}"]}}]}}\n',
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_ignore_actions_suppress_sentence_and_file(editor, name, newline):
    first, _ = editor.open_document(DOCUMENTS[name].replace("\n", newline), name, "")
    cursor = types.Range(first.range.start, first.range.start)
    (second,) = editor.apply_action(editor.request_actions(cursor, name)["Ignore this sentence"], name)
    assert editor.get_marked_texts([second], name) == [BORDERLINE]
    assert list(editor.apply_action(editor.request_actions(second.range, name)["Ignore this file"], name)) == []
    assert editor.texts[name].count("\n") == editor.texts[name].count(newline)


def test_code_actions_omit_directives_in_plain_text(editor):
    editor.open_document(BORDERLINE, "a.txt", "plaintext")
    assert list(editor.request_actions(FULL_RANGE, "a.txt")) == [
        "Allow this sentence in svw.toml",
        'Allow "cool" in svw.toml',
    ]


def test_sentence_without_safe_comment_is_allowed_in_settings(editor):
    first, _ = editor.open_document(f"| Done.\n| *{SPOKEN}*\n| Yeah, we're gonna use ``make``.\n", "a.rst", "")
    actions = editor.request_actions(first.range, "a.rst")
    assert "Ignore this sentence" not in actions
    (second,) = editor.apply_action(actions["Allow this sentence in svw.toml"])
    assert (editor.directory / "svw.toml").read_text() == f'{editor.model_line}allow = ["{SPOKEN}"]\n'
    assert not any("this sentence" in title for title in editor.request_actions(second.range, "a.rst"))


def test_allow_action_updates_settings_and_clears_finding(editor):
    editor.open_document(BORDERLINE)
    assert list(editor.apply_action(editor.request_actions(FULL_RANGE)['Allow "cool" in svw.toml'])) == []
    assert (editor.directory / "svw.toml").read_text() == f'{editor.model_line}allow = ["cool"]\n'


def test_allow_command_creates_settings_in_repository_root(editor):
    (editor.directory / "svw.toml").unlink()
    editor.write(".git/HEAD", "")
    editor.write("pyproject.toml", "[project]\n")
    editor.open_document(SPOKEN, "docs/a.md")
    editor.apply_action(
        types.CodeAction("", command=types.Command("", "svw.allow", arguments=[editor.get_uri("docs/a.md"), "Yeah"]))
    )
    assert (editor.directory / "svw.toml").read_text() == 'allow = ["Yeah"]\n'


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("svw.toml", 'allow = ["x"]  # Ours.\n', 'allow = ["x", "so"]  # Ours.\n'),
        ("svw.toml", 'allow = [\n  "x",  # Ours.\n]\n', 'allow = [\n  "x",  # Ours.\n  "so",\n]\n'),
        ("svw.toml", 'allow = ["so"]', 'allow = ["so"]'),
        ("svw.toml", "quotes = true", 'quotes = true\nallow = ["so"]\n'),
        ("svw.toml", "\ufeffquotes = true\r\n", '\ufeffquotes = true\r\nallow = ["so"]\r\n'),
        ("svw.toml", '[[overrides]]\npaths = ["a"]\n', 'allow = ["so"]\n[[overrides]]\npaths = ["a"]\n'),
        ("pyproject.toml", "[tool.svw]\n\n[tool.ruff]\n", '[tool.svw]\nallow = ["so"]\n\n[tool.ruff]\n'),
        ("pyproject.toml", "[tool]\nsvw = {allow = []}\n", '[tool]\nsvw = {allow = ["so"]}\n'),
        ("pyproject.toml", "[tool]\nsvw.quotes = true\n", '[tool]\nsvw.quotes = true\nsvw.allow = ["so"]\n'),
        (
            "pyproject.toml",
            '[tool.svw.formats]\n".x" = "text"\n',
            '[tool.svw]\nallow = ["so"]\n\n[tool.svw.formats]\n".x" = "text"\n',
        ),
    ],
)
def test_allow_phrase_preserves_rest_of_file(tmp_path, name, before, after):
    (tmp_path / name).write_bytes(before.encode())
    allow_phrase(tmp_path / name, "so")
    assert (tmp_path / name).read_bytes().decode() == after


def test_allow_phrase_escapes_toml_syntax(project):
    allow_phrase(project.directory / "svw.toml", '"]\noff = true\n#\\')
    project.write({"a.md": SPOKEN})
    assert project.get_finding_locations("a.md") == ["a.md:1:1"]


def test_allow_phrase_rejects_phrase_over_length_limit(tmp_path):
    with pytest.raises(InputError, match="1 to 1000 characters"):
        allow_phrase(tmp_path / "svw.toml", "x" * 1001)
    assert list(tmp_path.iterdir()) == []
