"""LaTeX. Macros are not expanded: an unknown macro becomes a placeholder, unless its argument is prose."""

from svw.markup.builder import ProseBuilder
lazy from svw.markup.latex.scanner import Scanner


def scan_document(source: str, builder: ProseBuilder) -> None:
    Scanner(source, builder).scan_tokens()
