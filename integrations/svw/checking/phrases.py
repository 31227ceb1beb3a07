"""Match phrases with a trie of tokens, in time independent of the number of phrases."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from svw.checking.ranges import Range
from svwcore.errors import LimitError

MAX_TOTAL_LENGTH = 200_000  # Characters in all phrases together.
_TOKEN = r"[\w\u0300-\u036f]+|\n\n|\S"  # A blank line is a token, so no phrase spans one.
_TERMINATOR = ""  # Its child is the phrase as the caller spelled it.

type Trie = dict[str, Trie]


class PhraseMatcher:
    """Match entire words separated by any whitespace. A lower-case phrase is case-insensitive."""

    def __init__(self, phrases: Iterable[str]) -> None:
        unique_phrases = {" ".join(phrase.split()): phrase for phrase in phrases if phrase.strip()}
        if (length := sum(map(len, unique_phrases))) > MAX_TOTAL_LENGTH:
            raise LimitError(f"allow has {length:,} characters, over the limit of {MAX_TOTAL_LENGTH:,} characters")
        self._margin = 2 * max(map(len, unique_phrases), default=0)  # A document may have more whitespace.
        self._cased_trie: Trie = {}
        self._caseless_trie: Trie = {}
        for phrase, original in unique_phrases.items():
            node = self._caseless_trie if phrase.islower() else self._cased_trie
            for word in (*map(_normalize_word, re.findall(_TOKEN, phrase)), _TERMINATOR, original):
                node = node.setdefault(word, {})

    def __bool__(self) -> bool:
        return bool(self._margin)

    def find_ranges(self, text: str, start: int, end: int) -> list[Range]:
        return [match[:2] for match in self.find_phrases(text, start, end)]

    def find_phrases(self, text: str, start: int, end: int) -> list[tuple[int, int, str]]:
        """Return (start, end, phrase) of the matches that overlap `text[start:end]`. A match may span sentences."""
        if not self:
            return []
        tokens = list(re.compile(_TOKEN).finditer(text, max(start - self._margin, 0), end + self._margin))
        words = [_normalize_word(token[0]) for token in tokens]
        lower_words = [word.lower() for word in words]
        matches = []
        for index, token in enumerate(tokens):
            stop, phrase = max(
                _match_trie(self._cased_trie, words, index), _match_trie(self._caseless_trie, lower_words, index)
            )
            if stop > index and token.start() < end and tokens[stop - 1].end() > start:
                matches.append((token.start(), tokens[stop - 1].end(), phrase))
        return matches


def _match_trie(node: Trie, words: Sequence[str], start: int) -> tuple[int, str]:
    """Return the end index and the original text of the longest phrase at `words[start]`, or (`start`, "")."""
    longest_match, index = (start, ""), start
    while index < len(words) and words[index] in node:
        node = node[words[index]]
        index += 1
        if _TERMINATOR in node:
            longest_match = index, next(iter(node[_TERMINATOR]))
    return longest_match


def _normalize_word(word: str) -> str:
    return word if word.isascii() else normalize("NFC", word).replace("’", "'")
