"""Compute insertions of suppression comments that do not change the rendered document.

Each format proposes only positions at which its renderers discard a comment. The reader then verifies that the prose is
unchanged and that the comment applies to the sentence.
"""

import re
from collections.abc import Iterator
from itertools import islice

from svw.markup.comments import asciidoc, html, latex, markdown, python, rst
from svw.markup.comments.proposals import Insertion, Proposals, format_comment
from svw.markup.formats import FORMATS, read_prose
from svw.markup.prose import Prose
from svwcore.errors import InputError

__all__ = ["Insertion", "find_ignore_file_insertions", "find_ignore_insertions"]

MAX_PROPOSALS = 5  # Verifying a proposal reads the entire document.

_PROPOSERS = frozendict(
    asciidoc=asciidoc.propose_insertions,
    html=html.propose_insertions,
    latex=latex.propose_insertions,
    markdown=markdown.propose_insertions,
    mdx=markdown.propose_insertions,
    notebook=markdown.propose_insertions,
    python=python.propose_insertions,
    rst=rst.propose_insertions,
)


def find_ignore_insertions(prose: Prose, start: int, end: int) -> list[Insertion]:
    """Return the ordered insertions that suppress the sentence `prose.text[start:end]`, or [] if none is safe.

    Where an inline comment is unsafe, they suppress the sentence's entire block.
    """
    if propose := _PROPOSERS.get(prose.format):
        for insertions, edited in _filter_valid_proposals(propose(prose, start, end), prose):
            if _suppresses_sentence(insertions, edited, prose, start, end):
                return insertions
    return []


def find_ignore_file_insertions(prose: Prose) -> list[Insertion]:
    """Return the insertions that suppress the entire file, or [] if none is safe."""
    if not FORMATS[prose.format].comment_template or not prose.text:
        return []
    return next((insertions for insertions, _ in _filter_valid_proposals(_propose_ignore_file(prose), prose)), [])


def _propose_ignore_file(prose: Prose) -> Proposals:
    """Try the end of the file first: at the top, a comment would displace a title, front matter or a shebang."""
    if prose.format == "notebook":
        for block in reversed(prose.blocks):
            yield from markdown.propose_insertions(prose, block.start, block.end, "ignore-file")
        return
    comment = format_comment(prose, "ignore-file")
    yield [Insertion(len(prose.source), ("\n" if prose.source.endswith(("\n", "\r")) else "\n\n") + f"{comment}\n")]
    yield [Insertion(prose.lines.starts[0], f"{comment}\n\n")]


def _filter_valid_proposals(proposals: Proposals, prose: Prose) -> Iterator[tuple[list[Insertion], Prose]]:
    """Yield each proposal that parses as comments and preserves the prose, with the edited document's prose."""
    newline = line_end[0] if (line_end := re.search(r"\r\n?|\n", prose.source)) else "\n"
    for proposal in islice(proposals, MAX_PROPOSALS):
        insertions = [Insertion(offset, text.replace("\n", newline)) for offset, text in proposal]
        source = prose.source
        for offset, text in reversed(insertions):
            source = source[:offset] + text + source[offset:]
        try:
            edited = read_prose(
                source, prose.format, code_directives=prose.code_directives, front_matter=prose.front_matter
            )
        except InputError:
            continue
        if edited.text.split() == prose.text.split() and len(edited.comments) == len(prose.comments) + len(insertions):
            yield insertions, edited


def _suppresses_sentence(insertions: list[Insertion], edited: Prose, prose: Prose, start: int, end: int) -> bool:
    comments = [comment for comment in edited.comments if comment.start >= insertions[0].offset][: len(insertions)]
    offsets = [_count_non_whitespace(edited, comment.prose_offset) for comment in comments]
    sentence_start, sentence_end = _count_non_whitespace(prose, start), _count_non_whitespace(prose, end)
    if len(offsets) == 2:
        return offsets[0] <= sentence_start and sentence_end <= offsets[1]
    if comments and comments[0].is_inline:
        return sentence_start < offsets[0] <= sentence_end
    # The comment applies to the entire next construct, which must not contain other blocks.
    block, scope_ends = (
        prose.get_block_at(start),
        [_count_non_whitespace(edited, comment.scope_end) for comment in comments],
    )
    return offsets + scope_ends == [_count_non_whitespace(prose, offset) for offset in (block.start, block.end)]


def _count_non_whitespace(prose: Prose, end: int) -> int:
    """Return a length of `prose.text[:end]` that is independent of the whitespace inserted with a comment."""
    return len("".join(prose.text[:end].split()))
