-- Collects one fight's attributes over time, and the spans of its casts and effects.
local rules = require("gasket_cli.base.rules")

---@class gasket_cli.Span
---@field from number
---@field to? number nil while it lasts
---@field cut? boolean

---@class gasket_cli.Lane
---@field kind "cast"|"effect"
---@field name string
---@field spans gasket_cli.Span[]

---@alias gasket_cli.Points { time: number, value: number, max?: number }[]

---@class gasket_cli.Track
---@field series table<string, gasket_cli.Points> by attribute
---@field falls number[] the times of its defeats
---@field is_down? boolean
---@field taken table<string, number> damage, by who dealt it and with what
---@field lanes gasket_cli.Lane[] in order of first use
---@field lane_by_name table<string, gasket_cli.Lane>
---@field blows table<number, integer> how many of its hits took each amount of health

---@class gasket_cli.History
---@field fight gasket_cli.Fight
---@field tracks table<gasket_cli.Actor, gasket_cli.Track> for fighters
---@field changed table<string, boolean> attributes
---@field open table<string, gasket_cli.Span>
local History = {}
History.__index = History

---@param track gasket_cli.Track
---@param attribute string
---@param time number
---@param value any
---@param max? number
local function add_point(track, attribute, time, value, max)
  if type(value) == "number" then
    track.series[attribute] = track.series[attribute] or {}
    table.insert(track.series[attribute], { time = time, value = value, max = max })
  end
end

---@param track gasket_cli.Track
---@param kind "cast"|"effect"
---@param name string
---@param event gasket_cli.Event
function History:start(track, kind, name, event)
  if self.fight.hidden[name] then
    return
  end
  local lane = track.lane_by_name[kind .. name]
  if not lane then
    lane = { kind = kind, name = name, spans = {} }
    track.lane_by_name[kind .. name], track.lanes[#track.lanes + 1] = lane, lane
  end
  local span = { from = event.time }
  lane.spans[#lane.spans + 1], self.open[kind .. event.id] = span, span
end

---@param kind "cast"|"effect"
---@param event gasket_cli.Event
function History:stop(kind, event)
  local span = self.open[kind .. event.id]
  if span then
    span.to, span.cut = event.time, kind == "cast" and event.reason ~= "finished"
    self.open[kind .. event.id] = nil
  end
end

---@param event gasket_cli.Event
function History:hit(event)
  local dealer, damage = event.credit or event.source, self.fight.stats:damage_of(event)
  if damage <= 0 then
    return
  end
  local own, target = self.tracks[dealer], self.tracks[event.who]
  if own then
    own.blows[damage] = (own.blows[damage] or 0) + 1
  end
  if target then
    -- A crowd of one `count`, or of one archetype, is one source.
    local who = dealer and (dealer.entry and (dealer.entry.head or dealer.name) or dealer.archetype)
    local source = (who and dealer ~= event.who and who .. "'s " or "")
      .. (event.ability or event.effect)
    target.taken[source] = (target.taken[source] or 0) + damage
  end
end

---@param track gasket_cli.Track
---@param event gasket_cli.Event
function History:change(track, event)
  self.changed[event.attribute] = true
  add_point(track, event.attribute, event.time, event.value, event.max)
  -- A share moves with its maximum too.
  for attribute, points in pairs(track.series) do
    if self.fight.recorder:definition("attribute", attribute).max == event.attribute then
      add_point(track, attribute, event.time, points[#points].value, event.value)
    end
  end
end

---@param event gasket_cli.Event
function History:add(event)
  local kind, track, world = event.kind, self.tracks[event.who], self.fight.world
  if kind == "hit" then
    self:hit(event)
  elseif not track then
    return
  elseif kind == "defeated" or kind == "destroyed" then
    track.falls[#track.falls + 1], track.is_down = not track.is_down and event.time or nil, true
  elseif kind == "revived" then
    track.is_down = false
  elseif kind == "spawned" then
    track.is_down = false
    local entity = world:find(event.who.name) or event.who.entity
    for _, attribute in ipairs(entity and entity:attributes() or {}) do
      ---@cast entity gasket.Entity
      local max = rules.bound(self.fight.recorder:definition("attribute", attribute), entity, "max")
      add_point(track, attribute, event.time, entity:get(attribute), max)
    end
  elseif
    kind == "attribute" and not self.fight.recorder:definition("attribute", event.attribute).meta
  then
    self:change(track, event)
  elseif kind == "cast" then
    self:start(track, "cast", event.ability, event)
  elseif kind == "effect_applied" then
    self:start(track, "effect", event.effect, event)
  elseif kind == "cast_ended" or kind == "effect_removed" then
    self:stop(kind == "cast_ended" and "cast" or "effect", event)
  end
end

---@param fighter gasket_cli.Actor
function History:follow(fighter)
  self.tracks[fighter] =
    { series = {}, lanes = {}, lane_by_name = {}, blows = {}, falls = {}, taken = {} }
end

---@param fight gasket_cli.Fight
---@return gasket_cli.History
return function(fight)
  local history = setmetatable({ fight = fight, tracks = {}, changed = {}, open = {} }, History)
  for _, fighter in ipairs(fight.fighters) do
    history:follow(fighter)
  end
  return history
end
