"""Parse lexicon.txt. An entry is compiled only when a sentence contains its first token."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from svw.rules.patterns import Element, create_token_set

LEXICON_PATH = Path(__file__).with_name("lexicon.txt")
EXEMPT_RULE = "plain"  # In place of a rule: the phrase is acceptable in this context.
_MAX_CACHED_PAIRS = 20_000
_ENTRY = re.compile(
    r"(?P<rule>[a-z-]+) +(?P<left>[^\[]*)\[(?P<phrase>[^\]]+)\](?P<right>.*?)"
    r"(?: +(?P<arrow>=>|->)(?P<replacement>.*?))?(?: +:: +(?P<advice>.*))?"
)
_FIRST_ELEMENT = re.compile(r"\[([^ \]]+)")


class Entry(NamedTuple):
    rule: str
    left_context: tuple[Element, ...]  # Nearest first.
    phrase: tuple[Element, ...]
    right_context: tuple[Element, ...]
    replacement: str | None
    is_safe: bool
    advice: str


class Lexicon:
    def __init__(self, text: str) -> None:
        self._classes: dict[str, list[str]] = defaultdict(list)
        self._lines_by_key: dict[str, list[str]] = defaultdict(list)
        self._get_entry = cache(self._parse_entry)
        self.get_entries = cache(self._compile_entries)
        self.get_candidates = lru_cache(_MAX_CACHED_PAIRS)(self._filter_entries)
        self._get_element = cache(self._parse_element)
        self.entry_lines = []
        for line in text.splitlines():
            if line.startswith("<"):
                name, _, *members = line.split()
                self._classes[name] += self._expand_classes(members)
            elif line and not line.startswith("#"):
                if not (first_element := _FIRST_ELEMENT.search(line)):
                    raise ValueError(f"lexicon entry has no [phrase]: {line!r}")
                self.entry_lines.append(line)
                for key in self._expand_classes(first_element[1].split("/")):
                    self._lines_by_key[key].append(line)
        self.first_keys = frozenset(self._lines_by_key)

    def get_class(self, name: str) -> Container[str]:
        return self._get_element(name).tokens

    def iter_rule_entries(self, rule: str) -> Iterator[Entry]:
        return (self._get_entry(line) for line in self.entry_lines if line.startswith(f"{rule} "))

    def _compile_entries(self, first_key: str) -> list[Entry]:
        """Return the entries whose phrase starts with `first_key`, in file order."""
        entries = []
        for line in self._lines_by_key[first_key]:
            entry = self._get_entry(line)
            if entry.replacement and "/" in entry.replacement:
                entry = entry._replace(replacement=_select_inflection(line, first_key, entry.replacement))
            entries.append(entry)
        return entries

    def _filter_entries(self, first_key: str, second_key: str) -> list[Entry]:
        """Return the entries that can match at two consecutive keys. Most pairs, such as ", the", have none."""
        return [entry for entry in self.get_entries(first_key) if _accepts_second_key(entry, second_key)]

    def _parse_entry(self, line: str) -> Entry:
        if not (parts := _ENTRY.fullmatch(line)):
            raise ValueError(f"lexicon entry is not 'rule context [phrase] context action': {line!r}")
        left, phrase, right = (
            tuple(map(self._get_element, parts[name].split())) for name in ("left", "phrase", "right")
        )
        replacement = parts["replacement"].strip() if parts["arrow"] else None
        is_safe = parts["arrow"] == "=>"
        return Entry(parts["rule"], left[::-1], phrase, right, replacement, is_safe, parts["advice"] or "")

    def _parse_element(self, text: str) -> Element:
        is_optional, is_repeated = text.startswith("{"), text.endswith("}*")
        if is_optional:
            text = text[1 : text.rindex("}")]
        members = self._expand_classes(text.removeprefix("~").split("/"))
        return Element(create_token_set(members), text.startswith("~"), is_optional, is_repeated)

    def _expand_classes(self, members: list[str]) -> list[str]:
        return [key for member in members for key in self._classes.get(member, (member,))]


def _accepts_second_key(entry: Entry, key: str) -> bool:
    for tokens, is_negated, is_optional, _ in entry.phrase[1:] + entry.right_context:
        if (key in tokens) != is_negated:
            return True
        if not is_optional:
            return False
    return True


def _select_inflection(line: str, first_key: str, replacement: str) -> str:
    """For "[grab/grabs] -> get/gets", return the replacement at the index of `first_key`."""
    index = line.partition("[")[2].replace("]", " ").split()[0].split("/").index(first_key)
    return " ".join(word.split("/")[index] if "/" in word else word for word in replacement.split())


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(LEXICON_PATH.read_text(encoding="utf-8"))
