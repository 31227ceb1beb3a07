"""A table of lines, for formats whose block structure depends on indentation and line prefixes."""

from itertools import accumulate


class LineTable:
    """Parallel lists with one entry per line, plus two blank sentinels that make lookahead safe."""

    def __init__(self, source: str) -> None:
        raw_lines = [*source.split("\n"), "", ""]
        self.count = len(raw_lines) - 2
        self.texts = [line.strip() for line in raw_lines]
        self.indents = [len(line) - len(line.lstrip()) for line in raw_lines]  # In columns.
        line_starts = accumulate([len(line) + 1 for line in raw_lines], initial=0)
        # The offset of each stripped text.
        self.starts = [start + indent for start, indent in zip(line_starts, self.indents, strict=False)]
        if "\t" in source:
            self.indents = [len(line[:width].expandtabs()) for line, width in zip(raw_lines, self.indents, strict=True)]

    def get_end(self, line: int) -> int:
        return self.starts[line] + len(self.texts[line])

    def consume_marker(self, line: int, length: int) -> None:
        """Remove `length` characters from the start of `line` and count them as indentation."""
        self.texts[line] = self.texts[line][length:]
        self.starts[line] += length
        self.indents[line] += length

    def find_blank_line(self, line: int) -> int:
        return self.texts.index("", line)

    def skip_indented(self, line: int, indent: int) -> int:
        """Return the first non-blank line from `line` on with indentation <= `indent`, or `count`."""
        texts, indents = self.texts, self.indents
        while line < self.count and (not texts[line] or indents[line] > indent):
            line += 1
        return line
