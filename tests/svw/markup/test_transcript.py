import pytest

from svw.markup import detect_format

CASES = {
    "labels": ["A: «That's a lot»\nDr. Ann Lee: «it is\nnot»\nSPEAKER_01: «yes»\nspeaker 2: «no»\nÉva (host): «well»"],
    "chevrons": [">> «one»\n>> BOB: «two» >> «three»\n>>> «four»"],
    "dashes": ["- «one»\n- «two\n-5 degrees»"],
    "time stamps": [
        "[00:01:02] A: «one [00:01:05] two»\n00:09 B: «three»\nC (1:10): «four»",
        "one two",
        "three",
        "four",
    ],
    "labels on their own line": ["Speaker 1  0:03\n«one»\nAnn Lee   1:02:03\n«two»\n**Bob:** «three»\n[Eve] «four»"],
    "time stamps on their own line": ["0:00\n«one\n0:04\ntwo»", "one two"],
    "words that resemble labels": ["«we meet at\n10:30 and the\nreason: none, see http://a.b»"],
    "sounds": ["A: «one [Music] two (laughter) three»\n\n[Applause]", "one two three"],
    "srt": [
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>«one</i>\n\n2\n00:00:02,100 --> 00:00:03,000\n42\n\n"
        "3\n00:00:03,000 --> 00:00:04,000\ntwo»\n- «three»\n\n4\n00:00:09,000 --> 00:00:10,000\n«four»\n",
        "one 42 two",
        "three",
        "four",
    ],
    "webvtt": [
        "WEBVTT - a\nKind: captions\n\nNOTE a\nb\n\nSTYLE\n::cue {}\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ann>«one &amp;</v>\n\n00:02.000 --> 00:03.000\n<v Ann>two»\n<v.loud Bob>«three»\n&gt;&gt; «four»",
        "one & two",
        "three",
        "four",
    ],
    "scrolling captions": [
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \n«one<00:00:01.500><c> two</c>\n\n"
        "00:02.000 --> 00:03.000\none two\nthree»",
        "one two three",
    ],
}


@pytest.mark.parametrize("case", CASES)
def test_read_prose_returns_marked_blocks(assert_prose_blocks, case):
    prose = assert_prose_blocks("transcript", *CASES[case])
    assert prose.quoted_ranges == []


def test_subtitle_suffixes_select_transcript_format():
    assert detect_format("a.vtt") == detect_format("a.SRT") == "transcript"
