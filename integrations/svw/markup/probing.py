"""Where a document can be cut into sections whose prose does not depend on the text around them.

The readers have state that outlives a blank line: an open fence or element, or an opener that searches for its closer.
Rather than model it, a probe tests for it. The probe is markup that each kind of state would alter, so a section is
closed if it and the probe read the same together as apart.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from svw.markup.builder import BREAK
from svw.markup.formats import read_prose
from svw.markup.prose import Prose

type ReadFunction = Callable[[str], Prose]

# Text that continues no construct and starts no front matter, unlike "a) Item", "A. Item" and "Title: Text".
_PARAGRAPH_START = r"(?![a-z]|\w++:)[^\W\d_][\w ]"
_AFTER_BLANK_LINE = r"\n\r?\n"
# Each probe has a word before its closer, which a mask that reaches the closer hides.
_MARKDOWN_PROBE = "\n\n".join(
    [
        "x #} */} {:/} $$ \\\\] \\\\)",
        "    x",  # Markdoc has no indented code.
        "% `x`",  # These two are masked only outside code, which each pass locates on its own.
        "x {{\n}}",
        "x",
    ]
)
# From the pattern of an opener to the template of its probe, in the order of the probes.
_MARKDOWN_CLOSERS = frozendict(
    {
        r"\A\ufeff?\s*+(---|\+\+\+)": r"x: x\n\1",
        r"\A\ufeff?\s*+\{": r"x\n}",
        r"\{\{[<%]": "x >}} %}}",  # Before any HTML, which a shortcode does not enclose.
        # The body of a directive is prose, even if its fence is open.
        r"(```(?<!````)`*+|~~~(?<!~~~~)~*+)[ \t]*+\{": r"\1\nx\n\1",
        r"\\begin(\{\w++\*?\})": r"x \\end\1",
        r"\{(?:%-?|\{[<%])\s*+([\w:-]++)": r"x {% end\1 %}",
        r"(?i)tabpane": "x {{< tab >}}x{{< /tab >}} {{< tab lang=x >}}x{{< /tab >}}",
        r"<([A-Za-z]\w*+)": r"x <var></\1>x</var><tt></var>x</tt>",
    }
)
_LABEL = re.compile(r"\[(?<![\w\])\\]\[)((?:[^\[\]\\]++|\\.)++)\]:", re.DOTALL)
# An end tag or a comment in an image's text or a link's label has an effect only if the label is undefined.
_TAG_IN_REFERENCE = re.compile(r"\[(?<=[!\]]\[)[^\[\]]*?<[/!]")


class SectionSyntax(NamedTuple):
    boundary: re.Pattern[str]  # A section may end at the end of a match.
    probe: str = "x"
    closers: frozendict[str, str] = frozendict()


SECTION_SYNTAX = frozendict(
    markdown=SectionSyntax(
        re.compile(rf"{_AFTER_BLANK_LINE}(?=(?:#{{1,6}}+ )?{_PARAGRAPH_START})"), _MARKDOWN_PROBE, _MARKDOWN_CLOSERS
    ),
    rst=SectionSyntax(re.compile(rf"{_AFTER_BLANK_LINE}(?={_PARAGRAPH_START})")),
    text=SectionSyntax(re.compile(rf"{_AFTER_BLANK_LINE}(?=\S)(?!\ufeff)")),
)


def read_with_probe(section: Prose, read: ReadFunction) -> Prose | None:
    """Return the prose of `section` followed by its probe, or None if the section is not closed."""
    syntax, source = SECTION_SYNTAX[section.format], section.source
    closers = (
        match.expand(closer) for opener, closer in syntax.closers.items() for match in re.finditer(opener, source)
    )
    probe = BREAK.join([*dict.fromkeys(closers), syntax.probe])
    probed = read(f"{source}{BREAK}{probe}")
    probe_text = _read_probe_text(probe, section.format)
    if section.warnings or probed.warnings or not probed.text.endswith(probe_text):
        return None
    block = probed.get_block_at(len(probed.text) - len(probe_text))
    is_in_container = block.quoted or block.kind in ("item", "cell")
    return None if is_in_container or probed.text.removesuffix(probe_text).rstrip() != section.text else probed


@lru_cache(256)
def _read_probe_text(probe: str, format: str) -> str:
    return read_prose(probe, format).text


def find_defined_labels(section: Prose, read: ReadFunction) -> frozenset[str] | None:
    """Return the link and footnote labels that a closed section defines, or None if they cannot be determined."""
    if section.format != "markdown":
        return frozenset()
    if _TAG_IN_REFERENCE.search(section.source):
        return None
    labels = [re.sub(r"[\r\n][\s>]*+", " ", label) for label in _LABEL.findall(section.source)]
    if not labels:
        return frozenset()
    # Only the reader knows which are definitions, rather than code or prose: it resolves a reference to those.
    probed = read(section.source + "".join(f"{BREAK}x [y][{label}]:" for label in labels))
    references = probed.text.split(BREAK)[-len(labels) :]
    if len(references) < len(labels) or not all(reference.startswith("x ") for reference in references):
        return None
    return frozenset(label for label, text in zip(labels, references, strict=True) if text in ("x y:", "x [y]:"))


def format_definitions(labels: Iterable[str]) -> str:
    """Return Markdown that defines `labels` for the section before it."""
    return "".join(f"{BREAK}[{label}]: x" for label in labels)
