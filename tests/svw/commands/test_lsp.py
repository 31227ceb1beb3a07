import json
import sys

from svw import cli
from tools.editors.client import Client


def test_lsp_applies_flags_and_initialization_options_and_exits_with_0(tmp_path, stub_model_file):
    (tmp_path / "svw.toml").write_text("threshold = 0.99")
    arguments = ["--stdio", "--model", str(stub_model_file), "--threshold", "0.6"]
    with Client([tmp_path], arguments=arguments, severity="error") as client:
        (diagnostic,) = client.open_document((tmp_path / "a.md").as_uri(), "It is cool.")
    assert (diagnostic.message, diagnostic.severity) == ('"cool" is informal: say what is good or bad about it.', 1)
    assert client.process.returncode == 0


def test_lsp_exits_silently_at_end_of_input(run_svw):
    result = run_svw("lsp", stdin="Content-Length: 2")
    assert (result.returncode, result.stdout, result.stderr) == (1, "", "")


def test_lsp_responds_to_invalid_json_with_parse_error(run_svw):
    response = json.loads(run_svw("lsp", stdin="Content-Length: 1\r\n\r\n{").stdout.splitlines()[-1])
    assert (response["id"], response["error"]["code"]) == (None, -32700)


def test_lsp_without_extra_prints_install_command(monkeypatch, capsys):
    assert cli.main(["lsp", "--verify"]) == 0
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert cli.main(["lsp"]) == cli.main(["lsp", "--verify"]) == 2
    assert capsys.readouterr().err.count('pip install ".[lsp]"\n') == 2
