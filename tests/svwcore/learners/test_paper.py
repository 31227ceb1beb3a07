"""`method="paper"` against a literal transcription of the equations in section 4 of Wahde et al. (2023)."""

import math
from collections import Counter

import numpy as np
import pytest

import svwcore
from tests.svwcore.samples import make_random_corpus


class ReferenceClassifier:
    """The paper's classifier, for texts whose tokens have spaces between them."""

    def __init__(self, texts, classes, n_max, p):
        self.n_max = n_max
        self.training = list(zip(texts, classes, strict=True))
        self.c = [Counter(), Counter()]
        for text, true_class in self.training:
            self.c[true_class].update(self.extract_ngrams(text))
        c0, c1 = self.c
        self.gamma = {f: count for f, count in (c0 + c1).items() if count >= p}
        self.w = {f: (c1[f] - c0[f]) / (c1[f] + c0[f]) for f in self.gamma}  # Eq. 5.
        self.alpha = 0.0
        self.beta = [0.0] * (max(len(text.split()) for text in texts) + 1)

    def extract_ngrams(self, text):
        tokens = text.split()
        return [" ".join(tokens[i : i + n]) for n in range(1, self.n_max + 1) for i in range(len(tokens) - n + 1)]

    def compute_sigma(self, text):
        ngrams = self.extract_ngrams(text)
        s = self.alpha + sum(self.w[f] * count for f, count in Counter(ngrams).items() if f in self.w)  # Eq. 2.
        s_bar = s / (1 + len(ngrams))  # Eq. 3.
        return s_bar + self.beta[min(len(text.split()), len(self.beta) - 1)]  # Eq. 4.

    def classify(self, text):
        return 1 if self.compute_sigma(text) >= 0 else 0

    def compute_accuracy(self, texts, classes):  # Eq. 6.
        return sum(self.classify(text) == true for text, true in zip(texts, classes, strict=True)) / len(texts)

    def run_epoch(self, eta, nu):
        differences = [(text, self.classify(text) - true_class) for text, true_class in self.training]
        e = Counter()
        for text, difference in differences:
            for f, v in Counter(self.extract_ngrams(text)).items():
                e[f] += v * difference
        for f in self.w:
            self.w[f] -= eta * e[f] / self.gamma[f]  # Eq. 7 and 8.
        self.alpha -= eta * sum(difference for _, difference in differences) / len(differences)  # Eq. 9 and 10.
        for length in range(len(self.beta)):
            if of_length := [difference for text, difference in differences if len(text.split()) == length]:
                self.beta[length] -= nu * sum(of_length) / len(of_length)  # Eq. 11 and 12.

    def iter_epochs(self, epochs, eta=2.0, kappa=0.975, nu=0.10):
        """Yield at the initial parameters, and after each epoch."""
        yield
        for _ in range(epochs):
            self.run_epoch(eta, nu)
            eta *= kappa  # Eq. 13.
            yield


def get_weights(model):
    return dict(zip(model.vocabulary.get_feature_texts(), model.parameters.weights[:, 0].tolist(), strict=True))


def approximate(expected):
    return pytest.approx(expected, abs=1e-5)


