from dataclasses import replace

import pytest

from svw import Checker
from svw.rules.edits import Replacement, apply_edits
from svw.web.api import Api
from svw.web.comparison import compare_explanations
from svw.workspace.settings import Settings
from svw.workspace.workspace import Workspace
from svwcore import InputError, LimitError
from svwcore.loading import BUNDLED_MODELS
from svwcore.render import render_svg
from svwcore.render.breakdown import ScoreBreakdown

DOCUMENT = "Done 🎉. Yeah, we're *gonna* run `it`.\n\n> Wow, it is cool.\n\n<!-- svw ingore -->\n"


@pytest.fixture(scope="module")
def api(stub_model_file):
    return Api(Settings(model=stub_model_file, allow=("Yahoo",)))


def test_list_models_puts_configured_model_first(api):
    assert [model["name"] for model in api.list_models()["models"]] == ["stub.svw", *BUNDLED_MODELS]


def test_model_file_does_not_shadow_bundled_model(stub_model, tmp_path):
    stub_model.replace(classes=(3, 7)).save(tmp_path / "speech")
    first, *rest = Api(Settings(model=tmp_path / "speech")).list_models()["models"]
    assert (first["name"], first["label"], len(rest)) == ("./speech", "3", len(BUNDLED_MODELS))


def test_check_text_agrees_with_checker(api, stub_model):
    response = api.check_text({"text": DOCUMENT})
    (finding,) = Checker(stub_model).check(DOCUMENT)
    assert [sentence["status"] for sentence in response["sentences"]] == ["passed", "flagged", "quoted"]
    flagged = response["sentences"][1]
    assert (flagged["start"], flagged["end"], flagged["score"]) == (finding.start, finding.end, finding.score)
    assert [DOCUMENT[cue["start"] : cue["end"]] for cue in flagged["cues"]] == [cue.text for cue in finding.cues]
    assert [warning["line"] for warning in response["warnings"]] == [5]
    assert api.explain_texts({"texts": [flagged["prose"]], "verbatim": True})["explanations"][0]["score"] == -6
    assert (flagged["rule"], flagged["severity"], flagged["message"]) == (finding.rule, "error", finding.message)


def test_check_text_returns_fix_with_offsets(api):
    text = "Done 🎉. Yeah, the job is gonna run daily."
    passed, flagged = api.check_text({"text": text})["sentences"]
    edits = [Replacement(edit["start"], edit["end"], edit["replacement"]) for edit in flagged["fix"]["edits"]]
    assert (passed["fix"], flagged["fix"]["safe"]) == (None, True)
    assert apply_edits(text, edits) == f"Done 🎉. {flagged['fix']['text']}" == "Done 🎉. The job is going to run daily."


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        ("markdown", "Wow, [it](a.md) is `so`\r\n*very* &amp; cool.", ["Wow,", "it", "is", "very", "&amp; cool."]),
        ("html", "<p>Wow, it<!-- note --> is\n   cool.</p>", ["Wow, it", "is\n   cool."]),
        ("notebook", '{"cells": [{"cell_type": "markdown", "source": ["Wow,\\n", "cool."]}]}', ["Wow,", "cool."]),
    ],
)
def test_check_text_ranges_hold_only_the_words(api, format, text, expected):
    (sentence,) = api.check_text({"text": text, "format": format})["sentences"]
    assert [text[start:end] for start, end in sentence["ranges"]] == expected


def test_check_text_infers_format_only_on_request(api):
    text = ".. note::\n\n    It is cool.\n"
    responses = [api.check_text({"text": text, "format": format}) for format in (None, "auto")]
    assert [(item["format"], item["inferred_format"]) for item in responses] == [("markdown", "rst"), ("rst", "rst")]


def test_compare_texts_ranks_the_top_sentence_of_each(api):
    response = api.compare_texts({"texts": ["It runs. Wow, it is cool.", "It is Yahoo, I guess."]})
    assert [sentence["text"] for sentence in response["sentences"]] == ["Wow, it is cool.", "It is Yahoo, I guess."]
    assert response["comparison"] == {"lower": 1, "words": [["Wow", "cool"], []]}
    assert api.compare_texts({"texts": ["Wow.", "It runs."], "label": "written"})["comparison"]["lower"] == 0
    assert api.compare_texts({"texts": ["Wow.", "```\nWow.\n```"]})["comparison"] is None


def test_comparison_does_not_rank_explanations_a_point_apart(stub_model):
    first = stub_model.explain("It is cool.")
    second = replace(first, score=first.score - 0.2, confidence=first.confidence + 0.01)
    assert compare_explanations(first, second, stub_model)["lower"] is None


def test_find_ignore_edits_suppresses_one_sentence(api):
    text = "Wow, it runs. It is cool."
    edits = [Replacement(**edit) for edit in api.find_ignore_edits({"text": text, "start": 0})["edits"]]
    sentences = api.check_text({"text": apply_edits(text, edits)})["sentences"]
    assert [sentence["status"] for sentence in sentences] == ["suppressed", "flagged"]
    assert api.find_ignore_edits({"text": text, "start": 0, "format": "text"}) == {"edits": []}


def test_check_text_accepts_threshold_label_and_format(api):
    def get_statuses(text, **fields):
        return [sentence["status"] for sentence in api.check_text({"text": text, **fields})["sentences"]]

    assert get_statuses("It is cool.", threshold=0.9) == ["passed"]
    assert get_statuses("It is cool.", label="written", threshold=0.5, model=None) == ["passed"]
    assert (get_statuses("```\nIt is cool.\n```"), get_statuses("    It is cool.", format="text")) == ([], ["flagged"])


