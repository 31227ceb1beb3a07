"""`svw lsp`: the language server, on standard input and output."""

import argparse
import gc
import signal
import sys
from importlib.util import find_spec

from svw.arguments import parse_fraction
from svwcore.errors import MissingExtraError
lazy from svw.lsp.server import create_session
lazy from svw.workspace.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An editor starts this command; docs/editors.md shows the setup.\n\nexample:\n  svw lsp"
    parser.add_argument("--model", help="a bundled model's name or a model file; overrides the settings")
    parser.add_argument(
        "--threshold", type=parse_fraction, help="the minimum probability to flag; overrides the settings"
    )
    parser.add_argument("--verify", action="store_true", help="only test that the server's extra is installed")
    parser.add_argument("--stdio", action="store_true", help="has no effect; some editors always pass it")


def run(arguments: argparse.Namespace) -> int:
    if not (find_spec("pygls") and find_spec("tomlkit")):
        raise MissingExtraError("svw lsp", "lsp")
    if arguments.verify:
        return 0
    session = create_session(Workspace({"model": arguments.model, "threshold": arguments.threshold}))
    if sys.stdin.isatty():
        print("svw lsp is waiting for an editor's messages. Press Ctrl-C to stop it.", file=sys.stderr)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # pygls would wait for the thread that is blocked on stdin.
    gc.freeze()  # Otherwise each full collection traverses lsprotocol's types during a check.
    session.server.start_io()
    if sys.stdout.closed:  # pygls closes it on "exit", and the dispatcher flushes it.
        sys.stdout = sys.stderr
    return 0 if session.is_shut_down else 1  # As the protocol specifies.