@pytest.mark.usefixtures("small_shards")
@pytest.mark.parametrize(
    ("seed", "ngrams", "min_count", "epochs", "rates"),
    [
        (1, 2, 3, 0, {}),
        (2, 2, 3, 6, {}),
        (3, 1, 1, 4, {}),
        (4, 3, 2, 4, {}),
        (5, 2, 5, 4, {"eta": 0.7, "kappa": 0.5, "nu": 0.3}),
    ],
)
def test_parameters_and_scores_match_equations(seed, ngrams, min_count, epochs, rates):
    corpus = make_random_corpus(seed, 500)
    paper = ReferenceClassifier(*corpus, ngrams, min_count)
    accuracies = [paper.compute_accuracy(*corpus) for _ in paper.iter_epochs(epochs, **rates)]
    options = {"ngrams": ngrams, "min_count": min_count, "epochs": epochs, **rates}
    model = svwcore.train(*corpus, method="paper", validation=0, **options)

    assert get_weights(model) == approximate(paper.w)
    assert model.parameters.bias.tolist() == approximate([paper.alpha])
    assert model.parameters.length_adjustments[:, 0].tolist() == approximate(paper.beta)
    assert [epoch["training_accuracy"] for epoch in model.metadata["history"]] == approximate(accuracies)

    longer_with_unknown_words = ["", *make_random_corpus(seed + 100, 60, vocabulary_size=90, max_token_count=20)[0]]
    expected = [paper.compute_sigma(text) for text in longer_with_unknown_words]
    assert model.decision_function(longer_with_unknown_words).tolist() == approximate(expected)


@pytest.mark.parametrize("keeps_initial", [False, True])
def test_best_epoch_maximizes_validation_accuracy(keeps_initial):
    texts, classes = make_random_corpus(6, 700)
    training, rates = (texts[:500], classes[:500]), {"eta": 0.5, "nu": 0.02}
    paper = ReferenceClassifier(*training, n_max=2, p=3)
    validation = texts[500:], list(map(paper.classify, texts[500:])) if keeps_initial else classes[500:]
    epochs = [(paper.compute_accuracy(*validation), dict(paper.w)) for _ in paper.iter_epochs(8, **rates)]
    accuracies = [compute_accuracy for compute_accuracy, _ in epochs]
    best = accuracies.index(max(accuracies))
    assert (best == 0) == keeps_initial

    model = svwcore.train(*training, method="paper", validation=validation, epochs=8, **rates)
    assert [epoch["validation_accuracy"] for epoch in model.metadata["history"]] == approximate(accuracies)
    assert model.metadata["kept_epoch"] == best
    assert get_weights(model) == approximate(epochs[best][1])


def test_spokenness_matches_equation_1():
    texts, classes = make_random_corpus(7, 300, vocabulary_size=200)
    spoken, written = ReferenceClassifier(texts, classes, n_max=1, p=1).c
    expected = {t: math.log10(spoken[t] / spoken.total() / (written[t] / written.total())) for t in spoken & written}
    assert len(expected) < len(spoken | written)
    for method in ("paper", "logistic"):
        model = svwcore.train(texts, classes, method=method, min_count=1, validation=0, epochs=1)
        assert model.spokenness() == approximate(expected)


def test_zero_score_predicts_class_1():
    model = svwcore.train(["a", "b"], [0, 1], method="paper", min_count=1, validation=0, epochs=0)
    assert model.decision_function(["a b", "c"]).tolist() == [0, 0]
    assert model.predict(["a b", "c", "a"]).tolist() == [1, 1, 0]


def test_paper_method_disables_sentence_start_and_placeholders():
    model = svwcore.train(["`a`", "b"], [0, 1], method="paper", min_count=1, validation=0)
    assert sorted(model.vocabulary.get_feature_texts()) == ["`", "` a", "a", "a `", "b"]


def test_confidence_is_validation_accuracy_per_bin():
    texts, classes = make_random_corpus(8, 30_000)
    held_out, truth = texts[2000:], np.array(classes[2000:])
    model = svwcore.train(texts[:2000], classes[:2000], method="paper", validation=(held_out, truth), epochs=3)
    bins = np.floor(model.decision_function(held_out) / 0.01)
    bin_centers, probabilities = model.confidence.margins / 0.01 - 0.5, model.confidence.probabilities

    unpooled = [n for n in range(2, 30) if np.isclose(bin_centers, n).any() and (bins == n).sum() > 200]
    assert len(unpooled) >= 3
    for bin_index in unpooled:
        assert probabilities[np.isclose(bin_centers, bin_index)][0] == pytest.approx(
            truth[bins == bin_index].mean(), abs=0.003
        )
