"""Render a decision for a terminal: the reason, the highlighted sentence, a bar per n-gram, and the score formula."""

from collections.abc import Callable, Iterator

from svwcore.decision import Decision
from svwcore.render.breakdown import ScoreBreakdown, format_confidence
from svwcore.render.reason import format_reason
from svwcore.text.display import measure_column_width, truncate_to_width
from svwcore.text.escaping import escape_ci_commands

_BAR_COLUMNS = 14
_MAX_NAME_WIDTH = 6.5  # In ems. Most names then fit in `_BAR_COLUMNS`.
# 256-color palette indices, light to dark. Black text is readable on each, in any terminal theme.
_BACKGROUNDS = {-1: (195, 153, 117, 75), 1: (230, 223, 215, 208)}
_FOREGROUNDS = {-1: "38;5;33", 1: "38;5;172", 0: "1"}

type _Styler = Callable[[str, str], str]


def render_text(decision: Decision, *, colour: bool = False) -> str:
    """Return every term of the score as text. `colour` adds ANSI escapes, but no information."""

    def apply_style(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour and text else text

    breakdown = ScoreBreakdown(decision)
    label = apply_style(breakdown.label, f"1;{_FOREGROUNDS[breakdown.sign]}")
    sentence = "".join(_highlight_words(breakdown, apply_style))
    lines = [f"Label: {label} ({format_confidence(decision.confidence)} confidence)", f"Text:  {sentence}"]
    lines += f"Why:   {format_reason(breakdown)}", ""
    terms = breakdown.build_terms()
    width = max(len("weight"), *(len(term.number) + 2 for term in terms))
    if breakdown.ngrams:
        lines += *_render_bars(breakdown, width, apply_style), ""
    for term in terms:
        number = f"{term.operator:1}{term.number:>{width - 1}}"
        lines.append(f"  {apply_style(number, _FOREGROUNDS[term.sign])}  {term.name} {term.detail}")
    # CI runners execute "##[" anywhere, and "::" at the start of a line, so no line starts with users' text.
    return escape_ci_commands("".join(f"{line.rstrip()}\n" for line in lines))


def _highlight_words(breakdown: ScoreBreakdown, apply_style: _Styler) -> Iterator[str]:
    weights = breakdown.get_word_weights()
    for index, word in enumerate(breakdown.words):
        if breakdown.has_space_before(index):
            yield " "
        if weight := weights.get(index):
            colors = _BACKGROUNDS[1 if weight > 0 else -1]
            color = colors[min(int(abs(weight) / breakdown.max_weight * len(colors)), len(colors) - 1)]
            yield apply_style(word, f"38;5;16;48;5;{color}")
        else:
            yield word


def _render_bars(breakdown: ScoreBreakdown, width: int, apply_style: _Styler) -> Iterator[str]:
    def format_row(number: str, negative: str, positive: str, phrase: str) -> str:
        left = " " * (_BAR_COLUMNS - measure_column_width(negative)) + apply_style(negative, _FOREGROUNDS[-1])
        right = apply_style(positive, _FOREGROUNDS[1]) + " " * (_BAR_COLUMNS - measure_column_width(positive))
        return f"  {number:>{width}}  {left}│{right}  {phrase}"

    negative, positive = (truncate_to_width(name, _MAX_NAME_WIDTH) for name in (breakdown.negative, breakdown.positive))
    yield format_row("weight", f"{negative} ", f" {positive}", "n-gram")
    for ngram in sorted(breakdown.ngrams, key=lambda ngram: -breakdown.sign * ngram.weight):
        bar = "■" * round(_BAR_COLUMNS * abs(ngram.weight) / (breakdown.max_weight or 1))
        bars = (bar, "") if ngram.weight < 0 else ("", bar)
        yield format_row(breakdown.format_signed(ngram.weight), *bars, breakdown.format_ngram(ngram))
