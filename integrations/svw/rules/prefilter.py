"""Reject most sentences that some rules cannot match, in a sixth of the time that matching takes."""

import re
from collections import defaultdict
from collections.abc import Collection

from svw.rules.lexicon import Entry, load_lexicon

# Every match of these rules contains such a mark.
RULE_MARKS = frozendict(
    question=r"\?", exclamation="!", ellipsis=r"\.\.|…", emoji=r"[\u2600-\u2bff\U0001f000-\U0001ffff^\\]|[:;=]\S|xD"
)
_WORD = re.compile(r"\w+")
_ANY_SENTENCE = ""  # Counts as a word of every sentence.

type _Requirements = list[frozenset[str]]  # A sentence must have a word of each set.


class RulePrefilter:
    def __init__(self, rules: Collection[str]) -> None:
        marks = "|".join(RULE_MARKS[rule] for rule in sorted(rules) if rule in RULE_MARKS)
        self._marks = re.compile(marks) if marks else None
        self._requirements_by_word: dict[str, list[_Requirements]] = defaultdict(list)
        for rule in {*rules} - RULE_MARKS.keys():
            for entry in load_lexicon().iter_rule_entries(rule):
                rarest_words, *requirements = _find_requirements(entry) or [frozenset([_ANY_SENTENCE])]
                for word in rarest_words:
                    self._requirements_by_word[word].append(requirements)

    def may_match(self, sentence: str) -> bool:
        if self._marks and self._marks.search(sentence):
            return True
        if not self._requirements_by_word:
            return False
        words = {_ANY_SENTENCE, *_WORD.findall(sentence.lower())}
        return any(
            not any(map(words.isdisjoint, requirements))
            for word in words & self._requirements_by_word.keys()
            for requirements in self._requirements_by_word[word]
        )


def _is_word(key: str) -> bool:
    return key.lstrip("'")[:1].isalpha()


def _find_requirements(entry: Entry) -> _Requirements:
    """Return the words of each mandatory element that has only words. The longest, likely the rarest, come first."""
    requirements = [
        frozenset(max(_WORD.findall(key.lower()), key=len) for key in tokens)
        for tokens, is_negated, is_optional, _ in (*entry.left_context, *entry.phrase, *entry.right_context)
        if isinstance(tokens, frozenset) and not (is_negated or is_optional) and all(map(_is_word, tokens))
    ]
    return sorted(requirements, key=lambda words: -min(map(len, words)))
