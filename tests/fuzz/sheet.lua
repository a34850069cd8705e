-- The fuzz target for spreadsheets. An input's first byte picks the loader; the rest is the file.
local gasket = require "gasket"

local ATTRIBUTES = [[
  attribute "armor" { type = "integer" } attribute "move_speed" {}
  attribute "flying" { type = "boolean" } attribute "title" { type = "string" }
]]
local LOADS = {
  [0] = 'load_archetypes "sheet.csv"',
  'load_curves "sheet.csv"',
  'host.keep(load_rows "sheet.csv")',
  'load_tags "sheet.csv"',
  'load_tags "sheet.ini"',
}
-- Lua's own words for a fault in the reader, as against the reader's for a fault in the sheet.
local SLIPS = { "[gasket]", "attempt to", "bad argument", "stack overflow", "malformed pattern" }

local function check_rows(rows)
  for _, row in ipairs(rows) do
    for key, cell in pairs(row) do
      assert(type(key) == "string", "a row has a key that is not text")
      assert(type(cell) ~= "number" or cell - cell == 0, "a row has a number that is not finite")
    end
  end
end

return function(input)
  local file, rows = input:sub(2), {}
  local world = gasket.world {
    budget = false, -- the watchdog would displace the hook that shows the fuzzer its coverage
    host = {
      keep = function(loaded)
        rows = loaded
      end,
    },
    read = function()
      return file
    end,
  }
  local choice = ((input:byte() or 0) - ("0"):byte()) % (#LOADS + 1)
  local report, message = world:load_rules("rules.lua", ATTRIBUTES .. LOADS[choice])
  check_rows(rows)
  if not report then
    assert(message:find("sheet.", 1, true), message)
    for _, slip in ipairs(SLIPS) do
      assert(file:find(slip, 1, true) or not message:find(slip, 1, true), message)
    end
    return false
  end
  for _, archetype in ipairs(world:definitions "archetype") do
    world:spawn(archetype.name):export()
  end
  return true
end
