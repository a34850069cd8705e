-- Says which variants played the very same fights, which is not the same as within noise, and why.
local json = require("gasket_cli.base.json")
local text = require("gasket_cli.base.text")

local sameness = {}

local MOST_NAMES, MOST_LINES = 6, 10

---@param totals table a variant's
---@return string|table key equal for those that played alike; parts made without a digest never are
local function key_of(totals)
  return totals.digest and json.encode({ totals.digest, totals.measures }) or totals
end

---@param a table a variant's totals
---@param b table another's
---@return boolean
function sameness.are_alike(a, b)
  return key_of(a) == key_of(b)
end

---@param variant gasket_cli.Variant
---@param left_out string a key
---@return string others all that it changes besides
---@return string|nil value that it gives the key
local function apart_from(variant, left_out)
  local others, value = { json.encode(variant.effects or {}) }, nil
  for _, typed in ipairs(variant.set) do
    local key, given = typed:match("^(.*)=(.*)$")
    value = key == left_out and given or value
    others[#others + 1] = key ~= left_out and typed or nil
  end
  return table.concat(others, "\0"), value
end

---Whether some variants differ in one key alone, and all that do played alike.
---@param list gasket_cli.Variant[]
---@param played (string|table)[]
---@param key string
---@return boolean
local function is_idle(list, played, key)
  local firsts, is_tried = {}, false
  for index, variant in ipairs(list) do
    local others, value = apart_from(variant, key)
    firsts[others] = firsts[others] or { played = played[index], value = value }
    if firsts[others].played ~= played[index] then
      return false
    end
    is_tried = is_tried or firsts[others].value ~= value
  end
  return is_tried
end

---Adds `identical`, `no_difference` and `hindrances` to an answer.
---@param figures table
---@param list gasket_cli.Variant[]
---@param totals table[]
function sameness.add_figures(figures, list, totals)
  local played, groups, keys, causes = {}, {}, {}, {}
  figures.identical, figures.no_difference, figures.hindrances = {}, {}, {}
  for index, variant in ipairs(list) do
    played[index] = key_of(totals[index])
    local group = groups[played[index]] or {}
    groups[played[index]], group[#group + 1] = group, variant.name
    figures.identical[#figures.identical + 1] = #group == 2 and group or nil
    for _, typed in ipairs(variant.set) do
      keys[typed:match("^(.*)=")] = true
    end
    for _, cause in ipairs(variant.hindrances or {}) do
      if not causes[cause] then
        causes[cause] = { cause = cause, variants = {} }
        table.insert(figures.hindrances, causes[cause])
      end
      table.insert(causes[cause].variants, variant.name)
    end
  end
  for _, key in ipairs(text.sorted_keys(keys)) do
    figures.no_difference[#figures.no_difference + 1] = is_idle(list, played, key) and key or nil
  end
end

---@param names string[]
---@return string
local function listed(names)
  return table.concat(names, "; ", 1, math.min(#names, MOST_NAMES))
    .. (#names > MOST_NAMES and ("; and %d more"):format(#names - MOST_NAMES) or "")
end

---@param figures table
---@param blocks gasket_cli.Passage[] which it adds to
---@return gasket_cli.Passage[] blocks
function sameness.add_blocks(figures, blocks)
  local function add(title, items, sentence)
    local lines = {}
    for index = 1, math.min(#items, MOST_LINES) do
      lines[index] = sentence(items[index])
    end
    lines[#lines + 1] = #items > MOST_LINES and ("And %d more."):format(#items - MOST_LINES) or nil
    blocks[#blocks + 1] = lines[1] and { title = title, note = "", lines = lines } or nil
  end
  local idle = figures.no_difference or {}
  add("No difference at all", idle, function(key)
    return key .. " made no difference at all: each value played the same fights."
  end)
  -- Those of a sweep or a search would only say it again.
  local is_told = idle[1] and figures.question ~= "builds"
  add("Identical fights", not is_told and figures.identical or {}, function(group)
    return ("These played the same fights on every seed: %s."):format(listed(group))
  end)
  add("What held a change back", figures.hindrances or {}, function(row)
    return ("With %s: %s."):format(listed(row.variants), row.cause)
  end)
  return blocks
end

return sameness
