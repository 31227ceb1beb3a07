"""An open buffer, and the result of checking one version of it."""

from asyncio import TimerHandle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from lsprotocol import types

from svw.checking.checker import Checker
from svw.checking.findings import FileResult, Finding
from svw.checking.incremental import IncrementalChecker
from svw.lsp.options import Options
from svw.lsp.positions import Positions
from svw.lsp.uris import parse_file_uri
from svw.markup import FORMATS, Prose
from svw.rules.catalog import RULES
from svw.rules.edits import Replacement
from svw.runner.line_matching import LineMatcher
from svw.workspace.workspace import Workspace

_NOTEBOOK_CELL_SCHEME = "vscode-notebook-cell:"
_FORMATS_BY_LANGUAGE = {
    **{format: format for format in FORMATS},
    **dict.fromkeys(["gfm", "myst", "pandoc", "quarto", "rmd"], "markdown"),
    "markdown.mdx": "mdx",
    "restructuredtext": "rst",
    "adoc": "asciidoc",
    "tex": "latex",
    "plaintex": "latex",
    "plaintext": "text",
}


@dataclass
class CheckResult:
    """Only `file_result` is needed after each edit. The properties are computed on demand."""

    text: str
    format: str
    checker: Checker
    file_result: FileResult
    encoding: str
    filter_result: Callable[[FileResult], FileResult]  # Applies the baseline.

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.text, self.encoding)

    @cached_property
    def prose(self) -> Prose:
        return self.checker.read_document(self.text, self.format)

    @cached_property
    def result_with_fixes(self) -> FileResult:
        return self.filter_result(self.checker.check_documents([(self.file_result.path, self.prose)])[0])

    def get_findings_in_range(self, selection: types.Range) -> list[Finding]:
        """Return the findings that overlap or are adjacent to `selection`."""
        start, end = self.positions.to_offset(selection.start), self.positions.to_offset(selection.end)
        return [finding for finding in self.file_result.findings if finding.start <= end and start <= finding.end]

    @cached_property
    def fix_all_edits(self) -> list[Replacement]:
        """The edits of `svw check --fix`. It can take several passes, so they replace entire lines."""
        fixed_text, _ = self.checker.fix_document(
            self.text, self.format, self.result_with_fixes, filter_result=lambda _, result: self.filter_result(result)
        )
        old_lines, new_lines = self.text.splitlines(keepends=True), fixed_text.splitlines(keepends=True)
        offsets = list(accumulate(map(len, old_lines), initial=0))
        return [
            Replacement(offsets[old_start], offsets[old_end], "".join(new_lines[new_start:new_end]))
            for tag, old_start, old_end, new_start, new_end in LineMatcher(old_lines, new_lines).get_opcodes()
            if tag != "equal"
        ]

    def create_diagnostic(self, finding: Finding, options: Options) -> types.Diagnostic:
        severity, link = options.convert_severity(finding.severity), types.CodeDescription(RULES[finding.rule].url)
        text_range = self.positions.convert_span(finding.span)
        return types.Diagnostic(text_range, finding.message, severity, finding.rule, link, "svw")

    def create_diagnostics(self, options: Options) -> list[types.Diagnostic]:
        """Return a diagnostic for each finding, then one for each warning."""
        convert_span = self.positions.convert_span
        return [self.create_diagnostic(finding, options) for finding in self.file_result.findings] + [
            types.Diagnostic(convert_span(span), message, types.DiagnosticSeverity.Warning, source="svw")
            for message, span in self.file_result.warnings
        ]


@dataclass
class Document:
    uri: str
    language: str
    version: int
    text: str
    result: CheckResult | None = None  # None if the document is excluded, has no format, or could not be checked.
    error_message: str | None = None  # Of the last check.
    pending_check: TimerHandle | None = None  # Set while `result` is stale.
    _incremental_checker: IncrementalChecker | None = None

    @cached_property
    def file(self) -> Path | None:
        """The local path, or None for an untitled or remote buffer."""
        path = parse_file_uri(self.uri.replace(_NOTEBOOK_CELL_SCHEME, "file:", 1))
        return path if path and path.name else None

    def resolve_format(self, workspace: Workspace) -> str | None:
        """Prefer the file name to the editor's language, so that `svw check` uses the same format."""
        language = self.language.lower()
        language_format = _FORMATS_BY_LANGUAGE.get(language) or _FORMATS_BY_LANGUAGE.get(language.partition(".")[0])
        if self.file is None or self.uri.startswith(_NOTEBOOK_CELL_SCHEME):
            return language_format
        if language_format == "text" and self.file.suffix:
            language_format = None  # Editors report every unknown file as plain text, including logs and data.
        return workspace.get_format(self.file) or language_format

    def apply_change(self, change: types.TextDocumentContentChangeEvent, encoding: str) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            positions = Positions(self.text, encoding)
            start, end = sorted(map(positions.to_offset, (change.range.start, change.range.end)))
            self.text = self.text[:start] + change.text + self.text[end:]
        else:
            self.text = change.text

    def check_text(self, checker: Checker, format: str, path: str) -> FileResult:
        """Reuse the results of the last version, unless an argument has changed."""
        cached = self._incremental_checker
        if not cached or (cached.checker, cached.format, cached.path) != (checker, format, path):
            cached = self._incremental_checker = IncrementalChecker(checker, format, path)
        return cached.check_text(self.text)

    def cancel_check(self) -> None:
        if self.pending_check:
            self.pending_check.cancel()
            self.pending_check = None
