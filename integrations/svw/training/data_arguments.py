"""The DATA arguments of a command, and the messages about how they were read."""

import argparse

from svw.arguments import StorePaths
from svw.datasets import Dataset, ReadOptions
from svw.output.formatting import format_count, format_line
from svw.output.terminal import print_warning

_MAX_LAYOUTS = 4


def add_data_arguments(parser: argparse.ArgumentParser, usage: str, epilog: str) -> None:
    parser.usage, parser.epilog = usage, epilog
    parser.add_argument(
        "data",
        nargs="+",
        action=StorePaths,
        metavar="DATA",
        help="CSV, TSV, JSON Lines or fastText files; a file or directory per class; LABEL=PATH; - for a pipe",
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress bars")
    ReadOptions.add_arguments(parser)


def print_warnings(*datasets: Dataset | None) -> None:
    for dataset in filter(None, datasets):
        for warning in dataset.log.format_warnings():
            print_warning(format_line(warning, 500))


def describe_dataset(dataset: Dataset) -> str:
    layouts = [layout for layout, _ in dataset.log.layout_counts.most_common()]
    if len(layouts) > _MAX_LAYOUTS:
        layouts[_MAX_LAYOUTS:] = ["and others"]
    files = format_count(len(dataset.sources), "file")
    return f"Read {format_count(dataset.text_count, 'text')} from {files} ({format_line('; '.join(layouts), 500)})."
