"""In real browsers, the page is truthful while the server is slow, stopped or hung."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from threading import Event
from urllib.parse import urlsplit

import pytest

from tests.svw.web.tool import CARD, SPOKEN, WRITTEN

pytestmark = pytest.mark.slow


@contextmanager
def run_server(model_file, port):
    command = [sys.executable, "-m", "svw", "serve", "--model", model_file, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[2]
        finally:
            process.kill()


def test_paste_replaces_the_old_result_at_once_and_a_late_response_is_dropped(tool, server, monkeypatch):
    tool.open_explanation()
    tool.paste_text(WRITTEN)
    tool.expect_texts("#done p", "The text is ready.")
    check_text, has_request, can_respond = server.endpoints["/api/check"], Event(), Event()

    def check_slowly(request):
        has_request.set()
        can_respond.wait(20)
        return check_text(request)

    monkeypatch.setitem(server.endpoints, "/api/check", check_slowly)
    tool.paste_text(SPOKEN, wait=False)
    assert tool.get_texts("#headline, #done, #diagram img") == ["Checking…"]
    assert has_request.wait(20)
    tool.paste_text("It is cool.", wait=False)
    record_sentences = """() => new MutationObserver(() => (window.shown ??= findings.innerText || null))
      .observe(findings, { subtree: true, attributes: true, characterData: true })"""
    tool.evaluate(record_sentences)
    can_respond.set()
    tool.expect_texts(f"{CARD} .sentence", "It is cool.")
    assert "It is cool." in tool.evaluate("() => shown")


def test_error_replaces_the_result_until_a_check_succeeds(tool):
    tool.paste_text(SPOKEN)
    tool.select_option("#format", "notebook")
    tool.expect_texts("#headline", "Not checked")
    assert "notebook" in tool.get_texts("#detail")[0].lower()
    tool.expect_highlights("finding")
    tool.select_option("#format", "text")
    tool.expect_texts("#headline", "1 finding")


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("tool", ["chromium-phone-dark", "firefox-desktop-dark"], indirect=True)
def test_banner_follows_a_server_that_hangs_stops_and_returns(tool, stub_model_file):
    with run_server(stub_model_file, 0) as (process, url):
        tool.open_url(url)
        process.send_signal(signal.SIGSTOP)
        tool.paste_text(SPOKEN)
        tool.expect_summary("Not checked", "The server does not respond.")
        tool.expect_in_view("#offline")
        process.send_signal(signal.SIGCONT)
        tool.expect_texts("#offline, #headline", "1 finding")
    tool.expect_texts("#offline b", "The server does not respond.")  # Without any input.
    tool.paste_text(WRITTEN)
    with run_server(stub_model_file, urlsplit(url).port):
        tool.expect_texts("#offline, #headline", "No findings")
