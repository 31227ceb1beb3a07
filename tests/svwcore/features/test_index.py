import numpy as np
import pytest

from svwcore.features.index import KeyIndex, _PerfectHashTable


@pytest.mark.parametrize("query_count", [10, 5000])
@pytest.mark.parametrize(("size", "bits"), [(0, 64), (1, 64), (3000, 64), (3000, 12)], ids=str)
def test_key_index_matches_dict_lookup(size, bits, query_count):
    """With few bits, every key falls into the same slot of the table."""
    rng = np.random.default_rng(0)
    keys = np.unique(rng.integers(0, 2**bits, size, np.uint64))
    candidates = np.concatenate([keys, keys + 1, keys - 1, np.array([0, 2**64 - 1] * 20, np.uint64)])
    query = rng.choice(candidates, (2, query_count))
    ids = {key: index for index, key in enumerate(keys.tolist())}
    assert KeyIndex(keys).find_ids(query).tolist() == [
        [ids.get(key, len(keys)) for key in row] for row in query.tolist()
    ]


@pytest.mark.parametrize("size", [3, 99, 26_000])
def test_hash_table_is_complete_at_its_maximum_load(size):
    keys = np.unique(np.random.default_rng(0).integers(0, 2**64, size, np.uint64))
    keys[0] = 0
    table = _PerfectHashTable(keys)
    assert table.is_complete
    assert table.find_ids(keys).tolist() == list(range(size))
    assert set(table.find_ids(keys ^ np.uint64(1 << 63)).tolist()) == {size}
