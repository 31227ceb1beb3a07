"""The section of each file, with its findings."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import batched

from svw.checking.findings import FileResult, Finding, Sentence
from svw.output.formatting import format_count
from svw.output.html import escape_prose
from svw.reports.html.diagrams import DiagramStore
from svw.reports.html.locations import format_locations
from svw.reports.html.rankings import get_phrases, get_rules
from svw.reports.html.sentences import render_context, render_diff, render_sentence
from svw.runner.result import RunResult
from svwcore.render.breakdown import format_confidence
from svwcore.text.escaping import escape_html

_BATCH_SIZE = 20  # The browser lays out only the batches of findings near the viewport.
_MAX_MESSAGES = 10
_MAX_CONTEXT_DISTANCE = 2  # In lines. A sentence beyond a code block or in another cell is no context.


def render_file(run: RunResult, result: FileResult, index: int, diagrams: DiagramStore) -> str:
    sentences = sorted(run.read_sentences(result), key=_get_start)
    articles = (
        _render_finding(finding, location, sentences, diagrams.add_finding(finding))
        for finding, location in zip(result.findings, format_locations(run, result), strict=True)
    )
    batches = (f'<div class="batch">\n{"".join(batch)}</div>' for batch in batched(articles, _BATCH_SIZE, strict=False))
    limit, badge = run.get_max_rate(result), ""
    if limit is not None and run.compute_error_rate(result) > limit:
        badge = f' <b class="over-limit">over the maximum of {100 * limit:.4g}%</b>'
    return (
        f'<section class="file" id="file-{index}" data-sentences="{result.sentence_count}">'
        f'<header><h2 class="path">{escape_html(result.path)}</h2><p><span class="match-count"></span>'
        f"{format_count(len(result.findings), 'finding')} · {result.finding_rate:.1%} of "
        f"{format_count(result.sentence_count, 'sentence')}{badge}</header>{''.join(batches)}</section>"
    )


def render_clean_files(run: RunResult) -> str:
    results = [result for result in run.file_results if not result.findings]
    items = "".join(
        f'<li data-sentences="{result.sentence_count}"><span class="path">{escape_html(result.path)}</span>'
        + ("" if result.sentence_count else " (no sentences)")
        for result in results
    )
    summary = f"<summary><span>{format_count(len(results), 'file')}</span> with no findings</summary>"
    return items and f'<details id="clean">{summary}<ul>{items}</ul></details>'


def _render_finding(finding: Finding, location: str, sentences: Sequence[Sentence], diagram_index: int) -> str:
    before, after = _render_neighbors(finding, sentences)
    explanation = finding.explanation
    style = ' class="positive"' if explanation.label == explanation.positive_label else ""  # As in the diagram.
    severity = '<b class="warning">warning</b> ' if finding.severity == "warning" else ""
    phrases = escape_prose(json.dumps(get_phrases(finding), ensure_ascii=False))
    return (
        f'<article{style} data-rules="{" ".join(get_rules(finding))}" data-phrases="{phrases}" '
        f'data-confidence="{100 * finding.confidence:.1f}">'
        f'<header><code class="location">{escape_html(location)}</code>'
        f'<button class="copy scripted-only">Copy</button><p>{severity}'
        f"{escape_html(f'{format_confidence(finding.confidence)} {finding.label}')}</header>"
        f"{before}{render_sentence(finding)}{after}<dl>{''.join(_render_notes(finding))}</dl>"
        f'<details class="scripted-only" data-diagram="{diagram_index}"><summary>Why?</summary></details></article>\n'
    )


def _render_notes(finding: Finding) -> Iterator[str]:
    messages = list({cue.message: cue.rule for cue in finding.cues}.items()) or [(finding.message, finding.rule)]
    for message, rule in messages[:_MAX_MESSAGES]:
        yield f"<dt>{rule}<dd>{escape_prose(message)}"
    if len(messages) > _MAX_MESSAGES:
        yield f"<dt>…<dd>and {len(messages) - _MAX_MESSAGES:,} more"
    for fix in filter(None, [finding.fix, finding.fix and finding.fix.safe_subset]):
        safety = "safe" if fix.safe else "unsafe"
        yield f'<dt class="{safety}">{safety} fix'
        yield render_diff(finding.text, fix.text)


def _render_neighbors(finding: Finding, sentences: Sequence[Sentence]) -> tuple[str, str]:
    """Sentences nest, as a footnote does, so the next one is the first that starts after the end of `finding`."""
    previous_index = bisect_left(sentences, finding.start, key=_get_start) - 1
    next_index = bisect_left(sentences, finding.end, key=_get_start)
    before = after = ""
    if previous_index >= 0 and finding.line - sentences[previous_index].span.end_line <= _MAX_CONTEXT_DISTANCE:
        before = render_context(sentences[previous_index].text, keep_end=True)
    if next_index < len(sentences) and sentences[next_index].span.line - finding.end_line <= _MAX_CONTEXT_DISTANCE:
        after = render_context(sentences[next_index].text, keep_end=False)
    return before, after


def _get_start(sentence: Sentence) -> int:
    return sentence.span.start
