"""Measure what `svw train --base-model docs` learns from rejected sentences, and what else it changes.

The rejected sentences come from tone/. The other pages are the benchmark tree, which no model was trained on.
"""

import random
import re
from collections.abc import Iterable
from itertools import batched

import svwcore
from svw import Checker
from svwcore.training.adapting import adapt
from tools.benchmarks.inputs import read_pages
from tools.docs_model.sources import read_labelled, read_training_labels
from tools.experiments.datasets import create_data_parser
from tools.experiments.tables import print_header, print_row

PHRASES = ("please", "easily", "a number of", "take advantage of", "straightforward", "note that")
PHRASE_SENTENCE_COUNT = 5
MIXED_SENTENCE_COUNT = 10
MIXED_SET_COUNT = 5


def list_passing(checker: Checker, texts: Iterable[str]) -> list[str]:
    """Return the texts that have no finding, in a seeded random order."""
    texts = list(texts)
    passing = [text for text, findings in zip(texts, checker.check_many(texts), strict=True) if not findings]
    return random.Random(0).sample(passing, len(passing))


def count_findings(checker: Checker, pages: list[str], excluded_phrase: str | None = None) -> int:
    texts = (finding.text.lower() for findings in checker.check_many(pages) for finding in findings)
    return sum(excluded_phrase is None or excluded_phrase not in text for text in texts)


def main() -> None:
    data_directory = create_data_parser(__doc__).parse_args().data
    base = Checker(svwcore.load("docs"))
    pages = list(read_pages(data_directory).values())
    texts = [example.text for example in read_training_labels(data_directory)]

    def reject_sentences(sentences: Iterable[str]) -> Checker:
        sentences = list(sentences)
        return Checker(adapt(base.model, sentences, ["spoken"] * len(sentences)))

    def format_change(adapted: Checker, excluded_phrase: str | None = None) -> str:
        before, after = (count_findings(checker, pages, excluded_phrase) for checker in (base, adapted))
        return f"{after / before - 1:+.1%}"

    print(f"Model {base.model.version}")
    print_header("Rejected sentences share", "Unseen sentences with it that are flagged", "Other findings")
    for phrase in PHRASES:
        passing = list_passing(base, (text for text in texts if re.search(rf" {phrase}\b", text)))
        adapted, unseen = reject_sentences(passing[:PHRASE_SENTENCE_COUNT]), passing[PHRASE_SENTENCE_COUNT:]
        flagged_count = len(unseen) - len(list_passing(adapted, unseen))
        print_row(f'"{phrase}"', f"{flagged_count} of {len(unseen)}", format_change(adapted, phrase))
    chatty = (example.text for example in read_labelled(data_directory, "dev.jsonl") if example.label != "written")
    sets = list(batched(list_passing(base, chatty), MIXED_SENTENCE_COUNT, strict=False))[:MIXED_SET_COUNT]
    print_row("No phrase", "", ", ".join(format_change(reject_sentences(sentences)) for sentences in sets))


if __name__ == "__main__":
    main()
