"""Turney's semantic orientation (2002) on the polarity reviews. Labels are used only for evaluation."""

from typing import Any

import numpy as np

from svwcore.extras.tagging import tag
from svwcore.orientation import SemanticOrientation
from tools.experiments.datasets import create_data_parser, read_rows
from tools.experiments.tables import print_header, print_row

VARIANTS: dict[str, dict[str, Any]] = {
    "excellent and poor, phrases only": {"positive": ["excellent"], "negative": ["poor"], "back_off": False},
    "seven words on each side, phrases only": {"back_off": False},
    "seven words on each side, backing off (default)": {},
}


def main() -> None:
    rows = read_rows(create_data_parser(__doc__).parse_args().data, "polarity")
    tagged_reviews = [tag(row["text"]) for row in rows]
    folds = np.array([row["fold"] for row in rows])
    is_positive = np.array([row["labels"][0].startswith("pos") for row in rows])
    print_header("Variant", "Reviews with a known phrase", "Accuracy", "Accuracy, median threshold")
    for name, options in VARIANTS.items():
        scores = np.zeros(len(rows))
        for fold in np.unique(folds):  # A review is excluded from the corpus that scores it.
            orientation = SemanticOrientation((row["text"] for row in rows if row["fold"] != fold), **options)
            for index in (folds == fold).nonzero()[0].tolist():
                scores[index] = orientation.score(tagged_reviews[index]) or 0
        accuracies = (100 * float(((scores > threshold) == is_positive).mean()) for threshold in (0, np.median(scores)))
        print_row(name, f"{(scores != 0).mean():.0%}", *accuracies, digits=1)


if __name__ == "__main__":
    main()
