-- For Neovim 0.11 or later. Save this as lsp/svw.lua in your configuration directory,
-- and add to init.lua: vim.lsp.enable("svw")

-- Neovim has no file type for MDX, and starts a server only for a file type.
if not vim.filetype.match({ filename = "page.mdx" }) then
  vim.filetype.add({ extension = { mdx = "markdown.mdx" } })
end

return {
  cmd = { "svw", "lsp" },
  -- svw also reads "html" and "python".
  filetypes = { "markdown", "markdown.mdx", "mdx", "quarto", "rmd", "rst", "asciidoc", "tex", "plaintex", "text" },
  root_markers = { "svw.toml", "pyproject.toml", ".git" },
  settings = {
    svw = { severity = "information" },
  },
}
