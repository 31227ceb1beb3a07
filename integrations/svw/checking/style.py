"""A team's own style: the level of each rule, the rules that are reported at any score, and denied phrases."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal, TypedDict

from svw.arguments import format_unknown_name_error
from svw.checking.document import Document
from svw.checking.phrases import MAX_TOTAL_LENGTH
from svw.checking.ranges import Range
from svwcore.errors import InputError, LimitError, TextTypeError
lazy from svw.checking.phrase_index import PhraseIndex
lazy from svw.rules import RULES, Match, find_matches
lazy from svw.rules.catalog import DEFAULT_RULE, DENIED_RULE
lazy from svw.rules.prefilter import RulePrefilter

type RuleLevel = Literal["off", "warning", "error"]

RULE_LEVELS = ("off", "warning", "error")
MAX_REQUIRED_MATCHES = 500  # Per sentence. Locating a cue takes time linear in the length of its sentence.
_CONNECTOR = r"\w[-/]\w"  # Joins the parts of a compound.
_ADDRESS = r"\w[.\\@]\w|^\W*[/\\]"  # In a file name, a path or a host name.
_NEGATION = r"(?i)(?:\b(?:not|never|cannot|than)|n['’]t)\s+(?:(?:be|to)\s+)?\Z"
_MAX_CONTEXT_LENGTH = 40


class DenyMessage(TypedDict):
    """The advice for a denied phrase that has no replacement."""

    message: str


class HouseStyle:
    """The validated `rules`, `always` and `deny` settings. "off" takes precedence over the other two."""

    def __init__(
        self,
        rules: Mapping[str, RuleLevel] = frozendict(),
        always: Iterable[str] = (),
        deny: Mapping[str, str | DenyMessage] = frozendict(),
    ) -> None:
        levels = _validate_levels(rules)
        self.disabled_rules = frozenset(name for name, level in levels.items() if level == "off")
        self.warning_rules = frozenset(name for name, level in levels.items() if level == "warning")
        self._required_rules = _validate_required_rules(always) - self.disabled_rules
        self._denied_entries = _parse_denied_entries(deny)
        self._denied_phrases = PhraseIndex(list(deny)) if deny and DENIED_RULE not in self.disabled_rules else None

    def match_documents(self, documents: Sequence[Document]) -> None:
        """Set `required_matches` of all `documents`, searching their sentences in one batch."""
        if not (self._required_rules or self._denied_phrases):
            return
        sentences = [item.prose.text[start:end] for item in documents for start, end in item.sentence_ranges]
        offsets = list(accumulate((len(document.sentence_ranges) for document in documents), initial=0))
        for index, matches in self._match_sentences(sentences).items():
            document_index = bisect_right(offsets, index) - 1
            documents[document_index].required_matches[index - offsets[document_index]] = matches

    def find_required_matches(self, sentence: str) -> Sequence[Match]:
        """Return the matches that are reported at any score. Denied phrases come first."""
        return self._match_sentences([sentence]).get(0, ())

    def find_disabled_ranges(
        self, sentence: str, required_matches: Sequence[Match], ignored_rules: Iterable[str]
    ) -> list[Range]:
        """Return the ranges that match a rule that is off or in `ignored_rules`, and no other required rule."""
        if not (rules := self.disabled_rules.union(ignored_rules)):
            return []
        protected_offsets = {
            offset for match in required_matches if match.rule not in rules for offset in range(match.start, match.end)
        }
        return [
            (match.start, match.end)
            for match in [*required_matches, *find_matches(sentence)]
            if match.rule in rules and protected_offsets.isdisjoint(range(match.start, match.end))
        ]

    @cached_property
    def _prefilter(self) -> RulePrefilter:
        return RulePrefilter(self._required_rules)

    def _match_sentences(self, sentences: Sequence[str]) -> dict[int, list[Match]]:
        matches: dict[int, list[Match]] = defaultdict(list)
        if self._denied_phrases:
            occurrences = self._denied_phrases.find_phrases(sentences)
            # Of the phrases that start at one offset, the longest comes first, and so becomes the cue.
            for index, start, end, phrase_index in sorted(occurrences, key=lambda row: (row[0], row[1], -row[2])):
                if match := _build_denied_match(sentences[index], start, end, self._denied_entries[phrase_index]):
                    matches[index].append(match)
        if self._required_rules:
            for index, sentence in enumerate(sentences):
                for match in find_matches(sentence) if self._prefilter.may_match(sentence) else ():
                    if match.rule in self._required_rules:
                        matches[index].append(match)
        return {index: items[:MAX_REQUIRED_MATCHES] for index, items in matches.items()}


def _build_denied_match(sentence: str, start: int, end: int, entry: Match) -> Match | None:
    """Return `entry` at `start:end`, or None in an address or in the phrase's own replacement, as in "Node.js"."""
    before, after = sentence[max(start - _MAX_CONTEXT_LENGTH, 0) : start], sentence[end : end + _MAX_CONTEXT_LENGTH]
    prefix, suffix = re.split(r"\s", before)[-1], re.split(r"\s", after)[0]
    if re.search(_ADDRESS, prefix + sentence[start]) or re.search(_ADDRESS, sentence[end - 1] + suffix):
        return None
    if replacement := entry.replacement:
        offset = replacement.lower().find(sentence[start:end].lower())
        variants = (replacement, replacement[0].upper() + replacement[1:]) if replacement.islower() else replacement
        if 0 <= offset <= start and sentence.startswith(variants, start - offset):
            return None
    neighborhoods = sentence[max(start - 2, 0) : start + 1], sentence[end - 1 : end + 2]
    if entry.replacement is not None and any(re.fullmatch(_CONNECTOR, text) for text in neighborhoods):
        advice = f'write "{replacement}"' if replacement else ""
        return Match(start, end, DENIED_RULE, advice=advice)  # An edit would break "just-in-time".
    ends_clause = re.search(r"\w\s+\Z", before) and re.match(r"[,.;:!?)]|\Z", after)
    if replacement == "" and (ends_clause or re.search(_NEGATION, before)):
        return Match(start, end, DENIED_RULE)  # A deletion would break "Put simply," and reverse "not just".
    return entry._replace(start=start, end=end)


