import sys

lazy from svw.cli import run_and_exit

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # `python -m` adds the working directory, whose files must not shadow our imports.
    run_and_exit()
