"""Path patterns in .gitignore syntax, relative to the directory of the file that lists them."""

import re
import warnings
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import pairwise
from pathlib import Path

# Importing pathspec takes longer than checking a document.
lazy from pathspec import GitIgnoreSpec
lazy from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from svwcore.errors import InputError, LimitError

MAX_PATTERNS, MAX_CHARACTERS = 10_000, 200_000  # Per file.
MAX_EXPANSIONS = 100  # Of the braces in one pattern.
MAX_GLOBSTARS = 2  # Each `**` multiplies the match time by the path depth, except for a trailing one.
# Parts of pathspec's regular expressions.
_STAR = r"\[\^/\]\*"
_ESCAPE_OR_SET = r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]"
_BETWEEN_STARS = rf"{_STAR}((?:(?!{_STAR})(?:{_ESCAPE_OR_SET}|[^\\\[/()]))*+)(?={_STAR})"
_POSIX_CLASSES = frozendict(
    alnum="0-9A-Za-z", alpha="A-Za-z", blank=" \t", digit="0-9", lower="a-z", upper="A-Z", xdigit="0-9A-Fa-f"
)
_BRACE_TOKEN = r"\\.|\[[!^]?+\]?+[^\]]*+\]|[{,}]"  # An escape or a set makes a brace literal.
_END_MARKER = "/\0"  # A path component that no file has.


def expand_braces(pattern: str) -> list[str]:
    """Return a pattern for each alternative of `{a,b}`. Braces without a comma, as in `{{name}}`, are literal."""
    patterns: list[str] = []
    stack = [pattern]
    while stack:
        if len(patterns) + len(stack) > MAX_EXPANSIONS:
            raise InputError(f"has a pattern whose braces expand to more than {MAX_EXPANSIONS} patterns: {pattern}")
        text = stack.pop()
        if offsets := min(_iter_brace_groups(text), default=None):
            prefix, suffix = text[: offsets[0]], text[offsets[-1] + 1 :]
            stack += reversed([prefix + text[start + 1 : end].strip() + suffix for start, end in pairwise(offsets)])
        else:
            patterns.append(text)
    return patterns


def _iter_brace_groups(pattern: str) -> Iterator[list[int]]:
    """Yield the offsets of the braces and commas of each group that has a comma."""
    groups: list[list[int]] = []
    for token in re.finditer(_BRACE_TOKEN, pattern) if "{" in pattern else ():
        if token[0] == "{":
            groups.append([token.start()])
        elif token[0] == "," and groups:
            groups[-1].append(token.start())
        elif token[0] == "}" and groups and len(offsets := groups.pop()) > 1:
            yield [*offsets, token.start()]


def has_too_many_globstars(pattern: str) -> bool:
    return pattern.removeprefix("!").split("/")[:-1].count("**") > MAX_GLOBSTARS


def validate_pattern_limits(patterns: Sequence[str], file: Path) -> None:
    if len(patterns) > MAX_PATTERNS or sum(map(len, patterns)) > MAX_CHARACTERS:
        raise LimitError(
            f"{file}: over the limit of {MAX_PATTERNS:,} patterns with {MAX_CHARACTERS:,} characters in total"
        )


class Patterns:
    """The patterns of a setting. One that matches a directory also matches its contents."""

    def __init__(self, lines: Sequence[str], directory: Path) -> None:
        self.lines = lines
        self._prefix_length = len(directory.as_posix().rstrip("/")) + 1

    def match_path(self, path: Path, is_directory: bool = False) -> bool:
        if not self.lines or not (relative_path := path.as_posix()[self._prefix_length :]):
            return False
        return self._spec.match_file(f"{relative_path}/" if is_directory else relative_path)

    def match_file_name(self, path: Path, name: str) -> bool:
        """Return whether a pattern selects `path` by its `name`, and not just as one of a directory's files."""
        return any(fnmatchcase(name, glob) for glob in self._name_globs) and self.match_path(path)

    def contains_path_component(self, name: str) -> bool:
        """Return whether `name` is a literal component of any pattern."""
        return any(name in line.split("/") for line in self.lines)

    @cached_property
    def _name_globs(self) -> list[str]:
        return [glob for line in self.lines if (glob := line.rpartition("/")[2]).strip("*?.")]

    @cached_property
    def _spec(self) -> GitIgnoreSpec:
        return GitIgnoreSpec(list(filter(None, map(_compile_pattern, self.lines))), backend="simple")


class IgnorePatterns:
    """The patterns of a .gitignore file. As in git, each matches an entry itself, and not what is below it."""

    def __init__(self, lines: Sequence[str], directory: Path) -> None:
        self._prefix_length = len(directory.as_posix().rstrip("/")) + 1
        self._patterns = []
        for line in reversed(lines):
            glob = line if line.endswith("\\ ") else line.rstrip(" ")
            if pattern := _compile_pattern(_append_end_marker(glob.removesuffix("/"))):
                self._patterns.append((pattern, glob.endswith("/")))

    def get_match_status(self, path: Path, is_directory: bool) -> bool | None:
        """Return True if `path` matches, False if a `!` pattern negates the match, and None if no pattern applies."""
        name = path.as_posix()[self._prefix_length :] + _END_MARKER
        for pattern, needs_directory in self._patterns:
            if (is_directory or not needs_directory) and pattern.match_file(name):
                return pattern.include
        return None


def _append_end_marker(line: str) -> str:
    """Return an equivalent pattern for paths that end in `_END_MARKER`. Pathspec cannot extend it to descendants."""
    negation, glob = ("!", line[1:]) if line.startswith("!") else ("", line)
    if not glob.strip("/"):
        return ""
    glob = glob if "/" in glob else f"**/{glob}"
    return negation + (f"{glob}/*" if glob.endswith("/**") else glob) + _END_MARKER


def _compile_pattern(line: str) -> GitIgnoreSpecPattern | None:
    line = re.sub(r"(?<=.)\[:(\w+):\](?=.*\])", lambda match: _POSIX_CLASSES.get(match[1], match[0]), line)
    try:
        expression, include = GitIgnoreSpecPattern.pattern_to_regex(line)
        if not isinstance(expression, str):
            return None
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # For a set such as `[[]` or `[+--]`.
            return GitIgnoreSpecPattern(re.compile(_remove_backtracking(expression)), include)
    except ValueError, re.error:
        return None  # As in git, a malformed pattern matches nothing.


def _remove_backtracking(expression: str) -> str:
    """Match the text between two `*` of a path component at its first occurrence only, as `fnmatch` does.

    Trying every occurrence finds no more matches, and takes years for `*a*a*a*a*a*a*a*a*b` on a long name.
    """
    return re.sub(
        f"{_BETWEEN_STARS}|{_ESCAPE_OR_SET}",
        lambda match: match[0] if match[1] is None else f"(?>[^/]*?{match[1]})",
        expression,
    )
