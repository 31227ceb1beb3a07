"""Code actions: fix a sentence or the file, allow a phrase, or insert a directive."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from svw.checking.findings import Finding
from svw.lsp.allowlist import allow_phrase
from svw.lsp.document import CheckResult, Document
from svw.lsp.session import Session
from svw.markup.comments import Insertion, find_ignore_file_insertions, find_ignore_insertions
from svw.output.terminal import describe_error
from svw.rules.edits import Replacement, SupportsEdit
from svw.workspace.settings import MAX_STRING_LENGTH, SETTINGS_FILES
from svwcore.errors import SvwError
from svwcore.text.placeholders import PLACEHOLDER

QUICK_FIX = types.CodeActionKind.QuickFix.value
# Editors apply these and preferred actions without confirmation, so both have only safe edits.
FIX_ALL_KINDS = (types.CodeActionKind.SourceFixAll.value, "source.fixAll.svw")
OPTIONS = types.CodeActionOptions(code_action_kinds=[QUICK_FIX, *FIX_ALL_KINDS])
ALLOW_COMMAND = "svw.allow"
EDIT_COMMAND = "svw.applyEdit"
MAX_FINDINGS = 5  # Selecting an entire document would otherwise list hundreds of actions.


def supports_literals(session: Session) -> bool:
    return session.get_client_capability("text_document.code_action.code_action_literal_support") is not None


def list_code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction] | list[types.Command]:
    result = session.get_current_result(params.text_document.uri)
    if not result:
        return []
    document = session.documents[params.text_document.uri]
    builder = _ActionBuilder(session, document, result)
    # Editors send this request on every cursor move, so outside a finding it must not parse the document.
    findings = result.get_findings_in_range(params.range)[:MAX_FINDINGS]
    kinds = [kind for kind in (QUICK_FIX, *FIX_ALL_KINDS) if _is_requested(kind, params.context.only)]
    actions = list(builder.iter_quick_fixes(findings)) if findings and QUICK_FIX in kinds else []
    fix_all_kind = next((kind for kind in kinds if kind in FIX_ALL_KINDS), None)
    if fix_all_kind and (result.file_result.findings if params.context.only else findings):
        actions += builder.iter_fix_all_actions(fix_all_kind)
    if supports_literals(session):
        return actions
    return [
        action.command
        or types.Command(action.title, EDIT_COMMAND, arguments=[document.uri, document.version, action.edit])
        for action in actions
        if action.command or session.get_client_capability("workspace.apply_edit")
    ]


def _is_requested(kind: str, requested_kinds: Sequence[str] | None) -> bool:
    """Kinds are hierarchical: a request for "source" includes "source.fixAll"."""
    return not requested_kinds or any(
        prefix in ("", kind) or kind.startswith(prefix + ".") for prefix in requested_kinds
    )


def execute_edit_command(session: Session, uri: str, version: int, edit: types.WorkspaceEdit) -> None:
    """Ask the client to apply `edit`, unless the document has changed since `version`."""
    if (document := session.documents.get(uri)) and document.version == version:
        session.server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit))
    else:
        session.show_error("the document has changed; request the fix again")


def execute_allow_command(session: Session, uri: str, phrase: str) -> None:
    """Write the settings file directly: a workspace edit would remain unsaved in a hidden buffer."""
    if document := session.documents.get(uri):
        session.reload_if_files_changed()
        try:
            allow_phrase(_choose_settings_path(session, document), phrase)
        except (SvwError, OSError) as error:
            session.show_error(describe_error(error))
        session.reload_if_files_changed()


@dataclass
class _ActionBuilder:
    session: Session
    document: Document
    result: CheckResult

    def iter_fix_all_actions(self, kind: str) -> Iterator[types.CodeAction]:
        if edits := self.result.fix_all_edits:
            yield types.CodeAction("Apply all safe svw fixes", kind, edit=self._create_edit(edits))

    def iter_quick_fixes(self, findings: list[Finding]) -> Iterator[types.CodeAction]:
        spans = {finding.span for finding in findings}
        # Only a full check gives fixes, and ranges in the prose of the entire document.
        findings = [finding for finding in self.result.result_with_fixes.findings if finding.span in spans]
        for finding in findings:
            fix = finding.fix
            while fix:
                yield self._create_edit_action(fix.title, finding, fix.edits, is_preferred=fix.safe)
                fix = fix.safe_subset
            subject = "this sentence" if len(findings) == 1 else f'"{_truncate_text(finding.text)}"'
            if insertions := find_ignore_insertions(self.result.prose, *finding.prose_range):
                yield self._create_edit_action(f"Ignore {subject}", finding, map(_to_replacement, insertions))
            elif sentence := self._get_allowable_sentence(finding):
                yield self._create_allow_action(subject, sentence, finding)
        findings_by_phrase = {cue.text: finding for finding in findings for cue in finding.cues}
        for phrase, finding in findings_by_phrase.items():
            yield self._create_allow_action(f'"{phrase}"', phrase, finding)
        if insertions := find_ignore_file_insertions(self.result.prose):
            yield self._create_edit_action("Ignore this file", findings[0], map(_to_replacement, insertions))

    def _create_edit_action(
        self, title: str, finding: Finding, changes: Iterable[SupportsEdit], is_preferred: bool = False
    ) -> types.CodeAction:
        diagnostic = self.result.create_diagnostic(finding, self.session.options)
        return types.CodeAction(title, QUICK_FIX, [diagnostic], is_preferred, edit=self._create_edit(changes))

    def _create_edit(self, changes: Iterable[SupportsEdit]) -> types.WorkspaceEdit:
        to_range = self.result.positions.to_range
        edits = [types.TextEdit(to_range(change.start, change.end), change.replacement) for change in changes]
        if self.session.get_client_capability("workspace.workspace_edit.document_changes"):
            # The editor rejects a versioned edit if the document has changed.
            target = types.OptionalVersionedTextDocumentIdentifier(self.document.uri, self.document.version)
            return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(target, edits)])
        return types.WorkspaceEdit(changes={self.document.uri: edits})

    def _get_allowable_sentence(self, finding: Finding) -> str | None:
        """Return the sentence as an entry for `allow`, which has no notation for code, math or a URL."""
        sentence = " ".join(self.result.prose.text[slice(*finding.prose_range)].split())
        return sentence if PLACEHOLDER not in sentence and len(sentence) <= MAX_STRING_LENGTH else None

    def _create_allow_action(self, subject: str, phrase: str, finding: Finding) -> types.CodeAction:
        title = f"Allow {subject} in {_choose_settings_path(self.session, self.document).name}"
        command = types.Command(title, ALLOW_COMMAND, arguments=[self.document.uri, phrase])
        diagnostic = self.result.create_diagnostic(finding, self.session.options)
        return types.CodeAction(title, QUICK_FIX, [diagnostic], command=command)


def _choose_settings_path(session: Session, document: Document) -> Path:
    """Return the document's settings file, or else a new one in the root of its repository or workspace."""
    path = session.get_path(document)
    if existing_path := session.workspace.get_settings(path).file:
        return existing_path
    directory, _ = session.workspace.locate_file(path)
    roots = [session.workspace.resolve_directory(root) for root in session.workspace_roots]
    root = directory.repository or next((ancestor for ancestor in directory.ancestors if ancestor in roots), directory)
    return root.path / SETTINGS_FILES[0]


def _to_replacement(insertion: Insertion) -> Replacement:
    return Replacement(insertion.offset, insertion.offset, insertion.text)


def _truncate_text(text: str, max_length: int = 30) -> str:
    return text if len(text) <= max_length else f"{text[:max_length].rstrip()}…"
