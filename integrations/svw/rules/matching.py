"""Find the phrases of a sentence that the lexicon names."""

from svw.rules.clauses import is_interrogative
from svw.rules.edits import Match
from svw.rules.lexicon import EXEMPT_RULE, Entry, load_lexicon
from svw.rules.patterns import match_elements
from svw.rules.tokens import START, split_tokens
from svwcore.text.placeholders import mask_code_and_urls


def find_matches(sentence: str) -> list[Match]:
    """Return the disjoint matches of all rules in the prose of one sentence, in ascending order.

    At each token the longest phrase wins, and among equals the first entry of the lexicon.
    """
    lexicon = load_lexicon()
    keys, ranges = split_tokens(mask_code_and_urls(sentence))
    matches: list[Match] = []
    next_index = 0
    for index in [index for index, key in enumerate(keys) if key in lexicon.first_keys]:
        if index < next_index or not (candidates := lexicon.get_candidates(keys[index], keys[index + 1])):
            continue
        entry, next_index = _find_longest_entry(candidates, keys, index)
        if entry and entry.rule != EXEMPT_RULE:
            start, end = ranges[index][0], ranges[next_index - 1][1]
            if entry.replacement == "." and is_interrogative(keys[: index + 1]):
                entry = entry._replace(replacement=None, is_safe=False, advice="make it a statement")
            matches.append(Match(start, end, entry.rule, entry.replacement, entry.is_safe, entry.advice))
            if entry.replacement == "" and keys[index - 1] == START:
                keys[next_index - 1] = START  # Deleting "Well," makes "actually," the opening.
    return matches


def _find_longest_entry(entries: list[Entry], keys: list[str], index: int) -> tuple[Entry | None, int]:
    longest_entry, max_stop = None, index
    for entry in entries:
        stop = match_elements(entry.phrase, keys, index)
        if stop is None or stop <= max_stop or match_elements(entry.right_context, keys, stop) is None:
            continue
        if match_elements(entry.left_context, keys, index - 1, step=-1) is not None:
            longest_entry, max_stop = entry, stop
    return longest_entry, max_stop
