import json
import re
from pathlib import Path

import pytest

import svwcore
from svw import cli
from svwcore.loading import BUNDLED_MODELS
from tests.svwcore.samples import train_fixed

TICKETS = Path(__file__).parents[3] / "examples" / "tickets.csv"


@pytest.fixture
def inspect(project, capsys):
    def run_inspect(model, *arguments, code=0):
        if isinstance(model, svwcore.Model):
            model.save("model.svw")
            model = "model.svw"
        assert cli.main(["inspect", model, *map(str, arguments)]) == code
        output = capsys.readouterr()
        return output.err if code else json.loads(output.out) if "json" in arguments else output.out

    return run_inspect


@pytest.fixture(scope="module")
def trained_model():
    texts = ["Yeah , kind of the end", "The end of the table , a table"] * 3
    return train_fixed(texts, ["spoken", "written"] * 3, min_count=1, validation=0)


def collect_leaves(value):
    if isinstance(value, frozendict | tuple):
        return [
            leaf
            for item in (value.values() if isinstance(value, frozendict) else value)
            for leaf in collect_leaves(item)
        ]
    return [value]


@pytest.mark.parametrize("name", BUNDLED_MODELS)
def test_inspect_prints_bundled_model_sources_and_licence(inspect, name):
    output = inspect(name, "--top", 0)
    assert "CC BY-SA 4.0" in output
    assert all(str(credit) in output for credit in collect_leaves(svwcore.load(name).metadata["sources"]))


def test_inspect_escapes_nested_metadata(inspect, stub_model):
    metadata = {"licence": "CC0", "sources": [{"name": "A\x1b[2J", "year": 2020}, "B\n::error::"], "::x": {"y": [1, 2]}}
    output = inspect(stub_model.replace(metadata=metadata))
    assert "  licence: CC0\n  sources:\n    - name: A\ufffd[2J, year: 2020\n    - B ::error::\n" in output
    assert not re.search(r"^\s*::", output, re.MULTILINE)


def test_inspect_reports_top_ngrams_and_size(inspect, stub_model):
    statistics = inspect(stub_model, "--top", 5, "--format", "json")
    assert (statistics["bytes"], statistics["features"]) == (len(stub_model.to_bytes()), 7)
    assert [weight for _, weight in statistics["strongest"]["spoken"]] == [-4, -4, -4, -4, -3]
    assert statistics["strongest"]["spoken"][-1][0] == "yeah"
    assert statistics["strongest"]["written"] == []


def test_inspect_lists_spokenness_per_class(inspect, trained_model):
    table = inspect(trained_model, "--format", "json")["spokenness"]
    assert dict(table["spoken"] + table["written"]) == pytest.approx(trained_model.spokenness())
    assert all(value > 0 for _, value in table["spoken"])
    assert "Spokenness: log10" in inspect(trained_model)


def test_inspect_reports_phrase_weights(inspect, trained_model):
    weights = dict(
        zip(trained_model.vocabulary.get_feature_texts(), trained_model.parameters.weights[:, 0].tolist(), strict=True)
    )
    phrases = [f"--phrase={phrase}" for phrase in ("kind of", "Yeah", "<s> Yeah", "kind zzz", "zzz")]
    assert [
        (row["weight"], row["total"]) for row in inspect(trained_model, *phrases, "--format", "json")["phrases"]
    ] == [
        (weights["kind of"], pytest.approx(weights["kind of"] + weights["kind"] + weights["of"])),
        (weights["Yeah"], weights["Yeah"]),
        (weights["<s> Yeah"], pytest.approx(weights["<s> Yeah"] + weights["Yeah"])),
        (None, weights["kind"]),
        (None, None),
    ]


def test_inspect_reports_ngrams_per_class_for_multiclass_model(inspect):
    model = train_fixed(["one", "two", "three"] * 3, [1, 2, 3] * 3, min_count=1, ngrams=1, validation=0)
    assert [text for text, _ in inspect(model, "--label", 2, "--format", "json")["strongest"]["2"]] == ["two"]
    rows = inspect(model, "--phrase", "two", "--format", "json")["phrases"]
    assert [(row["positive_label"], row["weight"] > 0) for row in rows] == [(1, False), (2, True), (3, False)]


@pytest.mark.parametrize("flags", [[], ["--multilabel"]])
def test_inspect_plot_includes_test_panel(inspect, flags):
    assert cli.main(["train", str(TICKETS), "-q", "-o", "tickets.svw", *flags]) == 0
    inspect("tickets.svw", "--plot", "plots.SVG", "--test", TICKETS)
    assert re.search(r"Confidence on .*Calibration on \d+ test texts", Path("plots.SVG").read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--top", -1], "--top must be >= 0, got -1"),
        (["--phrase", "<s> "], "at least one word"),
        (["--label", "other"], 'unknown class "other"'),
        (["--test", "a.csv"], "needs --plot"),
        (["--plot", "model.svw"], ".png, .svg or .pdf"),
        (["--plot", "a.png", "--test", "absent.csv"], "absent.csv"),
    ],
)
def test_inspect_rejects_invalid_arguments_without_writing(inspect, stub_model, arguments, message):
    assert message in inspect(stub_model, *arguments, code=2)
    assert [path.name for path in Path().iterdir()] == ["model.svw"]


def test_inspect_decodes_arguments_in_ascii_locale(svw):
    train_fixed(["reçu", "tea"], ["café", "home"], method="naive-bayes", min_count=1).save("a.svw")
    result = svw("inspect a.svw --label caf\udcc3\udca9 --phrase re\udcc3\udca7u")
    assert result.code == 0
    assert "reçu" in result.out
    assert "unknown" not in result.out
