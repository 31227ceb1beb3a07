"""The text around the SVG's words: the reason above them, and the formula, prediction and key below."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from svwcore.render.breakdown import PLACEHOLDER_NAME, START, format_confidence
from svwcore.render.canvas import MARGIN, Canvas, get_side, render_label, render_number
from svwcore.render.direction import is_right_to_left
from svwcore.render.layout import NUMBER_SIZE, Row
from svwcore.render.reason import Segment
from svwcore.text.display import estimate_em_width, truncate_to_width
from svwcore.text.escaping import escape_html

_REASON_SIZE = 15
_FORMULA_SIZE = 15
_PREDICTION_SIZE = 13
_KEY_SIZE = 12
_BOLD_RATIO = 1.1  # Of a bold letter's width to a regular one's.
_MAX_NAME_WIDTH = 11  # Ems.
_ICON_WIDTH = 26
_KEY_GAP = 16

# Icons are `_ICON_WIDTH` wide and 14 high.
_SHADES = "".join(
    f'<rect class="neutral" x="{9 * index}" width="8" height="14" fill-opacity="{opacity}"/>'
    for index, opacity in enumerate((0.15, 0.35, 0.6))
)
_SIDE_ICON = (
    '<rect class="{side}" width="26" height="14" fill-opacity=".4"/>'
    '<rect class="{side}" y="{y}" width="26" height="3"/>'
)
_BRACKET_ICON = '<path class="neutral" d="M1 2v9h24v-9"/>'
_UNKNOWN_ICON = '<rect class="unknown" x=".5" y=".5" width="25" height="13" rx="3"/>'
_EXEMPT_ICON = '<rect class="exempt" width="26" height="14" rx="3"/>'


def draw_reason(canvas: Canvas, reason: Sequence[Segment]) -> None:
    canvas.y += 10
    canvas.elements.append(f'<g class="reason" font-size="{_REASON_SIZE}" text-anchor="start">')
    for line in _wrap_segments(reason, (canvas.right - MARGIN) / _REASON_SIZE):
        canvas.y += 22
        content = "".join(_render_segment(segment) for segment in line)
        canvas.elements.append(f'<text x="{MARGIN}" y="{canvas.y:g}">{content}</text>')
    canvas.elements.append("</g>")
    canvas.y += 4


def _wrap_segments(segments: Sequence[Segment], max_ems: float) -> Iterator[list[Segment]]:
    """Break lines at spaces, but not inside a phrase that fits on one line."""
    groups: list[list[Segment]] = [[]]
    for segment in segments:
        if segment.sign and _measure_segment(segment) <= max_ems - 1:
            groups[-1].append(segment)
            continue
        for word in re.findall(r"[^ ]+ ?| ", segment.text):
            groups[-1].append(Segment(truncate_to_width(word, max_ems / _BOLD_RATIO - 1), segment.sign))
            if word.endswith(" "):
                groups.append([])
    line: list[Segment] = []
    width = 0.0
    for group in groups:
        group_width = sum(map(_measure_segment, group))
        if line and group and width + group_width > max_ems:
            yield line
            line, width = [], 0
        for segment in group:
            text = line.pop().text + segment.text if line and line[-1].sign == segment.sign else segment.text
            line.append(Segment(text, segment.sign))
        width += group_width
    yield line


@lru_cache(1024)
def _measure_segment(segment: Segment) -> float:
    return estimate_em_width(segment.text) * (_BOLD_RATIO if segment.sign else 1)


@lru_cache(1024)
def _render_segment(segment: Segment) -> str:
    text = escape_html(segment.text)
    if not segment.sign:
        return text
    if is_right_to_left(segment.text):
        text = f"\u2067{text}\u2069"  # An isolate, so that adjacent phrases keep their order.
    return f'<tspan class="{get_side(segment.sign)} ink" font-weight="bold">{text}</tspan>'


def draw_formula(canvas: Canvas) -> None:
    terms = canvas.breakdown.build_terms()
    last_summand = [term.operator for term in terms].index("÷") - 1
    x: float = MARGIN
    canvas.y += 26
    for index, term in enumerate(terms):
        number = {0: "({}", last_summand: "{})"}.get(index, "{}").format(term.number)
        name = truncate_to_width(term.name, _MAX_NAME_WIDTH)
        indent = 22 if term.operator else 0
        caption_width = max(estimate_em_width(name), estimate_em_width(term.detail)) * NUMBER_SIZE
        width = round(max(estimate_em_width(number) * _FORMULA_SIZE, caption_width)) + 8
        if x + indent + width > canvas.right + 8:
            x, canvas.y = MARGIN, canvas.y + 52
        center, y = x + indent + width / 2, canvas.y
        style = f"{get_side(term.sign)} ink" if term.sign else "plain"
        canvas.elements += [
            '<g class="term">',
            render_number(term.operator, x + indent / 2, y, _FORMULA_SIZE, "quiet"),
            render_number(number, center, y, _FORMULA_SIZE, style),
            render_label(name, center, y + 15, NUMBER_SIZE, "quiet"),
            render_label(term.detail, center, y + 27, NUMBER_SIZE, "quiet"),
            "</g>",
        ]
        x += indent + width
    canvas.y += 24


def draw_prediction(canvas: Canvas) -> None:
    breakdown = canvas.breakdown
    confidence = f"{format_confidence(breakdown.decision.confidence)} confidence"
    max_ems = (canvas.right - MARGIN) / _PREDICTION_SIZE - estimate_em_width(confidence) - 1
    label = _render_segment(Segment(truncate_to_width(breakdown.label, max_ems / _BOLD_RATIO), breakdown.sign))
    canvas.y += 23
    canvas.elements.append(
        f'<text class="verdict" x="{MARGIN}" y="{canvas.y:g}" text-anchor="start" font-size="{_PREDICTION_SIZE}">'
        f"{label} {escape_html(confidence)}</text>"
    )


def draw_key(canvas: Canvas, rows: Sequence[Row], show_weights: bool) -> None:
    markup, height = _render_key(tuple(_iter_key_entries(canvas, rows, show_weights)), canvas.right)
    canvas.elements.append(f'<g transform="translate(0 {canvas.y + 11:g})">{markup}</g>')
    canvas.y += 11 + height


def _iter_key_entries(canvas: Canvas, rows: Sequence[Row], show_weights: bool) -> Iterator[tuple[str, str]]:
    """Yield the icon and the meaning of each kind of mark in `rows`."""
    breakdown = canvas.breakdown
    for sign, side, edge_y in ((-1, "below", 11), (1, "above", 0)):
        is_complement = sign < 0 and breakdown.decision.negative_label is None
        name = breakdown.positive if sign > 0 or is_complement else breakdown.negative
        meaning = f"{'against' if is_complement else 'for'} {truncate_to_width(name, _MAX_NAME_WIDTH)}"
        suffix = f" ({'+' if sign > 0 else '−'})" if show_weights else ""
        yield _SIDE_ICON.format(side=side, y=edge_y), meaning + suffix
    yield _SHADES, "weak to strong"
    if any(row.above or row.below for row in rows):
        yield _BRACKET_ICON, "phrase: taller is stronger"
    boxes = [box for row in rows for box in row.boxes.values()]
    if any(box.kind == "word" and box.weight is None for box in boxes):
        yield _UNKNOWN_ICON, "no weight"
    if any(box.kind == "exempt" for box in boxes):
        yield _EXEMPT_ICON, "quoted, so exempt"
    if rows and START in rows[0].boxes:
        yield render_label("start", _ICON_WIDTH / 2, 11, _KEY_SIZE, "plain"), "text begins"
    if any(box.text == PLACEHOLDER_NAME for box in boxes):
        yield render_label(PLACEHOLDER_NAME, _ICON_WIDTH / 2, 11, _KEY_SIZE, "plain"), "code, link or allowed phrase"


@lru_cache(64)  # A report has thousands of diagrams, and few distinct keys.
def _render_key(entries: tuple[tuple[str, str], ...], right: int) -> tuple[str, int]:
    """Return the markup and the height of a key."""
    markup, x, y = "", MARGIN, 0
    for icon, meaning in entries:
        width = _ICON_WIDTH + 7 + round(estimate_em_width(meaning) * _KEY_SIZE)
        if x > MARGIN and x + width > right:
            x, y = MARGIN, y + 22
        label = render_label(meaning, _ICON_WIDTH + 7, 11, _KEY_SIZE, "quiet", ' text-anchor="start"')
        markup += f'<g class="key" transform="translate({x} {y})">{icon}{label}</g>'
        x += width + _KEY_GAP
    return markup, y + 14
