"""Plain sentences with known wording planted in them, labelled by rule.

Real text has too few occurrences of most slang, idioms and emoji for the student to give them weight.
"""

import random
import re
from collections.abc import Iterator, Sequence

from tools.docs_model.sharing import PICTOGRAPHS
from tools.docs_model.sources import Example, read_data_lines, read_synthetic_examples

_MAX_TEMPLATE_LENGTH = 160  # Characters.
_MAX_FRAGMENT_WORDS = 4
_FRAGMENT_COUNT = 20_000
_COPIES_PER_PHRASE, _COPIES_PER_REWRITE, _COPIES_PER_EMOJI = 8, 12, 3
# The pattern of each position in rewrites.txt, and its replacement: a template of the wording and the matched text.
_POSITIONS = {
    "^": (r"^(?:The|This|That|It|You|We|There|If|These|A)\b", "{} {}"),
    "$": (r"\.$", " {}"),
    ",": (r"(?<=\bis) ", "{} "),
}


def generate_examples(neutral_texts: Sequence[str], rng: random.Random) -> Iterator[Example]:
    templates = [
        text for text in neutral_texts if len(text) <= _MAX_TEMPLATE_LENGTH and re.fullmatch(r"[^`]+ [^`]+\.", text)
    ]
    for generate in (_plant_phrases, _apply_rewrites, _plant_emoji, _cut_fragments):
        yield from (Example(text, label) for text, label in generate(templates, rng))


def _plant_phrases(templates: Sequence[str], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Insert each phrase at random positions. N-gram features do not need the result to be grammatical."""
    for phrase in read_synthetic_examples("phrases.txt"):
        for template in rng.sample(templates, _COPIES_PER_PHRASE):
            yield template, "written"
            yield _insert_randomly(phrase.text, template, rng), phrase.label
        if phrase.text[0].isalpha():
            for template in rng.sample(templates, _COPIES_PER_PHRASE // 2):
                yield f"{_capitalize(phrase.text)} {template[0].lower()}{template[1:]}", phrase.label
        if phrase.text.isalpha() and phrase.text.islower():
            for template in rng.sample(templates, _COPIES_PER_PHRASE // 2):  # Inside a sentence, "Yup" is a library.
                yield _insert_randomly(_capitalize(phrase.text), template, rng), "written"
            if phrase.label == "spoken":
                yield from ((_capitalize(phrase.text) + mark, "spoken") for mark in "..!!")


def _apply_rewrites(templates: Sequence[str], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Yield minimal pairs: a template before and after each rewrite."""
    for line in read_data_lines("rewrites.txt"):
        rule, wordings = line.split(" -> ")
        label, neutral = rule.split(" ", 1)
        pattern, template = _POSITIONS.get(neutral, (rf" {neutral}\b(?![-'’])", " {}"))
        matches = list(filter(None, map(re.compile(pattern).search, templates)))
        for wording in wordings.split(" | "):
            for match in rng.sample(matches, min(_COPIES_PER_REWRITE, len(matches))):
                replacement = template.format(wording, match[0].lower())
                yield match.string, "written"
                yield match.string[: match.start()] + replacement + match.string[match.end() :], label


def _plant_emoji(templates: Sequence[str], rng: random.Random) -> Iterator[tuple[str, str]]:
    """An emoji that ends a sentence sets its tone, and one that starts a line is a bullet."""
    for emoji in sorted(PICTOGRAPHS):
        for template in rng.sample(templates, _COPIES_PER_EMOJI):
            yield f"{template[:-1]} {emoji}{rng.choice(('', '.'))}", "spoken"
            yield f"{emoji} {rng.choice((template, _cut_fragment(template, rng)))}", "written"


def _cut_fragments(templates: Sequence[str], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Yield substitutes for headings and table cells, in which one word with a small weight would decide the score."""
    for template in rng.sample(templates, _FRAGMENT_COUNT):
        fragment = _cut_fragment(template, rng)
        yield rng.choice((fragment, _capitalize(fragment))), "written"


def _cut_fragment(text: str, rng: random.Random) -> str:
    words = text.split()
    start = rng.randrange(len(words))
    return " ".join(words[start : start + rng.randint(1, _MAX_FRAGMENT_WORDS)])


def _insert_randomly(phrase: str, text: str, rng: random.Random) -> str:
    words = text.split()
    words.insert(rng.randrange(1, len(words)), phrase)
    return " ".join(words)


def _capitalize(text: str) -> str:
    return text[0].upper() + text[1:]
