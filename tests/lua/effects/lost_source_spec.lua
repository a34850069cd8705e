local worlds = require "tests.lua.support.worlds"

local RULES = [[
attribute "health" { pool = true, min = 0, max = 100 }
attribute "power" { base = 20 }
effect "Dart" { instant = { { "health", add = { source = "power", scale = -1 } } } }
effect "Venom" { duration = 2, period = 1, tick = { { "health", add = -3 } },
  stacking = { by = "source", limit = 2 } }
effect "Mirror" { duration = 9, intercept = { health = function(fx, amount, hit)
  fx:change("health", amount, hit.source)
end } }
effect "Brand" { instant = function(fx)
  fx:change("health", -fx:read_source("power"), nil, { tags = "Fire" })
  fx:change("health", 7, fx.source)
end }
effect "Leech" { duration = 2, period = 1, tick = function(fx)
  fx:change("health", -10, nil, { tags = "Shadow" })
  fx:change("health", 4, fx.source, { tags = "Heal" })
end }
effect "Fuse" { duration = 2,
  on_remove = function(fx) fx.target:apply("Dart", { source = fx }) end }
]]

describe("once its source is destroyed,", function()
  local world, archer, boar
  before_each(function()
    world = worlds.new(RULES)
    archer = world:spawn(nil, { attributes = { power = 8 } })
    boar = world:spawn(nil, { name = "boar" })
  end)

  it("an effect still stacks by that source, and by no other", function()
    local other = world:spawn()
    for _, source in ipairs { archer, archer, archer, other } do
      boar:apply("Venom", { source = source, delay = 1 })
    end
    archer:destroy()
    other:destroy()
    world:update(9)
    assert.equal(100 - 2 * 3 * (2 + 1), boar:get "health")
  end)

  it("what an interceptor sends back lands on nobody", function()
    boar:apply "Mirror"
    boar:apply("Dart", { source = archer, delay = 1 })
    archer:destroy()
    world:update(1)
    assert.equal(92, boar:get "health")
  end)

  it("a change with options still lands on the target", function()
    boar:apply("Brand", { source = archer, delay = 1 })
    archer:destroy()
    world:update(1)
    assert.equal(92, boar:get "health")
  end)

  it("a change for the source lands on nobody, though it has options", function()
    archer:set_base("health", 50)
    boar:apply("Leech", { source = archer })
    world:update(1)
    assert.same({ 54, 90 }, { archer:get "health", boar:get "health" })
    archer:destroy()
    world:update(1)
    assert.equal(80, boar:get "health")
  end)

  it("a follow-up has its last values, after a restore too", function()
    boar:apply("Fuse", { source = archer })
    archer:set_base("power", 11)
    archer:destroy()
    assert(world:restore(world:save()))
    world:update(2)
    assert.equal(89, world:find("boar"):get "health")
  end)

  it("a follow-up no longer names it, as it did while it lived", function()
    local sources = {}
    world:on("hit", function(hit)
      sources[#sources + 1] = hit.source or "gone"
    end)
    boar:apply("Fuse", { source = archer })
    boar:apply("Fuse", { source = archer, duration = 4 })
    world:update(2)
    assert.equal(archer, sources[1])
    archer:destroy()
    world:update(2)
    assert.same({ "gone", 84 }, { sources[2], boar:get "health" })
  end)
end)
