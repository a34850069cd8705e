-- Where the prompt's lines come from: readline on a terminal that has it, else standard input.
local output = require("gasket_cli.base.output")
local platform = require("gasket_cli.base.platform")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")

---@class gasket_cli.Prompt
---@field interactive boolean
---@field read fun(prompt: string): string|nil
---@field close? function

---@return string path "" for no history
local function history_path()
  local home = os.getenv("HOME")
  return os.getenv("GASKET_HISTORY") or (home and home .. "/.gasket_history") or ""
end

---@param readline table
---@param candidates fun(before: string): string[]
---@return gasket_cli.Prompt
local function with_readline(readline, candidates)
  readline.set_readline_name("gasket")
  readline.set_options({ histfile = history_path(), keeplines = 1000 })
  readline.set_complete_function(function(typed, from, to)
    local start, matches = typed:sub(from, to):lower(), {}
    for _, candidate in ipairs(candidates(typed:sub(1, from - 1))) do
      local fits = candidate:gsub('^"', ""):lower():sub(1, #start) == start
      matches[#matches + 1] = fits and candidate or nil
    end
    return matches
  end)
  return { interactive = true, read = readline.readline, close = readline.save_history }
end

---@param prompt string
---@return string|nil
local function read_typed(prompt)
  output.write(prompt)
  output.flush()
  return io.stdin:read("*l")
end

---Echoes each line, so that the output reads like a session.
---@param prompt string
---@return string|nil
local function read_piped(prompt)
  output.flush()
  local typed = io.stdin:read("*l")
  typed = typed and typed:gsub("\r$", "")
  if typed and typed:find("%S") then
    terminal.print(prompt .. text.clean(typed))
  end
  return typed
end

---@param candidates fun(before: string): string[] for Tab
---@return gasket_cli.Prompt
return function(candidates)
  if not platform.is_terminal("stdin") then
    return { interactive = false, read = read_piped }
  end
  local has_readline, readline = pcall(require, "readline")
  if has_readline and readline.set_complete_function then
    return with_readline(readline, candidates)
  end
  terminal.print("For history and Tab completion, install lua-readline or run this under rlwrap.")
  return { interactive = true, read = read_typed }
end
