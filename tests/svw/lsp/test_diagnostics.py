import pytest
from lsprotocol import types
from lsprotocol.types import CodeDescription, Diagnostic, DiagnosticSeverity, Position, Range

from svw.rules import RULES

SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily at noon."
MESSAGE = (
    '"gonna" is informal: write "going to". "Yeah" is a filler: delete it. "I guess" is an aside: write "I think".'
)


def create_expected_diagnostic(line, character, severity=DiagnosticSeverity.Information):
    text_range = Range(Position(line, character), Position(line, character + len(SPOKEN)))
    return Diagnostic(text_range, MESSAGE, severity, "slang", CodeDescription(RULES["slang"].url), "svw")


def test_capabilities_declare_full_sync_and_no_pull_diagnostics(editor):
    assert editor.client.capabilities.text_document_sync.change == types.TextDocumentSyncKind.Full
    assert editor.client.capabilities.diagnostic_provider is None


@pytest.mark.parametrize(
    ("editor", "character"), [("utf-32", 8), ("utf-16", 9), ("utf-8", 11), (None, 9)], indirect=["editor"]
)
def test_diagnostic_range_uses_negotiated_encoding(editor, character):
    assert list(editor.open_document(f"Done 🎉. {SPOKEN}")) == [create_expected_diagnostic(0, character)]


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        (f"{WRITTEN}\r\n\r\n\r\n{SPOKEN}\r\n", [(3, 0)]),
        (f"{WRITTEN}\r\r{SPOKEN}\r", [(2, 0)]),
        (f"\ufeff---\nnote: {SPOKEN}\n---\n{WRITTEN}", []),
        (f"\ufeff{SPOKEN}", [(0, 1)]),
        (f"{SPOKEN}\n\n~~~\n{SPOKEN}\n~~~\n\n{SPOKEN}", [(0, 0), (6, 0)]),
        (f"One\u2028two\x0cthree\x85four.\n\n{SPOKEN}", [(2, 0)]),
        (f"Half an emoji, \ud83c. {SPOKEN}", [(0, 18)]),
        (f"🎉 ran. {SPOKEN} 🎉🎉 ran. {SPOKEN}".replace(". 🎉", ".\n\n🎉"), [(0, 8), (2, 10)]),
        ("", []),
    ],
)
def test_diagnostic_positions_are_correct_after_edit(editor, text, positions):
    editor.open_document(text + WRITTEN)
    assert list(editor.edit_document(text)) == [create_expected_diagnostic(*position) for position in positions]


def test_diagnostic_range_spans_wrapped_sentence(editor):
    sentence = "Yeah, R&amp;D is\n    *gonna* wing [it](a.md),\n    I guess."
    assert editor.get_marked_texts(editor.open_document(f"- List\n  - {sentence}\n")) == [sentence]


def test_diagnostics_use_unsaved_text(editor):
    editor.write("a.md", SPOKEN)
    assert list(editor.open_document(SPOKEN)) == [create_expected_diagnostic(0, 0)]
    assert list(editor.edit_document(WRITTEN)) == []


def test_debounce_checks_only_last_version(editor):
    editor.set_options(debounce=10_000)
    editor.open_document(WRITTEN)
    for end in range(len(SPOKEN) + 1):
        editor.client.send_change(editor.get_uri(), SPOKEN[:end])
    assert editor.request_hover(0, 0)  # A request needs the latest text, so it skips the debounce delay.
    published = editor.client.wait_for_diagnostics()
    assert (published.version, list(published.diagnostics)) == (len(SPOKEN) + 2, [create_expected_diagnostic(0, 0)])


def test_did_close_clears_diagnostics_and_cancels_check(editor):
    editor.set_options(debounce=100)
    editor.open_document(SPOKEN)
    editor.open_document(WRITTEN, "b.md")
    editor.client.send_change(editor.get_uri(), f"{SPOKEN} {SPOKEN}")
    cleared = editor.client.close_document(editor.get_uri())
    if cleared.version:  # On a stalled machine, the check can run before didClose arrives.
        cleared = editor.client.wait_for_diagnostics()
    assert (cleared.uri, list(cleared.diagnostics)) == (editor.get_uri(), [])
    editor.client.send_change(
        editor.get_uri("b.md"), SPOKEN
    )  # Its check is scheduled later than the closed document's was.
    assert editor.client.wait_for_diagnostics().uri == editor.get_uri("b.md")


@pytest.mark.parametrize(
    ("name", "language", "lines"),
    [
        ("a.md", "markdown.custom", [4]),
        ("A.MD", "plaintext", [4]),
        ("untitled:1", "markdown", [4]),
        ("untitled:1", "markdown.custom", [4]),
        ("untitled:1", "plaintext", [1, 4]),
        ("vscode-notebook-cell:/no/such/a.ipynb#W0", "markdown", [4]),
        ("notes.custom", "markdown", [4]),
        ("README", "text", [1, 4]),
        ("server.log", "plaintext", []),
        ("a.rs", "rust", []),
    ],
)
def test_format_resolves_from_name_then_language(editor, initial_root, name, language, lines):
    name = name.replace("/no/such", initial_root.as_uri().removeprefix("file://"))
    diagnostics = editor.open_document(f"~~~.\n{SPOKEN}\n~~~\n\n{SPOKEN}\n", name, language)
    assert [diagnostic.range.end.line for diagnostic in diagnostics] == lines


def test_severity_option_republishes_diagnostics(editor):
    editor.open_document(SPOKEN)
    editor.set_options(severity="Warning")
    assert list(editor.client.wait_for_diagnostics().diagnostics) == [
        create_expected_diagnostic(0, 0, DiagnosticSeverity.Warning)
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"severity": "warnin"}, 'unknown severity "warnin"; did you mean "warning"?'),
        ({"debounce": "fast"}, "\"debounce\" must be milliseconds from 0 to 10000, got 'fast'"),
    ],
)
def test_invalid_option_is_reported_and_ignored(editor, options, message):
    editor.set_options(**options)
    assert list(editor.open_document(SPOKEN)) == [create_expected_diagnostic(0, 0)]
    assert editor.client.messages.pop() == f"svw: in the editor's settings: {message}"


def test_unknown_directive_is_warning(editor):
    (warning,) = editor.open_document(f"<!-- svw ingore -->\n{WRITTEN}")
    assert (warning.severity, editor.get_marked_texts([warning])) == (
        DiagnosticSeverity.Warning,
        ["<!-- svw ingore -->"],
    )
    assert '"svw ignore"' in warning.message


def test_python_syntax_error_shows_no_message(editor):
    assert editor.get_marked_texts(editor.open_document(f'"""{SPOKEN}"""\n', "a.py", "python"), "a.py") == [SPOKEN]
    assert list(editor.edit_document(f'"""{SPOKEN}\n', "a.py")) == []
    assert editor.client.messages == []
