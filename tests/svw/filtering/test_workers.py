import pytest

from svw.filtering import workers


@pytest.mark.parametrize("start_method", sorted({workers.START_METHOD, "spawn"}))  # Only "fork" uses shared memory.
def test_results_keep_their_order_when_some_exceed_a_slot(start_method, monkeypatch):
    monkeypatch.setattr(workers, "START_METHOD", start_method)
    monkeypatch.setattr(workers, "_SLOT_BYTES", 100)
    blocks = [f"{number:x}".encode() * (number % 70) for number in range(300)]
    assert list(workers.map_in_processes(bytes.hex, blocks, 2)) == [block.hex() for block in blocks]
