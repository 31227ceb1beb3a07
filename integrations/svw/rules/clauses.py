"""Tests of a sentence's syntax that several kinds of edit depend on. The word classes are in lexicon.txt."""

import re
from collections.abc import Sequence

from svw.rules.lexicon import load_lexicon
from svw.rules.tokens import split_tokens

_QUESTION_END = re.compile(r"""\?[!)"”]*+\s*+\Z""")


def is_interrogative(keys: Sequence[str]) -> bool:
    """Return whether a clause has the word order of a question or an exclamation, which a period cannot end."""
    get_class = load_lexicon().get_class
    auxiliaries, subjects, prefixes = get_class("<auxiliary>"), get_class("<inverted>"), get_class("<prefix>")
    boundaries = get_class("<clause-boundary>")
    is_first = True
    for previous, key, following in zip(keys, keys[1:], keys[2:], strict=False):
        if is_first or previous in boundaries:
            if key in ("what", "how", "why", "what's", "how's") or (is_first and key in ("who", "who's", "where's")):
                is_question = following not in get_class("<pronoun>")  # Not "What we need is".
            elif key in ("do", "don't", "have"):  # Also imperatives: "do it".
                is_question = following in get_class("<we>")
            elif key in auxiliaries:
                is_question = is_first or following in subjects
            else:
                is_question = key == "wanna" or (key in ("where", "when") and following in auxiliaries)
            if is_question:
                return True
        is_first = is_first and key in prefixes
    return False


def starts_with_ordinary_word(text: str) -> bool:
    """Return whether the first word of `text` is known not to be a lower-case name, such as "kubectl" or "self"."""
    get_class = load_lexicon().get_class
    _, word, following, *_ = split_tokens(text[:100])[0]
    # A word that takes an object is a verb.
    return word in get_class("<ordinary>") or following in get_class("<complement>")


def is_answer(phrase: str, preceding_text: str) -> bool:
    """Return whether `phrase`, which opens a sentence, says yes to a question at the end of `preceding_text`."""
    if not _QUESTION_END.search(preceding_text):
        return False
    return any(key in load_lexicon().get_class("<assent>") for key in split_tokens(phrase)[0])
