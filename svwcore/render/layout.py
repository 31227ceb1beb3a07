"""The layout of the SVG's words and brackets. Lengths are in pixels."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from svwcore.render.breakdown import START, Ngram, ScoreBreakdown
from svwcore.render.direction import is_right_to_left, reorder_line, resolve_levels
from svwcore.text.display import estimate_em_width, truncate_to_width

WORD_SIZE = 17
NUMBER_SIZE = 11
MAX_WORDS = 500  # The weights of any further words are displayed as one sum.
_MAX_BRACKET_HEIGHT = 36
_MIN_BRACKET_RATIO = 0.04  # Of the largest weight. A weaker bracket is a mere line, drawn only with its number.
_GAP = 4
_BRACKET_GAP = 4
_PADDING = 7
_BRACKET_INSET = 3  # Separates a bracket from the next, which starts on the same word.
_OVERHANG = 8  # Of a bracket that continues in another row.
_MAX_WORD_WIDTH = 18  # Ems.
_CLOSING_MARKS = frozenset(".,;:!?")  # Never wrapped away from the preceding word.


class Box(NamedTuple):
    """The box of a word, or of an annotation in a row of words."""

    text: str
    weight: float | None  # None if out of vocabulary or exempt.
    kind: Literal["word", "exempt", "annotation"]
    level: int  # The bidirectional embedding level: odd if it reads right to left.
    width: float
    left: float = 0

    @property
    def center(self) -> float:
        return self.left + self.width / 2


class Bracket(NamedTuple):
    """The part of a longer n-gram that lies in one row."""

    ngram: Ngram
    left: float
    right: float
    height: float
    has_left_edge: bool  # False on the side where the n-gram continues in another row.
    has_right_edge: bool
    has_label: bool
    near: int  # The distance from the text to its base.
    far: int  # The distance from the text to its outer edge, including its weight label.


class Row(NamedTuple):
    boxes: dict[int, Box]  # By word index, from left to right.
    above: list[Bracket]
    below: list[Bracket]


def lay_out_rows(breakdown: ScoreBreakdown, left: float, right: float, scale: float, show_weights: bool) -> list[Row]:
    base_level = 1 if is_right_to_left(breakdown.decision.text) else 0
    weight_width = estimate_em_width(breakdown.format_signed(breakdown.max_weight)) * NUMBER_SIZE
    min_width = weight_width + 2 * _BRACKET_INSET + 2 if show_weights else 0
    boxes = dict(_iter_boxes(breakdown, base_level, min_width, right - left))
    rows = [_position_boxes(line, left, right, base_level) for line in _wrap_lines(boxes, right - left)]
    row_by_word = {word: index for index, row in enumerate(rows) for word in row.boxes}
    min_weight = 0 if show_weights else _MIN_BRACKET_RATIO * breakdown.max_weight
    multi_word = [
        ngram for ngram in breakdown.ngrams if ngram.first < ngram.last < MAX_WORDS and abs(ngram.weight) >= min_weight
    ]
    for ngram in sorted(multi_word, key=lambda ngram: (ngram.last - ngram.first, ngram.first)):
        for row in rows[row_by_word[ngram.first] : row_by_word[ngram.last] + 1]:
            brackets = row.above if ngram.weight >= 0 else row.below
            _stack_bracket(_make_bracket(ngram, row, scale, show_weights), brackets)
    return rows


def _iter_boxes(
    breakdown: ScoreBreakdown, base_level: int, min_width: float, max_width: float
) -> Iterator[tuple[int, Box]]:
    max_ems = min(_MAX_WORD_WIDTH, (max_width - 2 * _PADDING) / WORD_SIZE)
    weights = breakdown.get_word_weights()
    if any(ngram.first == START for ngram in breakdown.ngrams):
        yield START, Box("start", weights.get(START), "annotation", base_level, _measure_box("start", min_width))
    words = breakdown.words[:MAX_WORDS]
    for index, (word, level) in enumerate(zip(words, resolve_levels(words, base_level), strict=True)):
        text = truncate_to_width(word, max_ems)
        is_exempt = index in breakdown.exempt_words
        yield (
            index,
            Box(text, weights.get(index), "exempt" if is_exempt else "word", level, _measure_box(text, min_width)),
        )
    if remaining_count := len(breakdown.words) - len(words):
        text = f"and {remaining_count:,} more"
        weight = sum(ngram.weight for ngram in breakdown.ngrams if ngram.last >= MAX_WORDS)
        yield MAX_WORDS, Box(text, weight, "annotation", 2 * base_level, _measure_box(text, min_width))


@lru_cache(4096)
def _measure_box(text: str, min_width: float) -> int:
    return 2 * round(max(estimate_em_width(text) * WORD_SIZE + 2 * _PADDING, min_width) / 2)


def _wrap_lines(boxes: dict[int, Box], max_width: float) -> Iterator[dict[int, Box]]:
    line: dict[int, Box] = {}
    width = 0.0
    for index, box in boxes.items():
        following = boxes.get(index + 1)
        mark_width = _GAP + following.width if following and following.text in _CLOSING_MARKS else 0
        if line and width + box.width + mark_width > max_width:
            yield line
            line, width = {}, 0
        line[index] = box
        width += box.width + _GAP
    if line:
        yield line


def _position_boxes(line: dict[int, Box], left: float, right: float, base_level: int) -> Row:
    items = list(line.items())
    x = right + _GAP - sum(box.width + _GAP for box in line.values()) if base_level else left
    row = Row({}, [], [])
    for position in reorder_line([box.level for box in line.values()]):
        index, box = items[position]
        row.boxes[index] = Box(*box[:-1], x)
        x += box.width + _GAP
    return row


def _make_bracket(ngram: Ngram, row: Row, scale: float, show_weights: bool) -> Bracket:
    boxes = [row.boxes[index] for index in range(ngram.first, ngram.last + 1) if index in row.boxes]
    leftmost, rightmost = min(boxes, key=_get_left), max(boxes, key=_get_left)
    opens, closes = ngram.first in row.boxes, ngram.last in row.boxes
    has_left_edge, has_right_edge = (closes, opens) if boxes[0].level % 2 else (opens, closes)
    left = leftmost.center + _BRACKET_INSET if has_left_edge else leftmost.left - _OVERHANG
    right = rightmost.center - _BRACKET_INSET if has_right_edge else rightmost.left + rightmost.width + _OVERHANG
    height, has_label = _MAX_BRACKET_HEIGHT * abs(ngram.weight) / scale, show_weights and opens
    extent = round(height) + _BRACKET_GAP + (NUMBER_SIZE + 3 if has_label else 0)
    return Bracket(ngram, left, right, height, has_left_edge, has_right_edge, has_label, near=0, far=extent)


def _get_left(box: Box) -> float:
    return box.left


def _stack_bracket(bracket: Bracket, brackets: list[Bracket]) -> None:
    """Append `bracket` to `brackets`, at the free offset nearest to the text."""
    near = 0
    overlapping = [other for other in brackets if other.left <= bracket.right and bracket.left <= other.right]
    for other in sorted(overlapping, key=lambda other: other.near):
        if other.near < near + bracket.far:
            near = max(near, other.far)
    brackets.append(bracket._replace(near=near, far=near + bracket.far) if near else bracket)
