"""Sentence labelling in context, by Pang and Lee's minimum cut (2004).

Each sentence has a cost per class, and each pair of neighbors adds its association if their classes differ.
Associations span at most `window` sentences, so dynamic programming finds the minimum-cost labelling exactly.
A state is a bit field of the last `window` labels, with the newest in the lowest bit.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from svwcore.arrays import Bools, Floats, Ints
from svwcore.errors import InputError

MAX_WINDOW = 4
MAX_PENDING = 10_000  # The maximum number of sentences that a stream buffers.
_MIN_PROBABILITY = 1e-6
_COST_QUANTUM = 2.0**-20  # Sums of its multiples are exact, so tie-breaking is independent of chunk boundaries.
_BLOCK_SIZE = 2048


@dataclass(frozen=True)
class AdaptiveAssociation:
    """An association of adjacent sentences, from the log odds that the preceding pairs have the same class.

    Where the class changes as often as not, it is 0, and each sentence has its own label. tools/passages.py tunes it.
    """

    pair_count: int = 48
    prior_agreements: float = 2.5
    prior_changes: float = 2.0
    scale: float = 1.0
    maximum: float = 0.8

    def compute_strengths(self, probabilities: Floats) -> Floats:
        """Return each sentence's association with the one before it. A pair counts in proportion to its confidence."""
        products = _quantize_costs((2 * probabilities[1:] - 1) * (2 * _fill_forward(probabilities)[:-1] - 1))
        totals = np.zeros((2, len(probabilities) + 1))  # Over the pairs that end before each sentence.
        totals[:, 2:] = np.cumsum([products.clip(min=0), -products.clip(max=0)], axis=1)
        indices = np.arange(len(probabilities))
        agreements, changes = totals[:, indices] - totals[:, (indices - self.pair_count).clip(min=0)]
        log_odds = np.log((agreements + self.prior_agreements) / (changes + self.prior_changes))
        return _quantize_costs((self.scale * log_odds).clip(0, self.maximum))


type Associations = AdaptiveAssociation | Sequence[float]  # If fixed, by distance: 1, 2... sentences.

DEFAULT_ASSOCIATION = AdaptiveAssociation()


def minimum_cut(costs: Floats, associations: Floats) -> Bools:
    """Return a mask of the sentences that are in class 1 in the minimum-cost labelling.

    costs: (sentences, 2): the cost of assigning each sentence to class 0 or 1.
    associations: (sentences, window): the cost of a label that differs from the one 1, 2... sentences earlier.
    """
    costs, associations = np.asarray(costs, float), np.asarray(associations, float)
    if associations.ndim != 2 or costs.shape != (len(associations), 2) or not np.isfinite(costs).all():
        shapes = f"got shapes {costs.shape} and {associations.shape}"
        raise InputError(f"costs must be finite and (sentences, 2), and associations (sentences, window); {shapes}")
    _validate_associations(associations)
    trellis = _Trellis(associations.shape[1])
    trellis.extend(costs, associations)
    return trellis.pop_labels(len(costs))


def label_passages(probabilities: Iterable[float], associations: Associations = DEFAULT_ASSOCIATION) -> Bools:
    """Return a mask of the sentences in a class, given each sentence's independent probability of that class."""
    values = _validate_probabilities(probabilities)
    return minimum_cut(_compute_costs(values), _expand_associations(associations, values))


class PassageStream:
    """Streaming `label_passages`, in constant memory.

    Labels are returned in order, each as soon as all surviving paths agree on it. If more than `MAX_PENDING` sentences
    are undecided, which requires as many with no evidence, the oldest are labelled by the current best path.
    """

    _history: Floats  # The probabilities on which the next association depends.

    def __init__(self, associations: Associations = DEFAULT_ASSOCIATION) -> None:
        self._associations = associations
        strengths = _expand_associations(associations, np.zeros(1))
        _validate_associations(strengths)
        self._window = strengths.shape[1]
        self._history_length = associations.pair_count + 1 if isinstance(associations, AdaptiveAssociation) else 0
        self._reset_state()

    def feed(self, probabilities: Iterable[float]) -> Bools:
        """Append `probabilities` and return the labels that are now final."""
        values = _validate_probabilities(probabilities)
        sequence = np.concatenate([self._history, values])
        strengths = _expand_associations(self._associations, sequence)[len(self._history) :]
        start = max(len(sequence) - self._history_length, 0)
        self._history = np.concatenate([_fill_forward(sequence)[start : start + 1], sequence[start + 1 :]])
        self._trellis.extend(_compute_costs(values), strengths)
        return self._trellis.pop_labels(self._trellis.pending_count - self._trellis.count_undecided(MAX_PENDING))

    def finish(self) -> Bools:
        """Return the remaining labels and reset the stream."""
        labels = self._trellis.pop_labels(self._trellis.pending_count)
        self._reset_state()
        return labels

    def _reset_state(self) -> None:
        self._trellis = _Trellis(self._window)
        self._history = np.zeros(0)


