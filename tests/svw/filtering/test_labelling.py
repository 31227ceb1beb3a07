import json
import tracemalloc

import pytest

import svwcore
from svw.filtering.labelling import ContextLabeller, Labeller
from tools.corpus import read_documents

SPOKEN, WRITTEN = "Yeah, we're gonna wing it, I guess.", "The job runs daily at noon."


def list_labels(result):
    return [line.split("\t")[0] for line in result.out.splitlines()]


@pytest.fixture(scope="module")
def three_class_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "three.svw"
    svwcore.train(["red", "green", "blue"] * 20, [*"abc"] * 20, validation=0).save(path)
    return path


def test_threshold_applies_to_keep_label(run_filter):
    content = f"{SPOKEN}\nstuff\n{WRITTEN}\n"
    assert run_filter(content, "--keep", "written", "--threshold", "0.99").out == ""
    assert run_filter(content, "--keep", "written", "--threshold", "0.4").out == f"stuff\n{WRITTEN}\n"
    assert run_filter(content, "--keep", "written", "--threshold", "0.99", "--label", "spoken").out == content


@pytest.mark.parametrize("flags", [[], ["--threshold", "0.5"]])
def test_keep_option_repeats(run_filter, three_class_file, flags):
    result = run_filter("red\ngreen\nblue\n", "--model", three_class_file, "--keep", "a", "--keep", "c", *flags)
    assert result.out == "red\nblue\n"


def test_min_confidence_abstains_for_any_model(run_filter, three_class_file):
    flags = "--model", three_class_file, "--min-confidence", "0.8"
    result = run_filter("red\nunknown\n", *flags)
    assert (list_labels(result), result.err) == (["a", ""], "Read 2 lines: 1 a, 1 below --min-confidence.\n")
    assert run_filter("unknown\n", *flags, "--keep", "a", "--keep", "b", "--keep", "c").out == ""
    assert json.loads(run_filter('{"text": "unknown"}', *flags).out)["svw"]["label"] is None


def test_threshold_without_class_names_min_confidence(run_filter, three_class_file):
    assert "--min-confidence" in run_filter("red\n", "--model", three_class_file, "--threshold", "0.8").err


def test_sentences_option_labels_record_from_its_sentences(run_filter):
    content = "\n".join(json.dumps({"text": text}) for text in [f"{SPOKEN} {WRITTEN} {WRITTEN} {SPOKEN}", ""])
    assert [json.loads(line)["svw"] for line in run_filter(content, "--sentences").out.splitlines()] == [
        {"label": "spoken", "confidence": 0.7, "spoken_fraction": 0.5},
        {"label": "written", "confidence": 0.5, "spoken_fraction": 0},
    ]


def test_fraction_of_other_model_counts_document_label(run_filter, three_class_file):
    output = run_filter('{"text": "blue! red! blue! blue!"}', "--sentences", "--model", three_class_file).out
    result = json.loads(output)["svw"]
    assert (result["label"], result["label_fraction"]) == ("c", 0.75)


def test_long_text_is_labelled_from_sentences_by_default(run_filter, stub_model):
    document = " ".join(["It is cool.", *["It is stuff " + "and so on " * 5 + "here."] * 9])
    assert stub_model.classify([document])[1] == pytest.approx([0.95])
    assert run_filter(document).out == f"spoken\t0.5600\t{document}\n"


def test_long_blog_posts_are_not_confidently_spoken(run_filter, shared):
    posts = [paragraphs for split, paragraphs in read_documents(shared / "corpus/written/blog_18f.jsonl.xz")][:40]
    content = "\n".join(json.dumps({"text": "\n\n".join(paragraphs)}) for paragraphs in posts)
    results = [json.loads(line)["svw"] for line in run_filter(content, "--model", "speech").out.splitlines()]
    assert len(results) == 40
    assert [result for result in results if result["label"] == "spoken" and result["confidence"] >= 0.99] == []


@pytest.mark.parametrize("unit", ["so we went on\n", "so we went on ", "語"], ids=["lines", "words", "characters"])
def test_unpunctuated_text_is_split(run_filter, unit):
    content = unit * (1_200_000 // len(unit.encode()))
    texts = [line.split("\t")[2] for line in run_filter(content, "--sentences").out.splitlines()]
    assert max(map(len, texts)) <= 200
    assert "".join("".join(texts).split()) == "".join(content.split())


@pytest.mark.parametrize("mode", ["score", "threshold", "document", "context"])
def test_memory_is_independent_of_texts_times_classes(mode, monkeypatch):
    monkeypatch.setattr("svw.filtering.labelling._MAX_BATCH_CELLS", 50_000)
    names = [f"w{index}" for index in range(200)]
    model = svwcore.train(names * 2, names * 2, method="naive-bayes", min_count=1, validation=0)
    labeller = Labeller(model, (0,), 0.5 if mode == "threshold" else None, 1 if mode == "document" else None)
    label_texts = ContextLabeller(labeller).feed if mode == "context" else labeller.label_texts
    texts = ["ok! " * 8000] if mode == "document" else ["ok"] * 8000
    tracemalloc.start()
    try:
        label_texts(texts)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 8000 * 200 * 8 / 2
