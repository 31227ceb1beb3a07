from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svwcore import InputError, passages
from svwcore.passages import AdaptiveAssociation, PassageStream, label_passages, minimum_cut


def compute_cost(labels, costs, associations):
    cut_costs = [
        strength
        for row, strengths in enumerate(associations)
        for distance, strength in enumerate(strengths, 1)
        if distance <= row and labels[row] != labels[row - distance]
    ]
    return sum(cost[int(label)] for cost, label in zip(costs, labels, strict=True)) + sum(cut_costs)


def test_minimum_cut_solves_pang_and_lee_example():
    costs = [[0.8, 0.2], [0.5, 0.5], [0.1, 0.9]]  # Y, M and N.
    associations = [[0, 0], [1.0, 0], [0.2, 0.1]]
    labels = minimum_cut(costs, associations)
    assert labels.tolist() == [True, True, False]
    assert compute_cost(labels, costs, associations) == pytest.approx(1.1)


@given(st.integers(0, 9), st.integers(1, passages.MAX_WINDOW), st.integers(0, 1000))
def test_minimum_cut_matches_brute_force(count, window, seed):
    random = np.random.default_rng(seed)
    costs, associations = random.random((count, 2)), random.random((count, window)) ** 3
    min_cost = min(compute_cost(labels, costs, associations) for labels in product((0, 1), repeat=count))
    assert compute_cost(minimum_cut(costs, associations), costs, associations) == pytest.approx(min_cost)


def test_label_passages_overrides_only_low_confidence_sentence():
    assert label_passages([0.99, 0.99, 0.3, 0.99, 0.99]).tolist() == [True] * 5
    assert label_passages([0.99, 0.99, 0.00001, 0.99, 0.99]).tolist() == [True, True, False, True, True]


@pytest.mark.parametrize(("length_range", "max_ratio"), [((1, 1), 1.05), ((1, 3), 1.05), ((10, 30), 0.6)])
def test_default_association_adapts_to_passage_length(length_range, max_ratio):
    random = np.random.default_rng(0)
    expected = (np.arange(4000) % 2 == 0).repeat(random.integers(*length_range, 4000, endpoint=True))
    log_odds = random.normal(np.where(expected, 4.5, -4.5), 3)  # Calibrated: the variance is twice the mean.
    error_count = (label_passages(1 / (1 + np.exp(-log_odds))) != expected).sum()
    assert error_count <= max_ratio * ((log_odds > 0) != expected).sum()


def test_default_association_spans_blank_lines():
    assert label_passages([0.99, 0.5] * 10 + [0.25, 0.5, 0.99]).all()


@given(
    st.lists(st.sampled_from([0, 0.01, 0.3, 0.5, 0.5, 0.7, 0.99, 1]), max_size=60),
    st.lists(st.integers(0, 60), max_size=8),
    st.lists(st.floats(0, 4), min_size=1, max_size=3) | st.builds(AdaptiveAssociation, st.integers(1, 48)),
)
def test_stream_labels_are_independent_of_chunking(probabilities, boundaries, associations):
    stream = PassageStream(associations)
    parts = [stream.feed(probabilities[start:end]) for start, end in pairwise([0, *sorted(boundaries), 60])]
    assert np.concatenate([*parts, stream.finish()]).tolist() == label_passages(probabilities, associations).tolist()


def test_labels_are_independent_of_block_size(monkeypatch):
    probabilities = np.random.default_rng(0).random(500)
    expected = label_passages(probabilities, (0.5, 0.2)).tolist()
    monkeypatch.setattr(passages, "_BLOCK_SIZE", 7)
    assert label_passages(probabilities, (0.5, 0.2)).tolist() == expected


def test_stream_returns_labels_early_and_is_reusable():
    stream = PassageStream([2])
    assert stream.feed([0.6, 0.4]).tolist() == []
    assert stream.feed([0.999, 0.999]).tolist() == [True, True, True]
    assert stream.finish().tolist() == [True]
    assert [*stream.feed([0.4]), *stream.finish()] == [False]


def test_stream_bounds_pending_sentences():
    assert len(PassageStream().feed(np.full(passages.MAX_PENDING + 25, 0.5))) == 25


@pytest.mark.parametrize(
    ("probabilities", "associations", "message"),
    [
        ([1.5], [1], "from 0 to 1"),
        ([float("nan")], [1], "from 0 to 1"),
        (np.full((2, 2), 0.5), [1], "one probability"),
        ([0.5], [], "from 1 to 4 sentences"),
        ([0.5], [-1], "not negative"),
    ],
)
def test_invalid_input_raises_input_error(probabilities, associations, message):
    with pytest.raises(InputError, match=message):
        label_passages(probabilities, associations)
