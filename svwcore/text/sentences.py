"""Sentence segmentation."""

import re
from itertools import groupby, pairwise

from svwcore.errors import TextTypeError
from svwcore.text.placeholders import PLACEHOLDER, mask_code_and_urls

# A full stop after these never ends a sentence, ...
_LEADING = (
    "mr mrs ms messrs dr prof st mt ft sen rep gov gen lt col sgt capt rev pres v vs cf viz e.g i.e eg ie approx"
    " incl esp resp a.k.a w.r.t u.s u.k u.n"
)
# ... after these only when a capital follows, ...
_TRAILING = "etc al inc ltd co corp jr sr bros dept univ ave blvd a.m p.m ph.d"
# ... and after these unless a number follows.
_NUMBERING = (
    "no nos fig figs eq eqs sec ch vol p pp art ver ext tel ca jan feb mar apr jun jul aug sep sept oct nov dec"
)
# A character class compiles many times faster if it is all ASCII.
_WORD_START = r"(?<![\w.'/-])(?<!’)"


def _exclude_after(abbreviations: str, suffix: str = "") -> str:
    """Return negative lookbehinds, one per length, for an abbreviation followed by a full stop and `suffix`."""
    by_length = groupby(sorted(abbreviations.split(), key=len), key=len)
    return "".join(rf"(?<!{_WORD_START}(?ai:{'|'.join(map(re.escape, words))})\.{suffix})" for _, words in by_length)


_CLOSERS = r"""["'”’»)\]*_]"""
_CAPITAL = r"""(?=\s++["'“‘(\[]?[A-ZÀ-ÖØ-Þ])"""
EMOJI = r"[\u2600-\u27bf\U0001f000-\U0001faff]"
_TRAILING_EMOJI = rf"(?:[ ]?{EMOJI}[\ufe0f\u200d]*+|[ ][:;]-?[)(DP](?!\S))*+"
# Words that start a sentence even where the space before them is missing.
_OPENER = r"(?:The|They|That|This|These|There|It|If|In|For|You|We|He|She|When|But|I)[ '’]"
# These are not names, so they also start one after an initial ("Written in C. Okay, ...").
_NON_NAMES = (
    "A After All Also An And Anyway Are As At Be Because Can Do Here Hey How However Its Just Let My No Not Now Of"
    " Oh OK Ok Okay On Oops Or Our Pretty See So Some Sure Then Those To Use Well What Why With Wow Yeah Yep Yes Your"
)
_NON_NAME = (
    rf"(?:{_OPENER}|(?:{_NON_NAMES.replace(' ', '|')}|[A-Z][a-z]{{4,}}ly)[\s,!'’]|[A-Z][a-z]++['’](?:t|re|ll)\b)"
)
_FOOTNOTE_MARKS = rf"(?:\[[^\[\]\n]{{1,40}}+\]|\^\w{{1,3}}\^|(?<=[a-z]{{4}}\.)\d\d?|[¹²³⁰-⁹†‡]|{PLACEHOLDER}){{1,10}}+"
_NOT_AFTER_REFERENCE = _exclude_after(_NUMBERING, suffix=r"[ ]\d\.")
_FULL_STOP = rf"""
    (?<=\.) (?=\s)
    (?<!(?<![\w.'’+\#/-])[A-HJ-Z]\.) (?<![A-Z]\.[A-Z]\.)     # Not after an initial,
    (?<!(?<![^\n])\d\.) (?<!(?<![^\n])\d\d\.)                # the number of an item
    (?:(?<![.?!][ ]\d\.)|(?!{_NOT_AFTER_REFERENCE}))         # (which that of "Fig. 3." is not),
    (?![ ]\.[ ]) (?<!\.[ ]\.)                                # part of a spaced ellipsis,
    {_exclude_after(_LEADING)}                                   # or an abbreviation.
    (?:{_CAPITAL}|{_exclude_after(_TRAILING)})
    (?:(?!\s++\d)|{_exclude_after(_NUMBERING)})
"""
# The leading character class lets the search skip to a candidate. Each branch then looks behind at the mark.
_SENTENCE_END = re.compile(
    rf"""[.!?…。！？\n](?:
        (?<=\n) [^\S\n]*+\n                                # A blank line.
      | \n\n                                               # The same after a mark, which then needs no tests.
      | (?<=[。！？]) [。！？」』）”]*+
      | (?<=[.!?…]) (?<![.!?…].) (?:
            {_FULL_STOP}
          | (?<=[A-Z]\.) (?=\s++{_NON_NAME})
          | {_CLOSERS}*+ (?<!\sal\.) (?<!\.[a-z]\.) {_FOOTNOTE_MARKS} {_CAPITAL}
          | (?<=[a-z]{{2}}.) [.!?…]*+ (?={_OPENER})
          | [.!?…]*+ (?:(?<=[!?])|(?<=[!?]\.)) (?=\s)
          | [.!?…]*+ (?:(?<=\.\.)|(?<=…)) {_CAPITAL}       # An ellipsis can be mid-sentence.
          | [.!?…]*+ {_CLOSERS}++ (?=\s++[^\sa-z])         # So can a closing quote or bracket.
        ) {_TRAILING_EMOJI}
    ) \s*+""",
    re.VERBOSE,
)


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Return the (start, end) of each sentence: ascending, disjoint, and covering all but whitespace.

    A blank line always ends a sentence. A single line break does not, nor does punctuation in code, math or a URL.
    """
    if not isinstance(text, str):
        raise TextTypeError(f"text must be a str, got {type(text).__name__}")
    first = len(text) - len(text.lstrip())
    starts = [first, *map(re.Match.end, _SENTENCE_END.finditer(mask_code_and_urls(text), first))]
    if starts[-1] < len(text):
        starts.append(len(text))
    return [(start, start + len(text[start:next_start].rstrip())) for start, next_start in pairwise(starts)]
