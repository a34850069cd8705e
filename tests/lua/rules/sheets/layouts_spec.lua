local check = require("tests.lua.support.check")
local worlds = require("tests.lua.support.worlds")

local function world_with(rules)
  local world = worlds.new()
  assert.same(
    {},
    assert(world:load_rules("tests/lua/rules/sheets/fixtures/rules.lua", rules)).warnings
  )
  return world
end

describe("archetypes", function()
  for _, file in ipairs({ "units_unreal.csv", "units_semicolons.csv", "units_unicode.txt" }) do
    it("are read from " .. file, function()
      local world = world_with(([[
        load_archetypes %q
        attribute "armor" {} attribute "damage" {} attribute "range" {}]]):format(file))
      local found = {}
      for _, archetype in ipairs(world:definitions("archetype")) do
        local e = world:spawn(archetype.name)
        found[archetype.name] =
          { e:get("armor"), e:get("damage"), e:get("range"), archetype.data.motto }
      end
      assert.same(
        { Archer = { 3, 12.5, 60, "Aim, then loose" }, Golem = { 25, 30, 2, "Stand" } },
        found
      )
    end)
  end
end)

describe("curves", function()
  local function value_at(file, curve, level, type)
    local rules = 'load_curves %q attribute "x" { type = %q } '
      .. 'effect "Read" { instant = { { "x", add = { curve = %q } } } }'
    local e = world_with(rules:format(file, type or "number", curve)):spawn()
    assert(e:apply("Read", { level = level }))
    return e:get("x")
  end

  it("are read from rows, with sparse and fractional levels", function()
    assert.equal(22.75, value_at("curves_across.csv", "Heal.Mend", 2))
    assert.equal(80.000004, value_at("curves_across.csv", "Heal.Mend", 7.5))
    assert.equal(250, value_at("curves_across.csv", "Heal.Mend", 99))
    assert.equal(15, value_at("curves_across.csv", "Cost.Mend", 4.25))
  end)

  it("are read from columns, with large numbers exact", function()
    assert.equal(2147483659, value_at("curves_down.tsv", "Gold", 60, "integer"))
    assert.equal(8, value_at("curves_down.tsv", "Slots", 30.5))
  end)
end)

describe("Unreal's tag list", function()
  it("declares its tags and their parents, and redirects old ones", function()
    local e = world_with('load_tags "tags.ini"'):spawn()
    e:add_tag("Skill.Holy")
    e:add_tag("Status.Snared")
    assert.same({ "Skill.Holy", "Status.Rooted" }, e:tags())
    check.raises(function()
      e:add_tag("Status.Rotted")
    end, '"Status.Rooted"')
  end)
end)
