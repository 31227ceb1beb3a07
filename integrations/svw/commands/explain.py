"""`svw explain`: one decision in full."""

import argparse
import os
import sys

from svw.arguments import DEFAULT_LABEL, parse_encoding
from svw.checking.explaining import explain_text
from svw.checking.masking import find_exempt_quotations
from svw.output.terminal import print_warning, supports_colour
from svw.workspace.files import read_stream
from svw.workspace.settings import Settings
from svw.workspace.workspace import Workspace
from svwcore import Explanation, InputError, Model, load, split_sentences
from svwcore.render import render_text
from svwcore.render.breakdown import ScoreBreakdown
from svwcore.render.svg import DEFAULT_WIDTH, MAX_WIDTH, MIN_WIDTH, render_breakdown
from svwcore.text.escaping import dump_json, escape_terminal
lazy from svw.output.html import escape_non_ascii, render_explanation_page

EPILOG = """\
The model and the allowed phrases come from the nearest settings, as for `svw check`.

examples:
  svw explain "Well, it kind of works."
  svw explain --format svg --numbers "Well, it kind of works." > explanation.svg
  svw explain --model tickets.svw --label billing - < ticket.txt
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    add = parser.add_argument
    add("words", nargs="+", metavar="TEXT", help="the text to explain; - for standard input")
    add("--model", help="docs (the default), speech, or a model file")
    add("--label", help="the class to explain (default: the one that scores best)")
    add("--format", choices=("text", "json", "svg", "html"), default="text", help="(default: text)")
    add("--numbers", action="store_true", help="write the weights and their sum into the diagram")
    add("--width", type=int, default=DEFAULT_WIDTH, metavar="PIXELS", help="of the diagram (default: %(default)s)")
    add("--encoding", type=parse_encoding, default="utf-8", help="of standard input (default: utf-8)")


def run(arguments: argparse.Namespace) -> int:
    if not MIN_WIDTH <= arguments.width <= MAX_WIDTH:
        raise InputError(f"--width must be from {MIN_WIDTH} to {MAX_WIDTH}, got {arguments.width}")
    settings = Workspace({"model": arguments.model}).get_directory_settings(".")
    model = load(settings.model)
    explanation = explain_text(model, _read_text(arguments.words, arguments.encoding), arguments.label, settings.allow)
    exempts_quotations = not settings.quotes and (settings.label or DEFAULT_LABEL) in map(str, model.classes)
    breakdown = ScoreBreakdown(explanation, find_exempt_quotations(explanation.text) if exempts_quotations else [])
    if arguments.format == "json":
        sys.stdout.write(dump_json({**explanation.to_dict(), "model": model.version}))
    elif arguments.format == "svg":
        print(escape_non_ascii(render_breakdown(breakdown, arguments.numbers, arguments.width)))
    elif arguments.format == "html":
        sys.stdout.write(render_explanation_page(breakdown, model.version, arguments.numbers, arguments.width))
    else:
        print(render_text(explanation, colour=supports_colour(sys.stdout)))
        print(escape_terminal(_format_footnote(explanation, model, settings)))
    return 0


def _read_text(words: list[str], input_encoding: str) -> str:
    text = " ".join(words)
    if text == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed")
        text = read_stream(sys.stdin.buffer, "standard input", input_encoding).removeprefix("\ufeff").strip()
    elif os.path.isfile(text):  # noqa: PTH113 - Path's method raises on a name that is too long.
        print_warning("this explains a file's name; for its content, use - and redirect standard input")
    if not text.strip():
        raise InputError("there is no text to explain")
    return text


def _format_footnote(explanation: Explanation, model: Model, settings: Settings) -> str:
    """Return the model version and the threshold: unlike a label, a finding of `svw check` depends on the latter."""
    note = f"Model {model.version}."
    if (flagged_label := settings.label or DEFAULT_LABEL) in map(str, model.classes):
        threshold = model.threshold if settings.threshold is None else settings.threshold
        note += f" svw check flags a sentence as {flagged_label!r} from {100 * threshold:.4g}%."
        if (sentence_count := len(split_sentences(explanation.text))) > 1:
            note += f" It would score these {sentence_count:,} sentences one by one."
    return note
