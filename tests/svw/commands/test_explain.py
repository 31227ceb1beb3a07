import io
import json
import sys

import pytest

from svw import cli
from svw.checking.explaining import MAX_TEXT_LENGTH
from tests.diagrams import MALICIOUS_TEXT, get_reason, get_words, recompute_score


@pytest.fixture
def explain(project, capsys, monkeypatch):
    def run_explain(*arguments, stdin=b"", code=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        assert cli.main(["explain", "--model", str(project.model_file), *arguments]) == code
        return capsys.readouterr()

    return run_explain


def test_text_format_shows_every_term(explain, stub_model):
    assert explain("Yeah,", "I guess.").out.splitlines() == [
        "Label: spoken (70.0% confidence)",
        "Text:  Yeah, I guess.",
        "Why:   Reads as spoken, mainly because of “Yeah” and “guess”.",
        "",
        "   weight         spoken │ written        n-gram",
        "    -3.00  ■■■■■■■■■■■■■■│                Yeah",
        "    -2.00       ■■■■■■■■■│                guess",
        "",
        "     1.00  bias",
        "  -  5.00  spoken weights",
        "  +  0.00  written weights",
        "  ÷     1  normalisation (1 + 5)^0",
        "  +  0.00  length adjustment",
        "  = -4.00  score",
        "",
        f"Model {stub_model.version}. svw check flags a sentence as 'spoken' from 59%.",
    ]


def test_json_format_matches_explanation(explain, stub_model):
    explanation = stub_model.explain("Yeah, I guess.", label="written")
    output = json.loads(explain("--format", "json", "--label", "written", explanation.text).out)
    assert output == {**explanation.to_dict(), "model": stub_model.version}


def test_svg_format_sums_to_score_and_is_ascii(explain):
    svg = explain("--format", "svg", "--numbers", "--width", "300", "Yeah, naïve.").out
    assert svg.isascii()
    assert get_words(svg) == ["Yeah", ",", "naïve", "."]
    assert recompute_score(svg) == -2


def test_html_format_escapes_markup(explain):
    page = explain("--format", "html", f"</title>{MALICIOUS_TEXT}").out
    assert "<script" not in page
    assert "<img" not in page
    assert page.count("<svg") == 4


def test_score_matches_check_under_same_settings(explain, project):
    sentence = "Wow, Yahoo is gonna run `yeah` daily."
    project.write({"svw.toml": 'allow = ["Yahoo"]', "a.md": sentence})
    (finding,) = project.get_report("a.md")["findings"]
    assert json.loads(explain("--format", "json", sentence).out)["score"] == finding["score"] == -7


@pytest.mark.parametrize(
    ("content", "flags"),
    [("\ufeffYeah, é.\r\n".encode(), []), ("Yeah, é.".encode("utf-16"), ["--encoding", "utf-16"])],
)
def test_standard_input_is_independent_of_encoding_and_line_ending(explain, content, flags):
    assert explain("-", *flags, stdin=content).out == explain("Yeah, é.").out


def test_explain_prints_hints_for_multiple_sentences_and_file_names(explain, project):
    project.write({"a.md": "Wow."})
    assert "these 2 sentences one by one" in explain("Wow, it is done. It is cool.").out
    assert "a file's name" in explain("a.md").err


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ([" "], b"", "no text"),
        (["-"], b"\n", "no text"),
        (["-"], b"caf\xe9", "--encoding"),
        (["x" * (MAX_TEXT_LENGTH + 1)], b"", "the limit is 100,000"),
        (["--label", "spokn", "Wow"], b"", 'did you mean "spoken"'),
        (["--width", "5", "Wow"], b"", "from 260 to 4000"),
        (["--model", "absent.svw", "Wow"], b"", "no such model"),
    ],
    ids=range(7),
)
def test_explain_rejects_invalid_input(explain, arguments, stdin, message):
    output = explain(*arguments, stdin=stdin, code=2)
    assert message in output.err
    assert not output.out


def test_diagram_exempts_the_quotations_that_check_exempts(explain, project):
    sentence = 'Wow, it prints "cool".'
    assert get_reason(explain("--format", "svg", sentence).out).endswith("because of “Wow”.")
    assert get_reason(explain("--format", "svg", '"It is cool."').out).endswith("because of “cool”.")
    project.write({"svw.toml": "quotes = true"})
    assert get_reason(explain("--format", "svg", sentence).out).endswith("because of “Wow” and “cool”.")
