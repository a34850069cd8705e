-- What the loader keeps for each world.
local DefinitionSet = require "gasket.rules.definition_set"
local native = require "gasket.native"
local new_runtime = require "gasket.rules.runtime"
local words = require "gasket.text.words"

---An entry file with all that it loads, or a run of definitions from `world:define`.
---@class gasket.Unit
---@field path? string
---@field source? string The text that the host gave in place of the file.
---@field entries gasket.Entry[]
---@field shared? true It came from a gasket.Rules.

---@class gasket.Failure
---@field bytes table<string, string|false> The files that the load read.
---@field message string
---@field mistakes gasket.Mistake[]
---@field repeatable boolean Whether a reload of the same files would fail in the same way.

---Changes what is loaded before it is checked, for the command's --set.
---@class gasket.Editor
---@field definition fun(kind: string, name: any, body: any): any Returns the body to use.
---@field sheet fun(sheet: gasket.Sheet)

---@class gasket.RuleState
---@field read fun(path: string): string?, string?
---@field world gasket.World What rule files see as `world`.
---@field host table What they see as `host`.
---@field real_host? table
---@field options gasket.WorldOptions
---@field runtime gasket.Runtime
---@field editor? gasket.Editor
---@field units gasket.Unit[]
---@field definitions gasket.DefinitionSet The running definitions.
---@field session? gasket.Session The one that the running rule files were loaded in.
---@field constants? gasket.Constants Of the running rules.
---@field keeps_tails? boolean Whether definitions that have left the end of a file are running on.
---@field failure? gasket.Failure The last load, if it failed.
---@field around_change? function While it is recorded: runs a change of its rules.
---@field check? gasket.RollbackCheck While that holds its recorder.
---@field home? gasket.RuleState That of the gasket.Rules which this world was made from.
---@field edition? gasket.Edition The shared rules that it runs, or in a home the latest.
---@field for_new_worlds? gasket.Edition In a home, while the latest is only some worlds' own.
---@field loader? gasket.World In a home: the empty world that loads the rules.
---@field shared_host? table In a home: what rule files see in place of `host`.
---@field made? integer In a home: how many worlds it has had.
---@field rooms? table<integer, gasket.World> In a home: its worlds, weakly, by their numbers.

local states = {}

local MOST_MIB = 64
local MOST_BYTES = MOST_MIB * 1024 * 1024
local PIECE = 16384
states.MOST_BYTES = MOST_BYTES

---@param path string
---@return string? bytes
---@return string? problem
local function read_file(path)
  local file, problem = io.open(path, "rb")
  if not file then
    return nil, problem
  end
  local pieces = {}
  repeat
    pieces[#pieces + 1], problem = file:read(PIECE)
  until problem or not file:read(0) or #pieces * PIECE > MOST_BYTES
  file:close()
  return not problem and table.concat(pieces) or nil, problem
end

---Makes any `read` give either bytes, or nil and a message that does not repeat the path.
---@param read fun(path: string): string?, string?
---@return fun(path: string): string?, string?
local function dependable(read)
  return function(path)
    local ok, bytes, problem = pcall(native.in_host_locale, read, path)
    if ok and type(bytes) == "string" and #bytes > MOST_BYTES then
      return nil, ("it is larger than the limit of %d MiB"):format(MOST_MIB)
    elseif ok and type(bytes) == "string" then
      return bytes
    elseif ok and bytes then
      return nil, "`read` must return a string, not " .. native.in_c_locale(words.describe, bytes)
    end
    local message = tostring(not ok and bytes or problem or "no such file")
    return nil, message:sub(1, #path + 2) == path .. ": " and message:sub(#path + 3) or message
  end
end

---@param world gasket.World
---@param options gasket.WorldOptions
---@param home? gasket.RuleState
---@param face? gasket.World A stand-in for the world.
---@return gasket.RuleState
function states.create(world, options, home, face)
  local state = {
    world = face or world,
    options = options,
    read = dependable(options.read or read_file),
    host = native.host_proxy(world, options.host or {}),
    real_host = options.host,
    runtime = home and home.runtime or new_runtime(face or world),
    units = {},
    definitions = home and home.definitions or DefinitionSet.new(),
    home = home,
  }
  native.private(world).rules = state
  return state
end

---@param world gasket.World
---@return gasket.RuleState
function states.of(world)
  return native.private(world).rules or states.create(world, {})
end

---The open worlds that run a state's rules, oldest first.
---@param state gasket.RuleState
---@return gasket.World[]
function states.worlds_of(state)
  local numbers, worlds = {}, {}
  for number, world in pairs(state.rooms or { state.world }) do
    numbers[world] = number
    worlds[#worlds + 1] = pcall(native.idle, world) and world or nil
  end
  table.sort(worlds, function(a, b)
    return numbers[a] < numbers[b]
  end)
  return worlds
end

return states
