"""The diagrams of a report, in compressed chunks that findings.js expands on demand.

As markup, they would be 30 times the size of the rest of the page.
"""

import math
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from itertools import batched, chain

from svw.checking.findings import Finding
from svw.checking.quotations import find_masked_tokens
from svw.output.html import render_diagrams
from svw.processes import START_METHOD, call_in_parallel, get_default_worker_count
from svwcore.render.breakdown import ScoreBreakdown
from svwcore.text.escaping import escape_html

DIAGRAMS_PER_CHUNK = 50
MIN_CHUNKS_PER_WORKER = frozendict(fork=2, spawn=10)  # Fewer do not amortize its start-up.
WIDE_WIDTH = 660  # Fits on an A4 or Letter page.


class DiagramStore:
    def __init__(self) -> None:
        self._findings: list[Finding] = []
        self._indices: dict[object, int] = {}

    def add_finding(self, finding: Finding) -> int:
        """Return the index of its diagram, which equal sentences share."""
        key = finding.explanation.text, finding.unquoted_text, finding.label, finding.score, finding.confidence
        index = self._indices.setdefault(key, len(self._findings))
        if index == len(self._findings):
            self._findings.append(finding)
        return index

    def render_chunks(self, max_worker_count: int | None) -> Iterator[str]:
        chunks = list(batched(self._findings, DIAGRAMS_PER_CHUNK, strict=False))
        max_worker_count = max_worker_count or get_default_worker_count()
        worker_count = max(min(len(chunks) // MIN_CHUNKS_PER_WORKER[START_METHOD], max_worker_count), 1)
        partitions = list(batched(chunks, math.ceil(len(chunks) / worker_count) or 1, strict=False))
        payloads = call_in_parallel(_compress_chunks, partitions or [()])
        for index, payload in enumerate(chain.from_iterable(payloads)):
            yield f'<script type="application/zlib" data-start="{index * DIAGRAMS_PER_CHUNK}">{payload}</script>'


def _compress_chunks(chunks: Sequence[Sequence[Finding]]) -> list[str]:
    markups = ("\0".join(map(_render_explanation, chunk)) for chunk in chunks)  # Escaped text contains no NUL.
    return [b64encode(zlib.compress(markup.encode(), level=6)).decode() for markup in markups]


def _render_explanation(finding: Finding) -> str:
    breakdown = ScoreBreakdown(finding.explanation, find_masked_tokens(finding.explanation, finding.unquoted_text))
    return render_diagrams(breakdown, numbers=False, width=WIDE_WIDTH) + _render_numbers(breakdown)


def _render_numbers(breakdown: ScoreBreakdown) -> str:
    """Return the weights and their sum as lists, which wrap at any width and cost far less than two more diagrams."""
    weights = "".join(
        f"<li><b{_get_style(ngram.weight)}>{breakdown.format_signed(ngram.weight).replace('-', '−')}</b> "
        f"<bdi>{escape_html(breakdown.format_ngram(ngram))}</bdi>"
        for ngram in sorted(breakdown.ngrams, key=lambda ngram: -breakdown.sign * ngram.weight)
    )
    terms = "".join(
        f"<li><b{_get_style(term.sign)}>{f'{term.operator} {term.number}'.replace('-', '−')}</b> "
        f"<span>{escape_html(f'{term.name} {term.detail}')}</span>"
        for term in breakdown.build_terms()
    )
    return (
        '<details class="numbers"><summary>Numbers</summary>'
        f'<ul class="weights">{weights}</ul><ol class="terms">{terms}</ol></details>'
    )


def _get_style(weight: float) -> str:
    return ' class="blue"' if weight < 0 else ' class="orange"' if weight > 0 else ""
