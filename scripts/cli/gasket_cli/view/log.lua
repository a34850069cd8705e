-- The combat log: one line for each event worth reading.
local output = require("gasket_cli.base.output")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")

local clean, number, paint = text.clean, text.number, terminal.paint

---@class gasket_cli.LogOptions
---@field health? string
---@field damage? string
---@field hidden? table<string, boolean>
---@field verbose? boolean
---@field fighters? gasket_cli.Actor[]

---@class gasket_cli.Log
---@field world gasket.World
---@field health string
---@field damage? string a meta attribute whose gains are damage
---@field hidden table<string, boolean>
---@field verbose boolean
---@field name_width integer
---@field last_time? string
---@field errors_seen table<string, integer>
local Log = {}
Log.__index = Log

local SENTENCE_WIDTH, GAUGE_WIDTH, ERROR_REPEATS = 44, 10, 3

---@param actor gasket_cli.Actor
---@return string
local function name_of(actor)
  return paint(actor.team_number or "bold", clean(actor.name))
end

---@param event gasket_cli.Event
---@return string gauge such as "116/150", after a bar on a terminal
local function gauge(event)
  if not (event.max and event.max > 0) then
    return text.value(event.value, 1)
  end
  local maximum = number(event.max, 1)
  local figures = text.pad(number(event.value, 1) .. "/" .. maximum, 9, true)
  if not terminal.has_colour() then
    return figures
  end
  local share = math.min(math.max(event.value / event.max, 0), 1)
  local filled = math.ceil(share * GAUGE_WIDTH)
  local colour = share > 0.5 and "green" or share > 0.25 and "yellow" or "red"
  return paint(colour, ("#"):rep(filled))
    .. paint("dim", ("."):rep(GAUGE_WIDTH - filled))
    .. figures
end

---@param log gasket_cli.Log
---@param hit gasket_cli.Event
---@return string cause such as "Aria's Fireball"; a lasting effect speaks for itself
local function cause_of(log, hit)
  local effect = log.world:definition("effect", hit.effect)
  local cause = clean(effect and effect.duration and hit.effect or hit.ability or hit.effect)
  local source = hit.source or hit.credit
  return source and source ~= hit.who and name_of(source) .. "'s " .. cause or cause
end

-- Each returns the sentence that follows the actor's name, and whether only --verbose shows it.
---@type table<string, fun(log: gasket_cli.Log, event: gasket_cli.Event): string|nil, boolean|nil>
local SAY = {}

function SAY.spawned(_, event)
  if event.missile then
    return paint("dim", "is launched" .. (event.owner and " by " .. name_of(event.owner) or "")),
      true
  end
  local team = event.who.team ~= event.who.name and event.who.team
  return "enters"
    .. (event.archetype and " as " .. clean(event.archetype) or "")
    .. (team and " for " .. paint(event.who.team_number, clean(team)) or "")
    .. (event.owner and " for " .. name_of(event.owner) or "")
    .. (event.position and " at " .. text.point(event.position) or "")
end

function SAY.destroyed(_, event)
  return paint("dim", "is gone"), event.missile ~= nil
end

function SAY.defeated()
  return paint("red", "is defeated")
end

function SAY.revived()
  return paint("green", "is back on their feet")
end

function SAY.cast(_, event)
  local aimed = event.target and event.target ~= event.who
  return "casts "
    .. paint("bold", clean(event.ability))
    .. (aimed and " on " .. name_of(event.target) or "")
    .. (event.point and " at " .. text.point(event.point) or "")
end

local ENDINGS = { finished = "finishes %s", cancelled = "has %s cut short" }

function SAY.cast_ended(_, event)
  local form = ENDINGS[event.reason] or (ENDINGS.cancelled .. " (" .. event.reason .. ")")
  return paint("yellow", form:format(clean(event.ability))), event.reason == "finished"
end

function SAY.cast_refused(_, event)
  return paint("dim", ("cannot cast %s (%s)"):format(clean(event.ability), event.reason))
end

---@param amount number
---@return string
local function size_of(amount)
  return number(math.abs(amount), math.abs(amount) >= 1 and 1 or nil)
end

---@param hit gasket_cli.Event
---@return string such as " (14 absorbed by Aria's Barrier)"
local function soaks_of(hit)
  local parts = {}
  for index, soak in ipairs(hit.shields or {}) do
    local giver = soak.source and soak.source ~= hit.who and name_of(soak.source) .. "'s " or ""
    parts[index] = ("%s absorbed by %s%s"):format(size_of(soak.amount), giver, clean(soak.effect))
  end
  return parts[1] and " (" .. table.concat(parts, ", ") .. ")" or ""
end

