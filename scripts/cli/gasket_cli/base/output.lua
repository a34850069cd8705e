-- Standard output. A failed write is kept for the end, since it can happen inside a listener.
local output = {}

local problem

---@param succeeded any
---@param message? string
local function note(succeeded, message)
  if not succeeded then
    problem = problem or message
  end
end

---@param ... string
function output.write(...)
  note(io.stdout:write(...))
end

---@return string|nil problem why something has not been written, if so
function output.flush()
  note(io.stdout:flush())
  return problem
end

return output
