"""The files, rules and phrases with most findings, and the controls that narrow the report. See filters.js."""

from collections import Counter
from collections.abc import Sequence

from svw.checking.findings import FileResult, Finding
from svw.output.formatting import format_count
from svw.output.html import escape_prose
from svw.runner.result import RunResult
from svwcore.text.escaping import escape_html

MAX_ROWS = 6


def get_rules(finding: Finding) -> list[str]:
    return list(dict.fromkeys([finding.rule, *(cue.rule for cue in finding.cues)]))


def get_phrases(finding: Finding) -> list[str]:
    return list(dict.fromkeys(cue.text.lower() for cue in finding.cues))


def render_rankings(results: Sequence[FileResult]) -> str:
    findings = [finding for result in results for finding in result.findings]
    rankings = [
        _render_ranking("path", "Files", Counter({result.path: len(result.findings) for result in results})),
        _render_ranking("phrase", "Phrases", Counter(phrase for item in findings for phrase in get_phrases(item))),
        _render_ranking("rule", "Rules", Counter(rule for item in findings for rule in get_rules(item))),
    ]
    return f'<div class="rankings" data-max-rows="{MAX_ROWS}">\n{"".join(rankings)}</div>'


def _render_ranking(field: str, heading: str, counts: Counter[str]) -> str:
    rows, max_count = [], max(counts.values(), default=0)
    for index, (name, count) in enumerate(counts.most_common(MAX_ROWS)):
        link = f' href="#file-{index}"' if field == "path" else ""
        rows.append(
            f'<li><a class="row"{link}><bdi>{escape_prose(name)}</bdi><b>{count:,}</b>'
            f'<meter value="{count}" max="{max_count}" aria-hidden="true"></meter></a>'
        )
    remainder = f"{len(counts) - MAX_ROWS:,} more" if len(counts) > MAX_ROWS else ""
    return (
        f'<section class="ranking" data-field="{field}"><h2>{heading} <small>by findings</small></h2>'
        f'<ol>{"".join(rows)}</ol><p class="more">{remainder}</p></section>\n'
    )


def render_filters(run: RunResult) -> str:
    rules = sorted({rule for finding in run.findings for rule in get_rules(finding)})
    paths = [result.path for result in run.file_results]
    directories = sorted({path[: index + 1] for path in paths for index in range(len(path)) if path[index] == "/"})
    return f"""\
<search><form id="filters" class="scripted-only" autocomplete="off">
<label>Path <input type="search" name="path" list="directories" placeholder="File or directory"></label>
<label>Phrase <input type="search" name="phrase" placeholder="Any text"></label>
<label>Rule <select name="rule"><option value="">Any{"".join(f"<option>{rule}" for rule in rules)}</select></label>
<label>Min. confidence <input type="number" name="confidence" min="0" max="100" step="any" placeholder="0%"></label>
<datalist id="directories">{"".join(f'<option value="{escape_html(path)}">' for path in directories)}</datalist>
</form><p class="totals"><output id="totals">{format_count(len(run.findings), "finding")}, by file. \
Filters and diagrams need JavaScript.</output> <button id="clear" hidden>Clear filters</button></p></search>
<p id="no-match" hidden>Nothing matches these filters.</p>"""
