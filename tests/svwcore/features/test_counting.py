from collections import Counter

import numpy as np
import pytest

from svwcore.features import counting


@pytest.mark.parametrize("min_count", [1, 2, 3, 7, 10_000])
@pytest.mark.parametrize("min_merge_size", [1, 1 << 19])
def test_key_counter_matches_collections_counter(monkeypatch, min_count, min_merge_size):
    monkeypatch.setattr(counting, "_MIN_MERGE_SIZE", min_merge_size)
    rng = np.random.default_rng(0)
    keys = rng.integers(0, 2**64, 2000, np.uint64)
    parts = [keys[rng.zipf(1.2, size) % len(keys)] for size in (900, 0, 1, 2000, 50, 700)]
    expected = sorted(key for key, count in Counter(np.concatenate(parts).tolist()).items() if count >= min_count)
    counter = counting.KeyCounter(min_count)
    for part in parts:
        counter.add(counting.sort_and_cap([part], min_count))
    assert counter.finish().tolist() == expected
