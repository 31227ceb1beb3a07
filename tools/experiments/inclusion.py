"""Table 5 of Wahde et al. (2023): their method as rare features are dropped, and with scikit-learn's tokenizer."""

from dataclasses import replace

from sklearn.feature_extraction.text import CountVectorizer

from tools.corpus import Splits
from tools.experiments.baselines import train_on_splits
from tools.experiments.samples import create_corpus_parser, load_splits
from tools.experiments.tables import print_header, print_row

MIN_COUNTS = (3, 5, 10, 30, 100)


def apply_sklearn_tokenizer(splits: Splits) -> Splits:
    """Join scikit-learn's tokens with spaces. They are alphanumeric runs, which svwcore's tokenizer does not split."""
    analyze = CountVectorizer().build_analyzer()
    return Splits(*(replace(split, texts=[" ".join(analyze(text)) for text in split.texts]) for split in splits))


def print_accuracies(name: str, splits: Splits, min_count: int) -> None:
    cells = []
    for ngrams in (1, 2):
        model = train_on_splits(splits, method="paper", ngrams=ngrams, min_count=min_count)
        cells += [f"{len(model.vocabulary):,}", (model.predict(splits.test.texts) == splits.test.labels).mean()]
    print_row(name, *cells, digits=4)


def main() -> None:
    splits = load_splits(create_corpus_parser(__doc__).parse_args())
    print(splits)
    print_header("`min_count`", "Unigram features", "Accuracy", "With bigrams", "Accuracy")
    for min_count in MIN_COUNTS:
        print_accuracies(str(min_count), splits, min_count)
    print_accuracies("3, scikit-learn's tokens", apply_sklearn_tokenizer(splits), 3)


if __name__ == "__main__":
    main()
