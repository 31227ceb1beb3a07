"""Findings as JSON, with each file's totals."""

from svw.runner.result import RunResult
from svwcore.text.escaping import dump_json


def render_report(run: RunResult) -> str:
    return dump_json(
        {
            "findings": [finding.to_dict() for finding in run.findings],
            "files": [
                {
                    "path": file.path,
                    "sentences": file.sentence_count,
                    "findings": len(file.findings),
                    "rate": file.finding_rate,
                }
                for file in run.sort_by_finding_rate()
            ],
            "summary": {
                "files": len(run.file_results),
                "sentences": run.sentence_count,
                "findings": len(run.findings),
                "baselined": run.baselined_count,
            },
            "models": run.model_versions,
            "errors": run.errors,
            "warnings": run.warnings,
        }
    )
