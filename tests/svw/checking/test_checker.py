import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import svw
from svw.markup import FORMATS
from svwcore import InputError, LimitError, TextTypeError

SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily at noon."


@pytest.fixture(scope="module")
def checker(stub_model):
    return svw.Checker(stub_model)


def get_locations(checker, text, format="markdown"):
    return [f"{finding.line}:{finding.column}" for finding in checker.check(text, format)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Done 🎉. {SPOKEN}", ["1:9"]),
        (f"{WRITTEN}\r\n\r\n\r\n{SPOKEN}\r\n", ["4:1"]),
        (f"{WRITTEN}\r\r\r{SPOKEN}\r", ["4:1"]),
        (f"\ufeff---\nnote: {SPOKEN}\n---\n{WRITTEN}", []),
        (f"\ufeff{SPOKEN}", ["1:1"]),
        (f"{SPOKEN}\n\n~~~\n{SPOKEN}\n~~~\n\n{SPOKEN}", ["1:1", "7:1"]),
        (f"One\u2028two\x0cthree.\n\n{SPOKEN}", ["3:1"]),
        (f"---\n\n{SPOKEN}", ["3:1"]),
        (f"{WRITTEN}\n\n---\n{SPOKEN}\n\n{WRITTEN}\n\n---\n", ["4:1"]),
        (f"> {SPOKEN}", []),
        (f"> [!NOTE]\n> {SPOKEN}", ["2:3"]),
        ('{!gonna.md!}\n\n--8<-- "gonna.md"', []),
        (f'=== "Tab"\n\n    ```\n    {SPOKEN}\n    ```\n', []),
        (f"!!! note\n\n    ```\n    {SPOKEN}\n    ```\n", []),
        (f"```{{doctest}}\n{SPOKEN}\n```", []),
        (f"```{{eval-rst}}\n.. note::\n\n   {SPOKEN}\n```", ["4:4"]),
        (f'{{{{< clip label="{SPOKEN}" >}}}}', []),
        (f"{{{{% hint %}}}}\n{SPOKEN}\n{{{{% /hint %}}}}", ["2:1"]),
        (f"!!! tip\n\n    {SPOKEN}", ["3:5"]),
        (f"```{{note}}\n{SPOKEN}\n```", ["2:1"]),
        (f":::tip\n{SPOKEN}\n:::", ["2:1"]),
        (f"~~~~\n~~~\n{SPOKEN}\n~~~\n~~~~\n\n{SPOKEN}", ["7:1"]),
        (f"| a | b |\n|---|---|\n| `a\\|b` | {SPOKEN} |", ["3:12"]),
        ("$$\nyeah + gonna\n$$", []),
        (f"It costs $5. {SPOKEN} It costs $6.", ["1:14"]),
        (f"Set $HOME. {SPOKEN} Then use bin/$NAME.", ["1:12"]),
        (f"It logs paths, sizes, etc. {SPOKEN}", ["1:28"]),
        (f"# Wow!\n\n- Cool stuff here\n\n{WRITTEN}", ["1:3", "3:3"]),
        ("# Yahoo Mail\n\n- Cool\n\n| Wow |\n|---|", []),
        ("Wow\n\n- It works. Cool", ["1:1", "3:13"]),
        ("", []),
    ],
)
def test_check_locates_findings_in_markdown(checker, text, expected):
    assert get_locations(checker, text) == expected


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        ("mdx", f"import Yeah from './gonna'\n\n{{/* {SPOKEN} */}}\n\n{WRITTEN} {{1 + 2}}", []),
        ("mdx", f'<Callout kind="x">\n  {SPOKEN}\n</Callout>', ["2:3"]),
        ("rst", f".. only:: html\n\n   {SPOKEN}\n\n.. code-block:: text\n\n   {SPOKEN}", ["3:4"]),
        ("rst", f".. ours::\n\n   {SPOKEN}\n\n.. console::\n\n   {SPOKEN}\n\nUse :ours:`gonna` and `gonna`.", ["3:4"]),
        ("rst", "See :ref:`the guide <yeah-gonna>`.", []),
        ("html", f"<p>{WRITTEN}</p>\n<p>{SPOKEN}</p><pre>{SPOKEN}</pre>", ["2:4"]),
        ("asciidoc", f"----\n{SPOKEN}\n----\n\n{SPOKEN}", ["5:1"]),
        ("latex", f"% {SPOKEN}\n{SPOKEN}", ["2:1"]),
        ("python", f'# {SPOKEN}\ndef f():\n    """{SPOKEN}"""', ["3:8"]),
        ("text", f"{WRITTEN}\n\n    {SPOKEN}", ["3:5"]),
    ],
)
def test_check_locates_findings_in_other_formats(checker, format, text, expected):
    assert get_locations(checker, text, format) == expected


