"""Self-contained HTML pages, and the theme and content security policy that they share with the web tool."""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from svwcore.render.breakdown import ScoreBreakdown
from svwcore.render.svg import STYLE, render_breakdown
from svwcore.text.display import truncate_to_width
from svwcore.text.escaping import escape_html

THEME_PATH = Path(__file__).with_name("static") / "theme.css"
BASE_POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:"
_NARROW_WIDTH = 336
_MAX_TITLE_WIDTH = 40  # Ems.


def compute_hash_source(content: str) -> str:
    """Return the content security policy source expression that allows one inline script or style."""
    return f"'sha256-{b64encode(sha256(content.encode()).digest()).decode()}'"


def escape_non_ascii(markup: str) -> str:
    """Return `markup` in ASCII, which no shell's redirection corrupts."""
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def escape_prose(text: str) -> str:
    """Like `escape_html`, but keep directional isolates: their effect ends with the block that contains them."""
    if text.isascii():
        return escape_html(text)
    return re.sub("[^\u2066-\u2069]+", lambda match: escape_html(match[0]), text)


def render_page(title: str, body: str, stylesheet_path: Path, script_paths: Sequence[Path] = ()) -> str:
    """Return a page that inlines its assets, loads nothing and runs no other script. `body` is not escaped."""
    style = THEME_PATH.read_text("ascii") + stylesheet_path.read_text("ascii")
    policy = f"{BASE_POLICY}; style-src {compute_hash_source(style)} {compute_hash_source(STYLE)}"
    if scripts := [path.read_text("utf-8") for path in script_paths]:
        # The page is ASCII, and a script does not decode character references.
        scripts = [re.sub(r"[^\x00-\x7f]", lambda match: f"\\u{ord(match[0]):04x}", script) for script in scripts]
        policy += f"; script-src {' '.join(map(compute_hash_source, scripts))}"
        body += "".join(f'\n<script type="module">{script}</script>' for script in scripts)
    return escape_non_ascii(f"""\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape_html(title)}</title>
<style>{style}</style>
{body}
</html>
""")


def render_diagrams(breakdown: ScoreBreakdown, numbers: bool, width: int) -> str:
    """Return a diagram at `width` and another for a phone. The theme shows the one that fits."""
    return "".join(
        f'<div class="diagram {size}">{render_breakdown(breakdown, numbers, pixels)}</div>'
        for size, pixels in (("wide", width), ("narrow", min(width, _NARROW_WIDTH)))
    )


def render_explanation_page(breakdown: ScoreBreakdown, model_version: str, numbers: bool, width: int) -> str:
    body = f"""\
<main>
<header>
<h1><span class="brand">svw</span> Explanation</h1>
<label><input type="checkbox" id="numbers"{" checked" if numbers else ""}> Numbers</label>
</header>
<div class="unnumbered">{render_diagrams(breakdown, False, width)}</div>
<div class="numbered">{render_diagrams(breakdown, True, width)}</div>
<p class="muted">Model version <code>{model_version}</code>.</p>
</main>"""
    title = f"{breakdown.label}: {truncate_to_width(breakdown.decision.text, _MAX_TITLE_WIDTH)}"
    return render_page(title, body, THEME_PATH.with_name("explanation.css"))
