"""Python source: the docstrings of modules, classes, functions and attributes."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import NamedTuple

from svw.markup.builder import ProseBuilder
from svw.markup.lines import LineIndex
from svw.markup.offsets import Segment, SourceMap, Span, Utf8Index, iter_replaced_segments
from svw.markup.rst.docstrings import DocstringScanner
from svw.markup.scanning import starts_line
from svwcore.errors import InputError, LimitError

MAX_PYTHON_CHARACTERS = 5_000_000  # A syntax tree can use 1,000 times the memory of its source.

_MAX_INDENT = 200
_GAP = re.compile(r"(?:\s++|#.*+)*+")
_ESCAPE = re.compile(r"""\\(?:[\n\\'"abfnrtv]|[0-3]?[0-7]{1,2}|x\w\w|u\w{4}|U\w{8}|N\{[^}]*+\})""")
_LITERAL = re.compile(
    r"""\#.*+|(?P<prefix>[rRuU]?)(?P<quote>\"""|'''|"|')(?P<content>(?:[^\\'"]++|\\[\s\S]|(?!(?P=quote))['"])*+)(?P=quote)"""
)

_BRACKET_OR_LITERAL = re.compile(rf"(?P<opener>[(\[{{])|(?P<closer>[)\]}}])|{_LITERAL.pattern}|[\"'][\s\S]*+")
_BLANKS = bytes(code if code == ord("\n") else ord(" ") for code in range(256))
_MAX_BRACKETED_CHARACTERS = 100_000


class _Docstring(NamedTuple):
    start: int
    end: int
    owner_start: int  # Of the definition, with its decorators, or of the assignment.


def scan_document(source: str, builder: ProseBuilder) -> None:
    docstrings = _find_docstrings(source)
    comments = list(_iter_comments(source))
    previous_end, index, code_start = 0, 0, 0
    for (start, end), comment in sorted([*comments, *((docstring[:2], "") for docstring in docstrings)]):
        if not comment:
            _read_docstring(source, builder, start, end)
            previous_end, index = end, index + 1
            continue
        if source.find("\n", previous_end, start) >= 0:
            builder.start_block()
        if end > code_start and (gap := _GAP.match(source, end)):
            code_start = gap.end()
        # A comment applies to a docstring only if no other statement is between it and the docstring's owner.
        applies = index < len(docstrings) and docstrings[index].owner_start <= code_start
        builder.add_comment(comment[1:], start, end, docstrings[index].end if applies else end)


def _read_docstring(source: str, builder: ProseBuilder, start: int, end: int) -> None:
    content = SourceMap(_iter_string_segments(source, start, end))
    margin = source[max(start - _MAX_INDENT, 0) : start].rpartition("\n")[2]
    builder.start_block()
    with builder.enter_frame(content.text, content.locate_range):
        DocstringScanner(content.text, builder, len(margin.expandtabs()) if margin.isspace() else 0).scan_blocks()


def find_docstring_spans(source: str) -> list[Span]:
    """Return the range of each docstring, including its quotes."""
    return [(start, end) for start, end, _ in _find_docstrings(source)]


def _find_docstrings(source: str) -> list[_Docstring]:
    to_code_point = Utf8Index(source).to_code_point
    line_starts = list(accumulate((len(line) + 1 for line in source.encode().split(b"\n")), initial=0))

    def get_offset(line: int | None, byte_column: int | None) -> int:
        return to_code_point(line_starts[(line or 1) - 1] + (byte_column or 0))

    docstrings = []
    for owner, node in _iter_docstrings(_parse_module(source)):
        decorators: list[ast.expr] = getattr(owner, "decorator_list", [])
        first_node = decorators[0] if decorators else owner if isinstance(owner, ast.stmt) else node
        start, end = get_offset(node.lineno, node.col_offset), get_offset(node.end_lineno, node.end_col_offset)
        docstrings.append(_Docstring(start, end, get_offset(first_node.lineno, 0)))
    return sorted(docstrings)


def _parse_module(source: str) -> ast.Module:
    if len(source) > MAX_PYTHON_CHARACTERS:
        raise LimitError(f"Python source has {len(source):,} characters; the limit is {MAX_PYTHON_CHARACTERS:,}")
    # Silences warnings about the checked code. Unlike `catch_warnings`, a filter on its name is thread-safe.
    warnings.filterwarnings("ignore", module="<svw>")
    try:
        if len(source) > _MAX_BRACKETED_CHARACTERS and (reduced_source := _blank_long_literals(source)):
            with suppress(SyntaxError):  # The original gives the correct message, if it is invalid too.
                return ast.parse(reduced_source, "<svw>")
        return ast.parse(source, "<svw>")
    except RecursionError, MemoryError:
        raise LimitError("the code is nested too deeply for Python's parser") from None
    except (SyntaxError, ValueError) as error:
        cause = f"line {error.lineno}: {error.msg}" if isinstance(error, SyntaxError) and error.lineno else error
        raise InputError(f"invalid syntax for this Python interpreter: {cause}") from None


def _blank_long_literals(source: str) -> str | None:
    """Return `source` with the same lines and byte columns, but with long brackets emptied. None if it has none.

    Brackets contain no statements, and a syntax tree of their data would use 300 times its memory.
    """
    parts: list[str] = []
    cursor = depth = start = 0
    for token in _BRACKET_OR_LITERAL.finditer(source):
        if token["opener"]:
            start, depth = (start if depth else token.end()), depth + 1
        elif token["closer"]:
            depth -= 1
            is_long = not depth and token.start() - start > _MAX_BRACKETED_CHARACTERS
            if is_long and not starts_line(source, start - 1):  # A statement in parentheses may be a docstring.
                parts += source[cursor:start], source[start : token.start()].encode().translate(_BLANKS).decode()
                cursor = token.start()
    return "".join([*parts, source[cursor:]]) if parts else None


def _iter_docstrings(module: ast.Module) -> Iterator[tuple[ast.AST, ast.Constant]]:
    """Yield each definition or assignment that has a docstring, with it. Expressions contain none and are skipped."""
    stack: list[ast.AST] = [module]
    while stack:
        node = stack.pop()
        for field in "body", "orelse", "finalbody", "handlers", "cases":
            for previous, statement in pairwise([node, *getattr(node, field, ())]):
                if not isinstance(statement, ast.Expr):
                    if hasattr(statement, "body") or hasattr(statement, "cases"):
                        stack.append(statement)
                elif _accepts_docstring(previous, previous is node):
                    match statement.value:
                        case ast.Constant(value=str()) as string:
                            yield previous, string


def _accepts_docstring(node: ast.AST, is_parent: bool) -> bool:
    if is_parent:
        return isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
    return isinstance(node, ast.Assign | ast.AnnAssign | ast.TypeAlias)


def _iter_string_segments(source: str, start: int, end: int) -> Iterator[Segment]:
    """Yield the value of one or more adjacent string literals as segments of `source`."""
    for literal in _LITERAL.finditer(source, start, end):
        if literal["prefix"] in ("r", "R"):
            yield literal["content"], *literal.span("content")
        elif literal["quote"]:
            yield from iter_replaced_segments(_ESCAPE, _decode_escape, source, *literal.span("content"))


def _decode_escape(escape: str) -> str:
    try:
        character = escape.encode().decode("unicode_escape")
    except UnicodeDecodeError:
        return escape
    return character if character.isprintable() or character == "\n" else " "


def _iter_comments(source: str) -> Iterator[tuple[Span, str]]:
    # Tokenizing dominates the run time, so skip it if no comment can mention svw.
    if not re.search(r"#[ \t]*+(?i:svw)", source):
        return
    lines = LineIndex(source)
    try:
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT:
                start = lines.starts[token.start[0] - 1] + token.start[1]
                yield (start, start + len(token.string)), token.string
    except (tokenize.TokenError, SyntaxError) as error:
        raise InputError(f"invalid syntax for this Python interpreter: {error.args[0]}") from None