def test_finding_range_excludes_line_breaks_and_adjacent_cells(checker):
    for text in (
        f"{WRITTEN}\r\n\r\n\r\n{SPOKEN}\r\n",
        f"| a | b | c |\n|---|---|---|\n| `a\\|b` and | {SPOKEN} | more |",
    ):
        assert [text[finding.start : finding.end] for finding in checker.check(text)] == [SPOKEN]


def test_code_directives_extends_the_defaults(stub_model):
    assert get_locations(svw.Checker(stub_model, code_directives=["ours"]), f".. ours::\n\n   {SPOKEN}", "rst") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lee et al. [3] cover v2.1.0, e.g. Linux builds.", None),
        ("The job runs\ndaily.", ["The job runs daily."]),
        ("Open example.org/a?b=1 now.", None),
        ("When $n$ grows, so does $t$.", None),
        (f"# Setup\n{SPOKEN}\n- First\n- Second", ["Setup", SPOKEN, "First", "Second"]),
    ],
)
def test_sentences_splits_at_sentence_and_block_boundaries(checker, text, expected):
    assert [sentence.text for sentence in checker.sentences(text)] == (expected or [text])


def test_check_maps_wrapped_sentence_and_cues_to_source(checker):
    text = "- Top\n  - Yeah, R&amp;D is *gonna*\n    read [the `a  b` guide](x.md),\n    I guess.\n"
    (finding,) = checker.check(text, path="a.md")
    assert {**finding.to_dict(), "fix": None, "rewrites": None} == {
        **{"rule": "slang", "severity": "error", "message": finding.message, "fix": None},
        **{"path": "a.md", "line": 2, "column": 5, "end_line": 4, "end_column": 13},
        "text": "Yeah, R&D is gonna read the `a b` guide, I guess.",
        **{"label": "spoken", "score": -8.0, "confidence": pytest.approx(0.9), "rewrites": None},
        "cues": [
            {"text": "gonna", "rule": "slang", "value": 4.0, "line": 2, "column": 23, "end_line": 2, "end_column": 28},
            {"text": "Yeah", "rule": "filler", "value": 3.0, "line": 2, "column": 5, "end_line": 2, "end_column": 9},
            {"text": "I guess", "rule": "aside", "value": 2.0, "line": 4, "column": 5, "end_line": 4, "end_column": 12},
        ],
    }
    assert [cue.offset for cue in finding.cues] == [13, 0, 41]
    assert finding.message.startswith('"gonna" is informal: write "going to". "Yeah" is a filler: delete it.')
    assert checker.model.explain(finding.text).score == finding.explanation.score == -8.0


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (SPOKEN, "flagged"),
        (WRITTEN, "passed"),
        (f"> {SPOKEN}", "quoted"),
        (f'"{SPOKEN}"', "quoted"),
        (f"She said, “{SPOKEN}”", "quoted"),
        ("Select 'Yeah, it's cool' to go on.", "quoted"),
        ('Yeah, the "daily" job is gonna run.', "flagged"),
        ('The 5" disk is cool, and so is the 8" one.', "flagged"),
        ("It's cool that it's the users' choice.", "flagged"),
        ("# cool.js", "fragment"),
        ("Das ist ja echt cool, oder?", "foreign"),
        (f"{SPOKEN} <!-- svw ignore -->", "suppressed"),
    ],
)
def test_sentences_reports_status(checker, text, status):
    assert [sentence.status for sentence in checker.sentences(text)] == [status]
    assert len(checker.check(text)) == (status == "flagged")


def test_quotation_spans_sentences_but_not_blocks(checker):
    assert get_locations(checker, f'He wrote: "{WRITTEN} {SPOKEN} {WRITTEN}" {SPOKEN}') == ["1:105"]
    assert get_locations(checker, f'An open "quote.\n\n{SPOKEN}\n\nAnd its end."') == ["3:1"]


def test_quotes_option_checks_quotations(stub_model):
    assert get_locations(svw.Checker(stub_model, quotes=True), f'> {SPOKEN}\n\n"{SPOKEN}"') == ["1:3", "3:1"]


def test_cues_exclude_quotations(checker):
    assert [cue.text for cue in checker.check('Yeah, click "Cool" now.')[0].cues] == ["Yeah"]


