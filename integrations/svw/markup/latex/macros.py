"""What a LaTeX file defines for itself, as far as it determines where prose is."""

import re
from bisect import bisect_left
from functools import cached_property

from svw.markup.latex import commands

_ENVIRONMENT_DEFINITION = re.compile(
    rf"""\\(?: (?:{"|".join(commands.VERBATIM_DEFINITIONS)})"""
    r"""(?:\[[^\[\]]*+\])?\{(?P<verbatim>[\w*]++)\}
      | newminted(?:\[(?P<minted>\w++)\])?\{(?P<language>\w++)\}
      | (?:re)?newenvironment\{(?P<wrapper>\w++)\}(?:\[[^\[\]]*+\])*+\s*+
        \{[^{}]{0,80}?\\(?:begin\{(?P<inner>\w++)|verbatim\b)
      | (?:(?:re)?newcommand|providecommand|def)\*?\{?\\(?P<shorthand>[A-Za-z]++)\}?\s*+
        \{\s*+\\(?:(?P<side>begin|end)\{(?P<environment>\w++)\*?\}|(?P<bracket>[\[\]]))\s*+\}
    )""",
    re.VERBOSE,
)
_COMMAND = re.compile(r"\\([A-Za-z]++|.)")
# `\newif` and `\let` name a conditional without opening it. Those of etoolbox take arguments and have no `\fi`.
_CONDITIONAL = re.compile(
    rf"""%.*+ | \\(?:newif\s*+\\[A-Za-z@]++|let{commands.LET_OPERANDS}|iff\b
      | (?P<if>if(?:false|[A-Za-z@]*+(?!\{{))) | (?P<else>else\b) | (?P<fi>fi(?![A-Za-z])) | .)""",
    re.VERBOSE,
)


class MacroIndex:
    def __init__(self, source: str) -> None:
        self._source = source
        self.code_environments: set[str] = set()
        self.math_environments: set[str] = set(commands.MATH_ENVIRONMENTS)
        self.math_openers: set[str] = set(commands.MATH_OPENERS)
        self._math_closers = set(commands.MATH_CLOSERS)
        for match in _ENVIRONMENT_DEFINITION.finditer(source):
            self._add_definition(match)

    def _add_definition(self, match: re.Match[str]) -> None:
        if match["verbatim"]:
            self.code_environments.add(match["verbatim"].rstrip("*").lower())
        elif match["language"]:
            self.code_environments.add((match["minted"] or match["language"] + "code").lower())
        elif match["wrapper"]:
            inner = (match["inner"] or "verbatim").lower()
            if commands.is_code_environment(inner):
                self.code_environments.add(match["wrapper"].lower())
            elif inner in self.math_environments:
                self.math_environments.add(match["wrapper"].lower())
        else:
            shorthands = (
                self.math_openers if match["side"] == "begin" or match["bracket"] == "[" else self._math_closers
            )
            if match["bracket"] or match["environment"].lower() in self.math_environments:
                shorthands.add(match["shorthand"])
            else:
                shorthands.discard(match["shorthand"])

    def find_math_closer(self, start: int) -> re.Match[str] | None:
        r"""Return the next shorthand, such as `\ee`, for the end of a math environment."""
        index = bisect_left(self._math_closer_matches, start, key=re.Match.start)
        return self._math_closer_matches[index] if index < len(self._math_closer_matches) else None

    def find_branch_end(self, start: int) -> int | None:
        r"""Return the offset after the `\else` or `\fi` that belongs to the conditional at `start`."""
        return self._branch_ends.get(start)

    @cached_property
    def _math_closer_matches(self) -> list[re.Match[str]]:
        return [match for match in _COMMAND.finditer(self._source) if match[1] in self._math_closers]

    @cached_property
    def _branch_ends(self) -> dict[int, int]:
        ends: dict[int, int] = {}
        open_offsets = []
        for token in _CONDITIONAL.finditer(self._source):
            if token["if"]:
                open_offsets.append(token.start())
            elif open_offsets and (token["else"] or token["fi"]):
                ends.setdefault(open_offsets.pop() if token["fi"] else open_offsets[-1], token.end())
        return ends
