"""Neovim, headless, with integrations/neovim/svw.lua."""

from pathlib import Path

from tools.editors.project import EditorTestProject

PROGRAMS = ("nvim",)


def run_editor_test(project: EditorTestProject) -> None:
    project.install_config("neovim/svw.lua", ".config/nvim/lsp/svw.lua")
    (project.home / ".config/nvim/init.lua").write_text('vim.lsp.enable("svw")\n')
    project.run_command("nvim", "--headless", project.document, "-S", Path(__file__).with_suffix(".lua"))
