"""Reuters-21578 (ApteMod, 90 categories) by method. Each category's threshold comes from the training stories."""

from typing import Any

import svwcore
from svwcore.evaluation import Classifier, measure
from svwcore.extras.baselines import BASELINES, train_baseline
from tools.experiments.datasets import NGRAMS_ONLY, LabelledTexts, create_data_parser, load_reuters
from tools.experiments.tables import print_header, print_row

FEATURE_OPTIONS = frozendict(NGRAMS_ONLY, ngrams=1, lowercase=True, stop_words="english", stem=True)
_INFORMATION_GAIN = frozendict(selection="information-gain")
# Chosen with --develop.
SETTINGS: dict[str, dict[str, Any]] = {
    "svm": {"cost": 0.5},
    "ridge": {},
    "perceptron": {},
    "voted-perceptron": {},
    "logistic": {},
    "lsi": {},
    "knn": {**_INFORMATION_GAIN, "max_features": 1000},
    "neural-network": {**_INFORMATION_GAIN, "max_features": 2000},
    "rocchio": {**_INFORMATION_GAIN, "max_features": 2000},
    "cart": {**_INFORMATION_GAIN, "max_features": 1000},
    "naive-bayes": {"weighting": "tfidf", "smoothing": 0.003, "ngrams": 2},
    "bernoulli-naive-bayes": {"smoothing": 0.001, "ngrams": 2},
}


def train_classifier(method: str, stories: LabelledTexts) -> Classifier:
    options: dict[str, Any] = {**FEATURE_OPTIONS, **SETTINGS[method]}
    if method in BASELINES:
        return train_baseline(*stories, method=method, **options)
    options |= {"method": method, "drop_identifiers": False}
    return svwcore.train(*stories, validation=0, **options)


def main() -> None:
    parser = create_data_parser(__doc__)
    parser.add_argument("--methods", nargs="+", choices=SETTINGS, default=list(SETTINGS), metavar="NAME")
    parser.add_argument("--develop", action="store_true", help="test on the last quarter of the training stories")
    arguments = parser.parse_args()
    training, test = load_reuters(arguments.data)
    if arguments.develop:
        texts, labels = training
        size = len(texts) * 3 // 4
        training, test = LabelledTexts(texts[:size], labels[:size]), LabelledTexts(texts[size:], labels[size:])
    print_header("Method", "Micro F1", "Macro F1")
    for method in arguments.methods:
        metrics = measure(test.labels, train_classifier(method, training).predict(test.texts))
        print_row(method, metrics.micro.f1, metrics.macro.f1)


if __name__ == "__main__":
    main()
