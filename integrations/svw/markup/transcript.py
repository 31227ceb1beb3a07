"""Transcripts and subtitles: plain text with speaker labels, WebVTT and SRT.

A speaker's turn is a block. A sentence continues over line and cue boundaries within a turn.
"""

import re
from html import unescape

from svw.markup.builder import ProseBuilder

MIN_PAUSE_SECONDS = 2  # A gap between cues that ends a sentence. Automatic captions have no punctuation.

_TIME = r"\d{1,3}+:\d\d(?::\d\d)?+(?:[.,]\d{1,3}+)?+"
_STAMP = rf"[\[(]{_TIME}(?:[ ]?(?:-++>?|–)[ ]?{_TIME}|[ ]?[AP]M)?+[\])]"
_TIMING = re.compile(rf"^[ \t]*+(?P<start>{_TIME})(?:[ \t]*+-->[ \t]*+|,)(?P<end>{_TIME}).*+", re.MULTILINE)
_VTT_METADATA = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
_PARAGRAPH = re.compile(r"\S.*+(?:\n[^\S\n]*+\S.*+)*+")
_LINE = re.compile(r"\S.*+")
_NAME_WORD = r"[^\W\d_a-z][\w.'’-]{0,30}+"
_NAME = rf"{_NAME_WORD}(?:,?[ ](?:{_NAME_WORD}|\#?\d{{1,3}}+(?!:\d)|de|van|von)){{0,3}}+|[a-z]++[_ ]?\d{{1,3}}+"
_LOWERCASE_LABEL = r"(?:[a-z][\w.-]{0,30}+:|<[\w.-]{2,30}+>)(?=[ ])"  # As in chat logs.
# What precedes the words of a line. A time that is not bracketed must stand apart, unlike in "10:30 is too late".
_PREFIX = re.compile(
    rf"""(?:{_STAMP}|{_TIME}(?=[ \t]*+$|[ ]{{2}}|\t|[ ][^a-z])|\d\d:\d\d:\d\d\S*+
      | </?[ibu]> | <font[^<>]*+> | \{{\\[^{{}}]*+\}} | [ \t])*+
    (?P<mark>>>++[ ]*+|[-–—](?![-\d])[ ]*+)?+
    (?: <v(?:\.[\w.-]*+)?[ ]++(?P<voice>[^<>]*+)>
      | \[(?P<bracketed>{_NAME})\]:?
      | \**+(?P<name>{_NAME})(?:[ ]?\([^()]{{1,40}}+\))?+
        (?: [ ]*+(?:{_STAMP})?+\**+:\**+(?![^\sA-Z]) | [ \t]++(?:{_STAMP}|{_TIME}):?[ \t]*+$ | (?<=\d\))$ )
      | (?P<lowercase>{_LOWERCASE_LABEL})
    )?""",
    re.VERBOSE,
)
_SPEAKER_GROUPS = ("voice", "bracketed", "lowercase", "name")
_INLINE = re.compile(
    rf"""(?:>>++|&gt;&gt;(?:&gt;)*+)[ ]*+(?:(?:{_NAME}):(?!\S))?(?P<turn>) | <v[ .][^<>]*+>(?P<voice>)
      | </?(?:[bcivu]|font|lang|ruby|rt)(?:[ .][^<>]*+)?> | <{_TIME}> | \{{\\[^{{}}]*+\}}
      | [ ]?(?:{_STAMP} | \[[^\[\]]{{1,40}}+\] | \((?i:applause|crosstalk|inaudible|laughs|laughter|music)\) | [♪♫])
      | &\#?\w{{2,8}}+;(?P<entity>)""",
    re.VERBOSE,
)


def scan_document(source: str, builder: ProseBuilder) -> None:
    reader = _TurnReader(source, builder)
    has_cues = source.startswith("WEBVTT") or _TIMING.search(source) is not None
    if has_cues:
        reader.read_cues()
        return
    for paragraph in _PARAGRAPH.finditer(source):
        builder.start_block()
        for line in _LINE.finditer(source, *paragraph.span()):
            reader.read_line(*line.span())


class _TurnReader:
    def __init__(self, source: str, builder: ProseBuilder) -> None:
        self._source = source
        self._builder = builder
        self._speaker = ""
        # A wrapped line can start with a word and a colon too, so these labels count only if many lines have them.
        label_count = len(re.findall(rf"(?m)^(?:{_STAMP}[ ])?{_LOWERCASE_LABEL}", source))
        self._has_lowercase_labels = label_count >= max(2, source.count("\n") // 10)

    def read_cues(self) -> None:
        source = self._source
        previous_end_seconds, previous_text = 0.0, ""
        for paragraph in _PARAGRAPH.finditer(source):
            if source.startswith("WEBVTT") and _VTT_METADATA.match(paragraph[0]) and "-->" not in paragraph[0]:
                continue
            lines = list(_LINE.finditer(source, *paragraph.span()))
            timings = [_TIMING.match(line[0]) for line in lines]
            for index, (line, timing, next_timing) in enumerate(zip(lines, timings, [*timings[1:], None], strict=True)):
                is_identifier = next_timing is not None and (index == 0 or line[0].strip().isdigit())
                if timing:
                    if _parse_seconds(timing["start"]) - previous_end_seconds >= MIN_PAUSE_SECONDS:
                        self._builder.start_block()
                    previous_end_seconds = _parse_seconds(timing["end"])
                elif not is_identifier:
                    # Automatic captions scroll: a cue repeats the last line of its predecessor.
                    text = _INLINE.sub("", line[0]).strip()
                    if text != previous_text or text.endswith((".", "!", "?")):
                        self.read_line(*line.span(), is_cue=True)
                    previous_text = text

    def read_line(self, start: int, end: int, *, is_cue: bool = False) -> None:
        builder = self._builder
        if prefix := _PREFIX.match(self._source, start, end):
            start, speaker = prefix.end(), next(filter(None, prefix.group(*_SPEAKER_GROUPS)), "")
            if prefix["lowercase"] and not self._has_lowercase_labels:
                start, speaker = prefix.start("lowercase"), ""
            # Subtitles repeat the label in each cue of a turn.
            if prefix["mark"] or (speaker and not (is_cue and speaker == self._speaker)):
                builder.start_block()
                self._speaker = speaker
        for match in _INLINE.finditer(self._source, start, end):
            builder.copy_range(start, match.start())
            start = match.end()
            if match.lastgroup == "entity":
                builder.add_text(unescape(match[0]).replace("\n", " "), *match.span())
            elif match.lastgroup:
                builder.start_block()
        builder.copy_range(start, end)
        builder.add_text(" ", end, end)


def _parse_seconds(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.replace(",", ".").split(":"))))
