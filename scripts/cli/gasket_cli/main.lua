-- The gasket command.

-- Lua looks for libraries in the current folder too, where a game may have its own system.lua.
for _, list in ipairs({ "path", "cpath" }) do
  package[list] = (";" .. package[list]):gsub(";%.[/\\][^;]*", ""):sub(2)
end

local failure = require("gasket_cli.base.failure")
local output = require("gasket_cli.base.output")
local text = require("gasket_cli.base.text")

local cli = {}

local PLAYS_MANY = { sim = true, test = true, tune = true, weights = true }

---Gives rule files a `print` that writes only text, and keeps out of output that programs read.
---@param stream file*
local function redirect_print(stream)
  rawset(_G, "print", function(...)
    local words = {}
    for index = 1, select("#", ...) do
      words[index] = table.concat(text.lines((select(index, ...))), "\n")
    end
    stream:write(table.concat(words, "\t"), "\n")
  end)
end

---@param arg table
---@return integer exit_code
local function dispatch(arg)
  local options = {}
  local exit_code, problem = failure.catch(function()
    -- On LuaJIT these are safe from a fault in its compiler.
    local private = require("gasket")._private
    rawset(_G, "next", private.next)
    rawset(_G, "pairs", private.pairs)
    options = require("gasket_cli.options").parse(arg)
    redirect_print((options.json or PLAYS_MANY[options.command]) and io.stderr or io.stdout)
    if options.report then
      local kind = require("gasket_cli.report.html").REPORT
      require("gasket_cli.base.writing").check(options.report, kind)
    end
    if options.junit then
      local kind = require("gasket_cli.view.findings").JUNIT
      require("gasket_cli.base.writing").check(options.junit, kind)
    end
    return require("gasket_cli.commands." .. options.command)(options, arg)
  end)
  if problem then
    require("gasket_cli.view.failure")(problem, options)
    return problem.exit_code
  end
  return exit_code
end

---@param arg table the interpreter's `arg`, with its negative indexes
---@return integer exit_code
function cli.main(arg)
  for _, library in ipairs({ "argparse", "dkjson", "luv" }) do
    if not pcall(require, library) then
      io.stderr:write(
        ("gasket: needs the Lua library %s (Debian: lua-%s)\n"):format(library, library)
      )
      return failure.EXIT_MISTAKE
    end
  end
  local ok, outcome = pcall(dispatch, arg)
  local unwritten = output.flush()
  if ok and unwritten then
    io.stderr:write("gasket: cannot write the output: ", unwritten, "\n")
    return failure.EXIT_MISTAKE
  elseif ok then
    return outcome
  elseif failure.is_interrupt(outcome) then
    io.stderr:write("\n")
    return failure.EXIT_INTERRUPTED
  end
  io.stderr:write("gasket: ", table.concat(text.lines(outcome), "\n"), "\n")
  return failure.EXIT_MISTAKE
end

return cli
