"""reStructuredText with Sphinx's roles and directives. docutils reports no columns, hence a custom scanner."""

from svw.markup.builder import ProseBuilder
from svw.markup.rst.blocks import BlockScanner


def scan_document(source: str, builder: ProseBuilder) -> None:
    BlockScanner(source, builder).scan_blocks()
