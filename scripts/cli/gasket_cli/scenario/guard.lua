-- Calls a scenario's own code, which the world's watchdog does not see.
local failure = require("gasket_cli.base.failure")

local guard = {}

local BUDGET = 10000000

---@param path string
---@return string place the innermost line of the file that is running, or ""
local function place_in(path)
  for level = 2, 100 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      break
    elseif frame.source == "@" .. path then
      return ("%s:%d: "):format(path, frame.currentline)
    end
  end
  return ""
end

local function stop()
  error("still running after 10 million instructions (an endless loop?)", 0)
end

---@param path string
---@param problem any
---@return string
local function locate(path, problem)
  local mistake = failure.parse(problem)
  -- Lua shortens a long path in its messages to "..." and the end.
  local tail = mistake.file and mistake.file:gsub("^%.%.%.", "")
  if tail and path:sub(-#tail) == tail then
    return ("%s:%d: %s"):format(path, mistake.line, mistake.message)
  end
  return place_in(path) .. mistake.message
end

---Calls a function, and raises its error as a mistake at a line of the scenario.
---@param where { file: string, line?: integer } the entry that the call is for
---@param fn function
---@param a? any
---@param b? any
---@return any result
function guard.call(where, fn, a, b)
  local hook, mask, count = debug.gethook()
  debug.sethook(stop, "", BUDGET)
  local ok, result = xpcall(function()
    return (fn(a, b))
  end, function(problem)
    return type(problem) == "table" and problem.mistakes and problem or locate(where.file, problem)
  end)
  if type(hook) == "function" then
    debug.sethook(hook, mask, count)
  else
    debug.sethook()
  end
  if ok then
    return result
  elseif type(result) == "table" or failure.is_interrupt(result) then
    error(result, 0)
  end
  local mistake = failure.parse(result, where.file)
  mistake.line = mistake.line or where.line
  failure.raise_all({ mistake })
end

---@param path string
---@param source string
---@param environment table
---@return function
function guard.compile(path, source, environment)
  local chunk, message =
    rawget(require("gasket"), "_private").load_text(source, "@" .. path, environment)
  if not chunk then
    failure.raise_all({ failure.parse(locate(path, message), path) })
  end
  return chunk
end

return guard
