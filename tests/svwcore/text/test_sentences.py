import json
import lzma
import re
import subprocess
import sys

import pytest
from hypothesis import given, strategies

from svwcore import split_sentences
from tests.svwcore.samples import edge_case_texts

SPOKEN_SENTENCE = "Yeah, we're gonna wing it, I guess."


@pytest.mark.parametrize(
    "expected",
    [
        ["It logs paths, sizes, etc.", SPOKEN_SENTENCE],
        ["Lee et al. [3] cover v2.1.0, e.g. Linux builds."],
        ["The job runs\ndaily."],
        ["Open example.org/a?b=1 now."],
        ["When $n$ grows, so does $t$."],
        ["It costs $5.", SPOKEN_SENTENCE, "It costs $6."],
        ["Set $HOME.", SPOKEN_SENTENCE, "Then use bin/$NAME."],
        ["Done 🎉.", SPOKEN_SENTENCE],
        ["Call `stop. Now` or see https://example.org/a.The end."],
        ["Dr. J. Smith left at 5 p.m. on Jan. 3.", "Really?!", "No.", "It is written in C.", "It works."],
        ['She said "Stop."', "(He did.)", '"Why?" he asked.'],
        ["I was... not sure...", "Then I was."],
        ["1. Install it.", "2. Run it.", "See Fig. 3.", "It helps."],
        ["It runs daily.[4]", "It ends.¹²", 'It says "done."[1][2, 3]', "See Lee et al.[3] Section 2."],
        ["See Appendix A.", "Okay, it is in the U.S.", "Don't ask J. Kelly or the U.S. Army."],
        ["你好。", "再见！"],
    ],
    ids=lambda expected: ascii(expected[0]),
)
def test_split_sentences_finds_boundaries(expected):
    text = " ".join(expected)
    assert [text[start:end] for start, end in split_sentences(text)] == expected


@pytest.mark.parametrize("blank_line", ["\n\n", "\r\n\r\n", "\n \t\n\n"])
def test_blank_line_ends_sentence(blank_line):
    text = f" Setup{blank_line}then e.g.{blank_line}this "
    assert [text[start:end] for start, end in split_sentences(text)] == ["Setup", "then e.g.", "this"]


def test_split_sentences_accepts_only_str():
    assert split_sentences("") == split_sentences(" \n\n ") == []
    with pytest.raises(TypeError, match="text must be a str, got list"):
        split_sentences([SPOKEN_SENTENCE])


@given(strategies.lists(edge_case_texts, max_size=4).map(". ".join))
def test_spans_ascend_and_cover_non_whitespace_once(text):
    spans = split_sentences(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    sentences = [text[start:end] for start, end in spans]
    assert all(sentence == sentence.strip() != "" for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


def test_split_sentences_handles_five_megabyte_line():
    text = "The job runs daily at noon. " * 180_000 + SPOKEN_SENTENCE
    spans = split_sentences(text)
    assert (len(spans), spans[-1]) == (180_001, (len(text) - len(SPOKEN_SENTENCE), len(text)))


REPETITIVE = r"""
import svwcore
model = svwcore.train(["a", "b"], [0, 1], min_count=1, validation=0)
units = ["42 ", ".", "! ", '"', " ", "\n ", "`", "`` ` ", "$", "$a ", "a://(", "www.,", "a", "\u0301", "🎉", ".)"]
for text in ("x.[" + start + unit * (100_000 // len(unit)) for unit in units for start in ("", " `$$a://x.")):
    assert svwcore.split_sentences(text)[-1][1] == len(text.rstrip())
    model.predict([text])
"""


def test_repetitive_input_does_not_hang():
    """Quadratic behavior would take minutes. A subprocess is needed to time out a running regular expression."""
    subprocess.run([sys.executable, "-X", "utf8", "-"], input=REPETITIVE.encode(), check=True, timeout=60)


def test_split_sentences_f1_on_english_web_treebank(shared):
    """Score the boundaries within paragraphs, excluding those with no terminal punctuation."""
    predicted, expected = set(), set()
    with lzma.open(shared / "benchmarks" / "sentence_boundaries.jsonl.xz", "rt", encoding="utf-8") as lines:
        for index, row in enumerate(map(json.loads, lines)):
            if row["split"] == "test":
                text = row["text"]
                punctuated = {match.end() for match in re.finditer(r"""[.!?…]+["'”’)\]]*""", text)}
                predicted |= {(index, end) for _, end in split_sentences(text)[:-1]}
                expected |= {(index, end) for _, end in row["spans"][:-1] if end in punctuated}
    assert 2 * len(predicted & expected) / (len(predicted) + len(expected)) >= 0.98
