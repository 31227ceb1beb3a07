import json
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from svw import cli


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_serve_uses_directory_settings_and_exits_on_sigint(project):
    project.write({"svw.toml": f"model = '{project.model_file}'\nthreshold = 0.7"})
    command = [sys.executable, "-m", "svw", "serve", "--port", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits it as ignored.
    ) as server:
        try:
            address = urlsplit(server.stdout.readline().split()[2])
            with closing(HTTPConnection(address.netloc)) as connection:
                connection.request("GET", "/api/models")
                default_model = json.load(connection.getresponse())["models"][0]
            server.send_signal(signal.SIGINT)
            assert (server.wait(30), server.stderr.read()) == (0, "")
        finally:
            server.kill()
    assert (address.hostname, default_model["name"], default_model["threshold"]) == ("127.0.0.1", "stub.svw", 0.7)


def test_serve_rejects_bound_or_invalid_port(project, capsys):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert cli.main(["serve", "--port", str(listener.getsockname()[1])]) == 2
    assert "choose another with --port" in capsys.readouterr().err
    assert cli.main(["serve", "--port", "70000"]) == 2
    assert "from 0 to 65535" in capsys.readouterr().err
