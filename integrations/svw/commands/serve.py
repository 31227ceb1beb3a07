"""`svw serve`: the web tool, on this machine only."""

import argparse
import errno
import webbrowser
from contextlib import suppress

from svw.web.api import Api
from svw.web.server import Server
from svw.workspace.workspace import Workspace
from svwcore.errors import InputError

DEFAULT_PORT = 8642
MAX_PORT = 65535
EPILOG = """\
The tool listens on 127.0.0.1, and starts with the settings that `svw check` has in this directory.

examples:
  svw serve --open
  svw serve --model tickets.svw --port 9000
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    add = parser.add_argument
    add("--model", help="the model to start with: docs (the default), speech, or a model file")
    add("--port", type=int, default=DEFAULT_PORT, help="0 selects a free port (default: %(default)s)")
    add("--open", action="store_true", help="open the page in a browser")


def run(arguments: argparse.Namespace) -> int:
    if not 0 <= arguments.port <= MAX_PORT:
        raise InputError(f"--port must be from 0 to {MAX_PORT}, got {arguments.port}")
    api = Api(Workspace({"model": arguments.model}).get_directory_settings("."))
    try:
        server = Server(api, arguments.port)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        raise InputError(f"port {arguments.port}: {error.strerror}; choose another with --port") from None
    with server, suppress(KeyboardInterrupt):  # Ctrl-C is the normal way to stop the server.
        print(f"Serving on {server.url} (Ctrl-C stops it)", flush=True)
        if arguments.open:
            webbrowser.open(server.url)
        server.serve_forever()
    return 0
