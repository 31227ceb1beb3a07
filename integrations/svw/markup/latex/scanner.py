"""Reads LaTeX token by token."""

import re
from collections import defaultdict
from unicodedata import normalize

from svw.markup.builder import Kind, ProseBuilder
from svw.markup.latex import commands
from svw.markup.latex.groups import GroupIndex
from svw.markup.latex.macros import MacroIndex
from svw.markup.offsets import Span
from svw.markup.scanning import PROSE_PARAGRAPH, Lookahead, ends_sentence

# Every alternative starts with a literal, so that the search can skip plain text quickly.
_TOKEN = re.compile(
    r"\\(?P<name>[A-Za-z@]++|[\s\S])|%.*+\n?[ \t]*+|\$\$?|\{|\}|&|~|``?|''|---?|\n[ \t]*+\n\s*+"
    r"|\|(?<!\w\|)[^\s|][^|\n]*+\|"  # Manuals delimit code with bars, which have no other use in text.
)
_PREAMBLE_TOKEN = re.compile(r"%(?P<comment>.*+)|\\begin ?\{(?P<environment>[^{}]*+)\}|\\(?P<name>[A-Za-z@]++|.)")
_LET_OPERANDS = re.compile(commands.LET_OPERANDS)
_FALSE_CONDITION = re.compile(r"\\if(?:false(?![A-Za-z])| ?0(?!0)|num ?0 ?[=>] ?1|num ?1 ?= ?0)")
_INTERTEXT = re.compile(r"\\(?:short)?intertext(?=\{)")
_ENVIRONMENT = re.compile(r" ?\{([^{}]*+)\}")
_ACCENTED = re.compile(r" ?\\?([A-Za-z])|\{\\?([A-Za-z])\}")
_DEFINED_NAME = re.compile(r"\*?\s*+(?:\\(?:[A-Za-z@]++|.)(?:#\d)*+)?")
_WORDS = re.compile(r"\{[^{}=]{0,60}?[A-Za-z][,.:]?\s[A-Za-z'’]++,?\s[A-Za-z]")
_MATH_CLOSERS = {"$": r"\$(?<![^\\]\\\$)", "$$": r"\$\$", r"\(": r"\\\)", r"\[": r"\\\]"}


