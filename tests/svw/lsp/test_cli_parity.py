"""The command line and the language server report the same sentences, at the same positions, with the same fixes."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lsprotocol.types import DiagnosticSeverity

from svw.markup import LineIndex

FRAGMENTS = [
    *["Yeah, we're gonna wing it, I guess. ", "It is cool. ", "The job runs daily. ", "Wow ", "Yahoo! ", "stuff"],
    *["\n", "\n\n", "\r\n", "\r\n\r\n", "\r", "\u2028", "\x0c", "\t", "    ", "🎉", "é", "漢", "&amp;", '"'],
    *["- ", "# ", "> ", "*", "`", "~~~\n", "<p>", "$x$", "% ", ".. note:: ", "<!-- svw ignore -->", "| a |\n|---|\n"],
]
documents = st.builds(
    str.__add__, st.sampled_from(["", "\ufeff"]), st.lists(st.sampled_from(FRAGMENTS), min_size=4).map("".join)
)
names = st.sampled_from(["a.md", "a.mdx", "a.rst", "a.html", "a.adoc", "a.tex", "a.txt", "blog/a.md", "drafts/a.md"])
SETTINGS = (
    'allow = ["Yahoo!"]\nexclude = ["drafts/"]\n[[overrides]]\npaths = ["blog/"]\nthreshold = 0.8\nquotes = true\n'
)


@pytest.mark.parametrize("editor", ["utf-8", "utf-16", "utf-32"], indirect=True)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(name=names, text=documents)
def test_server_diagnostics_match_check_report(editor, project, name, text):
    if not editor.texts:
        editor.configure(SETTINGS)
    editor.write(name, text)
    findings = project.get_report(editor.directory / name, model=False)["findings"]
    diagnostics = editor.edit_document(text, name) if name in editor.texts else editor.open_document(text, name, "")

    # Warnings, such as that of an unclosed fence, are diagnostics but not findings.
    diagnostics = [diagnostic for diagnostic in diagnostics if diagnostic.severity != DiagnosticSeverity.Warning]
    lines = LineIndex(text)
    for finding, diagnostic in zip(findings, diagnostics, strict=True):
        start, end = editor.to_offsets(diagnostic.range, name)
        assert lines.get_position(start) == (finding["line"], finding["column"])
        assert lines.get_position(end) == (finding["end_line"], finding["end_column"])
        assert diagnostic.message == finding["message"]
        assert all(f'"{cue["text"]}"' in diagnostic.message for cue in finding["cues"])
        assert {rewrite["title"] for rewrite in finding["rewrites"]} <= set(
            editor.request_actions(diagnostic.range, name)
        )
