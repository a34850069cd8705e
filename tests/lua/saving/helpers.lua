-- What the specs about saves share.
local assert = require "luassert"
local child = require "tests.lua.support.child"
local scratch = require "tests.lua.support.scratch"
local worlds = require "tests.lua.support.worlds"

local helpers = {}

-- A fresh world under `rules` that has restored `world`'s save, and the restore's report.
function helpers.moved(world, rules, options)
  local fresh = worlds.new(rules)
  return fresh, assert(fresh:restore(world:save(), options))
end

function helpers.read_file(path)
  local file = assert(io.open(path, "rb"))
  local bytes = file:read "*a"
  file:close()
  return bytes
end

local function write_file(path, bytes)
  local file = assert(io.open(path, "wb"))
  file:write(bytes)
  file:close()
end

local PROCESS = [[
local file = assert(io.open(%q, "rb"))
local calls = 0
local host = { spawn = function() calls = calls + 1 end }
local world = require("gasket").world { host = host }
assert(world:load_rules("rules.lua", %q))
assert(world:restore(file:read "*a"))
file:close()
%s
file = assert(io.open(%q, "wb"))
file:write(world:save())
file:close()
io.write(calls)
]]

-- Restores a save in another process, runs `code` there on `world`, and saves again. Returns that
-- save, and how often the process called `host.spawn`.
function helpers.in_new_process(rules, bytes, code)
  local script, save = scratch(), scratch()
  write_file(save, bytes)
  write_file(script, PROCESS:format(save, rules, code, save))
  local calls = tonumber(child.lua(script))
  bytes = helpers.read_file(save)
  os.remove(script)
  os.remove(save)
  return bytes, assert(calls, "the other process failed")
end

-- `bytes` with the one at `index` changed.
function helpers.damaged(bytes, index)
  local other = string.char((bytes:byte(index) + 1 + index % 255) % 256)
  return bytes:sub(1, index - 1) .. other .. bytes:sub(index + 1)
end

return helpers
