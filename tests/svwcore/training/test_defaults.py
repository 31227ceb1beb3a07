"""What `train` chooses when the caller leaves options open, and the figures that it reports."""

import tracemalloc

import numpy as np
import pytest

import svwcore
from svwcore.learners import LEARNERS, Method
from svwcore.training import defaults, fitting
from svwcore.training.options import MethodOptions
from tests.svwcore.oracle import make_topical_corpus
from tests.svwcore.samples import make_random_corpus

TICKETS = {
    "card": ["My card has not arrived", "When will the card arrive?", "Still waiting for my new card"],
    "login": ["I forgot my password", "The password reset fails", "Cannot log in with my password"],
    "refund": ["Please refund the payment", "I want a refund", "The refund is missing from my account"],
}
TEXTS = [text for texts in TICKETS.values() for text in texts]
LABELS = [label for label, texts in TICKETS.items() for _ in texts]


def generate_words(count, seed=0, alphabet="abcdefghijklmnopqrstuvwxyz", length=6):
    return ["".join(row) for row in np.random.default_rng(seed).choice(list(alphabet), (count, length))]


def test_small_data_is_learned_whole_and_the_choice_is_recorded():
    model = svwcore.train(TEXTS, LABELS)
    assert (model.metadata["training_texts"], model.confidence.source) == (9, "validation")
    assert model.metadata["validation"]["texts"] == 9
    repeated = svwcore.train(TEXTS, LABELS, **model.metadata["chosen"])
    assert "chosen" not in repeated.metadata
    assert repeated.decision_function(TEXTS).tolist() == model.decision_function(TEXTS).tolist()


def test_explicit_options_override_defaults():
    options = {"lowercase": False, "character_ngrams": 0, "placeholders": True}
    model = svwcore.train(TEXTS, LABELS, method="svm", min_count=2, validation=1 / 3, **options)
    assert {name: getattr(model.tokenizer, name) for name in options} == options
    assert (model.metadata["method"], model.metadata["training_texts"]) == ("svm", 6)
    assert model.metadata["options"]["min_count"] == 2


def test_method_option_without_method_selects_logistic():
    assert svwcore.train(TEXTS, LABELS, learning_rate=0.1).metadata["method"] == "logistic"


def test_large_corpus_gets_fixed_defaults(monkeypatch, two_class_corpus):
    options = {"method": "logistic", "min_count": 3, "validation": 1 / 6, "lowercase": False, "placeholders": True}
    expected = svwcore.train(*two_class_corpus, drop_identifiers=False, **options)
    monkeypatch.setattr(defaults, "_MAX_MEDIUM_TEXTS", 1000)
    assert svwcore.train(*two_class_corpus).replace(metadata={}).version == expected.replace(metadata={}).version


def test_medium_corpus_gets_the_method_that_validates_best(monkeypatch):
    monkeypatch.setattr(defaults, "_MAX_SMALL_CHARACTERS", 0)
    monkeypatch.setattr(defaults, "_MIN_LOGISTIC_TEXTS", 0)
    rng = np.random.default_rng(0)
    lengths = rng.integers(2, 30, 600)
    texts = [" ".join(rng.choice(["a", "b"], length)) for length in lengths]  # Only `logistic` has length intercepts.
    assert svwcore.train(texts, (lengths % 2).tolist()).metadata["method"] == "logistic"
    assert svwcore.train(*make_topical_corpus(300)).tokenizer.character_ngrams == 0


def test_many_texts_of_two_classes_get_logistic_without_a_comparison(monkeypatch, two_class_corpus):
    for name in ("_MAX_SMALL_CHARACTERS", "_MIN_LOGISTIC_TEXTS", "_MAX_HYBRID_BINARY_TEXTS"):
        monkeypatch.setattr(defaults, name, 0)
    monkeypatch.setattr(defaults, "_CROSS_VALIDATION_OPTIONS", {"hybrid": {}})  # A comparison would choose this.
    assert svwcore.train(*two_class_corpus).metadata["method"] == "logistic"
    assert svwcore.train(*make_topical_corpus(300)).metadata["method"] == "hybrid"


def test_many_texts_stop_at_the_first_epoch_without_improvement(monkeypatch, two_class_corpus):
    def count_extra_epochs():
        metadata = svwcore.train(*two_class_corpus, method="logistic").metadata
        return len(metadata["history"]) - 1 - metadata["kept_epoch"]

    assert count_extra_epochs() == 3
    monkeypatch.setattr(fitting, "_MIN_SMOOTH_LOSS_TEXTS", 0)
    assert count_extra_epochs() == 1


def test_capitals_and_misspellings_are_classified():
    model = svwcore.train(TEXTS, LABELS)
    assert model.predict([text.upper() for text in TEXTS]).tolist() == LABELS
    assert model.predict(["crad hasnt arived", "pasword", "refnds"]).tolist() == ["card", "login", "refund"]


def test_case_is_preserved_where_it_separates_the_classes():
    texts, _ = make_random_corpus(seed=0, count=200)
    model = svwcore.train([*texts[:100], *map(str.upper, texts[100:])], ["calm"] * 100 + ["loud"] * 100)
    assert model.predict(["w1 w2", "W1 W2"]).tolist() == ["calm", "loud"]


