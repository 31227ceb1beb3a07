"""The packaged extension in code-server, which is VS Code in a browser, on this machine's loopback."""

import os
import re
import secrets
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, check_output
from urllib.parse import urlencode

from playwright.sync_api import Page, expect, sync_playwright

from tools.editors.project import ACTION_TITLE, INTEGRATIONS, TIMEOUT_SECONDS, EditorTestProject

PROGRAMS = ("code-server", "chromium", "npm")
SETTINGS = """{
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.activityBar.location": "hidden",
  "workbench.colorTheme": "Default Light Modern",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "breadcrumbs.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.hover.above": false,
  "files.autoSave": "off",
  "git.enabled": false
}"""
DIAGNOSTIC_SELECTOR = ".monaco-editor .squiggly-info"


def run_editor_test(project: EditorTestProject) -> None:
    with open_workbench(project) as page:
        page.keyboard.press("Control+Shift+M")
        page.get_by_role("treeitem", name=re.compile(r"at line \d+")).dblclick()  # Selects its range.
        expect(page.get_by_role("button", name=re.compile(r"\d+ selected"))).to_be_visible()
        page.get_by_role("tab", name=project.document.name).click()
        expect(page.get_by_role("textbox", name=project.document.name)).to_be_focused()
        page.keyboard.press("Control+C")
        project.marked_text_path.write_text(page.evaluate("navigator.clipboard.readText()"), "utf-8")

        page.keyboard.press("Control+.")
        menu_item = page.locator(".action-widget").get_by_text(ACTION_TITLE)
        menu_item.hover(force=True)  # The menu ignores the pointer until it has moved.
        menu_item.click()
        expect(page.locator(DIAGNOSTIC_SELECTOR)).to_have_count(0)
        page.keyboard.press("Control+S")
        expect(page.locator(".tab.dirty")).to_have_count(0)


@contextmanager
def open_workbench(project: EditorTestProject) -> Iterator[Page]:
    """Yield a window in which the document is open and has its diagnostics."""
    # The extension must find svw here: VS Code takes its PATH from a login shell.
    scripts_directory = project.document.parent / ".venv" / "bin"
    scripts_directory.mkdir(parents=True)
    (scripts_directory / "svw").symlink_to(Path(sys.executable).with_name("svw"))
    password = secrets.token_hex()
    with _start_code_server(project, password) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        context.route(re.compile(f"^(?!{re.escape(address)})"), lambda route: route.abort())
        context.request.post(f"{address}login", form={"password": password})
        page = context.new_page()
        page.set_default_timeout(1000 * TIMEOUT_SECONDS)
        expect.set_options(timeout=1000 * TIMEOUT_SECONDS)
        page.goto(f"{address}?{urlencode({'folder': project.document.parent})}")
        page.get_by_role("treeitem", name=project.document.name).dblclick()
        expect(page.locator(DIAGNOSTIC_SELECTOR).first).to_be_attached()
        yield page


@contextmanager
def _start_code_server(project: EditorTestProject, password: str) -> Iterator[str]:
    check_output(["npm", "run", "package"], cwd=INTEGRATIONS / "vscode", timeout=2 * TIMEOUT_SECONDS)
    data_directory = project.home / "code-server"
    (data_directory / "User").mkdir(parents=True)
    (data_directory / "User" / "settings.json").write_text(SETTINGS)
    command = ["code-server", f"--user-data-dir={data_directory}", f"--extensions-dir={data_directory / 'extensions'}"]
    project.environment |= {"PASSWORD": password, "EXTENSIONS_GALLERY": "{}"}  # Prevents requests to other hosts.
    # code-server runs on the first `node` on PATH, and on Node.js 26 it never finishes unpacking an extension.
    program_directory = Path(shutil.which("code-server") or "").parent
    project.environment["PATH"] = os.pathsep.join([str(program_directory), project.environment["PATH"]])
    project.run_command(*command, "--install-extension", INTEGRATIONS / "vscode" / "svw.vsix")
    command += ["--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
    with Popen(
        command, env=project.environment, stdout=PIPE, stderr=DEVNULL, text=True, start_new_session=True
    ) as server:
        try:
            addresses = (re.search(r"listening on (http://127\S+)", line) for line in server.stdout or ())
            if not (address := next(filter(None, addresses), None)):
                raise OSError("code-server exited before listening on a port")
            yield address[1]
        finally:
            os.killpg(server.pid, signal.SIGKILL)  # With its extension host and the language server.
