-- What the command needs from the operating system. luasystem is used where the VM has it.
local platform = {}

local has_system, system = pcall(require, "system")

---Runs a shell command.
---@param command string
---@return boolean succeeded
local function shell(command)
  local status = os.execute(command)
  return status == true or status == 0
end

---Seconds from an arbitrary start.
---@return number
function platform.now()
  return has_system and system.monotime() or os.time()
end

---@param seconds number
function platform.sleep(seconds)
  if has_system then
    system.sleep(seconds)
  elseif not shell("sleep " .. seconds) then
    -- While a child runs, only the child hears Ctrl-C.
    error("interrupted!", 0)
  end
end

local DESCRIPTORS = { stdin = 0, stdout = 1, stderr = 2 }
local terminals = {}

---@param stream "stdin"|"stdout"|"stderr"
---@return boolean
function platform.is_terminal(stream)
  if terminals[stream] == nil then
    if has_system and system.isatty then
      terminals[stream] = system.isatty(io[stream])
    else
      terminals[stream] = shell("test -t " .. DESCRIPTORS[stream])
    end
  end
  return terminals[stream]
end

---@return integer
function platform.core_count()
  local pipe = io.popen("nproc 2>/dev/null || getconf _NPROCESSORS_ONLN 2>/dev/null")
  local count = pipe and tonumber(pipe:read("*a"))
  if pipe then
    pipe:close()
  end
  return math.floor(count or 1)
end

---Starts this same command again with other arguments.
---@param arg table the interpreter's `arg`
---@param arguments string[]
---@return file*|nil output
---@return string|nil message
function platform.start_self(arg, arguments)
  local first = 0
  while arg[first - 1] do
    first = first - 1
  end
  local words = { "exec" }
  for index = first, #arguments do
    local word = index <= 0 and arg[index] or arguments[index]
    words[#words + 1] = "'" .. word:gsub("'", "'\\''") .. "'"
  end
  return io.popen(table.concat(words, " "))
end

return platform
