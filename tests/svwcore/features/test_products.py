import numpy as np
import pytest

import svwcore
from svwcore.features import products
from svwcore.features.products import MIN_WIDE_COLUMNS


@pytest.mark.parametrize("max_terms", [1, 50, 1000])
@pytest.mark.parametrize("weighted", [False, True])
def test_wide_sums_matches_reference_for_any_chunk_size(monkeypatch, max_terms, weighted):
    monkeypatch.setattr(products, "_MAX_TERMS", max_terms)
    rng = np.random.default_rng(0)
    weights, ids, feature_values = rng.random((9, 20), np.float32), rng.integers(9, size=12), rng.random(12)
    terms = weights[ids] * (feature_values[:, None] if weighted else 1)
    sums = products.compute_wide_sums(weights, ids, feature_values if weighted else None, np.array([0, 0, 11, 12, 12]))
    assert np.allclose(sums, [part.sum(axis=0) for part in np.split(terms, [0, 11, 12])])


@pytest.mark.parametrize("weighting", ["counts", "ltc"])
def test_wide_model_scores_match_explanations(weighting):
    texts = [
        f"word{index % MIN_WIDE_COLUMNS} and word{index % 7}, and word{index % MIN_WIDE_COLUMNS}"
        for index in range(4 * MIN_WIDE_COLUMNS)
    ]
    model = svwcore.train(
        texts, [n % MIN_WIDE_COLUMNS for n in range(len(texts))], weighting=weighting, min_count=1, validation=0
    )
    for text, scores in zip(["", *texts], model.decision_function(["", *texts]), strict=True):
        explanation = model.explain(text, label=3)
        terms = [explanation.bias, explanation.length_adjustment, *(part.value for part in explanation.contributions)]
        assert sum(terms) == pytest.approx(scores[3], abs=1e-9)
