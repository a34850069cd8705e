-- Runs this Lua again, in a process of its own.
-- luv is required where it is used: the web has none, and runs the specs that start no process.
local child = {}

child.on_windows = package.config:sub(1, 1) == "\\"

-- AddressSanitizer reserves terabytes of address space, keeps freed memory, and is slow.
child.sanitized = (os.getenv "LD_PRELOAD" or ""):find "asan" ~= nil

-- What a program prints, errors included. It must succeed.
local function output_of(program, arguments)
  local uv = require "luv"
  local pipe, blocks = assert(uv.pipe()), {}
  local options, succeeded = { args = arguments, stdio = { 0, pipe.write, pipe.write } }, nil
  local process = assert(uv.spawn(program, options, function(code, signal)
    succeeded = code == 0 and signal == 0
  end))
  uv.fs_close(pipe.write)
  repeat
    blocks[#blocks + 1] = uv.fs_read(pipe.read, 65536) or ""
  until blocks[#blocks] == ""
  uv.fs_close(pipe.read)
  uv.run()
  process:close()
  uv.run()
  local output = table.concat(blocks)
  assert(succeeded, output)
  return child.on_windows and output:gsub("\r\n", "\n") or output
end

-- Returns what Lua prints, given these arguments.
function child.lua(...)
  return output_of(require("luv").exepath(), { ... })
end

-- The same under caps, which Windows has no shell to set. `caps` has `megabytes` and `seconds`, and
-- may have `stack_kilobytes`.
function child.run(caps, ...)
  if child.on_windows then
    return child.lua(...)
  end
  local limits = child.sanitized and ("ulimit -t %d"):format(caps.seconds * 10)
    or ("ulimit -t %d && ulimit -v %d"):format(caps.seconds, caps.megabytes * 1024)
  if caps.stack_kilobytes and not child.sanitized then
    limits = ("%s && ulimit -s %d"):format(limits, caps.stack_kilobytes)
  end
  return output_of("sh", { "-c", limits .. ' && exec "$0" "$@"', require("luv").exepath(), ... })
end

return child
