-- A scratch folder in which specs write files and run the gasket command.
local assert = require "luassert"
local dkjson = require "dkjson"

local desk = {}

desk.COMMAND = assert(os.getenv "GASKET_COMMAND", "set GASKET_COMMAND to the gasket command's path")

function desk.quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- The output of a shell command, without its last newline.
function desk.shell(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read "*a"
  pipe:close()
  return (output:gsub("\n$", ""))
end

desk.ROOT = desk.shell "pwd"
desk.DUEL = desk.quote(desk.ROOT .. "/examples/duel/scenario.lua")

-- Calls `probe` until it returns something, for at most a minute.
function desk.eventually(probe, describe)
  for _ = 1, 600 do
    local found = probe()
    if found then
      return found
    end
    desk.shell "sleep 0.1"
  end
  error("gave up waiting for " .. describe(), 2)
end

function desk.open()
  desk.folder = desk.shell "mktemp -d"
  assert.matches("^/.", desk.folder)
end

function desk.close()
  desk.shell("rm -rf " .. desk.quote(desk.folder))
end

function desk.write(files)
  for name, content in pairs(files) do
    local file = assert(io.open(desk.folder .. "/" .. name, "wb"))
    file:write(content)
    file:close()
  end
end

function desk.read(name)
  local file = io.open(desk.folder .. "/" .. name, "rb")
  local content = file and file:read "*a"
  if file then
    file:close()
  end
  return content
end

-- Runs a shell line in the folder, where `gasket` is the command under test.
function desk.sh(line)
  local define = "gasket() { " .. desk.quote(desk.COMMAND) .. ' "$@"; }'
  return desk.shell(("cd %s && %s && %s"):format(desk.quote(desk.folder), define, line))
end

-- Runs the command, asserts its exit code, and returns its output and its errors.
function desk.run(code, arguments, input)
  desk.write { stdin = input or "" }
  local status = desk.sh("gasket " .. arguments .. " <stdin >stdout 2>stderr; echo $?")
  local out, err = desk.read "stdout", desk.read "stderr"
  assert.equal(code, tonumber(status), "gasket " .. arguments .. "\n" .. out .. err)
  assert.not_matches("gasket_cli", err, 1, true)
  return out, err
end

-- The same with --json, whose output must be exactly one JSON value.
function desk.json(code, arguments)
  local out, err = desk.run(code, arguments .. " --json")
  local value, after, problem = dkjson.decode(out)
  assert.is_table(value, problem)
  assert.equal("\n", out:sub(after))
  return value, err
end

-- Text with each run of spaces as one, so that specs do not depend on column widths.
function desk.squeeze(text)
  return (text:gsub(" +", " "))
end

return desk