@pytest.mark.parametrize("max_medium_texts", [10, 1000])
def test_script_without_spaces_is_learned_at_any_size(monkeypatch, max_medium_texts):
    monkeypatch.setattr(defaults, "_MAX_MEDIUM_TEXTS", max_medium_texts)
    noise = generate_words(240, alphabet="กขคงจฉชซ", length=12)
    texts = [f"{noise[row]}{'อร่อยมาก' if row % 2 else 'แย่ที่สุด'}{noise[-row]}" for row in range(120)]
    model = svwcore.train(texts[:100], [0, 1] * 50)
    assert model.predict(texts[100:]).tolist() == [0, 1] * 10


def test_url_hosts_are_learned():
    texts = [f"see https://{('good', 'evil')[row % 2]}.example/{word}" for row, word in enumerate(generate_words(40))]
    assert svwcore.train(texts[:30], [0, 1] * 15).predict(texts[30:]).tolist() == [0, 1] * 5


@pytest.mark.parametrize("options", [{}, {"validation": 1 / 4}, {"method": "logistic", "validation": 1 / 4}])
def test_copies_stay_on_one_side(options):
    words = generate_words(900)
    texts = [" ".join(words[start : start + 3]) for start in range(0, 900, 3)]
    labels = np.random.default_rng(0).integers(2, size=300).tolist()
    metadata = svwcore.train(texts * 4, labels * 4, **options).metadata
    assert metadata["history"][metadata["kept_epoch"]]["validation_accuracy"] < 0.68


@pytest.mark.parametrize("class_count", [2, 8])
def test_confidence_matches_accuracy(class_count):
    texts, labels = make_random_corpus(seed=2, count=2400, class_count=class_count)
    predicted, confidences = svwcore.train(texts[:400], labels[:400]).classify(texts[400:])
    assert confidences.mean() == pytest.approx((predicted == labels[400:]).mean(), abs=0.05)


@pytest.mark.parametrize(
    ("texts", "labels"),
    [(["yes", "no"], [1, 0]), (["same", "same"], [0, 1]), (["", "?", "a"], [0, 1, 2]), (["a", "b"], [("x",), ()])],
)
def test_minimal_data_gives_a_model_with_no_high_confidence(texts, labels):
    model = svwcore.load(svwcore.train(texts, labels).to_bytes())
    assert model.classify(texts)[1].max() < 0.8


@pytest.mark.parametrize("method", [None, "logistic", "svm"])
def test_multilabel_model_reports_f1_and_gives_unknown_text_no_label(method):
    model = svwcore.train(*make_topical_corpus(200, multilabel=True), method=method)
    assert model.metadata["validation"]["micro_f1"] > 0.9
    assert model.predict(["", "zzz", "qqq " * 50]).tolist() == [(), (), ()]


def test_identifiers_of_one_text_are_not_stored():
    private = "Card 4929 7731 6058 1142, " * 3 + "from jdoe@mailhost.test, see https://x.test/secretpath"
    texts, labels = [*TEXTS, private, "Error 404 again", "Still error 404"], [*LABELS, "card", "login", "login"]
    content = svwcore.train(texts, labels).to_bytes()
    assert [text for text in (b"4929", b"7731", b"605", b"jdoe", b"mailhost", b"secretpath") if text in content] == []
    assert b"404" in content
    assert b"4929" in svwcore.train(texts, labels, drop_identifiers=False).to_bytes()


def test_too_many_weights_are_rejected_with_a_remedy_that_works():
    words = generate_words(3000)
    texts, labels = [f"{word} {word[::-1]}" for word in words], list(range(1000)) * 3
    with pytest.raises(svwcore.LimitError, match=r"1,000 classes need [\d,]+ MB, but memory is 100 MB.*--max-features"):
        svwcore.train(texts, labels, memory=100_000_000)
    options = {"max_features": 50, "selection": "document-frequency", "validation": 0, "method": "rocchio"}
    assert len(svwcore.train(texts, labels, memory=100_000_000, **options).vocabulary) == 50


def test_too_many_classes_are_rejected_before_their_targets_are_allocated():
    words = generate_words(10_000)
    tracemalloc.start()
    try:
        with pytest.raises(svwcore.LimitError, match=r"10,000 classes.*--max-features"):
            svwcore.train(words, words, memory=100_000_000)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


def test_prediction_memory_is_bounded_by_texts_times_classes():
    model = svwcore.train(generate_words(500), range(500), method="naive-bayes", validation=0)
    tracemalloc.start()
    try:
        assert len(model.classify(["ok"] * 8000)[0]) == len(model.predict(["ok"] * 8000))
        assert tracemalloc.get_traced_memory()[1] < 20_000_000  # All scores take 32 MB.
    finally:
        tracemalloc.stop()


def test_arrow_columns_are_accepted():
    pyarrow = pytest.importorskip("pyarrow")
    texts = pyarrow.chunked_array([TEXTS[:4], TEXTS[4:]])
    model = svwcore.train(texts, pyarrow.array(LABELS).dictionary_encode())
    assert model.predict(texts).tolist() == LABELS
    with pytest.raises(svwcore.TextTypeError, match="index 1 is None"):
        model.predict(pyarrow.array(["a", None]))


def test_mapping_of_columns_is_rejected():
    with pytest.raises(svwcore.TextTypeError, match=r"pass data\['text'\]"):
        svwcore.load().predict({"text": TEXTS})


def test_static_types_list_every_method_and_option():
    assert Method.__value__.__args__ == tuple(LEARNERS)
    names = {name for learner in LEARNERS.values() for name in learner.learn.__kwdefaults__ or ()}
    assert MethodOptions.__annotations__.keys() == names - {"epochs"}
