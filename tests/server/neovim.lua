-- Types a large section, waits for its diagnostic, picks the move, undoes and redoes it, and saves.
local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 20), "timed out waiting for " .. what)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

vim.cmd.edit("CLAUDE.md")
wait_for("hints", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
assert(#vim.diagnostic.get(0) == 0)

vim.api.nvim_buf_set_lines(0, -1, -1, true, vim.fn.readfile(arg[1]))
wait_for("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
local diagnostic, typed = vim.diagnostic.get(0)[1], text()
local seen = { code = diagnostic.code, line = diagnostic.lnum + 1, unsaved = vim.bo.modified }

vim.o.undolevels = vim.o.undolevels -- ends the undo step, as leaving insert mode does
vim.api.nvim_win_set_cursor(0, { seen.line, 0 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:match("on demand") end })
wait_for("the move", function() return text() ~= typed and #vim.diagnostic.get(0) == 0 end)

vim.cmd.undo()
seen.undone = text() == typed
vim.cmd.redo()
vim.cmd.wall()
io.stdout:write(vim.json.encode(seen))
