import numpy as np
import pytest

from svwcore.training import shuffle, token_strings
from tests.svwcore.samples import train_fixed


@pytest.mark.parametrize("slot_bits", [1, 19])
def test_every_token_string_is_recorded_despite_cache_evictions(monkeypatch, slot_bits):
    monkeypatch.setattr(token_strings, "_SLOT_BITS", slot_bits)
    monkeypatch.setattr(shuffle, "_SHARD_BYTES", 2000)
    words = [f"wörd{index}" for index in range(200)]
    texts = [" ".join(row) + " `code\nwrapped`" for row in np.random.default_rng(0).choice(words, (400, 8))]
    model = train_fixed(texts, [0, 1] * 200, ngrams=1, min_count=1, validation=0, epochs=0)
    assert sorted(model.vocabulary.get_feature_texts()) == sorted(words)
    assert (
        model.tokenizer.compute_token_keys(model.vocabulary.get_feature_texts()).tolist()
        == model.vocabulary.index.keys.tolist()
    )
