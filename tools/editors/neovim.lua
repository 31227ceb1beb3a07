local function wait_for_diagnostics(count)
  local function has_expected_count()
    return #vim.diagnostic.get(0) == count
  end
  local timeout_ms = 1000 * tonumber(vim.env.EDITOR_TEST_TIMEOUT)
  assert(vim.wait(timeout_ms, has_expected_count), "timed out waiting for " .. count .. " diagnostics")
end

local function run_editor_test()
  wait_for_diagnostics(1)
  local diagnostic = vim.diagnostic.get(0)[1]
  local marked_lines = vim.api.nvim_buf_get_text(0, diagnostic.lnum, diagnostic.col, diagnostic.end_lnum, diagnostic.end_col, {})
  vim.fn.writefile(marked_lines, vim.env.EDITOR_TEST_OUTPUT, "b")

  vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == vim.env.EDITOR_TEST_ACTION
    end,
  })
  wait_for_diagnostics(0)
  vim.cmd.wq()
end

-- After an error, a headless Neovim would never exit.
vim.schedule(function()
  io.stderr:write(select(2, pcall(run_editor_test)))
  vim.cmd.cquit()
end)
