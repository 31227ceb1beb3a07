"""Turn matches into replacements that leave the spaces, capitals and articles of a sentence correct."""

import re
from collections.abc import Iterator, Sequence

from svw.rules.catalog import DENIED_RULE
from svw.rules.clauses import starts_with_ordinary_word
from svw.rules.edits import Match, Replacement, apply_edits

_PUNCTUATION = re.compile(r"[.,;:!?)](?!\w)")
_ORDINARY_WORD = re.compile(
    r"(?=[a-z]*[aeiouy])[a-z]++(?:['’-][a-z]++)*+(?![.:/@\\]?\w|\()"
)  # Not npm, iOS or setup.py.
_ARTICLE = re.compile(r"(?<![^\s(])(?:an?|^An?)\Z")
# Few edits follow an article, so these are compiled on first use.
_CONSONANT_SOUND = r"U[A-Z]|(?i:eu|ewe|onc?e\b|u[bcfklrstv][aeiou]|uni(?![dmn])|unan)"
_VOWEL_SOUND = r"(?i:[aeiou]|hour|hon[eo]|heir)|[FHLMNRSX][A-Z\d]*\b|[fhlmnrsx][^\WaeiouyA-Z]*\b|8|1[18]\b"


def build_replacements(sentence: str, matches: Sequence[Match]) -> list[Replacement]:
    """Return ascending, disjoint replacements for `matches`, which must be ascending and have replacements.

    The range of a replaced phrase includes the whitespace on both sides, and its replacement has a space wherever
    one must remain. That lets the caller choose which of the source's spaces and line breaks to keep. The result is
    empty if a word that may be a lower-case name would need a capital, or if a parenthesis would stay open.
    """
    replacements: list[Replacement] = []
    for match in _merge_adjacent(sentence, [_extend_deletion(sentence, match) for match in matches]):
        before, after = sentence[: match.start].rstrip(), sentence[match.end :].lstrip()
        phrase, text = sentence[match.start : match.end], match.replacement or ""
        start, end = len(before), len(sentence) - len(after)
        is_capitalized = _is_capitalized(phrase, before)
        if match.rule == DENIED_RULE and phrase.isupper() and text.islower() and " " not in text:
            text = text.upper()
        elif is_capitalized:
            text = _capitalize_text(text)
        replacements += _correct_article(before, text or after)
        replacements.append(
            Replacement(start, end, _pad_text(text, before, after, start < match.start, match.end < end))
        )
        if is_capitalized and not text and _capitalize_text(after) != after:
            if not starts_with_ordinary_word(after):
                return []
            replacements.append(Replacement(end, end + 1, after[0].upper()))
    # In "(as usual :-)", the emoticon also closes the parenthesis.
    if _count_open_parentheses(apply_edits(sentence, replacements)) > _count_open_parentheses(sentence):
        return []
    return replacements


def _count_open_parentheses(text: str) -> int:
    return max(text.count("(") - text.count(")"), 0)


def _extend_deletion(sentence: str, match: Match) -> Match:
    """Add the commas or parentheses that enclose a deleted denied phrase. Lexicon entries list their own."""
    if match.rule != DENIED_RULE or match.replacement:
        return match
    before, after = sentence[: match.start].rstrip(), sentence[match.end :]
    is_enclosed = (before[-1:], after[:1]) == ("(", ")")
    if is_enclosed or (before.endswith(",") and after.startswith(",")):
        # One comma remains, except in "is, simply, slow".
        keeps_comma = not is_enclosed and not re.search(r"\b(?:is|are|was|were|be|can|will|should|and|but),\Z", before)
        return match._replace(start=match.start if keeps_comma else len(before) - 1, end=match.end + 1)
    if before.endswith(",") and _PUNCTUATION.match(after):
        return match._replace(start=len(before) - 1)
    if before[-1:] in ("", "(", ":", ";") and _PUNCTUATION.match(after) and not after.startswith(")"):
        return match._replace(end=match.end + 1)
    return match


def _merge_adjacent(sentence: str, matches: Sequence[Match]) -> list[Match]:
    merged: list[Match] = []
    for match in matches:
        if merged and not sentence[merged[-1].end : max(match.start, merged[-1].end)].strip():
            previous, text = merged.pop(), match.replacement or ""
            separator = "" if _PUNCTUATION.match(text) else " "
            if text == previous.replacement == ".":  # "Done! :)" needs one period.
                text = ""
            merged.append(
                previous._replace(end=match.end, replacement=f"{previous.replacement}{separator}{text}".strip())
            )
        else:
            merged.append(match)
    return merged


def _is_capitalized(phrase: str, before: str) -> bool:
    """Inside a sentence, neither "I" nor an abbreviation such as "BTW" passes its capital to the replacement."""
    starts_sentence = not any(map(str.isalnum, before))
    return phrase[0].isupper() and (starts_sentence or phrase[1:2].islower())


def _capitalize_text(text: str) -> str:
    return text[0].upper() + text[1:] if _ORDINARY_WORD.match(text) else text


def _pad_text(text: str, before: str, after: str, has_left_space: bool, has_right_space: bool) -> str:
    if not text:
        needs_space = before and after and not before.endswith("(") and not _PUNCTUATION.match(after)
        return " " if needs_space else ""
    needs_left_space = not _PUNCTUATION.match(text) and (has_left_space or before[-1:].isalnum())
    needs_right_space = has_right_space or after[:1].isalnum()
    return f"{' ' if needs_left_space else ''}{text}{' ' if needs_right_space else ''}"


def _correct_article(before: str, following_text: str) -> Iterator[Replacement]:
    if (article := _ARTICLE.search(before, max(len(before) - 2, 0))) and following_text[:1].isalnum():
        has_vowel_sound = re.match(_VOWEL_SOUND, following_text) and not re.match(_CONSONANT_SOUND, following_text)
        if (expected := article[0][0] + ("n" if has_vowel_sound else "")) != article[0]:
            yield Replacement(*article.span(), expected)
