"""Split a sentence into the tokens that lexicon patterns match."""

import re

from svwcore.text.placeholders import PLACEHOLDER
from svwcore.text.sentences import EMOJI

# No word has these keys, because "<" is a token of its own.
START, END, CODE, NAME, NUMBER = "<start>", "<end>", "<code>", "<name>", "<number>"
EMOTICON, PICTOGRAPH, SYMBOL, IDENTIFIER = "<emoticon>", "<pictograph>", "<symbol>", "<identifier>"
_CLAUSE_OPENERS = frozenset((START, ":", "(", "—", "–", "-", "--", "...", ".", "!", "?"))
_KEYS = frozendict({"…": "...", "..": "...", PLACEHOLDER: CODE})

_EMOTICON = r"(?<![^\s.,!?])(?:[:;]-?[)(DPp]|=\)|\^_?\^|xD|\\o/)(?![^\s.,!?)])"
_SHORTCODES = "smile|smiley|wink|tada|rocket|heart|sparkles|grin|joy|sweat_smile|blush|thumbsup|shrug|[+]1|clap"
_EMOJI = rf"(?:(?:{EMOJI}|\u2b50)[\ufe0f\u200d]*+|{_EMOTICON}|(?<!\S):(?:{_SHORTCODES}):(?!\w))"
# Faces, gestures, hearts and celebrations set a tone. Others, such as a check mark or a warning sign, carry meaning.
_TONE_CHARACTERS = (
    r"[\s!-~\ufe0f\u200d\U0001f3fb-\U0001f3ff\U0001f600-\U0001f64f\U0001f910-\U0001f92f\U0001f970-\U0001f97a"
    r"\U0001f493-\U0001f49f\U0001fae0-\U0001fae8♀♂☺☹✌✨❤♥🎉🎊🎈🚀🔥💪💯💥👏👌👍👋👻🤷🤦🧐🍻🍾🥂]++"
)
# A compound, a path, an option or an identifier is one token, so no entry matches a part of it.
_WORD_PREFIX = r"(?<![^\s(])(?:--?|\.{0,2}/|[.:@#$~\\]|'(?=(?:em|cause|til)\b))"
_WORD = rf"(?:{_WORD_PREFIX})?\w++(?:[-'./@\\:]\w++)*+(?:\(\))?"
_TOKEN = re.compile(rf"(?P<emoji>{_EMOJI}(?:\s?{_EMOJI})*+)|{_WORD}|\.++|[!?]++|-++|\S")
_IDENTIFIER = re.compile(r"^[^\W\d]\Z|^[-~#$]\w|[\d_]|[.:/@\\(][\w)]")


def is_identifier(key: str) -> bool:
    """Return whether `key` is a single letter, or a word with a digit or a symbol, such as "Secret123" or ":wq"."""
    return _IDENTIFIER.search(key) is not None


def split_tokens(sentence: str) -> tuple[list[str], list[tuple[int, int]]]:
    """Return the keys and ranges of the tokens, between a `START` and an `END` token."""
    keys, ranges = [START], [(0, 0)]
    starts_clause = True
    for token in _TOKEN.finditer(sentence.replace("’", "'")):
        key = token[0]
        if token.lastgroup:
            key = EMOTICON if key.isascii() else PICTOGRAPH if re.fullmatch(_TONE_CHARACTERS, key) else SYMBOL
        else:
            key = key if key.islower() else _normalize_key(key, starts_clause)
            starts_clause = key in _CLAUSE_OPENERS
        keys.append(key)
        ranges.append(token.span())
    return [*keys, END], [*ranges, (len(sentence), len(sentence))]


def _normalize_key(text: str, starts_clause: bool) -> str:
    """Lowercase a capitalized word only where a clause starts. Elsewhere it is a name."""
    if text[0].isupper():
        is_pronoun = text == "I" or text.startswith("I'")
        return text.lower() if is_pronoun or (starts_clause and text[1:] == text[1:].lower()) else text
    if text[0] in "!?":
        return "!" if "?" not in text else "?" if text == "?" else "?!"
    if text[0].isdigit():
        return NUMBER
    return "..." if text.startswith("...") else _KEYS.get(text, text)
