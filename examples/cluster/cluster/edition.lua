-- A `gasket.rules` that runs a numbered edition of the rule files.
local gasket = require "gasket"

---@alias cluster.Outline { names: table<string, integer>, sample: string }

---@class cluster.Edition
---@field number integer 0 until it has files.
---@field files table<string, string> Texts by path. "rules.lua" is loaded, and requires the rest.
---@field rules gasket.Rules
local Edition = {}
Edition.__index = Edition

---@param host? table
---@return cluster.Edition
function Edition.new(host)
  local self = setmetatable({ number = 0, files = {} }, Edition)
  local function read(path)
    return self.files[path], not self.files[path] and "it was not published" or nil
  end
  self.rules = gasket.rules { read = read, host = host }
  return self
end

---Moves every world on to other files, or raises. No world may refuse: the router has checked.
---@param number integer
---@param files table<string, string>
function Edition:adopt(number, files)
  self.files = files
  local report, message
  if self.number == 0 then
    report, message = self.rules:load_rules "rules.lua"
  else
    report, message = self.rules:reload { force = true }
  end
  local refusal = report and report.refused and report.refused[1]
  if report == nil or refusal then
    error(refusal and refusal.message or message, 0)
  end
  self.number = number
end

local KINDS = "attribute effect ability archetype missile curve condition calculator adjust on"

---How many definitions there are of each kind and name.
---@param with_former? boolean Counts the names in `renamed_from` too.
---@return table<string, integer>
function Edition:names(with_former)
  local counts = {}
  for kind in KINDS:gmatch "%S+" do
    for _, definition in ipairs(self.rules:definitions(kind)) do
      local former = with_former and (definition --[[@as table]]).renamed_from or {}
      local names = type(former) == "table" and gasket.copy(former) or { former }
      table.insert(names, definition.name)
      for _, name in ipairs(names) do
        local label = ('%s "%s"'):format(kind, name)
        counts[label] = (counts[label] or 0) + 1
      end
    end
  end
  return counts
end

---@param visit fun(world: gasket.World): any
---@return any result
---@return string? failure The first, of a hook or a handler.
function Edition:in_a_world(visit)
  local world, failure = gasket.world { rules = self.rules }, nil
  world:on("error", function(message)
    failure = failure or message
  end)
  local ok, result = pcall(visit, world)
  world:close()
  return ok and result or nil, failure or not ok and tostring(result) or nil
end

---@param world gasket.World
local function spawn_everything(world)
  -- The rest are the first one's summons, as a pet's rules expect an owner.
  local first, is_read = nil, {}
  for _, archetype in ipairs(world:definitions "archetype") do
    local options = { position = { 0, 0 } }
    local e = first and first:summon(archetype.name, options)
      or world:spawn(archetype.name, options)
    for _, attribute in ipairs(e:valid() and e:attributes() or {}) do
      e:get(attribute)
      is_read[attribute] = true
    end
    first = first or e:valid() and e or nil
  end
  first = first or world:spawn()
  for _, attribute in ipairs(world:definitions "attribute") do
    if not is_read[attribute.name] then
      first:add_attribute(attribute.name)
      first:get(attribute.name)
    end
  end
end

---Spawns one of each archetype, and reads every attribute.
---@return string? failure
function Edition:try()
  return select(2, self:in_a_world(spawn_everything))
end

---What later rules must still fit: every name, and a save that has every attribute.
---@return cluster.Outline
function Edition:outline()
  local sample, failure = self:in_a_world(function(world)
    local e = world:spawn()
    for _, attribute in ipairs(self.rules:definitions "attribute") do
      e:add_attribute(attribute.name)
    end
    return world:save()
  end)
  return { names = self:names(), sample = sample or error(failure, 0) }
end

---@param earlier cluster.Outline
---@return string? loss What these rules would take from a player of those.
function Edition:loses(earlier)
  local names, gone = self:names(true), {}
  for label, count in pairs(earlier.names) do
    gone[#gone + 1] = (names[label] or 0) < count and label or nil
  end
  table.sort(gone)
  return gone[1] and table.concat(gone, ", ")
    or self:in_a_world(function(world)
      local report, cause = world:restore(earlier.sample)
      return not report and "attributes: " .. tostring(cause)
    end)
    or nil
end

return Edition