def test_language_detection_uses_context_for_short_sentences(checker):
    assert get_locations(checker, "Wow! Das ist nicht sehr schwer.") == []
    assert get_locations(checker, "Wow! That is not very hard.") == ["1:1"]


@pytest.mark.parametrize(
    ("allow", "text", "expected"),
    [
        (["Yahoo! Mail"], f"Sign in to Yahoo!\nMail first. {SPOKEN}", ["2:13"]),
        (["Cool"], "Start Cool now. It is cool.", ["1:17"]),
        (["cool"], "Start Cool now. It is cool.", []),
        (["coo", "ool"], "It is cool.", ["1:1"]),
        (["it's cool"], "It’s cool.", []),
        (["Wow!", "(", ""], f"Wow! {SPOKEN}", ["1:6"]),
        (["Cool Café"], "Open Cool Cafe\u0301 with the key.", []),
        (["Cool Stuff"], "Cool\n\nStuff works.", ["1:1"]),
        (["very cool", "cool wow"], "It is very cool wow.", []),
    ],
)
def test_allow_masks_matching_phrases(stub_model, allow, text, expected):
    assert get_locations(svw.Checker(stub_model, allow=allow), text) == expected


def test_allowed_phrase_remains_in_text_and_is_not_a_cue(stub_model):
    (finding,) = svw.Checker(stub_model, allow=["gonna"]).check(SPOKEN)
    assert (finding.text, finding.score, [cue.text for cue in finding.cues]) == (SPOKEN, -4.0, ["Yeah", "I guess"])


def test_allow_never_creates_a_finding(stub_model):
    checker = svw.Checker(stub_model, 0.4, label="written", allow=["yeah"])
    assert get_locations(checker, "Yeah, some stuff.") == []


def test_sentences_reports_score_with_allowed_phrase_masked(stub_model):
    (sentence,) = svw.Checker(stub_model, allow=["Yahoo"]).sentences("Some Yahoo stuff.")
    assert (sentence.status, sentence.score, stub_model.explain(sentence.prose).score) == ("passed", -1.0, -1.0)


def test_check_scores_long_sentence_entirely_and_explains_its_prefix(checker):
    (finding,) = checker.check("wow " * 5000)
    assert (finding.end_column, finding.score, len(finding.explanation.text)) == (20_000, -19_999.0, 10_000)


def test_rewrites_option_skips_the_fix_stage(checker):
    (finding,) = checker.check(SPOKEN)
    assert finding.rewrites
    assert checker.check_document(SPOKEN, rewrites=False).findings == [finding._replace(fix=None, rewrites=())]


def test_threshold_and_label_select_findings(stub_model):
    assert get_locations(svw.Checker(stub_model, threshold=0.92), SPOKEN) == []
    assert get_locations(svw.Checker(stub_model, threshold=0.5), "Some stuff.\n\n`code`\n\n42") == ["1:1"]
    assert get_locations(svw.Checker(threshold=0.6, label="written"), f"{SPOKEN} {WRITTEN}") == ["1:37"]


def test_sentence_without_evidence_passes_at_any_threshold():
    checker = svw.Checker(threshold=0.25)
    assert checker.check("Caching") == []
    assert [sentence.status for sentence in checker.sentences("Caching")] == ["passed"]


def test_command_name_does_not_make_sentence_foreign():
    assert get_locations(svw.Checker(), "This is how the server starts. Oops, su crashed!") == ["1:32"]


def test_checker_rejects_invalid_arguments(stub_model, checker):
    with pytest.raises(InputError, match="from 0 to 1"):
        svw.Checker(stub_model, threshold=float("nan"))
    with pytest.raises(InputError, match='did you mean "spoken"'):
        svw.Checker(stub_model, label="spokn")
    with pytest.raises(TextTypeError, match="allow must be a list"):
        svw.Checker(stub_model, allow="Yahoo!")
    with pytest.raises(LimitError, match="200,000 characters"):
        svw.Checker(stub_model, allow=["a " * 100_001])
    with pytest.raises(TextTypeError, match="not bytes"):
        checker.check(b"text")
    with pytest.raises(InputError, match="unknown format"):
        checker.check(SPOKEN, format="docx")


def test_notebook_finding_has_cell_and_file_line(checker):
    code = f'{{"cell_type": "code", "source": ["{SPOKEN}"]}}'
    text = f'{{"cells": [\n{code},\n{{"cell_type": "markdown", "source": [\n"Wow, `\\"a\\"` works."]}}]}}'
    (finding,) = checker.check(text, "notebook")
    assert (finding.cell, finding.line, finding.column, finding.text) == (2, 4, 2, 'Wow, `"a"` works.')


