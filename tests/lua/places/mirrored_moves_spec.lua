local worlds = require "tests.lua.support.worlds"

local RULES = [[
attribute "health" { pool = true, min = 0, max = 100 }
attribute "power" { base = 10 }
effect "Bleed" { duration = 9, period = 1, tick = { { "health", add = -5 } } }
effect "Pack" { duration = math.huge, modifiers = { { "power", add = function(fx)
  return #world:select { around = fx.target, radius = 4, except = fx.target }
end } } }
archetype "Wolf" { team = "wolves", attributes = { "health", "power" }, effects = "Pack" }
]]

describe("a mirror of entities that only move", function()
  local server, client, feed, mirror, a, b
  local function deliver(is_lost)
    local packet = feed:delta()
    if not is_lost then
      assert(mirror:apply(packet))
      feed:acknowledge(mirror:received())
      assert.equal(server:hash(), client:hash())
    end
  end

  before_each(function()
    server, client = worlds.new(RULES), worlds.new(RULES)
    feed, mirror = server:feed { trusted = true }, client:mirror()
    a = server:spawn("Wolf", { name = "a", position = { 0, 0 } })
    b = server:spawn("Wolf", { name = "b", position = { 10, 0 }, team = ("x"):rep(110) })
    deliver()
  end)

  it("has their positions, however many bytes those take, and finds them there", function()
    for round, x in ipairs { 11, 0.1, 1e9, -1 / 3, 7, 7.25 } do
      b:move_to(x, x / 7, round % 2 / 3)
      deliver(round == 3)
      deliver()
      assert.same({ b:position() }, { client:find("b"):position() })
      assert.same({ client:find "b" }, client:select { around = { b:position() }, radius = 0 })
    end
  end)

  it("has what follows from them", function()
    b:move_to(3, 0)
    deliver()
    assert.equal(11, client:find("a"):get "power")
    b:move_to(2, 0)
    deliver()
    server:move_all { a, -5, 0, b, 2.5, 0 }
    deliver()
    assert.equal(10, client:find("a"):get "power")
  end)

  it("takes back what the client had predicted of them", function()
    feed:own(a)
    a:apply "Bleed"
    deliver()
    local input = mirror:predict(function()
      client:find("a"):glide(0, 9, 5)
      client:find("a"):set_base("health", 1)
    end)
    feed:confirm(input)
    a:move_to(-1, 0)
    deliver()
    assert.same({ -1, 0, 0 }, { client:find("a"):position() })
    assert.equal(100, client:find("a"):get "health")
  end)

  it("keeps their timers running", function()
    a:apply "Bleed"
    deliver()
    server:update(0.75)
    a:move_to(-1, 0)
    deliver()
    client:update(0.25)
    assert.equal(95, client:find("a"):get "health")
  end)
end)
