"""The table of formats, and the entry point that reads a document in any of them."""

from collections.abc import Callable, Collection
from os import PathLike
from os.path import splitext
from typing import NamedTuple

from svw.markup.builder import ProseBuilder, Reader
from svw.markup.prose import Prose
from svwcore.errors import InputError
lazy from svw.markup import asciidoc, html, latex, markdown, mdx, notebook, python, rst, text, transcript


class Format(NamedTuple):
    load_reader: Callable[[], Reader]  # Imports the reader on the first call.
    suffixes: tuple[str, ...]
    comment_template: str  # For `str.format`. Empty if the format has no comments.
    is_discovered: bool  # Whether file discovery includes the format by default.


_ASCIIDOC_SUFFIXES = (".adoc", ".asciidoc", ".asc")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".myst", ".qmd", ".rmd")
FORMATS = frozendict(
    markdown=Format(lambda: markdown.scan_document, _MARKDOWN_SUFFIXES, "<!-- {} -->", is_discovered=True),
    mdx=Format(lambda: mdx.scan_document, (".mdx",), "{{/* {} */}}", is_discovered=True),
    rst=Format(lambda: rst.scan_document, (".rst", ".rest"), ".. {}", is_discovered=True),
    html=Format(lambda: html.scan_document, (".html", ".htm", ".xhtml"), "<!-- {} -->", is_discovered=False),
    asciidoc=Format(lambda: asciidoc.scan_document, _ASCIIDOC_SUFFIXES, "// {}", is_discovered=True),
    latex=Format(lambda: latex.scan_document, (".tex", ".ltx"), "% {}", is_discovered=True),
    notebook=Format(lambda: notebook.scan_document, (".ipynb",), "<!-- {} -->", is_discovered=True),
    python=Format(lambda: python.scan_document, (".py", ".pyi"), "# {}", is_discovered=False),
    text=Format(lambda: text.scan_document, (".txt", ".text"), "", is_discovered=False),
    transcript=Format(lambda: transcript.scan_document, (".vtt", ".srt"), "", is_discovered=False),
)
_FORMAT_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}


def detect_format(path: str | PathLike[str]) -> str | None:
    """Return the name of the format for the case-insensitive suffix of `path`, or None if it is unknown."""
    return _FORMAT_BY_SUFFIX.get(splitext(path)[1].lower())  # noqa: PTH122 - discovery calls this for every file.


def read_prose(
    source: str, format: str = "markdown", *, code_directives: Collection[str] = (), front_matter: Collection[str] = ()
) -> Prose:
    """Return the prose of `source`.

    `code_directives` names additional directives, fences and environments whose bodies are code.
    `front_matter` names the keys of front matter whose string values are prose, with dots between nested keys.
    YAML front matter then requires the `yaml` extra.
    Raises `InputError` for a notebook or Python file that does not parse, and `LimitError` past the nesting limit.
    """
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}; the formats are {', '.join(FORMATS)}")
    builder = ProseBuilder(source, code_directives, front_matter)
    with builder.enter_normalized_frame(source) as normalized_source:
        FORMATS[format].load_reader()(normalized_source, builder)
    return Prose(source, format, builder)
