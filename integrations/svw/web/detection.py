"""Infer the format of pasted text, which has no file name."""

import re

MAX_SAMPLE_LENGTH = 20_000
_FENCED_CODE = r"(?ms)^[ ]{0,8}+(?:```|~~~[a-z]).*?(?:^[ ]*+(?:```|~~~)|\Z)"
_TIME = r"\d{1,3}+:\d\d(?::\d\d)?+(?:[.,]\d++)?+"
_SPEAKER_LINE = rf"(?:>>|[\[(]{_TIME}[\])]|[A-Z][\w.'’-]{{0,30}}+(?: [A-Z\d][\w.'’-]{{0,30}}+){{0,2}}+:[ ])"
_CODE_OR_MATH = r"(?<![`:])`[^`\n]{1,200}+`(?![`_])|\$\$[^$]{1,2000}+\$\$"
# A match at the start of the text decides the format.
_HEADERS = frozendict(
    notebook=r'\{\s*+"(?:cells|metadata|nbformat)"',
    html=r"(?i:<!doctype html|<html)",
    transcript=rf"WEBVTT|(?:\d++\s++)?{_TIME}[ ]*+-->",
    asciidoc=r"= \S",
    python=r'''(?:\#.*+\n\s*+)*+(?:"""|from [\w.]++ import |import [\w.]++\n|def \w++\(|class \w++[(:])''',
)
# Otherwise the format with the most matches is chosen, and the earlier one on a tie.
_CONSTRUCTS = frozendict(
    markdown=r"^\#{1,6}+ \S|^```|\]\([^\s()]{1,500}+\)|^\[[^\[\]\n]{1,100}+\]: ",
    latex=r"\\(?:documentclass|usepackage|begin|end|(?:sub)*+section|chapter|footnote|emph|text..|cite.?|ref|label)"
    r"\*?[{\[]|\\verb\W",
    rst=r"^[ ]*+\.\. (?:[\w:-]++|[_\[|])|:[a-z]{2,20}+:`|`__?(?!\w)|[^\s:]::\n\n[ ]|^\+(?:[-=]++\+)++$|^[~^]{4,}+$",
    asciidoc=r"^={2,6}+ \w|^\[(?:source|NOTE|TIP|WARNING)[,\]]|^\|===|^(?:include|image)::|(?:footnote|xref|link):"
    r"[^\s\[]{0,200}+\[",
    html=r"</(?:p|h[1-6]|li)>",
)
_MDX_CONSTRUCT = r"""(?m)^import [^\n]{1,200} from ['"]|^export const |\{/\*"""


def infer_format(text: str) -> str | None:
    """Return the name of the format whose syntax `text` has, or None if it has no distinctive syntax."""
    sample = text[:MAX_SAMPLE_LENGTH].lstrip("\ufeff \t\r\n").replace("\r\n", "\n")
    for name, header in _HEADERS.items():
        if re.match(header, sample):
            return name
    sample = re.sub(_CODE_OR_MATH, "code", re.sub(_FENCED_CODE, "```", sample))  # Markdown quotes any other syntax.
    if re.search(_MDX_CONSTRUCT, sample):
        return "mdx"
    counts = {name: len(re.findall(pattern, sample, re.MULTILINE)) for name, pattern in _CONSTRUCTS.items()}
    name = max(counts, key=counts.__getitem__)
    if counts[name]:
        return name
    return "transcript" if _has_speaker_turns(sample) else None


def _has_speaker_turns(text: str) -> bool:
    """Return whether `text` opens with a turn within three lines, and at least a quarter of its lines open one."""
    lines = [line for line in text.splitlines() if line.strip()]
    is_turn = [re.match(_SPEAKER_LINE, line) is not None for line in lines]
    has_front_matter = text.startswith("---")
    return not has_front_matter and any(is_turn[:3]) and sum(is_turn) >= max(2, len(lines) / 4)
