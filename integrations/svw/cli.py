"""The `svw` command: dispatch to a subcommand, and convert each expected failure to a message and an exit code."""

import argparse
import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import NoReturn

from svw.exit_codes import EXIT_ERROR, EXIT_INTERRUPTED, EXIT_PIPE_CLOSED

# These import numpy, which must wait until `main` has set the BLAS thread count.
lazy from svw.output.terminal import describe_error, discard_output, print_error
lazy from svwcore.errors import InputError, SvwError
lazy from svwcore.text.escaping import escape_terminal
lazy from svwcore.version import __version__

# Each is a module of svw.commands with `add_arguments(parser)` and `run(arguments) -> exit code`.
COMMANDS = {
    "check": "report spoken-style sentences in documents",
    "rules": "explain the rules that name findings",
    "filter": "label or select the records of a corpus",
    "explain": "show one decision in full",
    "serve": "open the web tool on this machine",
    "lsp": "run the language server on standard input and output",
    "train": "train a model on your own texts",
    "eval": "measure a model on labelled texts",
    "compare": "compare learning methods on labelled texts",
    "inspect": "show what a model holds",
}
_GC_THRESHOLD = 30_000  # Exceeds the objects of one batch of documents, nearly all freed by reference counting.


def run_and_exit(argv: Sequence[str] | None = None) -> NoReturn:
    """Run `main`, then exit without module finalization, which costs a tenth as much as checking a page."""
    exit_code = None

    @atexit.register  # Registered first, so it runs after every other handler.
    def exit_immediately() -> None:
        if exit_code is not None:
            with suppress(AttributeError, OSError):  # The output may be closed.
                sys.stdout.flush()
            os._exit(exit_code)

    exit_code = main(argv)
    sys.exit(exit_code)


def main(argv: Sequence[str] | None = None) -> int:
    # Starting BLAS's threads costs more CPU than checking a page, so this must precede numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stderr = sys.stderr or io.StringIO()  # It is None if it was closed, and `print` would then use stdout.
    if sys.stdout is None:
        print("svw: error: standard output is closed", file=sys.stderr)
        return EXIT_ERROR
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _run_command(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED


def _run_command(argv: Sequence[str]) -> int:
    gc.disable()  # Imports allocate many objects and no cycles worth collecting.

    try:
        parser = _build_parser(argv)
        gc.freeze()
        gc.set_threshold(_GC_THRESHOLD)
        gc.enable()
        arguments = parser.parse_args(argv)
        exit_code: int = arguments.run(arguments)
        sys.stdout.flush()
    except (SvwError, OSError, MemoryError) as error:
        if _is_broken_pipe(error):
            discard_output(sys.stdout)
            return EXIT_PIPE_CLOSED
        print_error(describe_error(error))
        try:
            sys.stdout.flush()
        except OSError:
            discard_output(sys.stdout)
        return EXIT_ERROR
    return exit_code


def _is_broken_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EPIPE, errno.EINVAL)  # The C runtime reports most closed pipes as EINVAL.
    return isinstance(error, BrokenPipeError)


class _Parser(argparse.ArgumentParser):
    """Report the `InputError` of a flag's parser, which argparse would replace with "invalid value"."""

    def error(self, message: str) -> NoReturn:

        error = sys.exception()
        if isinstance(error, argparse.ArgumentError) and isinstance(error.__context__, InputError):
            message = f"{error.argument_name} {error.__context__}"
        self.exit(EXIT_ERROR, f"svw: error: {escape_terminal(message)}\nFor usage, run: {self.prog} --help\n")


def _build_parser(argv: Sequence[str]) -> argparse.ArgumentParser:

    # To find the terminal's width, argparse imports three compression modules. Only help needs that.
    formatter = partial(argparse.RawDescriptionHelpFormatter, width=None if {"-h", "--help"} & {*argv} else 80)
    parser = _Parser(
        "svw", description="Tell spoken-style English from written, and see why.", formatter_class=formatter
    )
    parser.add_argument("--version", action="version", version=f"svw {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    selected = [name for name in argv[:1] if name in COMMANDS]
    for name in selected or COMMANDS:
        description = f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}."
        subparser = subparsers.add_parser(name, help=COMMANDS[name], description=description, formatter_class=formatter)
        if selected:  # Only the command that runs is imported.
            command = import_module(f"svw.commands.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser
