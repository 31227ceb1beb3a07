"""After any edit, the incremental checker gives the result of a full check."""

import json
import random
from pathlib import Path

import pytest

from svw import Checker
from svw.checking import sections
from svw.checking.incremental import IncrementalChecker
from svw.markup import FORMATS
from svw.markup.probing import SECTION_SYNTAX
from svwcore.errors import SvwError

CHATTY = "Yeah, it is gonna work."
PARAGRAPHS = [
    *["The job runs daily."] * 4,
    *["It was the only one of them that had been made.", CHATTY, CHATTY, "Wow!", "So cool."],
    *["Das ist nicht sehr gut und wir sind auch hier.", "Wow [cool][stuff] and [yeah][^1].", "# Wow, a title here"],
    *["Title\n=====", "- Wow, an item.", "    Wow, indented.", "> Wow, quoted.", 'He said "wow. So cool" to [wow].'],
]
# Each opener and its closer may land in different sections.
PAIRS = [
    *[("```", "```"), ("~~~ rust", "~~~"), ("- ```", "  ```"), ("> ```", "> ```"), ("     ```", "```"), ("`a", "`")],
    *[("<!--", "-->"), ("<pre>", "</pre>"), ("<script>", "</script>"), ("<?", "?>"), ("<code>", "</code>")],
    *[("<blockquote>", "</blockquote>"), ("<div>", "</div>"), ("<var>", "</var>"), ("Go.<sup>", "</sup>")],
    *[("{# ", "#}"), ("{/*", "*/}"), ("{::comment}", "{:/}"), ("{{< a", ">}}"), ("{{% a", "%}}"), ("{{", "}}")],
    *[("{% comment %}", "{% endcomment %}"), ("{{< highlight >}}", "{{< /highlight >}}"), ("{% a %}", "{% /a %}")],
    *[("{{< tabpane text=true >}}", "{{< /tabpane >}}"), ("{{< tabpane >}}", "{{< tab lang=c >}}Wow.{{< /tab >}}")],
    *[("$$", "$$"), ("\\[", "\\]"), ("\\\\(", "\\\\)"), ("\\begin{equation}", "\\end{equation}"), ('"', '"')],
    *[("\\begin{verbatim}", "\\end{verbatim}"), (":::mermaid", ":::"), ("- :::{code}", ":::"), ("```{note}", "```")],
    *[
        ("---\ntitle: Wow", "---"),
        ("+++", "+++"),
        ('{\n"title": "Wow",', "}"),
        ("===  ===", "===  ==="),
        ("----", "----"),
    ],
    *[("<!-- svw off -->", "<!-- svw on -->"), (".. svw off[slang]", ".. svw on"), ("{# svw off #}", "% svw on")],
    *[
        ("<!-- svw ignore -->\n<Tabs>", "</Tabs>"),
        ("<!-- svw ignore -->\n:::note", ":::"),
        ("![</div>][stuff]", "<div>"),
    ],
    *[("```{note}", "\\begin{code}\nWow\n\\end{code}"), ("\\begin{minted}", "\\end{minted} {{a}}")],
    *[("{{< tabpane >}}", "{{< tab >}}Wow.{{< /tab >}}"), ("{% /a %}", "\n    Wow, indented.")],
    *[("     ```", "% Wow `a`"), (":::mermaid\n~~~\n:::", "% Wow `a`"), ("     ```", "{{\nwow }}")],
    *[("- :::mermaid", "!!! note\n\n    Wow, indented."), ("::: d2\n:::\n\n     :::d2\n", "{{\nwow }}")],
    ("A <p></p> {{< a", ">}}"),
]
FRAGMENTS = [
    *["[stuff]: https://example.org", "[WOW]: <>", "[^1]: Wow, a note.", "> [stuff\n> ]: a", "x[stuff]: a", "[y]: a"],
    *["<!-- svw ignore -->", "<!-- svw ignore-file -->", "<!-- svw unknown -->", ".. svw ignore", ".. svw unknown"],
    *["Title: Wow", "!!! note", "[TOC]", "% Wow `a`", "> [!NOTE]", "{: .note }", "<br>", "a) Wow, an item.", "A.  Wow"],
    *["::", ".. note::", "* .. code::", ".. epigraph::", "import a from 'b'", "| a |\n|---|\n| Wow |", "'''", '"""'],
    *["\n", "\n\n", "\r", "\r\n", " ", "    ", "\t", "\ufeff", "é🎉", "> ", "- ", "# ", ":", "nicht ", "gonna ", "..."],
    *(json.loads(line)["text"] for line in (Path(__file__).parents[1] / "markup/finding_cases.jsonl").open("rb")),
]


def wrap_source(text, format):
    if format == "notebook":
        cells = [{"cell_type": "markdown", "source": source} for source in text.split("\n\n# ")]
        return json.dumps({"cells": cells, "nbformat": 4})
    return f'"""{text}"""' if format == "python" else text


def insert_text(text, insertion, generator):
    """Insert at the start, as a paragraph, or at any offset."""
    offset = generator.choice([0, *generator.choices(range(len(text) + 1), k=9)])
    if generator.random() < 0.3:
        return text[:offset] + insertion + text[offset:]
    before, separator, after = text[:offset].rpartition("\n\n")
    return before + separator + insertion + generator.choice(["\n\n", "\n\n", "\n", " "]) + after + text[offset:]


def iter_versions(generator, edit_count):
    history = ["\n\n".join(generator.choices(PARAGRAPHS, k=50))]
    closers = []
    for _ in range(edit_count):
        text = history[-1]
        match generator.choice(["open", "close", "close", "insert", "insert", "write", "delete", "undo"]):
            case "open":
                opener, closer = generator.choice(PAIRS)
                text = insert_text(text, opener, generator)
                closers.append(closer)
            case "close" if closers:
                text = insert_text(text, closers.pop(), generator)
            case "insert":
                text = insert_text(text, generator.choice(FRAGMENTS), generator)
            case "delete":
                start = generator.randrange(len(text) + 1)
                text = text[:start] + text[start + generator.choice([1, 2, 10, 200]) :]
            case "undo":
                text = generator.choice(history[-4:])
            case _:
                text = insert_text(text, generator.choice(PARAGRAPHS), generator)
        history.append(text)
    return history


def get_outcome(check, *arguments, **options):
    try:
        result = check(*arguments, **options)
    except SvwError as error:
        return str(error)
    findings = [
        finding._replace(prose_range=None, cues=[cue._replace(span=None) for cue in finding.cues])
        for finding in result.findings
    ]
    return findings, list(result.warnings)


class RecordingChecker(Checker):
    """Records the length of each text that it checks."""

    def check_document(self, text, *arguments, **options):
        self.checked_length = len(text)
        return super().check_document(text, *arguments, **options)


def count_partial_checks(checker, format, seed):
    """Compare the two checks on each version of a random document, and return how many were not full checks."""
    generator, incremental_checker, partial_count = random.Random(seed), IncrementalChecker(checker, format), 0
    line_end = generator.choice(["\n", "\n", "\r\n"])
    for version in iter_versions(generator, edit_count=12):
        text = wrap_source(version.replace("\n", line_end), format)
        outcome = get_outcome(incremental_checker.check_text, text)
        partial_count += checker.checked_length < len(text)
        assert outcome == get_outcome(checker.check_document, text, format, rewrites=False), f"{seed=}, {text=}"
    return partial_count


@pytest.mark.parametrize("format", FORMATS)
def test_random_edits_give_the_result_of_a_full_check(format, stub_model, monkeypatch):
    monkeypatch.setattr(sections, "MIN_SECTION_LENGTH", 1)  # Cut at every boundary that a probe allows.
    monkeypatch.setattr(sections, "MAX_SECTION_FRACTION", 1)
    checker = RecordingChecker(stub_model, front_matter=["title"], allow=["so cool"], deny={"made": "built"})
    seeds = range({"markdown": 12, "rst": 4, "text": 2}.get(format, 1))
    partial_count = sum(count_partial_checks(checker, format, seed) for seed in seeds)
    assert partial_count > 4 * len(seeds) if format in SECTION_SYNTAX else partial_count == 0


@pytest.mark.parametrize(("opener", "closer"), PAIRS)
def test_distant_closer_gives_the_result_of_a_full_check(opener, closer, stub_model, monkeypatch):
    monkeypatch.setattr(sections, "MIN_SECTION_LENGTH", 1)
    monkeypatch.setattr(sections, "MAX_SECTION_FRACTION", 1)
    checker = Checker(stub_model)
    incremental_checker = IncrementalChecker(checker, "markdown")
    body = f"WOW WOW {'a' * 300}\n\n" * 4  # No reader takes it for prose, and it is longer than the context.
    for start, end in ("", ""), (opener, ""), (opener, closer), ("", closer), (opener, closer), (opener, ""):
        text = f"{start}\nWow\n\n{body}Wow. It is `cool` here\n{end}\n\n{body}"
        expected = get_outcome(checker.check_document, text, rewrites=False)
        assert get_outcome(incremental_checker.check_text, text) == expected


@pytest.mark.parametrize("format", SECTION_SYNTAX)
@pytest.mark.parametrize("index", [0, 1000, 2000])
def test_edit_checks_only_nearby_sections(format, index, stub_model):
    checker, paragraphs = RecordingChecker(stub_model), [f"Step {number} runs daily.\n\n" for number in range(2000)]
    incremental_checker = IncrementalChecker(checker, format)
    incremental_checker.check_text("".join(paragraphs))
    paragraphs.insert(index, f"{CHATTY}\n\n")
    (finding,) = incremental_checker.check_text("".join(paragraphs)).findings
    assert (finding.text, finding.line) == (CHATTY, 2 * index + 1)
    assert checker.checked_length < 7 * sections.MIN_SECTION_LENGTH
