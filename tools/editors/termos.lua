-- Starts `termos lsp` for .termos files in Neovim 0.7 and later. Copy it into ~/.config/nvim/plugin/.
-- To start the server in another way, set vim.g.termos_command, as in { "termos", "lsp", "--trace", "run.mcap" }.

local group = vim.api.nvim_create_augroup("termos", {})
local client

local function attach(event)
  -- All files share one server, so that each sees the unsaved text of those that it uses.
  client = client
    or vim.lsp.start_client({
      name = "termos",
      cmd = vim.g.termos_command or { "termos", "lsp" },
      on_exit = function()
        client = nil
      end,
    })
  if client then
    vim.lsp.buf_attach_client(event.buf, client)
  end
  vim.bo[event.buf].commentstring = "# %s"
  vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
  for keys, action in pairs({ gd = "definition", K = "hover", gra = "code_action", gO = "document_symbol" }) do
    vim.keymap.set("n", keys, vim.lsp.buf[action], { buffer = event.buf })
  end
end

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  group = group,
  pattern = "*.termos",
  command = "set filetype=termos",
})
vim.api.nvim_create_autocmd("FileType", { group = group, pattern = "termos", callback = attach })
