import pytest

from svwcore.training import shuffle
from tests.svwcore.samples import REGISTERS, make_random_corpus, train_fixed


@pytest.fixture(scope="session")
def register_model():
    """A small logistic model of spoken and written sentences."""
    return train_fixed(*REGISTERS, min_count=1, validation=0)


@pytest.fixture(scope="session")
def two_class_corpus():
    return make_random_corpus(seed=0, count=1500)


@pytest.fixture
def small_shards(monkeypatch):
    """Split a corpus of a thousand texts into multiple blocks and shards, as a large corpus is."""
    monkeypatch.setattr(shuffle, "_SHARD_BYTES", 20_000)
    monkeypatch.setattr(shuffle, "_BLOCK_BYTES", 50_000)
