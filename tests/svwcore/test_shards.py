import threading
from contextlib import ExitStack

import numpy as np
import pytest

from svwcore.shards import LocalShards, SpillStore, ordered_map


def test_spill_store_spills_past_budget_and_reuses_released_memory():
    items = [np.full(100, index) for index in range(4)]
    with ExitStack() as cleanup:
        store = SpillStore(2 * items[0].nbytes, cleanup)
        handles = [store.put(item) for item in items]
        assert [handle.get() is item for handle, item in zip(handles, items, strict=True)] == [True, True, False, False]
        assert [handle.get().tolist() for handle in handles] == [item.tolist() for item in items]
        store.release(handles[0])
        assert store.put(items[3]).get() is items[3]


@pytest.mark.parametrize("workers", [1, 3])
def test_transform_preserves_order_of_shards_and_side_outputs(workers):
    with ExitStack() as cleanup:
        store, side_outputs = SpillStore(20, cleanup), []
        shards = LocalShards([store.put(np.array([index])) for index in range(9)], store, workers)
        scaled = shards.transform(lambda shard, factor: (shard * factor, shard[0]), 10, collect=side_outputs.append)
        assert (side_outputs, list(scaled.map(sum))) == ([*range(9)], [*range(0, 90, 10)])
        with pytest.raises(RuntimeError, match="transformed"):
            shards[0]


def test_ordered_map_preserves_order_when_later_item_finishes_first():
    second_done = threading.Event()

    def run_task(index):
        return second_done.wait(10) if index == 0 else second_done.set()

    assert list(ordered_map(run_task, [0, 1], workers=2)) == [True, None]


def test_ordered_map_bounds_prefetch():
    items = iter(range(1000))
    assert next(ordered_map(abs, items, workers=2)) == 0
    assert next(items) == 3
