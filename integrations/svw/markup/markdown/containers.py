"""Rewrites the lines that sites add to Markdown (admonitions, tabs, `:::` containers, alerts) as CommonMark."""

import re
from collections.abc import Iterable
from functools import partial

from svw.markup.directives import ADMONITIONS, CALLOUTS, DIAGRAMS, TITLED, is_code_directive
from svw.markup.markdown.code import CodeIndex
from svw.markup.masker import Masker
lazy from svw.markup.latex.commands import HIDDEN, SWITCHES
lazy from svw.markup.markdown.grid import read_grid_table

_RULE = r"\n[ \t]*+---++[ \t]*+$"
# Options are a block of YAML or lines of `:name: value`. Ending the block at any `:::` keeps the search linear.
_OPTION_LINES = rf"(?:{_RULE}(?:\n(?![ \t>]*+(?::::|---)).*+)*+{_RULE}|(?:\n[ \t]*+:[\w-]++:(?:[ \t].*+|$))*+)"

_MARGIN = re.compile(r"[ \t>]*+(?:(?:(?P<bullet>:)|[-*+]|\d++[.)])[ ]++(?:>[ >]*+|(?=!!!|\?\?\?|===[ ])))?")
_ADMONITION = r"""(?P<admonition>(?:!!!|\?\?\?\+?)[ ]?[\w-][\w -]*+(?:"(?P<caption>.*)")?[ \t]*+$)"""
# A word that stands out as a heading, by emphasis or by a colon, after an optional emoji.
_LABEL = r"""(?P<label>(?:\#++[ ])?+(?:(?:[^\w\s*]{1,2}+|:\w++:)[ ])?+
    (?P<emphasis>\*{0,2}+_{0,2}+)(?:Pro[ ])?(?P<callout>[A-Za-z]++)
    (?::(?P=emphasis)|(?P=emphasis):|(?P=emphasis)(?=[ \t\\]*+$))(?!\S))"""
# The patterns of what follows the margin, by its first character. A page needs few, so each is compiled on first use.
_LINES = {
    "!": rf"{_ADMONITION} | (?P<figure>!\[(?=.*?\)\{{[^{{}}\n]*?fig[-:]))",
    "?": _ADMONITION,
    "=": r"""(?P<tab>===[+!]*+[ ]++"(?P<tab_title>.*)"[ \t]*+$)""",
    ":": rf"""(?P<directive>:::++[ ]?\{{(?P<name>[\w:-]++)\}}[ \t]*+(?P<argument>.*+){_OPTION_LINES})
      | (?P<container>:::++[ ]*+(?=\{{?\.?(?P<type>[\w-]*+))[\w-]*+
          (?:\[(?P<bracketed>[^\]\n]*+)\]|[ ]++(?P<title>[^=\n{{]++)$)?.*+)
      | (?P<definition>:(?=[ \t])) | {_LABEL}""",
    "/": r"(?P<block>///++(?:[ ]?\w++[ ]*+(?:\|[ ]*+(?P<heading>.*+))?)?$)",
    "[": r"""(?P<alert>\[![\w-]++[^\]\n]*+\](?![(\[])[+-]?(?P<alert_title>[ ]++\S)?)
      | (?P<reference>\[[^\]\n]*+\]:[ ]*+(?:\#|<>)[ ]++[("'](?P<remark>.*)[)"'][ \t]*+$)
      | (?P<hidden>\[TOC\]$ | \[\[_TOC_\]\]$)""",
    "{": r"(?P<style>\{:[ ]*+\.(?P<classes>[^{}\n]*+)\}[ \t]*+$)",
    "+": r"(?P<grid>\+[-=:+]++(?<=\+)[ ]*+(?:\n[ ]*+[|+].*+){2,}+) | (?P<hidden>\+\+\+(?:[ ]\{.*+)?$)",
    "\\": r"(?P<command>\\(?P<macro>[a-z]++)\*?(?:\{[^{}\n]*+\})*+(?:[ \t]++|$))",
    "-": r"(?P<snippets>-++8<-++[ \t]*+$) | (?P<hidden>-++8<-.*+)",
    "%": r"(?P<comment>%++(?:[ \t].*+|(?P<unspaced>(?![a-z]\b)[A-Za-z][^%\n]*+(?:%%)?$)))",
    "<": r"(?P<hidden><(?!blockquote)\w++(?>[^<>\n]*?[ ]markdown\b)[^<>\n]*+>$ | <<<[ ]++[@./].*+)",
}
_OTHER_LINES = (
    _LABEL
    + r"""
  | (?P<enumerator>(?:\(?(?:[a-z\#@]|[ivx]{2,4}+)\)|(?:[a-z\#]|[ivx]{2,4}+)\.|[A-Z][.)](?=[ ]{2}))(?=[ ]))
  | (?P<hidden>\*\[[^\]\n]++\]:.*+ | \(\S++(?<=\)=)$ | import[ ][^'"\n]*+(?<=from[ ])['"].*+)"""
)
_COLON_CLOSER = r"(?m)^[ \t>]*+(:::++)[ \t]*+$"
_MAX_LOOKBEHIND = 2000


