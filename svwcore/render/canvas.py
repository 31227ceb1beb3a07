"""An SVG document that grows from top to bottom, and its theme."""

from functools import lru_cache

from svwcore.render.breakdown import ScoreBreakdown
from svwcore.text.escaping import escape_html

MARGIN = 18
escape_label = lru_cache(4096)(escape_html)  # For short texts, which recur in the diagrams of a report.

# Simple selectors and literal colors, which PDF and PNG converters support. The SVG draws an opaque background,
# because a page's theme may differ from the system's.
_THEME_TEMPLATE = """\
.svw text{{fill:{text}}}.svw .card{{fill:{background};stroke:{line}}}.svw .rule,.svw .unknown{{stroke:{line}}}\
.svw .quiet{{fill:{muted}}}.svw .exempt{{fill:{line}}}.svw .neutral{{fill:{muted};stroke:{muted}}}\
.svw .below{{fill:{blue};stroke:{blue}}}.svw .above{{fill:{orange};stroke:{orange}}}\
.svw .below.ink{{fill:{blue_text}}}.svw .above.ink{{fill:{orange_text}}}"""
_LIGHT = _THEME_TEMPLATE.format(
    text="#1c2128", muted="#59636e", background="#fff", line="#d1d9e0",
    blue="#2479e0", orange="#e8850c", blue_text="#145cb8", orange_text="#9a4e00",
)  # fmt: skip
_DARK = _THEME_TEMPLATE.format(
    text="#f0f3f6", muted="#a2acb8", background="#151a21", line="#3d444d",
    blue="#4493f8", orange="#e08a1e", blue_text="#85bbff", orange_text="#ffbd66",
)  # fmt: skip
STYLE = (
    f"{_LIGHT}@media screen and (prefers-color-scheme:dark){{{_DARK}}}"
    ".svw .below.ink,.svw .above.ink,.svw g rect.below,.svw g rect.above,.svw g rect.neutral{stroke:none}"
    ".svw .unknown{fill:none;stroke-dasharray:3 3}.svw .exempt{fill-opacity:.4}"
    ".svw g path{fill-opacity:.13;stroke-width:1.6}.svw g .open{fill-opacity:0}"
)


class Canvas:
    def __init__(self, breakdown: ScoreBreakdown, width: int) -> None:
        self.breakdown, self.width, self.right = breakdown, width, width - MARGIN
        self.elements: list[str] = []
        self.y = 0.0  # The current bottom edge.

    def draw_separator(self) -> None:
        self.y += 16
        self.elements.append(f'<path class="rule" d="M1 {self.y + 0.5:g}H{self.width - 1}"/>')

    def build_document(self, name: str, description: str) -> str:
        width, height = self.width, round(self.y + 14)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="svw" role="img" aria-label="{escape_html(name)}" '
            f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" text-anchor="middle" direction="ltr" '
            f"font-family=\"Helvetica,Arial,'Liberation Sans',sans-serif\"><style>{STYLE}</style>\n"
            f"<desc>{escape_html(description)}</desc>"
            f'<rect class="card" x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="10"/>\n'
            + "\n".join(self.elements)
            + "\n</svg>"
        )


def get_side(weight: float) -> str:
    """Return the CSS class of `weight`: orange above the text, or blue below it."""
    return "above" if weight >= 0 else "below"


def render_label(text: str, x: float, y: float, size: int, style: str, attributes: str = "") -> str:
    if not text:
        return ""
    return f'<text class="{style}" x="{x:g}" y="{y:g}" font-size="{size}"{attributes}>{escape_label(text)}</text>'


def render_number(text: str, x: float, y: float, size: int, style: str) -> str:
    return render_label(text.replace("-", "−"), x, y, size, style)