def test_endpoints_mask_allowed_phrases(api):
    assert api.check_text({"text": "It is Yahoo."})["sentences"][0]["score"] == 1
    assert api.explain_texts({"texts": ["It is Yahoo."]})["explanations"][0]["score"] == 1
    assert api.explain_texts({"texts": ["It is Yahoo."], "verbatim": True})["explanations"][0]["score"] == -3


def test_explain_texts_uses_one_scale(api, stub_model):
    scale = ScoreBreakdown(stub_model.explain("wow")).max_weight
    svg = api.explain_texts({"texts": ["guess", "wow"]})["explanations"][0]["svg"]
    assert svg == render_svg(stub_model.explain("guess"), scale=scale) != render_svg(stub_model.explain("guess"))


@pytest.mark.parametrize(
    ("endpoint", "fields", "message"),
    [
        ("check", [], 'a JSON object with "text"'),
        ("check", {"text": 3}, '"text" must be a string'),
        ("check", {"text": "", "treshold": 1}, 'did you mean "threshold"'),
        ("check", {"text": "", "threshold": True}, "must be a number"),
        ("check", {"text": "", "threshold": float("nan")}, "from 0 to 1"),
        ("check", {"text": "", "format": "os"}, "unknown format"),
        ("check", {"text": "", "label": "x"}, "unknown class"),
        ("explain", {"texts": []}, "one or two strings"),
        ("explain", {"texts": ["a", None]}, "one or two strings"),
        ("explain", {"texts": ["a"], "width": 1.5}, "an integer"),
        ("compare", {"texts": ["a", "b", "c"]}, "one or two strings"),
        ("ignore", {"text": "Wow."}, 'a JSON object with "start"'),
        ("ignore", {"text": "Wow.", "start": 1}, 'no sentence has "start" 1'),
    ],
)
def test_endpoints_reject_invalid_requests(api, endpoint, fields, message):
    with pytest.raises(InputError, match=message):
        api.endpoints[endpoint](fields)


def test_check_text_rejects_too_many_sentences(api, monkeypatch):
    monkeypatch.setattr("svw.web.api.MAX_SENTENCES", 2)
    with pytest.raises(LimitError, match="3 sentences; the limit is 2"):
        api.check_text({"text": "It is cool. " * 3})


def test_check_text_rejects_model_paths(api, stub_model_file):
    with pytest.raises(InputError, match="unknown model"):
        api.check_text({"text": "", "model": str(stub_model_file)})


def test_model_file_is_read_only_at_start_up(stub_model, tmp_path):
    stub_model.save(path := tmp_path / "model.svw")
    api = Api(Settings(model=path))
    path.unlink()
    assert api.check_text({"text": "It is cool.", "threshold": 0.6})["sentences"][0]["status"] == "flagged"


def test_house_style_gives_the_findings_of_svw_check(project):
    settings = """
        always = ["emoji"]
        allow = ["Yahoo"]
        front-matter = ["title"]
        rules = { filler = "off", slang = "warning" }
        deny = { utilize = "use", just = { message = "Say what the step is." } }
    """
    text = "---\ntitle: It is cool\n---\n\nUtilize it. Just run it. It is done 🎉\n\nYeah, it runs. We use Yahoo.\n"
    project.write({"svw.toml": settings, "page.md": text})
    api = Api(Workspace({"model": project.model_file}).get_directory_settings("."))
    findings = [item for item in api.check_text({"text": text})["sentences"] if item["status"] == "flagged"]

    def summarize_findings(items):
        keys = ("line", "text", "rule", "severity", "message")
        return [(*(item[key] for key in keys), item["fix"] and item["fix"]["text"]) for item in items]

    assert summarize_findings(findings) == summarize_findings(project.get_report("page.md")["findings"])
    assert [finding["rule"] for finding in findings] == ["slang", "denied", "denied", "emoji"]
    assert api.check_text({"text": "Utilize it.", "model": "speech"})["sentences"][0]["rule"] == "denied"


def test_explain_texts_exempts_a_quotation_that_spans_sentences(api, stub_model):
    sentence = api.check_text({"text": 'Wow, they said "it is cool. It runs daily."'})["sentences"][0]
    request = {"texts": [sentence["prose"]], "unquoted": [sentence["unquoted"]]}
    expected = render_svg(stub_model.explain(sentence["prose"]), exempt_ranges=[(15, 27)])
    assert api.explain_texts(request)["explanations"][0]["svg"] == expected


@pytest.mark.parametrize("unquoted", ["a", [], [1], ["a", "b"]])
def test_explain_texts_rejects_invalid_unquoted(api, unquoted):
    with pytest.raises(InputError, match='"unquoted" must be a list with a string or null for each text'):
        api.explain_texts({"texts": ["a"], "unquoted": unquoted})


def test_explain_texts_exempts_quotations_unless_they_are_checked(api, stub_model, stub_model_file):
    text = 'Wow, they said "it is cool".'
    explanation, checking_api = stub_model.explain(text), Api(Settings(model=stub_model_file, quotes=True))
    svgs = [item.explain_texts({"texts": [text]})["explanations"][0]["svg"] for item in (api, checking_api)]
    assert svgs == [render_svg(explanation, exempt_ranges=[(15, 27)]), render_svg(explanation)]