def test_check_locates_findings_after_long_lines(checker):
    assert get_locations(checker, "x.[" + "42 " * 20_000 + f"\n\n{SPOKEN}") == ["3:1"]
    assert get_locations(checker, f"{WRITTEN} " * 180_000 + SPOKEN) == [f"1:{28 * 180_000 + 1}"]


def test_unclosed_construct_warns_at_its_opener(checker):
    (warning,) = checker.check_document(f"{WRITTEN}\n\n```\n{SPOKEN}").warnings
    assert (warning.span.line, warning.span.column) == (3, 1)


def test_front_matter_option_checks_the_named_keys(stub_model):
    text = f"---\ntitle: {SPOKEN}\nnote: {SPOKEN}\n---\n{WRITTEN}"
    assert get_locations(svw.Checker(stub_model, front_matter=["title"]), text) == ["2:8"]


def test_check_many_returns_the_findings_of_each_text(checker):
    texts = [SPOKEN, "", f"{WRITTEN} {SPOKEN}", WRITTEN]
    assert checker.check_many(iter(texts), format="text") == [checker.check(text, "text") for text in texts]
    assert checker.check_many([]) == []
    with pytest.raises(TextTypeError, match="pass a list"):
        checker.check_many(SPOKEN)
    with pytest.raises(TextTypeError, match="index 1"):
        checker.check_many([SPOKEN, None])


def test_fix_changes_only_the_edited_text(checker):
    text = "\ufeffIt is gonna run.\r\n\n`It is gonna run.`\n\n> It is gonna run."
    assert checker.fix(text) == text.replace("gonna", "going to", 1)


def test_fix_document_skips_filtered_findings_in_every_pass(checker):
    def keep_first_line(text, result):
        return result._replace(findings=[finding for finding in result.findings if finding.line == 1])

    text = "It is gonna run.\n\nIt is gonna run."
    result = keep_first_line(text, checker.check_document(text))
    fixed, result = checker.fix_document(text, "markdown", result, filter_result=keep_first_line)
    assert (fixed, result.findings) == ("It is going to run.\n\nIt is gonna run.", [])


def test_package_exports_resolve():
    assert isinstance(svw.Checker().check(SPOKEN)[0].cues[0], svw.Cue)
    assert all(getattr(svw, name) for name in svw.__all__)


def test_checker_is_thread_safe(checker):
    texts = ["\n" * line + SPOKEN for line in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: get_locations(checker, text), texts)) == [
            [f"{line}:1"] for line in range(1, 41)
        ]


def test_importing_svw_does_not_import_numpy():
    assert subprocess.run([sys.executable, "-c", "import svw, sys; sys.exit('numpy' in sys.modules)"]).returncode == 0


FRAGMENTS = [
    SPOKEN,
    WRITTEN,
    "wow",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "`",
    "*",
    '"',
    "'",
    "> ",
    "- ",
    "é",
    "🎉",
    "\0",
    "\ud800",
    "\ufffc",
]
DOCUMENTS = st.lists(st.sampled_from([*FRAGMENTS, "<!-- svw ignore -->", "<!-- svw off -->"]), max_size=20).map("".join)


@given(st.lists(DOCUMENTS, max_size=4), st.sampled_from(sorted(FORMATS.keys() - {"notebook", "python"})))
def test_entry_points_agree_and_cues_lie_within_findings(checker, texts, format):
    batch_results = checker.check_documents([("", checker.read_document(text, format)) for text in texts])
    assert batch_results == [checker.check_document(text, format) for text in texts]
    for text, result in zip(texts, batch_results, strict=True):
        sentences = checker.sentences(text, format)
        flagged = [(sentence.span, sentence.text) for sentence in sentences if sentence.status == "flagged"]
        assert [(finding.span, finding.text) for finding in result.findings] == flagged
        assert result.sentence_count == len(sentences)
        for finding in result.findings:
            for cue in finding.cues:
                assert finding.start <= cue.span.start < cue.span.end <= finding.end
                assert finding.text[cue.offset :].startswith(cue.text)


@given(DOCUMENTS, st.sampled_from(["markdown", "rst", "text"]), st.booleans())
def test_fix_is_idempotent(stub_model, text, format, unsafe):
    checker = svw.Checker(stub_model, always=["emoji"], deny={"daily": "", "job": "task", "task": "job task"})
    fixed = checker.fix(text, format, unsafe)
    assert checker.fix(fixed, format, unsafe) == fixed
