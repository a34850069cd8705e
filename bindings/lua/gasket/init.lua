-- What `require "gasket"` returns.
local arguments = require "gasket.schema.arguments"
local compile = require "gasket.sandbox.compile"
local encoding = require "gasket.text.encoding"
local native = require "gasket.native"
local option_shapes = require "gasket.schema.options"
local shared = require "gasket.rules.shared"
local states = require "gasket.rules.state"
local tables = require "gasket.sandbox.tables"
local words = require "gasket.text.words"

for name, method in pairs(require "gasket.rules.methods") do
  native.world_methods[name] = method
end

---@param world gasket.World
---@param options? gasket.RecordOptions
---@return gasket.Recorder? recorder
---@return string? message
function native.world_methods.record(world, options)
  return require "gasket.record.recorder"(world, options)
end

local gasket = { version = native.version, copy = tables.copy }

---@param value any
---@return boolean
local function is_whole(value)
  return type(value) == "number" and value % 1 == 0 and value >= -2 ^ 63 and value < 2 ^ 63
end

---@param options gasket.WorldOptions
---@return string? rule One that the schema cannot check, and that they break.
---@return any value
local function fault_in(options)
  local seed, budget, host = options.seed, options.budget, options.host
  if seed ~= nil and not is_whole(seed) then
    return "seed must be a whole number", seed
  elseif budget and not (is_whole(budget) and budget > 0) then
    return "budget must be a whole number above 0 or false", budget
  elseif host ~= nil and type(host) ~= "table" then
    return "host must be a table", host
  elseif options.rules ~= nil and not shared.home_of(options.rules) then
    return "rules must come from gasket.rules", options.rules
  end
  return nil
end

---@param options gasket.WorldOptions
---@param home? gasket.RuleState
---@return gasket.World
local function new_world(options, home)
  local depth, changes = options.max_chain_depth, options.max_chain_changes
  local host, loader = options.host, home and home.loader
  local blocked = host and function(...)
    return host.blocked and host.blocked(...)
  end
  return native.new_world(options.seed, options.budget, depth, changes, loader, blocked)
end

---@param options? gasket.WorldOptions
---@return gasket.World
function gasket.world(options)
  local call = "gasket.world"
  options =
    arguments.check(call, "the options", option_shapes.world, options == nil and {} or options)
  local rule, wrong = fault_in(options)
  arguments.expect(not rule, call, rule or "", wrong)
  local home = shared.home_of(options.rules)
  for name, value in pairs(home and home.options or {}) do
    if options[name] == nil then
      options[name] = value
    end
  end
  local world = new_world(options, home)
  if home then
    shared.admit(home, world, options)
  else
    states.create(world, options)
  end
  if options.check_rollback then
    require "gasket.record.rollback_check"(gasket.world, world)
  end
  return world
end

---@param options? gasket.RulesOptions
---@return gasket.Rules
function gasket.rules(options)
  local call = "gasket.rules"
  local checked =
    arguments.check(call, "the options", option_shapes.rules, options == nil and {} or options)
  local rule, wrong = fault_in(checked)
  arguments.expect(not rule, call, rule or "", wrong)
  return shared.new(new_world(checked), checked)
end

---@param bytes string
---@param options? gasket.ReplayOptions
---@return gasket.Player? player
---@return string? message
function gasket.replay(bytes, options)
  local call = "gasket.replay"
  arguments.expect(type(bytes) == "string", call, "the recording must be a string of bytes", bytes)
  options = arguments.check(call, "the options", option_shapes.replay, options or {})
  return require "gasket.record.player"(gasket.world, bytes, options)
end

---@param a string
---@param b string
---@return gasket.Difference[]? differences
---@return string? message
function gasket.diff(a, b)
  for index = 1, 2 do
    local save, which = select(index, a, b), index == 1 and "the first" or "the second"
    arguments.expect(type(save) == "string", "gasket.diff", which .. " save must be a string", save)
    local world = gasket.world()
    local report, message = world:restore(save, { missing = "drop" })
    world:close()
    if not report then
      return nil, which .. ": " .. message
    end
  end
  return require "gasket.compare.differences"(a, b)
end

-- For the gasket command, whose scenario files are run like rule files, and for the generators of
-- the references. Not part of the API.
gasket._private = {
  native = {
    nearest = native.nearest,
    vocabulary = native.vocabulary,
    waiting_place = native.waiting_place,
  },
  MOST_FILE_BYTES = states.MOST_BYTES,
  baked = require "gasket.rules.baked",
  decode = encoding.decode,
  next = next,
  pairs = pairs,
  library = require "gasket.sandbox.library",
  nearest = function(name, names)
    return words.nearest(name, words.set(names))
  end,
  stale_cell = function(...)
    return require("gasket.sheets.grid").attempt(require "gasket.sheets.xlsx.stale_cells", ...)
  end,
  set_editor = function(world_or_rules, editor)
    (shared.home_of(world_or_rules) or states.of(world_or_rules)).editor = editor
  end,
  globals_of = function(world)
    return states.of(world).session.environment
  end,
  unset_globals = function(bytes, environment, may_assign)
    return require "gasket.rules.unset_globals"(bytes, environment, may_assign)
  end,
  load_text = function(bytes, chunk_name, environment)
    local text, problem = encoding.decode(bytes)
    if not text then
      return nil, problem
    end
    return compile.plain(text, (chunk_name:gsub("^[@=]", "")), environment)
  end,
}

return gasket