function SAY.hit(log, event)
  local from, amount = " from " .. cause_of(log, event) .. soaks_of(event), event.amount
  if type(amount) ~= "number" then
    return "has " .. clean(event.attribute) .. " set" .. from
  end
  local size, cut = size_of(amount), event.overkill or event.overhealing
  if event.attribute == log.damage then
    amount = -amount
  elseif event.attribute ~= log.health then
    local verb = (amount < 0 or event.shields) and "loses " or "gains "
    return verb .. size .. " " .. clean(event.attribute) .. from, amount == 0 and not event.shields
  end
  if cut then
    from = ("%s (%s %s)"):format(from, size_of(cut), event.overkill and "overkill" or "overhealing")
  end
  if amount == 0 and event.overhealing then
    -- Regeneration at full health would fill the log.
    local effect = log.world:definition("effect", event.effect)
    return "gains nothing" .. from, not event.ability or (effect and effect.duration) ~= nil
  elseif amount == 0 and event.shields then
    return "takes nothing" .. from
  elseif amount == 0 then
    local source = event.credit or event.source or {}
    local friendly = source == event.who or (source.team ~= nil and source.team == event.who.team)
    return (friendly and "gains" or "takes") .. " nothing" .. from, friendly
  end
  return (amount < 0 and "takes " .. paint("red", size) or "heals " .. paint("green", size)) .. from
end

function SAY.attribute(log, event)
  local sentence = ("%s goes from %s to %s"):format(
    clean(event.attribute),
    text.value(event.old),
    text.value(event.value)
  )
  return not event.by_hit and sentence or nil, event.attribute ~= log.health
end

---@param event gasket_cli.Event
---@return string
local function stacks_and_time(event)
  return (event.stacks > 1 and " x" .. number(event.stacks) or "")
    .. (event.remaining and " for " .. number(event.remaining) .. "s" or "")
end

function SAY.effect_applied(_, event)
  local other = event.source and event.source ~= event.who
  return "gains "
    .. clean(event.effect)
    .. stacks_and_time(event)
    .. (other and " from " .. name_of(event.source) or "")
end

function SAY.effect_stacked(_, event)
  return "now has " .. clean(event.effect) .. stacks_and_time(event)
end

function SAY.effect_removed(_, event)
  local plain = event.reason == "expired" or event.reason == "removed"
  return paint(
    "dim",
    "loses " .. clean(event.effect) .. (plain and "" or " (" .. event.reason .. ")")
  ),
    event.reason == "destroyed"
end

function SAY.effect_refused(_, event)
  if event.reason == "immune" then
    return "is immune to " .. clean(event.effect)
  end
  return paint("dim", ("does not gain %s (%s)"):format(clean(event.effect), event.reason)), true
end

function SAY.tag(_, event)
  return paint("dim", (event.present and "gains tag " or "loses tag ") .. clean(event.tag)), true
end

function SAY.event(_, event)
  return paint("dim", "gets " .. event.kind .. " " .. clean(event.tag)), true
end
SAY.cue = SAY.event

function SAY.say(_, event)
  return event.who and 'says "' .. clean(event.text) .. '"' or clean(event.text)
end

---A script's error goes to standard error; a repeated one is soon left out.
---@param event gasket_cli.Event
function Log:problem(event)
  local seen = (self.errors_seen[event.message] or 0) + 1
  self.errors_seen[event.message] = seen
  if seen > ERROR_REPEATS then
    return
  end
  local lines = text.lines(event.message)
  if seen > 1 then
    lines = { lines[1] .. (seen == ERROR_REPEATS and " (further repeats are not shown)" or "") }
  end
  local label = paint(event.kind == "error" and "red" or "yellow", event.kind .. ": ", "stderr")
  output.flush()
  io.stderr:write(("%7.2f  "):format(event.time), label, table.concat(lines, "\n         "), "\n")
end

---@param event gasket_cli.Event
function Log:write(event)
  if event.kind == "error" or event.kind == "warning" then
    return self:problem(event)
  end
  local sentence, minor = SAY[event.kind](self, event)
  local hidden = self.hidden[event.effect]
    or self.hidden[event.attribute]
    or (event.kind ~= "hit" and self.hidden[event.ability])
  if not sentence or ((minor or hidden) and not self.verbose) then
    return
  end
  if event.attribute == self.health and type(event.value) == "number" then
    sentence = text.pad(sentence, SENTENCE_WIDTH) .. " " .. gauge(event)
  end
  local time = ("%7.2f"):format(event.time)
  local who = text.pad(event.who and name_of(event.who) or "", self.name_width)
  terminal.print(
    (time == self.last_time and paint("dim", time) or time) .. "  " .. who .. "  " .. sentence
  )
  self.last_time = time
end

---@param world gasket.World
---@param options gasket_cli.LogOptions
---@return gasket_cli.Log
return function(world, options)
  local name_width = 4
  for _, fighter in ipairs(options.fighters or {}) do
    name_width = math.max(name_width, text.width(clean(fighter.name)))
  end
  return setmetatable({
    world = world,
    health = options.health or "health",
    damage = options.damage,
    hidden = options.hidden or {},
    verbose = options.verbose,
    name_width = name_width,
    errors_seen = {},
  }, Log)
end
