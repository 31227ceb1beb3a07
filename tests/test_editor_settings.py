"""The editor configuration files in integrations/."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

INTEGRATIONS = Path(__file__).parents[1] / "integrations"


def test_helix_keeps_default_markdown_servers():
    languages = tomllib.loads((INTEGRATIONS / "helix/languages.toml").read_text("utf-8"))["language"]
    servers = {language["name"]: language["language-servers"] for language in languages}
    assert servers["markdown"] == ["marksman", "markdown-oxide", "rumdl", "svw"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("nvim"), reason="needs nvim")
def test_neovim_starts_server_for_mdx(tmp_path):
    (tmp_path / "nvim/lsp").mkdir(parents=True)
    shutil.copy(INTEGRATIONS / "neovim/svw.lua", tmp_path / "nvim/lsp")
    (tmp_path / "nvim/init.lua").write_text('vim.lsp.enable("svw")')
    (tmp_path / "page.mdx").write_text("# Title\n\nYeah, we're gonna wing it, I guess.\n")
    script = "lua vim.wait(60000, function() return #vim.diagnostic.get() > 0 end); io.write(#vim.diagnostic.get())"
    environment = os.environ | dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME"), str(tmp_path))
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["nvim", "--headless", "page.mdx", "-c", script, "-c", "quit"]
    assert subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout == "1"
