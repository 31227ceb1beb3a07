"""A classifier and a vectorizer for scikit-learn's `Pipeline`, `GridSearchCV` and `cross_val_score`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from inspect import Parameter, Signature, signature
from typing import Any, Self

import numpy as np

from svwcore.arrays import Array, Floats
from svwcore.errors import InputError, MissingExtraError
from svwcore.features.indexed import IndexedTexts
from svwcore.features.matrix import SparseMatrix
from svwcore.scoring import predict_class_indices
from svwcore.training.labels import read_labels
from svwcore.training.options import FeatureOptions, MethodOptions
from svwcore.training.train import train
from svwcore.training.vectorizing import vectorize
from svwcore.validators import format_suggestion

try:
    from scipy.sparse import csc_matrix, csr_array, issparse
    from sklearn import get_config
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.utils.multiclass import check_classification_targets, is_multilabel
    from sklearn.utils.validation import check_is_fitted, column_or_1d
except ImportError as error:
    raise MissingExtraError("svwcore.extras.sklearn", "compare") from error


def _create_initializer(defaults: Mapping[str, Any]) -> Callable[..., None]:
    """Return an `__init__` with a keyword parameter for each of `defaults`, which scikit-learn reads by inspection."""
    keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=default) for name, default in defaults.items()]

    def initialize(self: Any, **options: Any) -> None:
        for name in sorted(options.keys() - defaults.keys()):
            raise InputError(f"{type(self).__name__} has no option {name!r}.{format_suggestion(name, defaults)}")
        vars(self).update(defaults, **options)

    vars(initialize)["__signature__"] = Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *keywords])
    return initialize


# None leaves a method's own option at its default.
_CLASSIFIER_DEFAULTS = dict.fromkeys(MethodOptions.__annotations__) | {
    name: parameter.default
    for name, parameter in signature(train).parameters.items()
    if parameter.kind is Parameter.KEYWORD_ONLY and name != "sample_weight"
}
_VECTORIZER_DEFAULTS = {field.name: field.default for field in fields(FeatureOptions)} | {"selection": None}


class _TextEstimator(BaseEstimator):  # type: ignore[misc]
    def _get_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.get_params(deep=False).items() if value is not None}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class NgramClassifier(ClassifierMixin, _TextEstimator):  # type: ignore[misc]
    """`svwcore.train` as an estimator of raw texts. After `fit`, `model_` is the `Model`, to explain or to save."""

    __init__ = _create_initializer(_CLASSIFIER_DEFAULTS)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def fit(self, X: Iterable[str], y: Any, sample_weight: Iterable[float] | None = None) -> Self:
        """`y` holds a label for each text, or is a matrix of 0 and 1 with a column for each label."""
        labels, classes = _convert_targets(y)
        options = {"classes": _convert_labels(classes), **self._get_options()}
        self.model_ = train(X, labels, sample_weight=sample_weight, **options)
        # With `init` or `classes`, the model may have more classes than `y`, or another order. Scorers need it sorted.
        self.classes_ = np.sort(np.array(self.model_.classes, None if classes.dtype.kind == "U" else classes.dtype))
        return self

    def predict(self, X: Iterable[str]) -> Array:
        scores = self.decision_function(X)
        if self.model_.multilabel:
            return (scores >= 0).astype(int)
        columns = scores[:, None] if scores.ndim == 1 else scores
        return np.asarray(self.classes_[predict_class_indices(columns, multilabel=False)])

    def decision_function(self, X: Iterable[str]) -> Floats:
        check_is_fitted(self)
        scores, order = self.model_.decision_function(X), np.argsort(self.model_.classes)
        if scores.ndim == 1:
            return scores if order[1] else -scores
        return scores[:, order]

    def predict_proba(self, X: Iterable[str]) -> Floats:
        check_is_fitted(self)
        return self.model_.predict_proba(X)[:, np.argsort(self.model_.classes)]


class NgramVectorizer(TransformerMixin, _TextEstimator):  # type: ignore[misc]
    """Raw texts as a sparse matrix. Accepts the `FeatureOptions`; `weighting` defaults to "tfidf"."""

    __init__ = _create_initializer(_VECTORIZER_DEFAULTS)

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self._fit_vectorizer(X, y)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Any:
        return to_csr_matrix(self._fit_vectorizer(X, y), len(self.vectorizer_.vocabulary))

    def transform(self, X: Iterable[str]) -> Any:
        check_is_fitted(self)
        return to_csr_matrix(self.vectorizer_.index_texts(X), len(self.vectorizer_.vocabulary))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array(self.vectorizer_.vocabulary.get_feature_texts(), object)

    def _fit_vectorizer(self, texts: Iterable[str], y: Any) -> IndexedTexts:
        targets = None
        if y is not None and self.selection == "information-gain":
            targets = read_labels(_convert_targets(y)[0])
        self.vectorizer_, examples = vectorize(texts, targets, **self._get_options())
        return examples.texts


def to_csr_matrix(texts: IndexedTexts, feature_count: int) -> Any:
    """Return x as a (texts, features) CSR matrix, or a CSR array if scikit-learn is configured for those."""
    matrix = SparseMatrix.from_texts(texts, feature_count)
    by_text = csc_matrix((matrix.values, matrix.columns, matrix.offsets), (len(texts), feature_count)).tocsr()
    return csr_array(by_text) if get_config()["sparse_interface"] == "sparray" else by_text


def _convert_targets(y: Any) -> tuple[list[Any], Array]:
    """Return the labels in the form that `train` accepts, and the classes as scikit-learn lists them."""
    check_classification_targets(y)
    if is_multilabel(y):
        table = y.toarray() if issparse(y) else np.asarray(y)
        return [tuple((row > 0).nonzero()[0].tolist()) for row in table], np.arange(table.shape[1])
    labels = column_or_1d(y)
    return _convert_labels(labels), np.unique(labels)


def _convert_labels(labels: Array) -> list[Any]:
    """Return built-in labels. scikit-learn also accepts integral floats and booleans, which become int."""
    return list((labels.astype(int) if labels.dtype.kind in "bf" else labels).tolist())
