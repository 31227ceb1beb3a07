"""scikit-learn's CART, k nearest neighbours, neural network and latent semantic indexing, on our features."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from svwcore.arrays import Floats
from svwcore.errors import MissingExtraError
from svwcore.features.indexed import IndexedTexts
from svwcore.learners.problem import Examples
from svwcore.scoring import predict_class_indices
from svwcore.task_type import TaskType

try:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import Normalizer
    from sklearn.svm import LinearSVC
    from sklearn.tree import DecisionTreeClassifier
except ImportError as error:
    raise MissingExtraError("This method", "compare") from error

from svwcore.extras.sklearn import to_csr_matrix

_NEIGHBOUR_COUNT = 45  # As in Yang and Liu (1999).
_LSI_DIMENSIONS = 300


def _build_estimator(method: str, text_count: int, feature_count: int, multilabel: bool, seed: int) -> Any:
    if method == "cart":
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=seed)
        return OneVsRestClassifier(tree) if multilabel else tree
    if method == "knn":  # As a regressor, it predicts each class's fraction of the neighbours' votes.
        neighbour_count = min(_NEIGHBOUR_COUNT, max(int(text_count**0.5), 1))
        return KNeighborsRegressor(neighbour_count, weights=_compute_similarities, metric="cosine")
    if method == "neural-network":
        return MLPClassifier((64,), learning_rate_init=0.01, max_iter=30, n_iter_no_change=3, random_state=seed)
    assert method == "lsi"
    reduction = TruncatedSVD(min(_LSI_DIMENSIONS, text_count, feature_count), n_iter=2, random_state=seed)
    svm = LinearSVC(dual=True, tol=0.01, random_state=seed)
    return make_pipeline(reduction, Normalizer(), OneVsRestClassifier(svm) if multilabel else svm)


def _compute_similarities(distances: Floats) -> Floats:
    return np.maximum(1 - distances, 1e-3) ** 4  # The exponent lets near neighbours outweigh many distant ones.


@dataclass(frozen=True)
class Estimator:
    """A fitted scikit-learn estimator that implements `Scorer`."""

    fitted: Any
    feature_count: int
    column_count: int
    task_type: TaskType

    @classmethod
    def learn(cls, method: str, task_type: TaskType, examples: Examples, feature_count: int, seed: int) -> Estimator:
        multilabel, targets = task_type is TaskType.MULTILABEL, examples.targets
        estimator = _build_estimator(method, len(examples), feature_count, multilabel, seed)
        supports_matrix = multilabel or isinstance(estimator, KNeighborsRegressor)
        y = targets if supports_matrix and targets.shape[1] > 1 else predict_class_indices(targets - 0.5, False)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # The network stops early on purpose.
            warnings.filterwarnings("ignore", "Label .* is present in all")  # A rare label is missing from a fold.
            estimator.fit(to_csr_matrix(examples.texts, feature_count), y)
        return cls(estimator, feature_count, targets.shape[1], task_type)

    def compute_scores(self, texts: IndexedTexts) -> Floats:
        matrix = to_csr_matrix(texts, self.feature_count)
        if isinstance(self.fitted, KNeighborsRegressor):
            scores = self.fitted.predict(matrix) - 0.5
        elif self.task_type is not TaskType.MULTILABEL:
            class_count = self.task_type.count_classes(self.column_count)
            scores = (self.fitted.predict(matrix)[:, None] == np.arange(class_count)) - 0.5
        elif not isinstance(self.fitted, Pipeline):
            scores = self.fitted.predict_proba(matrix) - 0.5
        else:
            scores = self.fitted.decision_function(matrix)
            scores[scores == 0] = -1  # scikit-learn's score for a label with no training text.
        return np.asarray(scores.reshape(len(texts), -1)[:, -self.column_count :])
