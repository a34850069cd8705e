-- What the command needs from the operating system, through luv: time, terminals and processes.
local uv = require("luv")

local platform = {}

platform.is_windows = package.config:sub(1, 1) == "\\"

---Seconds from an arbitrary start.
---@return number
function platform.now()
  return uv.hrtime() / 1e9
end

---@param seconds number
function platform.sleep(seconds)
  uv.sleep(math.ceil(seconds * 1000))
end

local DESCRIPTORS = { stdin = 0, stdout = 1, stderr = 2 }
local terminals = {}

---@param stream "stdin"|"stdout"|"stderr"
---@return boolean
function platform.is_terminal(stream)
  if terminals[stream] == nil then
    terminals[stream] = uv.guess_handle(DESCRIPTORS[stream]) == "tty"
  end
  return terminals[stream]
end

---@return integer
function platform.core_count()
  return uv.available_parallelism()
end

---@class gasket_cli.Child
---@field process any
---@field output integer the descriptor of its standard output
---@field unread string
---@field has_ended? boolean
local Child = {}
Child.__index = Child

local BLOCK = 65536

---@return string|nil line nil once it has no more to give
function Child:read_line()
  local blocks = { self.unread }
  while not blocks[#blocks]:find("\n", 1, true) do
    local block = uv.fs_read(self.output, BLOCK) or ""
    if block == "" then
      return nil
    end
    blocks[#blocks + 1] = block
  end
  local line
  line, self.unread = table.concat(blocks):match("^([^\n]*)\n(.*)$")
  return line
end

---Waits until it has gone.
---@param has_work boolean whether it may still be at work, and so has to be ended
function Child:stop(has_work)
  if has_work and not self.has_ended then
    self.process:kill("sigkill")
  end
  while not self.has_ended do
    uv.run("once")
  end
  uv.fs_close(self.output)
end

---Starts this same command again with other arguments.
---@param arg table the interpreter's `arg`
---@param arguments string[]
---@return gasket_cli.Child|nil
---@return string|nil message
function platform.start_self(arg, arguments)
  local program = 0
  while arg[program - 1] do
    program = program - 1
  end
  local words = {}
  for index = program + 1, #arguments do
    words[#words + 1] = index <= 0 and arg[index] or arguments[index]
  end
  local pipe, message = uv.pipe()
  if not pipe then
    return nil, message
  end
  local child = setmetatable({ output = pipe.read, unread = "" }, Child)
  local options = { args = words, stdio = { DESCRIPTORS.stdin, pipe.write, DESCRIPTORS.stderr } }
  child.process, message = uv.spawn(uv.exepath(), options, function()
    child.has_ended = true
    child.process:close()
  end)
  uv.fs_close(pipe.write)
  if not child.process then
    uv.fs_close(pipe.read)
    return nil, message
  end
  return child
end

return platform
