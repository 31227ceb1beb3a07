import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from tests.svwcore.oracle import ORACLE_OPTIONS, count_ngrams, make_topical_corpus, split_corpus
from tests.svwcore.samples import train_fixed


def get_selected_features(texts, labels, **options):
    return train_fixed(
        texts, labels, method="svm", validation=0, **ORACLE_OPTIONS, **options
    ).vocabulary.get_feature_texts()


def test_information_gain_selects_highest_mutual_information():
    texts, labels, _ = split_corpus(3)
    names, matrix = count_ngrams(texts)
    words = [(name, column) for name, column in zip(names, matrix.toarray().T > 0, strict=True) if " " not in name]
    gains = {name: mutual_info_score(labels, column) for name, column in words}
    selected = get_selected_features(texts, labels, ngrams=1, selection="information-gain", max_features=8)
    assert set(selected) == set(sorted(gains, key=gains.get)[-8:])


def test_document_frequency_counts_texts_not_occurrences():
    texts, labels = ["a a a a b c", "b c", "c d"], [0, 1, 1]
    assert sorted(get_selected_features(texts, labels, min_documents=2)) == ["b", "b c", "c"]
    assert get_selected_features(texts, labels, selection="document-frequency", max_features=1) == ["c"]


@pytest.mark.parametrize("multilabel", [False, True])
@pytest.mark.parametrize("selection", ["effect", "information-gain"])
def test_selection_removes_noise_features_first(selection, multilabel):
    selected = get_selected_features(
        *make_topical_corpus(150, multilabel), ngrams=1, selection=selection, max_features=12
    )
    assert len(selected) == 12
    assert not np.char.startswith(selected, "noise").any()
