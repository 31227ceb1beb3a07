import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_recall_curve

import svwcore
from svwcore.evaluation import measure
from svwcore.training.thresholds import tune_thresholds
from tests.svwcore.oracle import make_topical_corpus


def test_tune_thresholds_maximizes_f1_per_label():
    rng = np.random.default_rng(0)
    targets = rng.random((300, 3)) < [0.5, 0.2, 0.1]
    scores = 2 * targets + rng.normal([0, -3, 5], size=targets.shape).round(1)
    predicted = scores >= tune_thresholds(scores, targets, np.ones(300))
    for label in range(3):
        precision, recall, _ = precision_recall_curve(targets[:, label], scores[:, label])
        best = (2 * precision * recall / np.maximum(precision + recall, 1e-9)).max()
        assert f1_score(targets[:, label], predicted[:, label]) == pytest.approx(best)


def test_tune_thresholds_enforces_minimum_precision():
    scores = np.arange(200.0)[:, None]
    assert (scores < tune_thresholds(scores, scores % 20 == 0, np.ones(200))).all()


def test_tune_thresholds_pools_rare_labels():
    targets = np.eye(40)[:, :4]
    thresholds = tune_thresholds(targets * [1, 2, 3, 4] - 5, targets, np.ones(40))
    assert thresholds.tolist() == [-4.5] * 4


@pytest.mark.parametrize("validation", [0, 1 / 6, make_topical_corpus(600, multilabel=True, seed=2)])
def test_tune_thresholds_improves_biased_scores(validation):
    unseen, truth = make_topical_corpus(200, multilabel=True, seed=1)
    options = {"method": "ridge", "alpha": 40, "validation": validation}
    untuned, tuned = (
        svwcore.train(*make_topical_corpus(200, multilabel=True), tune_thresholds=tuning, **options)
        for tuning in (False, True)
    )
    assert measure(truth, tuned.predict(unseen)).accuracy > 0.8 > 0.5 > measure(truth, untuned.predict(unseen)).accuracy
