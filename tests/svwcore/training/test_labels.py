import numpy as np
import pytest

import svwcore

TEXTS = ["red wine", "green tea", "black coffee"]


@pytest.mark.parametrize("matrix", [np.eye(3, dtype=int), np.eye(3, dtype=bool), [[0, 1], [1, 0], [1, 1]]])
def test_train_rejects_indicator_matrix(matrix):
    with pytest.raises(svwcore.InputError, match="look like a matrix of 0 and 1"):
        svwcore.train(TEXTS, matrix, min_count=1)


def test_train_accepts_0_and_1_as_labels():
    assert svwcore.train(TEXTS, [(0, 1), (1,), ()], method="naive-bayes", min_count=1).classes == (0, 1)


def test_single_label_model_rejects_tuple_labels():
    model = svwcore.train(TEXTS, ["a", "b", "a"], method="naive-bayes", min_count=1)
    labels = [("a",), ("b",), ("a", "b")]
    with pytest.raises(svwcore.InputError, match="one label for each text"):
        svwcore.calibrate(model, TEXTS, labels)
    with pytest.raises(svwcore.InputError, match="one label for each text"):
        svwcore.train(TEXTS, labels, init=model)
    with pytest.raises(svwcore.InputError, match=r"validation: .* one label for each text"):
        svwcore.train(TEXTS, ["a", "b", "a"], validation=(TEXTS, labels))
