-- Records what happens as lines of text that read the same on every Lua version.
local events = {}

-- Words joined by spaces. Whole numbers have no ".0", and an entity is its name or "#id".
function events.line(...)
  local words = {}
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    if type(value) == "number" then
      words[index] = ("%.14g"):format(value)
    elseif type(value) == "userdata" or type(value) == "table" then
      words[index] = value.name or ("#%d"):format(value.id)
    else
      words[index] = tostring(value)
    end
  end
  return table.concat(words, " ")
end

local Log = {}
Log.__index = Log

-- The lines since the last call.
function Log:take()
  local lines = self.lines
  self.lines = {}
  return lines
end

-- An empty log. `log.add(...)` is a plain function, so it can be given to rules as `host.log`.
function events.log()
  local log = setmetatable({ lines = {} }, Log)
  function log.add(...)
    log.lines[#log.lines + 1] = events.line(...)
  end
  return log
end

local function first(count)
  return function(...)
    return (table.unpack or unpack)({ ... }, 1, count)
  end
end

local function hit_words(hit)
  return hit.target, hit.attribute, hit.amount, hit.effect
end

-- What each kind of notice shows of its arguments.
local shown = {
  attribute = first(4),
  tag = first(3),
  spawned = first(1),
  destroyed = first(1),
  hit = hit_words,
  effect_applied = first(1),
  effect_ticked = first(1),
  effect_stacked = first(1),
  effect_removed = first(2),
  effect_refused = first(3),
  ability_activated = first(1),
  ability_ended = first(2),
  ability_refused = first(3),
  event = first(2),
  cue = first(2),
}

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

-- Adds a line such as "attribute orc health 90 100" for each notice of a world or an entity.
-- With no `kinds`, it listens to every kind but errors.
function Log:listen(subject, kinds)
  for _, kind in ipairs(kinds or sorted_keys(shown)) do
    subject:on(kind, function(...)
      self.add(kind, shown[kind](...))
    end)
  end
  return self
end

-- A new log that is listening.
function events.record(subject, kinds)
  return events.log():listen(subject, kinds)
end

-- The names of a list of entities, effects or casts.
function events.names(list)
  local names = {}
  for index, item in ipairs(list) do
    names[index] = item.name
  end
  return names
end

return events
