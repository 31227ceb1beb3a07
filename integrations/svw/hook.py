"""The entry point of the pre-commit hook: `svw check --as-walked`, safe for any file name."""

import os
import sys

from svw.cli import run_and_exit

if __name__ == "__main__":
    # pre-commit appends file names to the user's options with no "--" separator, and a name may start with "-".
    arguments = [f"./{name}" if name.startswith("-") and os.path.lexists(name) else name for name in sys.argv[1:]]
    run_and_exit(["check", "--as-walked", *arguments])
