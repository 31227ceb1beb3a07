"""Helix with integrations/helix/languages.toml. It cannot be scripted, so this sends keys through a pseudoterminal."""

import os
import pty
import re
import select
import subprocess
import termios
import time
from typing import Any

from tools.editors.project import ACTION_TITLE, TIMEOUT_SECONDS, EditorTestProject

PROGRAMS = ("hx",)
_ESCAPE_OR_SPACE = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]|\s")


def run_editor_test(project: EditorTestProject) -> None:
    project.install_config("helix/languages.toml", ".config/helix/languages.toml")
    terminal, device = pty.openpty()
    termios.tcsetwinsize(device, (40, 120))
    environment = {**project.environment, "TERM": "xterm-256color"}
    streams: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), device)
    command, cwd = ["hx", str(project.document)], project.document.parent
    with subprocess.Popen(command, cwd=cwd, env=environment, start_new_session=True, **streams) as helix:
        os.close(device)
        try:
            _send_keys(terminal, "", until="●")  # The gutter marker of a diagnostic.
            # ]d selects the range of the diagnostic.
            menu = _send_keys(terminal, ']d:pipe-to cat > "$EDITOR_TEST_OUTPUT"\r a', until=ACTION_TITLE)
            rewrite_count = menu.count(b"(then")
            _send_keys(terminal, "\t" * rewrite_count + "\r:write\r", until="written")
            os.write(terminal, b":quit\r")
            helix.wait(TIMEOUT_SECONDS)
        finally:
            helix.kill()
            os.close(terminal)


def _send_keys(terminal: int, keys: str, until: str) -> bytes:
    """Send `keys` and return the output before `until`, without spaces: Helix skips those already on the screen."""
    os.write(terminal, keys.encode())
    deadline = time.monotonic() + TIMEOUT_SECONDS
    output = b""
    while (expected := until.replace(" ", "").encode()) not in (screen_text := _ESCAPE_OR_SPACE.sub(b"", output)):
        if not select.select([terminal], [], [], max(deadline - time.monotonic(), 0))[0]:
            raise TimeoutError(f"expected {until!r} from Helix, got {screen_text[-1000:].decode(errors='replace')!r}")
        output += os.read(terminal, 1 << 16)
    return screen_text.partition(expected)[0]
