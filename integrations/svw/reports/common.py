"""Helpers that the report formats share."""

from collections import Counter
from collections.abc import Iterator
lazy from hashlib import sha256

from svw.checking.findings import Finding, Fix
from svw.output.formatting import format_path
from svw.reports.excerpts import excerpt_fix, excerpt_sentence
from svw.runner.result import RunResult

MAX_MESSAGE_LENGTH = 500


def iter_fingerprinted_findings(run: RunResult) -> Iterator[tuple[Finding, str, str]]:
    """Yield (finding, repository path, fingerprint). A fingerprint is unique, and survives moving and rewrapping."""
    for result in run.file_results:
        path = run.get_repository_path(result) if result.findings else ""
        occurrences: Counter[str] = Counter()
        for finding in result.findings:
            occurrences[finding.text] += 1
            identity = f"{path}\n{finding.text}\n{occurrences[finding.text]}".encode("utf-8", "backslashreplace")
            yield finding, path, sha256(identity).hexdigest()[:32]


def truncate_text(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else f"{text[:max_length]}…"


def format_location(finding: Finding) -> str:
    return f"{format_path(finding.path)}:{finding.line}:{finding.column}"


def format_fix_label(fix: Fix) -> str:
    return "fix" if fix.safe else "unsafe fix"


def format_description(finding: Finding) -> str:
    """Return the message, the sentence and its fix: a code host lists findings apart from their source lines."""
    cell = "" if finding.cell is None else f" of cell {finding.cell}"
    description = f"{truncate_text(finding.message, MAX_MESSAGE_LENGTH)} In “{excerpt_sentence(finding)[0]}”{cell}"
    if fix := finding.fix:
        description += f" ({format_fix_label(fix)}: “{excerpt_fix(finding.text, fix.text)}”)"
    return description


def format_tool_name(run: RunResult) -> str:
    """Return the tool name with the model version, for formats that have no field for the version."""
    return f"svw (model {' and '.join(run.model_versions)})" if run.model_versions else "svw"
