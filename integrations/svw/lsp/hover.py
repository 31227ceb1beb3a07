"""The hover of a finding: a table of the terms that sum to its score."""

from collections.abc import Iterator
from itertools import zip_longest

from lsprotocol import types

from svw.lsp.session import Session
from svwcore.decision import Contribution
from svwcore.explanation import Explanation
from svwcore.text.display import measure_column_width
from svwcore.text.escaping import escape_terminal
from svwcore.text.placeholders import PLACEHOLDER

MAX_TERMS_PER_COLUMN = 5  # VS Code displays about nine lines of a hover, below the diagnostic.


def create_hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    result = session.get_current_result(params.text_document.uri)
    if not result or not (findings := result.get_findings_in_range(types.Range(params.position, params.position))):
        return None
    finding = findings[-1]  # At the boundary of two sentences, the second.
    table = "\n".join(format_score_table(finding.explanation))
    if types.MarkupKind.Markdown in (session.get_client_capability("text_document.hover.content_format") or []):
        # A code fence aligns the columns and disables markup in the sentence. No line of the table can close it.
        content = types.MarkupContent(types.MarkupKind.Markdown, f"```text\n{table}\n```")
    else:
        content = types.MarkupContent(types.MarkupKind.PlainText, table)
    return types.Hover(content, result.positions.convert_span(finding.span))


def format_score_table(explanation: Explanation) -> Iterator[str]:
    """Yield lines with the model's signs, as in `svw explain`. No line starts with text from the sentence."""
    label = _sanitize_line(str(explanation.label))
    label_sign = 1 if explanation.label == explanation.positive_label else -1
    supporting = _format_column(f"For {label}", explanation, label_sign)
    opposing = _format_column("Against", explanation, -label_sign)
    width = max(map(measure_column_width, supporting), default=0)
    yield f"Score {explanation.score:+.3f}: {label}, with {explanation.confidence:.0%} confidence"
    for left, right in zip_longest(supporting, opposing, fillvalue=""):
        yield f"{left}{' ' * (width - measure_column_width(left))}   {right}".rstrip()
    yield f"Bias {explanation.bias:+.3f}, length adjustment {explanation.length_adjustment:+.3f}"


def _format_column(heading: str, explanation: Explanation, sign: int) -> list[str]:
    terms = [term for term in explanation.contributions if term.value * sign > 0]
    terms.sort(key=lambda term: -abs(term.value))
    rows = [(term.value, _format_ngram(term)) for term in terms[:MAX_TERMS_PER_COLUMN]]
    if remaining_terms := terms[MAX_TERMS_PER_COLUMN:]:
        rows.append((sum(term.value for term in remaining_terms), f"{len(remaining_terms)} more"))
    return [heading, *(f"{value:+7.3f} {name}" for value, name in rows)] if rows else []


def _format_ngram(contribution: Contribution) -> str:
    text = _sanitize_line(contribution.text.replace(PLACEHOLDER, "…"))
    return f'"{text}" at the start' if contribution.sentence_start else f'"{text}"'


def _sanitize_line(text: str) -> str:
    return escape_terminal(" ".join(text.split()))
