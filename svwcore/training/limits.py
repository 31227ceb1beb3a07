"""Reject a model that is too large to train, before its weights are allocated."""

import math

from svwcore.errors import LimitError

MAX_WEIGHTS = 400_000_000
_BYTES_PER_WEIGHT = 40  # While training: the weight, its copies, its counts and the optimizer's state.
_MIN_WEIGHT_MEMORY = 100_000_000  # Allowed whatever `memory` is, so that a small value means only spilling.


def validate_model_size(feature_count: int, column_count: int, memory: int) -> None:
    weight_count, max_count = feature_count * column_count, MAX_WEIGHTS
    if column_count > 1:  # A single column takes less memory than the index.
        max_count = min(max(memory, _MIN_WEIGHT_MEMORY) // _BYTES_PER_WEIGHT, MAX_WEIGHTS)
    if weight_count <= max_count:
        return
    problem = f"exceed the limit of {MAX_WEIGHTS:,} weights. Raise min_count"
    if weight_count <= MAX_WEIGHTS:
        megabytes = math.ceil(weight_count * _BYTES_PER_WEIGHT / 1e6)
        problem = f"need {megabytes:,} MB, but memory is {memory / 1e6:,.0f} MB. Raise memory or min_count"
    raise LimitError(
        f"{feature_count:,} features for {max(column_count, 2):,} classes {problem}, or set max_features and"
        f" selection: --max-features {max_count // column_count} --selection document-frequency"
    )
