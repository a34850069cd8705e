-- A reload compares functions by their source, which Tarantool's LuaJIT gives on terms of its own.
local support = dofile "tests/cluster/support.lua"
local gasket = require "gasket"

local RULES = [[
  local function strength() return 1 end
  ability "Kick" { activate = function(cast) cast:wait(strength()) end }
  ability "Bite" { activate = function(cast) cast:wait(2) end }
]]

support.case("a reload lists the functions whose code has changed, and no others", function()
  local world = gasket.world()
  assert(world:load_rules("rules.lua", RULES))
  local function changed(text)
    return assert(world:load_rules("rules.lua", text)).changed
  end
  support.same({}, changed("\n\n" .. RULES))
  support.same({ 'ability "Kick"' }, changed((RULES:gsub("return 1", "return 3"))))
  support.same({ 'ability "Bite"', 'ability "Kick"' }, changed((RULES:gsub("%(2%)", "(4)"))))
end)
os.exit(0)