class Scanner:
    """Each method that reads a construct returns the offset at which to resume."""

    def __init__(self, source: str, builder: ProseBuilder) -> None:
        self._source = source
        self._builder = builder
        self._groups = GroupIndex(source)
        # Notes are read late, and a backward search misses the cache, so each depth has a separate cache.
        self._lookaheads: defaultdict[int, Lookahead] = defaultdict(lambda: Lookahead(source))
        self._notes: list[tuple[Span, int]] = []  # Span and depth; read at the end of their paragraph.
        self._depth = 0
        self._macros = MacroIndex(source)
        self._table_depth = 0
        self._quote_openers: list[Span] = []
        self._closing_quote_ends: set[int] = set()

    @property
    def _lookahead(self) -> Lookahead:
        return self._lookaheads[self._depth]

    def scan_tokens(self) -> None:
        comments, blocks, start = self._scan_preamble()
        for comment in comments:
            self._builder.add_comment(comment["comment"].lstrip("%"), *comment.span())
        for span, kind in blocks:
            self._read_nested_block(span, kind, 0)
        self._read_range(start, len(self._source))
        self._start_block()
        if self._quote_openers:
            self._builder.warn_unclosed(*self._quote_openers[0])

    def _scan_preamble(self) -> tuple[list[re.Match[str]], list[tuple[Span, Kind]], int]:
        """Return the comments, the blocks of prose and the end of the preamble, which a chapter's file lacks."""
        comments: list[re.Match[str]] = []
        blocks: list[tuple[Span, Kind]] = []
        position = 0 if "{document}" in self._source else len(self._source)
        while token := _PREAMBLE_TOKEN.search(self._source, position):
            position, name, environment = token.end(), token["name"], token["environment"]
            if environment == "document":
                return comments, blocks, position
            if environment == "abstract" or (environment and self._is_code_environment(environment)):
                if closer := self._lookahead.find_environment_end(environment, position):
                    if environment == "abstract":
                        blocks.append(((position, closer.start()), "paragraph"))
                    position = closer.end()
            elif name in commands.TITLE_BLOCKS:
                start = self._groups.find_next_argument(position)
                if end := self._groups.find_group_end(start):
                    blocks.append(((start + 1, end - 1), commands.BLOCKS[name]))
                    position = end
            elif name in commands.DEFINITIONS:
                position = self._skip_definition(position)
            elif name in commands.VERBATIM:
                position = self._find_verbatim_end(name, position)
            elif name in commands.CODE:
                position = self._groups.skip_arguments(position)
            elif token["comment"]:
                comments.append(token)
        return [], [], 0

    def _read_range(self, position: int, end: int) -> None:
        source, builder = self._source, self._builder
        while token := _TOKEN.search(source, position, end):
            builder.add_text(source[position : token.start()], position, token.start())
            position = self._read_command(token) if token["name"] else self._read_symbol(token)
            if position >= end:
                return
        builder.add_text(source[position:end], position, end)

    def _start_block(self, kind: Kind = "paragraph") -> None:
        notes, self._notes = self._notes, []
        for span, depth in notes:
            self._read_nested_block(span, "paragraph", depth)
        self._builder.quoted = bool(self._quote_openers)
        self._builder.start_block(kind)

    def _read_nested_block(self, span: Span, kind: Kind, depth: int) -> None:
        self._builder.check_nesting(depth + 1, span[0])
        outer_depth, self._depth = self._depth, depth + 1
        self._start_block(kind)
        self._read_range(*span)
        self._start_block()
        self._depth = outer_depth

    def _read_symbol(self, token: re.Match[str]) -> int:
        symbol, (start, end) = token[0], token.span()
        if symbol == "~" and self._source.startswith(".~\\cite", max(start - 1, 0)):
            pass  # Without the space, the citation is a footnote mark of its sentence.
        elif symbol in commands.LIGATURES:
            self._builder.add_text(commands.LIGATURES[symbol], start, end)
        elif symbol[0] == "%":
            text = symbol.rstrip()
            self._builder.add_comment(text.lstrip("%"), start, start + len(text))
            if self._source.startswith("\n", end):
                self._start_block()
        elif symbol[0] == "$":
            return self._read_math(token)
        elif symbol[0] == "\n":
            self._start_block()
        elif symbol[0] == "|":
            self._builder.add_placeholder(start, end)
        elif symbol == "&":
            self._start_block("cell")
        elif end in self._closing_quote_ends:
            self._builder.add_text("”", start, end)
        elif symbol == "{" and self._source.startswith(("\\tt ", "\\ttfamily"), end):
            return self._add_placeholder(start, self._groups.find_group_end(start) or end)
        return end

    def _read_math(self, token: re.Match[str]) -> int:
        closer = self._lookahead.find_in_paragraph(_MATH_CLOSERS[token[0]], token.end())
        item = self._lookahead.find_next(r"\\item\b", token.end())
        if not closer or (item and item.start() < closer.start()):
            return token.end()
        self._builder.add_placeholder(token.start(), closer.end())
        if ends_sentence(self._source, token.start(), closer):
            self._builder.end_sentence()
        return closer.end()

    def _read_math_environment(self, start: int, end: int, name: str) -> int:
        """Read a display that opens at `start:end`. A paragraph of prose ends one whose closer is an unknown macro."""
        closers = [self._lookahead.find_environment_end(name, end), self._macros.find_math_closer(end)]
        closer = min(filter(None, closers), key=re.Match.start, default=None)
        if not closer:
            self._start_block()
            return end
        paragraph = self._lookahead.find_next(PROSE_PARAGRAPH, end)
        last = paragraph.start() if paragraph and paragraph.start() < closer.start() else closer.end()
        self._builder.add_placeholder(start, last)
        while intertext := _INTERTEXT.search(self._source, end, last):
            end = self._groups.find_group_end(intertext.end()) or intertext.end()
            if intertext.end() < end <= last:
                self._notes.append(((intertext.end() + 1, end - 1), self._depth))
        self._start_block()
        return last

    def _add_placeholder(self, start: int, end: int) -> int:
        self._builder.add_placeholder(start, end)
        return end

    def _read_command(self, token: re.Match[str]) -> int:
        name, (start, end) = token["name"], token.span()
        groups = self._groups
        if name in commands.CHARACTERS:
            self._builder.add_text(commands.CHARACTERS[name], start, end)
        elif name in commands.STYLES:
            return self._find_argument(end, commands.STYLES[name])
        elif name in commands.INLINE_QUOTES or name in commands.BLOCK_QUOTES:
            return self._read_quotation(name, start, end)
        elif name in self._macros.math_openers and self._macros.find_math_closer(end):
            return self._read_math_environment(start, end, "equation")
        elif name == "begin" and (environment := _ENVIRONMENT.match(self._source, end)):
            return self._begin_environment(start, environment)
        elif name == "end" and (environment := _ENVIRONMENT.match(self._source, end)):
            return self._end_environment(environment)
        elif name in commands.BLOCKS or name in commands.NOTES:
            return self._read_block_argument(name, groups.find_next_argument(end))
        elif name in ("item", "par", "bibitem"):
            self._start_block("paragraph" if name == "par" else "item")
            return groups.skip_options(end)
        elif name == "\\":
            if self._table_depth:
                self._start_block("cell")
            else:
                self._builder.add_text(" ", start, end)
            return groups.skip_options(end)
        elif name in "([":
            return self._read_math(token)
        elif name in commands.ACCENTS and (letter := _ACCENTED.match(self._source, end)):
            end = letter.end()
            self._builder.add_text(normalize("NFC", (letter[1] or letter[2]) + commands.ACCENTS[name]), start, end)
        elif name in commands.HIDDEN:
            return groups.skip_arguments(end)
        elif name in commands.DEFINITIONS or name == "newif":
            return self._skip_definition(end)
        elif name == "let" and (operands := _LET_OPERANDS.match(self._source, end)):
            return operands.end()
        elif name in commands.VERBATIM:
            return self._add_placeholder(start, self._find_verbatim_end(name, end))
        elif condition := _FALSE_CONDITION.match(self._source, start):
            return self._macros.find_branch_end(start) or condition.end()
        elif name.startswith("if") and not self._source.startswith("{", end):
            pass  # Both branches are read.
        elif name not in commands.SWITCHES:
            return self._read_unknown_command(name, start, end)
        return end

    def _find_argument(self, position: int, index: int) -> int:
        """Return the offset of the required argument with `index`, of the command that ends at `position`."""
        for _ in range(index):
            position = self._groups.find_group_end(self._groups.find_next_argument(position)) or position
        return self._groups.find_next_argument(position)

    def _skip_definition(self, position: int) -> int:
        if defined := _DEFINED_NAME.match(self._source, position):
            position = self._groups.skip_arguments(self._groups.find_next_argument(defined.end()))
        return self._groups.skip_arguments(self._groups.find_next_argument(position))

    def _read_quotation(self, name: str, start: int, end: int) -> int:
        first = self._find_argument(end, commands.INLINE_QUOTES.get(name) or commands.BLOCK_QUOTES.get(name, 0))
        last = self._groups.find_group_end(first)
        if not last:
            return first
        if name in commands.INLINE_QUOTES:
            self._builder.add_text("“", start, first + 1)
            self._closing_quote_ends.add(last)
            return first + 1
        self._start_block()
        outer_openers, self._quote_openers = self._quote_openers, [(start, end)]
        self._read_nested_block((first + 1, last - 1), "paragraph", self._depth)
        self._quote_openers = outer_openers
        self._start_block()
        return last

    def _read_unknown_command(self, name: str, start: int, end: int) -> int:
        if name not in commands.CODE and name.lower() not in self._builder.code_directives:
            position = self._groups.skip_options(end)
            while argument_end := self._groups.find_group_end(position):
                if _WORDS.match(self._source, position, argument_end):
                    return position
                position = argument_end
        return self._add_placeholder(start, self._groups.skip_arguments(end))

    def _read_block_argument(self, name: str, start: int) -> int:
        end = self._groups.find_group_end(start)
        if end and name in commands.NOTES:
            self._notes.append(((start + 1, end - 1), self._depth))
        elif end:
            self._read_nested_block((start + 1, end - 1), commands.BLOCKS[name], self._depth)
        return end or start

    def _find_verbatim_end(self, name: str, position: int) -> int:
        position = self._groups.skip_options(position)
        if name == "mintinline":
            position = self._groups.find_group_end(position) or position
        delimiter = self._source[position : position + 1]
        closer = re.compile(f"[{re.escape(delimiter.replace('{', '}'))}\n]").search(self._source, position + 1)
        if end := self._groups.find_group_end(position):
            return end
        if not closer:
            return len(self._source)
        return closer.start() if closer[0] == "\n" else closer.end()

    def _is_code_environment(self, full_name: str) -> bool:
        name = full_name.rstrip("*").lower()
        is_custom = name in self._macros.code_environments or name in self._builder.code_directives
        return is_custom or commands.is_code_environment(name)

    def _begin_environment(self, start: int, environment: re.Match[str]) -> int:
        name, end = environment[1].rstrip("*").lower(), environment.end()
        if self._is_code_environment(name):
            closer = self._lookahead.find_environment_end(environment[1], end)
            self._start_block()
            return closer.end() if closer else end
        if name in self._macros.math_environments:
            return self._read_math_environment(start, end, environment[1])
        if name in commands.TABLE_ENVIRONMENTS:
            self._table_depth += 1
            self._start_block("cell")
            return self._groups.skip_arguments(end)
        if name in commands.QUOTE_ENVIRONMENTS:
            self._start_block()  # The notes of the previous paragraph are not quoted.
            self._quote_openers.append((start, end))
        self._start_block()
        end = self._groups.skip_options(end)
        if name in ("frame", "block"):  # In Beamer, these have a title argument.
            return self._read_block_argument("title", end)
        while name not in commands.ARGUMENTLESS_ENVIRONMENTS and (argument_end := self._groups.find_group_end(end)):
            if _WORDS.match(self._source, end, argument_end):
                return self._read_block_argument("caption", end)
            end = self._groups.skip_options(argument_end)
        return end

    def _end_environment(self, environment: re.Match[str]) -> int:
        name = environment[1].rstrip("*").lower()
        if name in commands.TABLE_ENVIRONMENTS:
            self._table_depth = max(self._table_depth - 1, 0)
        elif name in commands.QUOTE_ENVIRONMENTS and self._quote_openers:
            self._start_block()
            del self._quote_openers[-1:]
        self._start_block()
        return len(self._source) if name == "document" else environment.end()
