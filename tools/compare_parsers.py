"""Compares the reStructuredText and AsciiDoc scanners with docutils and Asciidoctor on real documents.

    python -m tools.compare_parsers rst DOCS_DIRECTORY --glob "*.rst"
    python -m tools.compare_parsers asciidoc DOCS_DIRECTORY --glob "*.adoc" --worst 5

Each file's prose is compared as a bag of words. Recall is the fraction of the reference's words that the scanner
extracts, and precision is the fraction of the scanner's words that the reference extracts.
"""

import argparse
import re
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

lazy from docutils import frontend, nodes, utils
lazy from docutils.parsers import rst
lazy from docutils.parsers.rst import directives as docutils_directives
lazy from docutils.parsers.rst import languages, roles

from svw.markup import directives, read_prose

_WORD = re.compile(r"[A-Za-z]{2,}")
_URL = re.compile(r"\b(?:https?|ftp|mailto):\S+")


def count_words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(_URL.sub(" ", text)))


def extract_docutils_prose(source: str) -> str:
    """Return the text that docutils extracts. Sphinx's directives and roles are stubbed, so only structure differs."""
    _register_sphinx_stubs(source)
    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = False
    settings.syntax_highlight = "none"
    document = utils.new_document("source", settings)
    rst.Parser().parse(source, document)
    excluded_types = (
        *(nodes.FixedTextElement, nodes.literal, nodes.math, nodes.title_reference, nodes.system_message),
        *(nodes.substitution_definition, nodes.substitution_reference, nodes.field_name, nodes.option_group),
        *(nodes.label, nodes.footnote_reference, nodes.citation_reference),
    )

    def iter_texts(node: Any) -> Iterator[str]:
        if isinstance(node, nodes.Text):
            yield node.astext()
        elif not isinstance(node, excluded_types):
            for child in node.children:
                yield from iter_texts(child)

    return " ".join(iter_texts(document))


def _register_sphinx_stubs(source: str) -> None:
    def run(self: Any) -> list[Any]:
        name, body = self.name.lower(), nodes.container()
        if name in directives.CODE_DIRECTIVES:
            return []
        body_start = 0 if self.content_offset >= self.lineno else [*self.content, ""].index("")
        if name in directives.ADMONITIONS | directives.VERSION_NOTES:
            body_start = 0
        while body_start < len(self.content) and re.match(r":[\w-]+:(\s|$)", self.content[body_start]):
            body_start += 1
        content = self.content[body_start:]
        content.trim_left(min((len(line) - len(line.lstrip()) for line in content if line), default=0))
        self.state.nested_parse(content, self.content_offset + body_start, body)
        return [body]

    def parse_role(name: str, raw: str, text: str, *_: object, **__: object) -> tuple[list[Any], list[Any]]:
        title_match = re.fullmatch(r"(.+?)\s<.*>", text, re.DOTALL)
        return [nodes.inline(raw, title_match[1]) if title_match else nodes.literal(raw, text)], []

    generic = type("Generic", (rst.Directive,), {"has_content": True, "run": run})
    for name in {name.lower() for name in re.findall(r"\.\. +([\w:.+-]+?) ?::", source)}:
        if name in directives.CODE_DIRECTIVES | {"class"} or name not in languages.get_language("en").directives:
            docutils_directives.register_directive(name, generic)
    for name in set(re.findall(r":([\w:.+-]+):`", source)):
        roles.register_local_role(name.lower(), parse_role)


class _TextExtractor(HTMLParser):
    """Extracts the text of Asciidoctor's HTML, excluding code and generated content."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._hidden_stack: list[bool] = [False]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in ("br", "col", "hr", "img", "input"):
            is_generated = dict(attrs).get("class") in ("icon", "toc", "bare", "stemblock", "attribution")
            self._hidden_stack.append(
                self._hidden_stack[-1] or is_generated or tag in ("code", "kbd", "pre", "script", "style")
            )

    def handle_endtag(self, tag: str) -> None:
        if len(self._hidden_stack) > 1:
            self._hidden_stack.pop()

    def handle_data(self, data: str) -> None:
        if not self._hidden_stack[-1]:
            self.texts.append(data)


def extract_asciidoctor_prose(source: str) -> str:
    """Return the text that Asciidoctor extracts.

    The scanner reads every branch, follows no include and expands no attribute, so these are removed. So are links
    without a label, for which Asciidoctor prints the target.
    """
    source = re.sub(r"(?m)^(?:(?:ifn?def|ifeval|endif|include)::.*\]|:[\w-]+: .*[^\\\n])\n", "", source)
    source = re.sub(r"\b(?:xref|link):[^\s\[]+\[\]", "{link}", source)
    command = ["asciidoctor", "--safe-mode=secure", "--embedded", "--quiet", "-a", "showtitle", "-o", "-", "-"]
    extractor = _TextExtractor()
    extractor.feed(subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=True).stdout)
    # Asciidoctor outputs undefined attributes and macros verbatim, but they are still markup.
    return re.sub(r"\{[\w-]+\}|\b[a-z]+:\S*\[[^\]]*\]", " ", " ".join(extractor.texts))


REFERENCES: dict[str, Callable[[str], str]] = {"rst": extract_docutils_prose, "asciidoc": extract_asciidoctor_prose}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("format", choices=REFERENCES)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--glob", required=True, help="the files to read, at any depth")
    parser.add_argument(
        "--worst", type=int, default=0, metavar="N", help="list the N files with the largest differences"
    )
    arguments = parser.parse_args()

    common_count = reference_count = scanner_count = 0
    differences = []
    for path in sorted(arguments.directory.rglob(arguments.glob)):
        source = path.read_text("utf-8")
        reference_words = count_words(REFERENCES[arguments.format](source))
        scanner_words = count_words(read_prose(source, arguments.format).text)
        common_count += (reference_words & scanner_words).total()
        reference_count += reference_words.total()
        scanner_count += scanner_words.total()
        differences.append((path, reference_words - scanner_words, scanner_words - reference_words))
    if not (reference_count and scanner_count):
        parser.error("no prose in any matching file")
    recall, precision = common_count / reference_count, common_count / scanner_count
    print(f"{len(differences)} files, {reference_count} words: recall {recall:.2%}, precision {precision:.2%}")
    differences.sort(key=lambda difference: -difference[1].total() - difference[2].total())
    for path, missed, extra in differences[: arguments.worst]:
        print(f"{path}\n  missed {missed.total()}: {' '.join(list(missed)[:25])}")
        print(f"  extra {extra.total()}: {' '.join(list(extra)[:25])}")


if __name__ == "__main__":
    main()