def _is_rectangular(table: str) -> bool:
    """Return whether the rows have equal widths. One that is not ASCII may contain wide characters."""
    return len({len(row.strip()) for row in table.split("\n") if row.isascii()}) == 1


class ContainerRewriter(Masker):
    """Single lines are rewritten even inside code, where that has no effect; multi-line masks check for code."""

    def rewrite_lines(self, line_starts: Iterable[int]) -> str:
        self._code_index = CodeIndex(self.text)
        self._enumerated_end = -1  # The end of the paragraph of the last item that has a Pandoc enumerator.
        for start in line_starts:
            if start >= self.cursor and (margin := _MARGIN.match(self.text, start)):
                pattern = _LINES.get(self.text[margin.end() : margin.end() + 1], _OTHER_LINES)
                if line := re.compile("(?mx)" + pattern).match(self.text, margin.end()):
                    if margin["bullet"]:
                        self.write_mask(margin.start("bullet"), "-")
                    self._rewrite_line(margin[0], line)
        return self.get_text()

    def _get_previous_line(self, line: re.Match[str]) -> str:
        preceding_text = self.text[max(line.start() - _MAX_LOOKBEHIND, 0) : line.start()]
        return preceding_text.rpartition("\n")[0].rpartition("\n")[2].strip()

    def _rewrite_line(self, margin: str, line: re.Match[str]) -> None:
        start, end = line.span()
        match line.lastgroup:
            case "admonition":
                # Like an admonition, a list item contains the following lines that are indented by four columns.
                self._rewrite_title(line, "-   #", "caption")
            case "tab":
                self._rewrite_title(line, "-  #", "tab_title")  # One column less, to leave a space before the label.
            case "directive":
                self._rewrite_directive(line)
            case "container" if self._contains_diagram(line):
                self._rewrite_fence(start, end)
            case "container":
                self._rewrite_title(line, "#", "bracketed" if line["bracketed"] else "title")
            case "block":
                self._rewrite_title(line, "#", "heading")
            case "definition":
                self.write_mask(start, "-")
            case "alert" if ">" in margin:
                self._rewrite_alert(line)
            case "label" if ">" in margin and line["callout"].lower() in CALLOUTS:
                if margin.strip(" \t>") or not self._get_previous_line(line).startswith(">"):
                    self.defer_action(start, end, self._start_alert)
            case "style" if not CALLOUTS.isdisjoint(re.split(r"\W++", line["classes"])):
                self._rewrite_style(line)
            case "grid" if _is_rectangular(line[0]) and len(margin) < 4 and start not in self._code_index:
                self.defer_action(start, end, partial(read_grid_table, self.builder, line["grid"]))
            case "figure":  # As a link, the caption is prose.
                self.write_mask(start, " ")
            case "enumerator" if start < self._enumerated_end or not self._get_previous_line(line):
                blank_line = self.lookahead.find_next(r"\n[ \t]*+\n", end)
                self._enumerated_end = blank_line.start() if blank_line else len(self.text)
                self.write_mask(start, "-".ljust(3).rjust(end - start)[: end - start])
            case "command" if line["macro"] in SWITCHES or line["macro"] in HIDDEN:
                self.drop_range(start, end)
            case "reference" if "svw" in line["remark"].lower():
                self.mask_comment(start, end, line["remark"])
            case "snippets" if start not in self._code_index:
                closer = self.lookahead.find_in_paragraph(r"^[ \t]*+-++8<-++[ \t]*+$", end)
                self.blank_range(start, closer.end() if closer else end)
            case "comment" if line["unspaced"] and self._get_previous_line(line)[:1] not in "%#":
                pass  # A wrapped line of a paragraph.
            case "comment" if "`" not in line[0] or start not in self._code_index:
                self.mask_comment(start, end, line["comment"].strip("%"))
            case "hidden":
                self.blank_range(start, end)

    def _rewrite_title(self, line: re.Match[str], marker: str, title: str) -> None:
        """Write `marker`, which ends with a heading opener, and blank the rest of the match except group `title`."""
        start, end = line.span()
        self.write_mask(start, marker[: end - start])
        if line[title] and line.start(title) > self.cursor:
            self.blank_range(self.cursor, line.start(title))
            self.write_mask(self.cursor, line[title])
        self.blank_range(self.cursor, end)

    def _rewrite_directive(self, line: re.Match[str]) -> None:
        name, start = line["name"].lower(), line.start()
        if name == "eval-rst" or is_code_directive(name, self.builder):
            if start not in self._code_index:
                self._rewrite_fence(start, line.end())
        elif name in ADMONITIONS and line["argument"]:
            self.drop_range(start, line.start("argument"))
            self.blank_range(line.end("argument"), line.end())
        elif name in TITLED:
            self._rewrite_title(line, "#", "argument")
        else:
            self.blank_range(start, line.end())

    def _contains_diagram(self, container: re.Match[str]) -> bool:
        name = container["type"].lower()
        is_code = name in DIAGRAMS or name in self.builder.code_directives
        return is_code and container.start() not in self._code_index

    def _rewrite_fence(self, start: int, end: int) -> None:
        """Convert the colon fence whose opening line is `start:end` to a tilde fence, which the parser supports."""
        opening = self.text[start:end]
        length = len(opening) - len(opening.lstrip(":"))
        self.write_mask(start, "~" * length)
        for closer in re.compile(_COLON_CLOSER).finditer(self.text, end):
            if len(closer[1]) >= length:
                self.write_mask(closer.start(1), "~" * len(closer[1]))
                return
        self.write_mask(len(self.text), "")

    def _rewrite_alert(self, line: re.Match[str]) -> None:
        start = line.start()
        if line["alert_title"]:
            self.write_mask(start, "# ")
            self.defer_action(start + 2, line.end() - 1, self._start_alert_title)
        else:
            self.defer_action(start, line.end(), self._start_alert)

    def _rewrite_style(self, line: re.Match[str]) -> None:
        """Rewrite kramdown's attribute list, which makes a callout of the block quote before or after it."""
        start, end = line.span()
        if self._get_previous_line(line).startswith(">"):
            self.defer_action(start, end, lambda start, end: self.builder.unquote_blocks())
        elif self.text.startswith("\n>", end):
            self.write_mask(start, ">")
            self.defer_action(start + 1, end, self._start_alert)

    def _start_alert(self, start: int, end: int) -> None:
        """Clear `quoted`: an alert uses block quote syntax but is not a quotation."""
        self.builder.quoted = False
        self.builder.start_block()

    def _start_alert_title(self, start: int, end: int) -> None:
        self.builder.quoted = False
        self.builder.start_block("heading")
