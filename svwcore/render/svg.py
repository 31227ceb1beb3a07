"""Render a decision as SVG (Wahde et al. 2023, section 5.4).

Color is never the only indicator of a class: positive weights are drawn above the text, negative weights below.
"""

from collections.abc import Iterable

from svwcore.decision import Decision
from svwcore.render.breakdown import Range, ScoreBreakdown, format_confidence
from svwcore.render.canvas import MARGIN, STYLE, Canvas, escape_label, get_side, render_label, render_number
from svwcore.render.captions import draw_formula, draw_key, draw_prediction, draw_reason
from svwcore.render.layout import NUMBER_SIZE, WORD_SIZE, Box, Bracket, Row, lay_out_rows
from svwcore.render.reason import build_reason
from svwcore.text.display import truncate_to_width

__all__ = ["DEFAULT_WIDTH", "MAX_WIDTH", "MIN_WIDTH", "STYLE", "render_breakdown", "render_svg"]

DEFAULT_WIDTH = 760
MIN_WIDTH = 260
MAX_WIDTH = 4000
_ANNOTATION_SIZE = 13
_MAX_DESCRIPTION_WIDTH = 200  # Ems.


def render_svg(
    decision: Decision,
    *,
    numbers: bool = False,
    width: int = DEFAULT_WIDTH,
    scale: float = 0,
    exempt_ranges: Iterable[Range] = (),
) -> str:
    """Return an SVG document whose text wraps to `width` pixels, clamped to [MIN_WIDTH, MAX_WIDTH].

    numbers: Whether to display each weight and the score formula.
    scale: The weight of the darkest shade and the tallest bracket, if it exceeds every weight in `decision`.
        Images with the same scale are comparable.
    exempt_ranges: The (start, end) of each quotation in the text. Its words are not shaded, and their weights are one
        term of the formula.
    """
    return render_breakdown(ScoreBreakdown(decision, exempt_ranges), numbers, width, scale)


def render_breakdown(breakdown: ScoreBreakdown, numbers: bool, width: int, scale: float = 0) -> str:
    canvas = Canvas(breakdown, min(max(width, MIN_WIDTH), MAX_WIDTH))
    scale, reason = max(scale, breakdown.max_weight) or 1, build_reason(breakdown)
    rows = lay_out_rows(breakdown, MARGIN, canvas.right, scale, numbers)
    draw_reason(canvas, reason)
    for row in rows:
        _draw_row(canvas, row, scale, numbers)
    if numbers:
        canvas.draw_separator()
        draw_formula(canvas)
    canvas.draw_separator()
    draw_prediction(canvas)
    draw_key(canvas, rows, numbers)
    text = truncate_to_width(breakdown.decision.text, _MAX_DESCRIPTION_WIDTH)
    prediction = f"{breakdown.label}, {format_confidence(breakdown.decision.confidence)} confidence"
    return canvas.build_document(f"{prediction}: {text}", "".join(segment.text for segment in reason))


def _draw_row(canvas: Canvas, row: Row, scale: float, show_weights: bool) -> None:
    canvas.y += 14 + max((bracket.far for bracket in row.above), default=0)
    canvas.elements += [_render_bracket(canvas, bracket, scale, -1) for bracket in row.above]
    canvas.elements += [_render_box(canvas, box, scale, show_weights) for box in row.boxes.values()]
    canvas.y += _get_box_height(show_weights)
    canvas.elements += [_render_bracket(canvas, bracket, scale, 1) for bracket in row.below]
    canvas.y += max((bracket.far for bracket in row.below), default=0)


def _get_box_height(show_weights: bool) -> int:
    return 44 if show_weights else 32


def _render_box(canvas: Canvas, box: Box, scale: float, show_weights: bool) -> str:
    y, height, geometry = canvas.y, _get_box_height(show_weights), f'x="{box.left:g}" width="{box.width:g}"'
    size = _ANNOTATION_SIZE if box.kind == "annotation" else WORD_SIZE
    style = {"word": "word", "exempt": "word quiet", "annotation": "quiet"}[box.kind]
    baseline = y + (height / 2 + 5 if box.weight is None else 21)
    word = render_label(box.text, box.center, baseline, size, style, ' direction="rtl"' if box.level % 2 else "")
    if box.weight is None:
        style = "exempt" if box.kind == "exempt" else "unknown"
        return f'<g class="token"><rect class="{style}" {geometry} y="{y:g}" height="{height}" rx="3"/>{word}</g>'
    side, number = get_side(box.weight), canvas.breakdown.format_signed(box.weight)
    strength = min(abs(box.weight) / scale, 1)
    edge, opacity = round(1 + 3.5 * strength**0.5, 1), 0.05 + 0.55 * strength**0.75
    edge_y = y if side == "above" else y + height - edge
    return (
        f'<g class="token"><title>{escape_label(box.text)}: {number}</title>'
        f'<rect class="{side}" {geometry} y="{y:g}" height="{height}" fill-opacity="{opacity:.2f}"/>'
        f'<rect class="{side}" {geometry} y="{edge_y:g}" height="{edge:g}"/>{word}'
        + (render_number(number, box.center, y + 36, NUMBER_SIZE, "weight") if show_weights else "")
        + "</g>"
    )


def _render_bracket(canvas: Canvas, bracket: Bracket, scale: float, direction: int) -> str:
    """`direction` is -1 above the text and 1 below it."""
    ngram, left, right, height, has_left_edge, has_right_edge, has_label, near, _ = bracket
    side, number = get_side(ngram.weight), canvas.breakdown.format_signed(ngram.weight)
    base = canvas.y + direction * (3 + near)
    top = round(base + direction * height, 1)
    shape = f"M{left:g} {base:g}V{top:g}H{right:g}V{base:g}"
    path = f'<path class="{side}" d="{shape}"/>'
    if not (has_left_edge and has_right_edge):
        start = f"M{left:g} {base:g}V{top:g}" if has_left_edge else f"M{left:g} {top:g}"
        outline = f"{start}H{right:g}" + (f"V{base:g}" if has_right_edge else "")
        path = f'<path class="{side}" stroke-opacity="0" d="{shape}"/><path class="{side} open" d="{outline}"/>'
    label_y = top - 4 if direction < 0 else top + NUMBER_SIZE + 1
    label = render_number(number, (left + right) / 2, label_y, NUMBER_SIZE, f"weight {side} ink") if has_label else ""
    phrase = truncate_to_width(canvas.breakdown.format_ngram(ngram), _MAX_DESCRIPTION_WIDTH)
    opacity = min(0.25 + 1.5 * abs(ngram.weight) / scale, 1)  # Weak brackets recede, as weak words do.
    title = f"<title>{escape_label(phrase)}: {number}</title>"
    return f'<g class="ngram" stroke-opacity="{opacity:.2f}">{title}{path}{label}</g>'
