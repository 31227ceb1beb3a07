"""AsciiDoc, as Asciidoctor reads it. Conditions are not evaluated and includes not followed."""

from svw.markup.asciidoc.blocks import BlockScanner
from svw.markup.builder import ProseBuilder
from svw.markup.front_matter import read_front_matter


def scan_document(source: str, builder: ProseBuilder) -> None:
    if not source.lstrip().startswith("-----BEGIN PGP"):  # Keys and signatures share the suffix `.asc`.
        BlockScanner(read_front_matter(source, builder), builder).scan_blocks()
