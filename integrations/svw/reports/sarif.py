"""SARIF 2.1.0, for code scanning."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from svw.checking.findings import Finding, Fix, Span
from svw.output.terminal import print_warning
from svw.reports.common import format_description, iter_fingerprinted_findings
from svw.rules import RULES, Rule
from svw.rules.catalog import DENIED_RULE
from svw.runner.result import RunResult
from svwcore.text.escaping import dump_json
from svwcore.version import __version__

# GitHub code scanning: the results that it keeps of a run, and the most that it accepts.
MAX_DISPLAYED_RESULTS, MAX_ACCEPTED_RESULTS = 5_000, 25_000
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULE_INDICES = frozendict({name: index for index, name in enumerate(RULES)})


def render_report(run: RunResult) -> str:
    entries, warnings = list(iter_fingerprinted_findings(run)), run.warnings
    if len(entries) > MAX_DISPLAYED_RESULTS:
        entries.sort(key=lambda entry: (entry[0].severity != "error", -_get_certainty(entry[0])))
        warnings = [*warnings, _format_limit_warning(len(entries))]
        print_warning(warnings[-1])
    notifications = [
        {"level": level, "message": _build_message(text)}
        for level, texts in (("error", run.errors), ("warning", warnings))
        for text in texts
    ]
    rules = [_build_rule(rule) for rule in RULES.values()]
    driver = {"name": "svw", "version": __version__, "rules": rules, "properties": {"models": run.model_versions}}
    sarif_run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not run.errors, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [_build_result(*entry) for entry in entries],
    }
    return dump_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [sarif_run]})


def _get_certainty(finding: Finding) -> float:
    return 1.0 if any(cue.rule == DENIED_RULE for cue in finding.cues) else finding.confidence


def _format_limit_warning(result_count: int) -> str:
    return (
        f"the SARIF report has {result_count:,} results, the surest first; GitHub keeps {MAX_DISPLAYED_RESULTS:,} "
        f"and rejects a report of over {MAX_ACCEPTED_RESULTS:,}. Use a baseline, a higher --threshold or fewer paths"
    )


def _build_rule(rule: Rule) -> dict[str, Any]:
    advice = f"{rule.advice[0].upper()}{rule.advice[1:]}, or keep the sentence with `svw ignore[{rule.name}]`."
    examples = (f"- “{example.before}” becomes “{example.after}”" for example in rule.examples)
    help_text = "\n".join([advice, "", *examples])
    return {
        "id": rule.name,
        "name": rule.name.title().replace("-", ""),
        "shortDescription": {"text": f"Wording that {rule.predicate}"},
        "fullDescription": {"text": rule.summary},
        "help": {"text": help_text, "markdown": help_text},
        "helpUri": rule.url,
        "defaultConfiguration": {"level": "error"},
    }


def _build_result(finding: Finding, path: str, fingerprint: str) -> dict[str, Any]:
    artifact = {"uri": Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))}
    fixes = (finding.fix, finding.fix.safe_subset) if finding.fix else ()
    return {
        "ruleId": finding.rule,
        "ruleIndex": _RULE_INDICES[finding.rule],
        "level": finding.severity,
        "message": _build_message(format_description(finding)),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": _build_region(finding.span)}}],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},  # The only key that GitHub reads.
        "fixes": [_build_fix(fix, artifact) for fix in fixes if fix],
        "properties": {"confidence": finding.confidence, "score": finding.score},
    }


def _build_fix(fix: Fix, artifact: dict[str, str]) -> dict[str, Any]:
    replacements = [
        {"deletedRegion": _build_region(edit.span), "insertedContent": {"text": edit.replacement}} for edit in fix.edits
    ]
    change = {"artifactLocation": artifact, "replacements": replacements}
    return {"description": _build_message(fix.title), "artifactChanges": [change], "properties": {"safe": fix.safe}}


def _build_region(span: Span) -> dict[str, int]:
    return {"startLine": span.line, "startColumn": span.column, "endLine": span.end_line, "endColumn": span.end_column}


def _build_message(text: str) -> dict[str, str]:
    """Escape brackets, which denote a link (section 3.11.6), and braces, which denote a placeholder (3.11.5)."""
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": text.translate(str.maketrans(escapes))}
