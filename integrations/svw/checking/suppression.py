"""Directives that suppress findings: `svw ignore`, `svw off`, `svw on` and `svw ignore-file`."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from svw.arguments import format_unknown_name_error
from svw.checking.findings import DocumentWarning, Span
from svw.checking.ranges import Range, RangeSet
from svw.markup import Comment, Prose
from svwcore.errors import InputError
lazy from svw.rules import RULES

DIRECTIVES = ("ignore", "off", "on", "ignore-file")
ALL_RULES = "*"
# A reason may follow the directive. "svw: off" and "svw-ignore" are accepted too.
_DIRECTIVE = r"(?is)svw(?:\s*[:=]\s*|[\s_-]+|$)(?P<name>\w*(?:-\w+)*)(?P<suffix>.*)"
_RULE_LIST = r"\s*+\[(?P<names>[^\]]*+)\]"
# A "reason" that only names a scope: the author expects more than one block to be suppressed.
_FILE_SCOPE = r"(?i)[\s:=_]*+(?:(?:the|this|whole|entire)\s++)*+(?:file|page|document|all|everything)(?!\s*+\w)"


class Directive(NamedTuple):
    """Suppresses `rule` in the sentences that start in `start:end` of the prose. A comment may list many rules."""

    comment: Comment
    name: str
    rule: str  # Or `ALL_RULES`.
    start: int
    end: int


class Suppressions:
    """The rules that directives suppress, by prose offset."""

    def __init__(self, directives: Iterable[Directive]) -> None:
        ranges: dict[str, list[Range]] = defaultdict(list)
        for directive in directives:
            ranges[directive.rule].append((directive.start, directive.end))
        self._offsets_by_rule = {rule: RangeSet(rule_ranges) for rule, rule_ranges in ranges.items()}

    def get_rules(self, offset: int) -> frozenset[str]:
        return frozenset(rule for rule, offsets in self._offsets_by_rule.items() if offset in offsets)


def parse_directives(prose: Prose, sentences: Sequence[Range]) -> tuple[list[Directive], list[DocumentWarning]]:
    """Return the directives of a document, and a warning for each invalid one, which suppresses nothing."""
    directives: list[Directive] = []
    warnings: list[DocumentWarning] = []
    open_directives: dict[str, list[Directive]] = defaultdict(list)  # Each `svw off` that awaits `svw on`, by rule.
    for comment in prose.comments:
        if not (match := re.match(_DIRECTIVE, comment.text)):
            continue
        name = match["name"].lower().replace("_", "-")
        try:
            rules = _parse_rules(name, match["suffix"])
        except InputError as error:
            warnings.append(build_comment_warning(str(error), comment, prose))
            continue
        if name == "on":
            for rule in list(open_directives) if rules == [ALL_RULES] else rules:
                directives += (item._replace(end=comment.prose_offset) for item in open_directives.pop(rule, ()))
            continue
        start, end = _find_scope(name, comment, prose, sentences)
        for rule in rules:
            (open_directives[rule] if name == "off" else directives).append(Directive(comment, name, rule, start, end))
        if name == "ignore" and re.match(_FILE_SCOPE, match["suffix"]):
            message = '"svw ignore" does not apply to the entire file; did you mean "svw ignore-file"?'
            warnings.append(build_comment_warning(message, comment, prose))
    return directives + [item for items in open_directives.values() for item in items], warnings


def build_comment_warning(message: str, comment: Comment, prose: Prose) -> DocumentWarning:
    return DocumentWarning(message, Span.from_offsets(comment.start, comment.end, prose.lines))


def _parse_rules(name: str, suffix: str) -> list[str]:
    """Validate the directive `name`, and return the rules that `suffix`, the rest of its comment, lists."""
    if name not in DIRECTIVES:
        expected = ", ".join(f'"svw {directive}"' for directive in DIRECTIVES)
        raise InputError(f'unknown directive "{name[:40]}"; the known ones are {expected}')
    rule_list = re.match(_RULE_LIST, suffix)
    rules = list(dict.fromkeys(re.findall(r"[^\s,]+", rule_list["names"].lower()))) if rule_list else []
    # After a space, brackets that name no rule are part of the reason.
    if not suffix.startswith("[") and RULES.keys().isdisjoint(rules):
        return [ALL_RULES]
    if not rules:
        raise InputError(f'expected rule names in brackets, such as "svw {name}[slang,emoji]"')
    for rule in rules:
        if rule not in RULES:
            raise InputError(format_unknown_name_error("rule", rule, RULES))
    return rules


def _find_scope(name: str, comment: Comment, prose: Prose, sentences: Sequence[Range]) -> Range:
    if name == "ignore-file":
        return 0, len(prose.text)
    if name == "ignore" and comment.is_inline:
        next_index = bisect_left(sentences, comment.prose_offset, key=lambda sentence: sentence[0])
        return sentences[next_index - 1] if next_index else (0, 0)
    start = _find_sentence_start(comment.prose_offset, sentences)
    return start, len(prose.text) if name == "off" else comment.scope_end


def _find_sentence_start(offset: int, sentences: Sequence[Range]) -> int:
    """Return the start of the sentence that contains `offset`, or `offset` if none does."""
    index = bisect_right(sentences, offset, key=lambda sentence: sentence[1])
    return min(offset, sentences[index][0]) if index < len(sentences) else offset
