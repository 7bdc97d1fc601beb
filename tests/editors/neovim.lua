-- Edits files in Neovim, with the shipped plugin and Neovim's own client. Columns here count bytes, as Neovim's do,
-- so each one that follows an emoji also shows that both sides agree on UTF-16.

local patience_ms = 90000 -- Generous: it only ends tests that would hang.
local folder = vim.fn.tempname() .. "/rules é 100%"
vim.fn.mkdir(folder, "p")
vim.g.termos_command = { vim.env.TERMOS, "lsp", "--trace", folder .. "/given.jsonl" }

local function expect(actual, wanted)
  assert(vim.deep_equal(actual, wanted), "got " .. vim.inspect(actual) .. ", not " .. vim.inspect(wanted))
end

local function eventually(read, wanted)
  vim.wait(patience_ms, function()
    return vim.deep_equal(read(), wanted)
  end, 20)
  expect(read(), wanted)
end

local function write(name, lines)
  vim.fn.writefile(lines, folder .. "/" .. name)
end

local function edit(name)
  vim.cmd("hide edit " .. vim.fn.fnameescape(folder .. "/" .. name))
  eventually(function()
    local _, client = next(vim.lsp.buf_get_clients(0))
    return client ~= nil and client.initialized
  end, true)
  return vim.api.nvim_get_current_buf()
end

local function retype(lines)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
end

local function line(number)
  return vim.fn.getline(number)
end

local function move_to(number, text)
  vim.api.nvim_win_set_cursor(0, { number, line(number):find(text, 1, true) - 1 })
end

-- Each as "the text that is underlined: the message's first line".
local function diagnostics(buffer)
  return function()
    return vim.tbl_map(function(each)
      local text = vim.api.nvim_buf_get_lines(buffer, each.lnum, each.lnum + 1, false)[1] or ""
      return text:sub(each.col + 1, each.end_col) .. ": " .. each.message:match("[^\n]*")
    end, vim.diagnostic.get(buffer))
  end
end

local function ask(method)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(), patience_ms))
  return answer.result
end

local function offered()
  return vim.tbl_map(function(item)
    return item.word
  end, vim.lsp.util.text_document_completion_list_to_complete_items(ask("textDocument/completion"), ""))
end

local function apply_quick_fix(title)
  local chosen = false
  vim.ui.select = function(items, options, choose)
    for _, item in ipairs(items) do
      if options.format_item(item) == title then
        choose(item)
        chosen = true
      end
    end
  end
  vim.cmd("normal gra")
  eventually(function()
    return chosen
  end, true)
end

local tests = {}
local function test(name, body)
  table.insert(tests, { name, body })
end

test("diagnostics follow the typing, and their fixes apply", function()
  write("typing.termos", { 'scenario s "😀é" { roles station  statoin does x  assert true }' })
  local buffer = edit("typing.termos")
  eventually(diagnostics(buffer), { "statoin: unknown role 'statoin'" })
  apply_quick_fix("Change 'statoin' to 'station'")
  expect(line(1), 'scenario s "😀é" { roles station  station does x  assert true }')
  eventually(diagnostics(buffer), {})

  retype({ "scenario s {", "  roles a", '  m = a does x(k = "😀") wait 2 s', "  assert true", "  check m.k == 1" })
  eventually(diagnostics(buffer), {
    "2 s: a duration has no space before its unit",
    "==: '==' is not part of the language",
  })
  move_to(3, "m")
  apply_quick_fix("Change '2 s' to '2s'")
  expect(line(3), '  m = a does x(k = "😀") wait 2s')
end)

test("a warning is acknowledged in a file with CRLF, and `termos lint` agrees", function()
  write("warned.termos", { "scenario w {\r", "  roles a\r", "  m = a does x where m.k = 1\r", "  assert true }\r" })
  local buffer = edit("warned.termos")
  eventually(diagnostics(buffer), { "m.k = 1: this equality could be a pattern" })
  move_to(3, "where")
  apply_quick_fix("Allow slow-equality on this line")
  expect(line(3), "  # lint: allow slow-equality")
  eventually(diagnostics(buffer), {})
  vim.cmd("silent write")
  local said = vim.fn.system({ vim.env.TERMOS, "lint", vim.fn.expand("%:p") })
  expect(said, "1 scenario in 1 file: no errors, no warnings.\n")
end)

test("a used file counts as its buffer has it, saved or not", function()
  write("common.termos", { "param T = 2s" })
  write("user.termos", { 'use "common.termos"', 'scenario u "😀" { roles a  a does x  wait LONG  assert true }' })
  local user = edit("user.termos")
  eventually(diagnostics(user), { "LONG: unknown role or param 'LONG'" })
  local common = edit("common.termos")
  retype({ "", 'param NOTE = "😀😀"  param LONG = 3 * 20s' })
  eventually(diagnostics(user), {})

  edit("user.termos")
  move_to(2, "LONG")
  local hover = table.concat(vim.lsp.util.convert_input_to_markdown_lines(ask("textDocument/hover").contents), "\n")
  assert(hover:find("param LONG = 3 * 20s\n# = 60s", 1, true), hover)
  vim.cmd("normal gd")
  eventually(vim.api.nvim_get_current_buf, common)
  expect({ vim.fn.line("."), vim.fn.expand("<cword>") }, { 2, "LONG" })

  retype({ "param LONG = 1s;" })
  eventually(diagnostics(user), { "\"common.termos\": common.termos:1: ';' is not part of the language" })
  vim.cmd("bwipeout!")
  eventually(diagnostics(user), { "LONG: unknown role or param 'LONG'" })

  edit("user.termos")
  retype({ 'use "common.termos"', "param U = T" })
  move_to(2, "T")
  vim.cmd("normal gd")
  eventually(function()
    return vim.fn.expand("%:p")
  end, folder .. "/common.termos")
end)

test("completion has the names of the chosen trace, in a file that does not parse", function()
  write("own.jsonl", { '{"t":0,"event":"send","node":1,"name":"beacon","fields":{"größe":3}}' })
  edit("new.termos")
  retype({ "scenario n {", "  roles car, rsu", "  m = car -> rsu :  " })
  vim.cmd("normal! G$")
  eventually(offered, { "hello" })
  retype({ "# trace: own.jsonl", "scenario n {", "  roles car, rsu", "  m = car -> rsu : beacon", '  check "😀" = m. ' })
  vim.cmd("normal! G$")
  eventually(offered, { "größe" })
  move_to(4, "rsu")
  expect(offered(), { "car", "rsu", "any" })
end)

test("the outline survives a scenario that is never closed", function()
  edit("outline.termos")
  retype(vim.split("param T =|scenario one {|roles a|config Near { a( }|scenario two {|roles b|m = b does", "|"))
  vim.cmd("normal gO")
  eventually(function()
    return vim.tbl_map(function(item)
      return item.lnum .. " " .. item.text
    end, vim.list_extend(vim.fn.getqflist(), vim.fn.getloclist(0)))
  end, {
    "1 [Constant] T",
    "2 [Class] one",
    "3 [Variable] a",
    "4 [Struct] Near",
    "5 [Class] two",
    "6 [Variable] b",
    "7 [Event] m",
  })
end)

write("given.jsonl", { '{"t":0,"event":"send","node":1,"name":"hello"}' })
for _, each in ipairs(tests) do
  local passed, why = xpcall(each[2], debug.traceback)
  io.stdout:write((passed and "ok: " or "FAILED: ") .. each[1] .. "\n" .. (why and why .. "\n" or ""))
  if not passed then
    vim.cmd("cquit")
  end
end
vim.cmd("qall!")
