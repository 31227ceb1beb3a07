"""Measure the fixes against the reference edits of tone/edits.jsonl.xz, or print a sample of them.

Each sentence is checked as a Markdown document of its own. The lexicon is mined from the `train` split only.
"""

import random
import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from svw import Checker
from tools.experiments.datasets import create_data_parser, read_json_lines
from tools.experiments.tables import print_header, print_row

type Row = dict[str, Any]

RULE_BY_KIND = frozendict(idiom="slang", interjection="filler")  # The other kinds are rule names.


def print_figures(checker: Checker, rows: list[Row]) -> None:
    findings = [(row, finding) for row in rows for finding in checker.check(row["text"])]
    flagged_rows = list({row["text"]: row for row, _ in findings}.values())
    fixed_texts = [checker.fix(row["text"], unsafe=True) for row in flagged_rows]

    def compute_cleared_rate(texts: Iterable[str]) -> float:
        return 1 - sum(len(checker.check(text)) for text in texts) / len(findings)

    changes = [(row, text) for row, text in zip(flagged_rows, fixed_texts, strict=True) if text != row["text"]]
    figures = {
        "Findings that `--fix --unsafe-fixes` clears": compute_cleared_rate(fixed_texts),
        "Findings that `--fix` clears": compute_cleared_rate(checker.fix(row["text"]) for row in flagged_rows),
        "Findings that the reference edits clear": compute_cleared_rate(row["edited"] for row in flagged_rows),
        "Sentences that `--fix --unsafe-fixes` changes": len(changes) / len(flagged_rows),
        "Changed sentences that change only where the reference does": fmean(is_local(*pair) for pair in changes),
        "Findings whose rule is a kind of the reference": fmean(item.rule in get_rules(row) for row, item in findings),
    }
    print(f"{len(rows):,} sentences, of which {len(flagged_rows):,} have {len(findings):,} findings.")
    print_header("Measure", "Share")
    for name, value in figures.items():
        print_row(name, f"{value:.1%}")


def get_rules(row: Row) -> set[str]:
    return {RULE_BY_KIND.get(edit["kind"], edit["kind"]) for edit in row["edits"]}


def is_local(row: Row, fixed_text: str) -> bool:
    """Return whether every changed run of tokens overlaps a reference edit. Case and "a" or "an" are ignored."""
    return all(
        any(start <= edit["end"] and edit["start"] <= end for edit in row["edits"])
        for start, end in iter_changed_ranges(row["text"], fixed_text)
    )


def iter_changed_ranges(text: str, fixed_text: str) -> Iterator[tuple[int, int]]:
    tokens, fixed_tokens = (list(re.finditer(r"\w+|\S", item)) for item in (text, fixed_text))
    keys, fixed_keys = ([re.sub("^an$", "a", token[0].lower()) for token in items] for items in (tokens, fixed_tokens))
    for operation, first, stop, _, _ in SequenceMatcher(None, keys, fixed_keys, autojunk=False).get_opcodes():
        if operation != "equal":
            start = tokens[first].start() if first < len(tokens) else len(text)
            yield start, tokens[stop - 1].end() if stop > first else start


def print_sample(checker: Checker, texts: Iterable[str], size: int, seed: int) -> None:
    """Print the fixes of `size` random sentences. A fix and its safe subset are both printed."""
    unique_texts = sorted(set(texts))
    random.Random(seed).shuffle(unique_texts)
    findings = (finding for text in unique_texts for finding in checker.check(text))
    fixes = ((finding, fix) for finding in findings for fix in (finding.fix, finding.fix and finding.fix.safe_subset))
    for number, (finding, fix) in enumerate(islice(((item, fix) for item, fix in fixes if fix), size), 1):
        print(f"{number}. {'safe' if fix.safe else 'unsafe'}\n- {finding.text}\n+ {fix.text}\n")


def read_unmined_texts(tone_directory: Path, mined_sources: set[str]) -> Iterator[str]:
    for name in "validation.jsonl.xz", "dev.jsonl":
        yield from (row["text"] for row in read_json_lines(tone_directory / name) if row["source"] not in mined_sources)


def main() -> None:
    parser = create_data_parser(__doc__)
    parser.add_argument("--model", help="a bundled model or a file (default: docs)")
    parser.add_argument("--split", choices=("validation", "train"), default="validation")
    parser.add_argument("--sample", type=int, metavar="N", help="print N fixes from projects that were not mined")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    checker, rows = Checker(arguments.model), read_json_lines(arguments.data / "tone" / "edits.jsonl.xz")
    if arguments.sample:
        mined_sources = {row["source"] for row in rows if row["split"] == "train"}
        texts = read_unmined_texts(arguments.data / "tone", mined_sources)
        print_sample(checker, texts, arguments.sample, arguments.seed)
    else:
        print_figures(checker, [row for row in rows if row["split"] == arguments.split])


if __name__ == "__main__":
    main()
