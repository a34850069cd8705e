local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local worlds = require "tests.lua.support.worlds"

describe("explain", function()
  local world, e
  before_each(function()
    world = worlds.new [[
      attribute "speed" { base = 100, max = 150 }
      effect "Slow" { duration = 6, modifiers = { { "speed", percent = -10 } },
        active_when = { none = { "Free" } } }
    ]]
    e = world:spawn()
  end)

  it("gives the base, each origin with its time left, and the value", function()
    local caster = world:spawn()
    e:apply("Slow", { source = caster })
    world:update(2)
    local why = e:explain "speed"
    local slow = why.contributions[1]
    assert.same({ 100, 90, 1 }, { why.base, why.value, #why.contributions })
    assert.equal(
      "Slow percent -10 4 true",
      events.line(slow.key, slow.op, slow.value, slow.remaining, slow.active)
    )
    assert.equal(caster, slow.source)
    assert.equal("100 -10% (Slow) = 90", tostring(why))
  end)

  it("gives each stage's result and the clamp", function()
    e:set_modifier("boots", { "speed", add = 20 })
    e:set_modifier("haste", { "speed", multiply = 2, stage = 3 })
    local why = e:explain "speed"
    assert.same({ { stage = 0, value = 120 }, { stage = 3, value = 240 } }, why.stages)
    assert.same({ 240, true, 150, 150 }, { why.unclamped, why.clamped, why.max, why.value })
    check.contains(tostring(why), "boots", "haste", "150")
  end)

  it("gives a different reason for each way of not counting", function()
    e:apply "Slow"
    e:add_tag "Free"
    e:set_modifier("idle", { "speed", add = 1, when = "Brave" })
    e:set_modifier("fiery", { "speed", add = 1, context = "Fire" })
    e:set_modifier("weak", { "speed", add = 1, group = "song" })
    e:set_modifier("strong", { "speed", add = 2, group = "song" })
    e:set_modifier("old", { "speed", override = 5 })
    e:set_modifier("new", { "speed", override = 6 })
    local idle, reasons = {}, {}
    for _, entry in ipairs(e:explain("speed").contributions) do
      if not entry.active then
        idle[#idle + 1] = entry.key
        assert.is_nil(reasons[entry.standing])
        reasons[entry.standing] = true
      end
    end
    assert.same({ "Slow", "idle", "fiery", "weak", "old" }, idle)
  end)

  it("explains a read in a context", function()
    e:set_modifier("fiery", { "speed", add = 1, context = "Fire" })
    assert.equal(101, e:explain("speed", { tags = { "Fire" } }).value)
  end)
end)