class _Trellis:
    """The minimum-cost path to each state, over the pending sentences."""

    def __init__(self, window: int) -> None:
        self._window, self._state_count, self._sentence_count = window, 1 << window, 0
        self._totals: Floats = np.zeros(self._state_count)
        self._backpointers = bytearray()  # For each pending sentence and state, the state before it.

    @property
    def pending_count(self) -> int:
        return len(self._backpointers) // self._state_count

    def extend(self, costs: Floats, associations: Floats) -> None:
        for first in range(0, len(costs), _BLOCK_SIZE):
            block = slice(first, first + _BLOCK_SIZE)
            transitions = self._compute_transitions(costs[block], associations[block])
            totals = _scan_path_costs(self._totals, transitions)
            backpointers: Ints = (totals[:, None, :-1] + transitions).argmin(axis=0)
            self._backpointers += backpointers.T.astype(np.uint8).tobytes()
            self._totals = totals[:, -1] - totals[:, -1].min()
            self._sentence_count += transitions.shape[2]

    def count_undecided(self, max_count: int) -> int:
        """Return the number of sentences after the last point where all paths merge, at most `max_count`."""
        states, count = set(range(self._state_count)), 0
        while len(states) > 1 and count < min(max_count, self.pending_count):
            count += 1
            states = {self._backpointers[state - count * self._state_count] for state in states}
        return count

    def pop_labels(self, count: int) -> Bools:
        """Remove the oldest `count` sentences and return their labels on the minimum-cost path."""
        state, backpointers = int(self._totals.argmin()), self._backpointers
        path = bytearray()
        for row in range(len(backpointers) - self._state_count, -1, -self._state_count):
            path.append(state)
            state = backpointers[row + state]
        del backpointers[: count * self._state_count]
        return (np.frombuffer(path, np.uint8)[::-1][:count] & 1).astype(bool)

    def _compute_transitions(self, costs: Floats, associations: Floats) -> Floats:
        """Return the (states, states, sentences) transition costs."""
        distances, previous = np.arange(self._window), np.arange(self._state_count)
        indices = self._sentence_count + np.arange(len(costs))[:, None]
        links = np.where(distances < indices, associations, 0)  # No association extends before the first sentence.
        transitions = np.full((self._state_count, self._state_count, len(costs)), np.inf)
        for label in (0, 1):
            differs = (previous[:, None] >> distances & 1) != label
            transitions[previous, (previous << 1 | label) % self._state_count] = costs[:, label] + differs @ links.T
        return transitions


def _scan_path_costs(start: Floats, transitions: Floats) -> Floats:
    """Return the (states, sentences + 1) minimum path costs, by a prefix scan that avoids a loop over sentences."""
    if not transitions.shape[2]:
        return start[:, None]
    totals = np.empty((len(start), transitions.shape[2] + 1))
    firsts, seconds = transitions[:, :, 0::2], transitions[:, :, 1::2]
    pairs = (firsts[:, :, None, : seconds.shape[2]] + seconds).min(axis=1)
    totals[:, 0::2] = even = _scan_path_costs(start, pairs)
    totals[:, 1::2] = (even[:, None, : firsts.shape[2]] + firsts).min(axis=0)
    return totals


def _expand_associations(associations: Associations, probabilities: Floats) -> Floats:
    """Return the (sentences, window) associations."""
    if isinstance(associations, AdaptiveAssociation):
        return associations.compute_strengths(probabilities)[:, None]
    return np.tile(_quantize_costs(np.array(associations, float)), (len(probabilities), 1))


def _fill_forward(probabilities: Floats) -> Floats:
    """Replace each 0.5 with the last other value, so that a blank line does not separate a pair."""
    indices: Ints = np.maximum.accumulate(np.where(probabilities == 0.5, 0, np.arange(len(probabilities))))
    return probabilities[indices]


def _validate_probabilities(probabilities: Iterable[float]) -> Floats:
    values = np.asarray(probabilities if isinstance(probabilities, np.ndarray) else list(probabilities), float)
    if values.ndim != 1 or not ((values >= 0) & (values <= 1)).all():
        raise InputError("probabilities must contain one probability from 0 to 1 per sentence")
    return values


def _compute_costs(probabilities: Floats) -> Floats:
    """Return negative log probabilities, so that one confident sentence can outweigh many uncertain ones."""
    return _quantize_costs(-np.log(np.column_stack([1 - probabilities, probabilities]).clip(_MIN_PROBABILITY)))


def _quantize_costs(costs: Floats) -> Floats:
    rounded: Floats = np.round(costs / _COST_QUANTUM) * _COST_QUANTUM
    return rounded


def _validate_associations(associations: Floats) -> None:
    if not 1 <= associations.shape[1] <= MAX_WINDOW:
        raise InputError(f"associations must span from 1 to {MAX_WINDOW} sentences, got {associations.shape[1]}")
    if not (np.isfinite(associations) & (associations >= 0)).all():
        raise InputError("associations must be finite and not negative")
