"""Porter's stemmer (1980), with the three deviations of his reference implementation.

Those are: words of one or two letters are unchanged, `bli` replaces `abli`, and `logi` becomes `log`.
"""

_PLURALS = {"sses": "ss", "ies": "i", "ss": "ss", "s": ""}
_DOUBLE_SUFFIXES = {
    **{"ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize", "bli": "ble", "alli": "al"},
    **{"entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize", "ation": "ate", "ator": "ate", "alism": "al"},
    **{"iveness": "ive", "fulness": "ful", "ousness": "ous", "aliti": "al", "iviti": "ive", "biliti": "ble"},
    "logi": "log",
}
_DERIVATIONS = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": ""}
_REMOVABLE = "al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize"
_SUFFIXES = dict.fromkeys(_REMOVABLE.split(), "")
_MAX_SUFFIX_LENGTH = 7


def stem_word(word: str) -> str:
    """Return the stem of `word`, which must consist of lowercase ASCII letters."""
    if len(word) <= 2:
        return word
    word = _strip_inflection(_replace_suffix(word, _PLURALS, min_measure=0))
    if word.endswith("y") and "v" in _get_cv_pattern(word[:-1]):
        word = word[:-1] + "i"
    word = _replace_suffix(word, _DOUBLE_SUFFIXES, min_measure=1)
    word = _replace_suffix(word, _DERIVATIONS, min_measure=1)
    word = _replace_suffix(word, {"ion": ""} if word.endswith(("sion", "tion")) else _SUFFIXES, min_measure=2)
    if word.endswith("e") and _count_vc(word[:-1]) >= (2 if _ends_with_cvc(word[:-1]) else 1):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _count_vc(word) > 1 else word


def _strip_inflection(word: str) -> str:
    if word.endswith("eed"):
        return word[:-1] if _count_vc(word[:-3]) else word
    base = word.removesuffix("ed" if word.endswith("ed") else "ing")
    if base == word or "v" not in _get_cv_pattern(base):
        return word
    if base.endswith(("at", "bl", "iz")):
        return base + "e"
    if base[-2:] == 2 * base[-1] and _get_cv_pattern(base).endswith("c"):
        return base if base[-1] in "lsz" else base[:-1]
    return base + "e" if _count_vc(base) == 1 and _ends_with_cvc(base) else base


def _replace_suffix(word: str, replacements: dict[str, str], min_measure: int) -> str:
    """Replace the longest matching suffix, if the rest of `word` has a measure of at least `min_measure`."""
    for start in range(max(len(word) - _MAX_SUFFIX_LENGTH, 0), len(word)):
        if word[start:] in replacements:
            return word[:start] + replacements[word[start:]] if _count_vc(word[:start]) >= min_measure else word
    return word


def _get_cv_pattern(word: str) -> str:
    """Return `v` for each vowel and `c` for each consonant. A `y` after a consonant is a vowel."""
    pattern = ""
    for letter in word:
        pattern += "v" if letter in "aeiou" or (letter == "y" and pattern.endswith("c")) else "c"
    return pattern


def _count_vc(word: str) -> int:
    return _get_cv_pattern(word).count("vc")


def _ends_with_cvc(word: str) -> bool:
    return _get_cv_pattern(word).endswith("cvc") and word[-1] not in "wxy"
