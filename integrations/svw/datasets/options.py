"""Options for reading data files, and their command-line flags."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

from svw.arguments import parse_encoding
from svw.markup import FORMATS
from svwcore.errors import InputError

INPUT_FORMATS = ("table", "json", "fasttext", *FORMATS)


class ReadOptions(NamedTuple):
    text_column: str | None = None
    label_column: str | None = None
    weight_column: str | None = None
    where: Sequence[tuple[str, str]] = ()
    input_format: str | None = None
    encoding: str = "utf-8"
    no_quotes: bool = False
    unit: str | None = None
    multilabel: bool = False
    label_separator: str | None = None
    relabel: Sequence[tuple[str, str]] = ()
    skip_label: Sequence[str] = ()
    skip_incomplete: bool = False
    exact_labels: bool = False

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> ReadOptions:
        return cls(**{name: value for name, value in vars(arguments).items() if name in cls._fields and value})

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument_group("reading the data").add_argument
        add("--text-column", type=decode_argument, metavar="NAME", help="a column name, or a 1-based number")
        add("--label-column", type=decode_argument, metavar="NAME", help="a column name, or a 1-based number")
        add("--where", action="append", type=_parse_assignment, metavar="COLUMN=VALUE", help="row filter; repeatable")
        unit_help = "the unit of one text (default: a row of a data file, a sentence of a document)"
        add("--unit", choices=("sentence", "line", "document"), help=unit_help)
        format_help = f"{', '.join(INPUT_FORMATS)} (default: detected from each file's name and first lines)"
        add("--input-format", choices=INPUT_FORMATS, metavar="FORMAT", help=format_help)
        add("--encoding", type=parse_encoding, metavar="NAME", help="the files' encoding (default: utf-8)")
        add("--no-quotes", action="store_true", help="quotation marks in a table are part of the text")

        add = parser.add_argument_group("labels").add_argument
        add("--multilabel", action="store_true", help="a text may have any number of labels")
        add("--label-separator", type=decode_argument, metavar="MARK", help="separates the labels in one cell")
        add("--relabel", action="append", type=_parse_assignment, metavar="OLD=NEW", help="rename a label; repeatable")
        add("--skip-label", action="append", type=decode_argument, metavar="LABEL", help="skip its rows; repeatable")
        add("--skip-incomplete", action="store_true", help="skip rows with no text, no label or extra cells")
        add("--exact-labels", action="store_true", help="use labels verbatim: keep Spam, spam and NA as classes")


def decode_argument(name: str) -> str:
    """Decode a filename or argument as UTF-8. In an ASCII locale, Python leaves non-ASCII bytes as surrogates."""
    return name.encode(errors="surrogateescape").decode(errors="surrogateescape")


def _parse_assignment(text: str) -> tuple[str, str]:
    left, _, right = (part.strip() for part in decode_argument(text).partition("="))
    if not left or not right:
        raise InputError(f"must have the form NAME=VALUE, got {text!r}")
    return left, right
