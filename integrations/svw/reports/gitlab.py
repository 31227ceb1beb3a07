"""GitLab's Code Quality report."""

from svw.reports.common import format_description, format_tool_name, iter_fingerprinted_findings
from svw.rules import RULES
from svw.runner.result import RunResult
from svwcore.text.escaping import dump_json


def render_report(run: RunResult) -> str:
    return dump_json(
        [
            {
                "description": format_description(finding),
                "check_name": finding.rule,
                "content": {"body": f"{RULES[finding.rule].summary} See {RULES[finding.rule].url}"},
                "engine_name": format_tool_name(run),
                "fingerprint": fingerprint,
                "severity": "major" if finding.severity == "error" else "minor",
                "location": {"path": path, "lines": {"begin": finding.line, "end": finding.end_line}},
            }
            for finding, path, fingerprint in iter_fingerprinted_findings(run)
        ]
    )