def _validate_rule_name(name: object, parameter: str) -> None:
    if name not in RULES:
        raise InputError(f"{parameter}: {format_unknown_name_error('rule', str(name), RULES)}")


def _validate_levels(rules: Mapping[str, RuleLevel]) -> Mapping[str, RuleLevel]:
    if not isinstance(rules, Mapping):
        raise TextTypeError(f"rules must map rule names to levels, got {type(rules).__name__}")
    for name, level in rules.items():
        _validate_rule_name(name, "rules")
        if level not in RULE_LEVELS:
            raise InputError(f"rules.{name}: {format_unknown_name_error('level', str(level), RULE_LEVELS)}")
    return rules


def _validate_required_rules(always: Iterable[str]) -> frozenset[str]:
    names = frozenset(map(str, always))
    for name in sorted(names):
        _validate_rule_name(name, "always")
        if name == DEFAULT_RULE:
            raise InputError(f'always: only the score finds "{name}"; lower the threshold instead')
    return frozenset(name for name in names if name != DENIED_RULE)  # It needs no search of the lexicon.


def _parse_denied_entries(deny: Mapping[str, str | DenyMessage]) -> list[Match]:
    """Return a match with an empty range for each phrase."""
    if not isinstance(deny, Mapping) or not all(isinstance(phrase, str) for phrase in deny):
        raise TextTypeError(f"deny must map phrases to replacements or messages, got {deny!r:.60}")
    if (length := sum(map(len, deny))) > MAX_TOTAL_LENGTH:
        raise LimitError(f"deny has {length:,} characters, over the limit of {MAX_TOTAL_LENGTH:,} characters")
    return [_parse_denied_entry(phrase, value) for phrase, value in deny.items()]


def _parse_denied_entry(phrase: str, value: object) -> Match:
    if isinstance(value, str):
        return Match(0, 0, DENIED_RULE, replacement=" ".join(value.split()))
    if isinstance(value, Mapping):
        if unknown_keys := [str(key) for key in value if key != "message"]:
            raise InputError(f'deny "{phrase[:60]}": {format_unknown_name_error("key", unknown_keys[0], ["message"])}')
        if isinstance(message := value.get("message"), str):
            return Match(0, 0, DENIED_RULE, advice=" ".join(message.split()))
    raise InputError(f'deny "{phrase[:60]}" must be a replacement string or have a "message" string, got {value!r:.60}')
