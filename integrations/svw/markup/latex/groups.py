"""Finds the arguments of LaTeX commands."""

import re
from functools import cached_property

_FLAT_GROUP = re.compile(r"\{[^{}%\\]*+\}")
_BRACE = re.compile(r"\\(?:url|href)\{[^{}\n]*+\}|\\verb\*?([^\w\s]).{0,200}?\1|\\.|%.*+|[{}]")
_OPTIONS = re.compile(r"(?:\*|\[(?:[^\[\]{}]++|\{[^{}]*+\})*+\]|<[-+\d,]++>)*+")
_GAP = re.compile(r"[ \t]*+(?:%.*+)?(?:\n[ \t]*+)?(?=\{)")


class GroupIndex:
    def __init__(self, source: str) -> None:
        self._source = source

    def find_group_end(self, start: int) -> int | None:
        """Return the offset after the group that opens at `start`, or None if there is none or it is unclosed."""
        if not self._source.startswith("{", start):
            return None
        flat = _FLAT_GROUP.match(self._source, start)
        return flat.end() if flat else self._ends.get(start)

    def skip_options(self, position: int) -> int:
        """Skip a star, optional arguments and Beamer overlay specifications."""
        options = _OPTIONS.match(self._source, position)
        return options.end() if options else position

    def find_next_argument(self, position: int) -> int:
        """Return the offset of the opening brace of a required argument, which may be on the next line."""
        position = self.skip_options(position)
        gap = _GAP.match(self._source, position)
        return gap.end() if gap else position

    def skip_arguments(self, position: int) -> int:
        """Skip all directly adjacent arguments."""
        position = self.skip_options(position)
        while end := self.find_group_end(position):
            position = self.skip_options(end)
        return position

    @cached_property
    def _ends(self) -> dict[int, int]:
        ends, open_offsets = {}, []
        for token in _BRACE.finditer(self._source):
            if token[0] == "{":
                open_offsets.append(token.start())
            elif token[0] == "}" and open_offsets:
                ends[open_offsets.pop()] = token.end()
            elif token[0].startswith(("\\url{", "\\href{")):
                ends[token.start() + token[0].index("{")] = token.end()
        return ends
