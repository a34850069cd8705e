-- A finished fight as plain data, for the closing table, --json and the report.
local json = require("gasket_cli.base.json")
local rules = require("gasket_cli.base.rules")
local text = require("gasket_cli.base.text")
local waste = require("gasket_cli.fight.waste")

local result = {}

---An entity as it is now.
---@param world gasket.World
---@param entity gasket.Entity
---@return table
function result.entity(world, entity)
  local state =
    { attributes = json.object({}), maximums = json.object({}), effects = {}, tags = entity:tags() }
  state.position, state.team = rules.position(entity), entity.team
  for _, name in ipairs(entity:attributes()) do
    state.attributes[name] = entity:get(name)
    state.maximums[name] = rules.bound(world:definition("attribute", name), entity, "max")
  end
  for index, fx in ipairs(entity:effects()) do
    local remaining = fx.remaining ~= math.huge and fx.remaining or nil
    state.effects[index] =
      { name = fx.name, stacks = fx.stacks, remaining = remaining, active = fx.active }
  end
  return state
end

---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@return table
local function fighter_row(fight, fighter)
  local present = fighter.entity and fighter.entity:valid()
  local row = present and result.entity(fight.world, fighter.entity)
    or { attributes = json.object({}), maximums = json.object({}), effects = {}, tags = {} }
  local stats = fight.stats:of(fighter)
  row.name, row.team, row.archetype = fighter.name, fighter.team, fighter.archetype
  row.state = fighter.state
    or fighter.standing and "standing"
    or fighter.entity and "defeated"
    or "absent"
  row.damage, row.healing, row.taken, row.defeated_at =
    stats.damage, stats.healing, stats.taken, stats.defeated
  row.shielding, row.overkill, row.overhealing = stats.shielding, stats.overkill, stats.overhealing
  row.enemy_healing, row.refusals = stats.enemy_healing, waste.refusals(stats.refusals, 1)
  return row
end

---@param fight gasket_cli.Fight
---@return table
function result.of(fight)
  local entities = {}
  for index, fighter in ipairs(fight.fighters) do
    entities[index] = fighter_row(fight, fighter)
  end
  for _, entity in ipairs(fight.world:entities()) do
    local actor = fight.recorder:actor(entity) --[[@as gasket_cli.Actor]]
    if not (actor.entry or actor.missile) then
      local row = result.entity(fight.world, entity)
      row.name, row.archetype, row.state = actor.name, actor.archetype, "present"
      row.owner = actor.owner and actor.owner.name
      entities[#entities + 1] = row
    end
  end
  return {
    scenario = fight.scenario.title,
    rules = fight.rules_path,
    seed = fight.seed,
    set = fight.set,
    outcome = fight.outcome,
    entities = entities,
    errors = fight.stats.errors,
    error_count = fight.stats.error_count,
  }
end

---An event with names in place of its actors.
---@param event gasket_cli.Event|gasket_cli.Soak
---@return table
function result.event(event)
  local plain = {}
  for key, value in pairs(event) do
    if type(value) == "table" then
      value = value.name or value
    end
    plain[key] = value
  end
  plain.shields = event.shields and {}
  for index, soak in ipairs(event.shields or {}) do
    plain.shields[index] = result.event(soak)
  end
  return plain
end

local ENDINGS = {
  all_defeated = "Nobody is left standing after %ss.",
  time_limit = "Time is up after %ss, with no winner.",
  recording = "The recording ends after %ss.",
  ends_when = "The fight ends after %ss, with no winner.",
}

---@param outcome gasket_cli.Outcome
---@return string sentence cleaned
function result.verdict(outcome)
  local duration = text.number(outcome.duration)
  if outcome.winner then
    return ("%s wins after %ss."):format(text.clean(outcome.winner), duration)
  end
  return ENDINGS[outcome.reason]:format(duration)
end

---@param row table from `entity`
---@param attribute string
---@return string cell such as "40/100", cleaned
function result.reading(row, attribute)
  local value, maximum = row.attributes[attribute], row.maximums[attribute]
  if value == nil then
    return "-"
  end
  local decimals = type(value) == "number" and math.abs(value) >= 10 and 1 or nil
  return text.value(value, decimals) .. (maximum and "/" .. text.number(maximum, 1) or "")
end

---The closing table, header first, in cleaned cells.
---@param fight gasket_cli.Fight
---@param entities table[] from `of`
---@return string[][] rows
---@return string alignment
function result.closing_table(fight, entities)
  local rows, alignment, has_teams, has_places = { {} }, "", false, false
  for index, entity in ipairs(entities) do
    has_places = has_places or entity.position ~= nil
    rows[index + 1], has_teams = {}, has_teams or (entity.team or entity.name) ~= entity.name
  end
  local function add_column(title, side, cell)
    alignment = alignment .. side
    table.insert(rows[1], text.clean(title))
    for index, entity in ipairs(entities) do
      table.insert(rows[index + 1], cell(entity))
    end
  end
  for _, field in ipairs(has_teams and { "name", "team", "state" } or { "name", "state" }) do
    add_column(field, "l", function(entity)
      return text.clean(entity[field] or "-")
    end)
  end
  if has_places then
    add_column("position", "r", function(entity)
      return entity.position and text.point(entity.position) or "-"
    end)
  end
  for _, attribute in ipairs(fight:shown_attributes()) do
    add_column(attribute, "r", function(entity)
      return result.reading(entity, attribute)
    end)
  end
  local extra = waste.measures(entities)
  for _, measure in ipairs({ "damage", "taken", "healing", extra[1], extra[2], extra[3] }) do
    add_column(measure, "r", function(entity)
      return entity[measure] and text.number(entity[measure], 1) or "-"
    end)
  end
  add_column("effects", "l", function(entity)
    local names = {}
    for _, effect in ipairs(entity.effects) do
      local stacks = effect.stacks > 1 and " x" .. text.number(effect.stacks) or ""
      names[#names + 1] = not fight.hidden[effect.name] and text.clean(effect.name) .. stacks or nil
    end
    return table.concat(names, ", ")
  end)
  return rows, alignment
end

return result
