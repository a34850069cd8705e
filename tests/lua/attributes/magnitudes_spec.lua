local check = require "tests.lua.support.check"
local worlds = require "tests.lua.support.worlds"

local ATTRIBUTES = [[
  attribute "out" {}
  attribute "power" { base = 10 }
  curve "growth" { [1] = 10, [5] = 30 }
]]

-- A world whose effects Set and Hold add one magnitude to "out", a source and a target.
local function with_magnitude(magnitude)
  local world = worlds.new(ATTRIBUTES .. ([[
    local line = { "out", add = %s }
    effect "Set" { instant = { line } }
    effect "Hold" { duration = 9, modifiers = { line }, stacking = { limit = 1 } }
  ]]):format(magnitude))
  local source, target = world:spawn(), world:spawn()
  source:set_base("power", 40)
  source:set_modifier("staff", { "power", add = 2 })
  return world, source, target
end

describe("a magnitude", function()
  for _, row in ipairs {
    { "5", 5 },
    { "{ curve = { 10, 20, 35 } }", 35, level = 3 },
    { "{ curve = { 10, 20, 35 } }", 35, level = 9 },
    { "{ curve = { 10, 20, 35 } }", 15, level = 1.5 },
    { '{ curve = "growth" }', 10, level = 0 },
    { '{ curve = "growth" }', 20, level = 3 },
    { '{ curve = "growth", scale = 2, offset = 1 }', 61, level = 6 },
    { '{ source = "power" }', 42 },
    { '{ source = "power", read = "base" }', 40 },
    { '{ source = "power", read = "bonus" }', 2 },
    { '{ target = "power", scale = -2, offset = 5 }', -15 },
    { '{ target = "power", scale = 0, offset = 5 }', 5 },
    { '{ param = "amount", scale = 2 }', 14 },
    { '{ param = "amount", default = 1 }', 7 },
    { '{ param = "absent", default = 3, scale = 2 }', 6 },
    { 'function(fx) return fx.source:get("power") + fx.level end', 44, level = 2 },
    { "{ fn = function(fx) return fx.params.amount end, scale = 3, offset = 1 }", 22 },
  } do
    it(("%s at level %s is %s"):format(row[1], row.level or 1, row[2]), function()
      for _, name in ipairs { "Set", "Hold" } do
        local _, source, target = with_magnitude(row[1])
        target:apply(name, { source = source, level = row.level, params = { amount = 7 } })
        assert.equal(row[2], target:get "out", name)
      end
    end)
  end

  for magnitude, live in pairs {
    ['{ source = "power" }'] = true,
    ['function(fx) return fx.source:get("power") end'] = true,
    ['{ source = "power", snapshot = true }'] = false,
    ['{ fn = function(fx) return fx.source:get("power") end, snapshot = true }'] = false,
  } do
    it(magnitude .. (live and " is live" or " is fixed until it is reapplied"), function()
      local _, source, target = with_magnitude(magnitude)
      target:apply("Hold", { source = source })
      source:add_base("power", 8)
      assert.equal(live and 50 or 42, target:get "out")
      target:apply("Hold", { source = source })
      assert.equal(50, target:get "out")
    end)
  end

  it("follows a param that is written later", function()
    local _, _, target = with_magnitude '{ param = "amount" }'
    local fx = target:apply("Hold", { params = { amount = 1 } })
    fx.params.amount = 4
    assert.equal(4, target:get "out")
  end)

  it("raises for a param that is missing or no number", function()
    local _, _, target = with_magnitude '{ param = "amount" }'
    for _, name in ipairs { "Set", "Hold" } do
      for _, params in ipairs { {}, { amount = "lots" } } do
        check.raises(function()
          target:apply(name, { params = params })
        end, "amount", name)
      end
    end
    assert.same({ 0, {} }, { target:get "out", target:effects() })
  end)

  for _, result in ipairs { "0 / 0", "math.huge", "nil", 'error("broken")' } do
    it("refuses the effect whole when a script gives " .. result, function()
      local world, _, target = with_magnitude("function() return " .. result .. " end")
      target:set_base("out", 80)
      for _, name in ipairs { "Set", "Hold" } do
        check.refused("error", target:apply(name))
        worlds.reported(world, name, "rules.lua:")
      end
      assert.same({ 80, {} }, { target:get "out", target:effects() })
    end)
  end

  it("may draw random numbers, unless tracking would run it again", function()
    local world, _, target = with_magnitude "function() return math.random(3, 3) end"
    target:apply "Set"
    check.refused("error", target:apply "Hold")
    worlds.reported(world, "Hold", "random")
    assert.equal(3, target:get "out")
  end)

  it("is read once for a duration or a period", function()
    local world = worlds.new(ATTRIBUTES .. [[
      effect "Dot" { duration = { source = "power" }, period = { source = "power", scale = 0.2 },
        tick = { { "out", add = 1 } } }
    ]])
    local e = world:spawn()
    local fx = e:apply "Dot"
    e:set_base("power", 100)
    world:update(10)
    assert.same({ 5, false }, { e:get "out", fx:valid() })
  end)

  it("is a load error when it names nothing known or mixes forms", function()
    for magnitude, fragment in pairs {
      ['{ source = "powr" }'] = '"power"',
      ['{ curve = "growht" }'] = '"growth"',
      ['{ source = "power", param = "x" }'] = "param",
      ['{ source = "power", read = "bonsu" }'] = "bonus",
      ["{ curve = {} }"] = "curve",
    } do
      local rules = 'effect "Bad" { instant = { { "out", add = %s } } }'
      worlds.rejects(ATTRIBUTES .. rules:format(magnitude), "rules.lua:4", "Bad", fragment)
    end
  end)
end)
