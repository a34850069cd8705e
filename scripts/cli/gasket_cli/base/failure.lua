-- Failures that are the input's fault, and so are shown without a traceback.
local failure = {}

failure.EXIT_MISTAKE = 1
failure.EXIT_USAGE = 2
failure.EXIT_INTERRUPTED = 130

---@class gasket_cli.Mistake
---@field file? string
---@field line? integer
---@field message string

---@class gasket_cli.Failure
---@field mistakes gasket_cli.Mistake[]
---@field exit_code integer
local Failure = {}

---Splits "file:line: message".
---@param message any
---@param file? string where to put it if it names no place
---@return gasket_cli.Mistake
function failure.parse(message, file)
  local place, line, rest = tostring(message):match("^([^\n]-):(%d+): (.*)$")
  if place then
    return { file = place, line = tonumber(line), message = rest }
  end
  return { file = file, message = tostring(message) }
end

---@param mistake gasket_cli.Mistake
---@return string place such as "rules.lua:3: ", or ""
function failure.place(mistake)
  if not mistake.file then
    return ""
  end
  return mistake.file .. (mistake.line and (":%d"):format(mistake.line) or "") .. ": "
end

---Sorts mistakes by place, keeping the order of those on one line.
---@param mistakes gasket_cli.Mistake[]
---@return gasket_cli.Mistake[]
function failure.sort(mistakes)
  local order = {}
  for index, mistake in ipairs(mistakes) do
    order[mistake] = index
  end
  table.sort(mistakes, function(a, b)
    if a.file ~= b.file then
      return (a.file or "") < (b.file or "")
    elseif a.line ~= b.line then
      return (a.line or 0) < (b.line or 0)
    end
    return order[a] < order[b]
  end)
  return mistakes
end

---@param mistakes gasket_cli.Mistake[]
---@param exit_code? integer
function failure.raise_all(mistakes, exit_code)
  local fields = { mistakes = mistakes, exit_code = exit_code or failure.EXIT_MISTAKE }
  error(setmetatable(fields, Failure))
end

---@param message string
---@param file? string
function failure.raise(message, file)
  failure.raise_all({ { file = file, message = message } })
end

---@param message string
function failure.usage(message)
  failure.raise_all({ { message = message } }, failure.EXIT_USAGE)
end

---The interpreter turns Ctrl-C into an error in whatever code is running.
---@param problem any
---@return boolean
function failure.is_interrupt(problem)
  return type(problem) == "string" and (": " .. problem .. "\n"):find(": interrupted!\n") ~= nil
end

---Calls a function and returns its failure, if it has one. Other errors pass on.
---@param fn fun(): any
---@return any result
---@return gasket_cli.Failure|nil
function failure.catch(fn)
  local ok, result = xpcall(fn, function(problem)
    return type(problem) == "string" and debug.traceback(problem, 2) or problem
  end)
  if ok then
    return result
  elseif getmetatable(result) == Failure then
    return nil, result
  end
  error(result, 0)
end

---@param name string
---@param known string[]
---@return string hint such as ` (did you mean "x"?)`, or ""
function failure.hint(name, known)
  local nearest = rawget(require("gasket"), "_private").nearest(name, known)
  return nearest and (' (did you mean "%s"?)'):format(nearest) or ""
end

---@param what string such as "ability"
---@param name any
---@param known string[]
---@return string
function failure.unknown(what, name, known)
  return "unknown " .. what .. ' "' .. tostring(name) .. '"' .. failure.hint(tostring(name), known)
end

return failure
