"""Escape users' text for terminals, CI logs, HTML and JSON. Every output format uses these patterns."""

import re
lazy import html
lazy import json

# Controls other than tab and newline, line separators, bidirectional overrides, and the noncharacters that XML forbids.
_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff"
# The second "#" of "##[error]", "##vso[" or "##teamcity[", which CI runners execute anywhere in a log line.
_CI_COMMAND = r"#(?<=##)(?=\w{0,16}\[)"


def escape_ci_commands(text: str, replacement: str = "\ufffd") -> str:
    """Replace one "#" of each CI logging command with `replacement`."""
    return re.sub(_CI_COMMAND, lambda _: replacement, text) if "##" in text else text


def escape_terminal(text: str) -> str:
    """Replace each character that a terminal or CI runner would interpret with U+FFFD. Offsets are preserved."""
    return escape_ci_commands(re.sub(f"[{_CONTROLS}]", "\ufffd", text))


def sanitize_line(text: str) -> str:
    """Return `text` on one line, with U+FFFD for each control character and lone surrogate."""
    return text if text.isprintable() else re.sub(f"[{_CONTROLS}\ud800-\udfff]", "\ufffd", re.sub(r"\s+", " ", text))


def escape_html(text: str) -> str:
    """Return `text` as one line of content, or an attribute value, of HTML or SVG."""
    return escape_ci_commands(html.escape(sanitize_line(text)), "&#35;")


def dump_json(document: object) -> str:
    """Return `document` as indented ASCII JSON that is safe in a terminal or CI log, with a final newline."""
    return escape_ci_commands(json.dumps(document, indent=2), r"\u0023") + "\n"
