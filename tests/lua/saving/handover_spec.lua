local gasket = require "gasket"

local RULES = [[
  attribute "health" { pool = true, min = 0, max = 1000 }
  local function note(what) world.params[what] = (world.params[what] or 0) + 1 end
  effect "Cut" { instant = { { "health", add = -10 } } }
  effect "Bomb" { duration = 3, on_remove = function() note "bomb" end }
  effect "Grip" { duration = math.huge, grants = "State.Held",
    on_remove = function() note "grip" end }
  effect "Shove" { duration = 5, on_remove = function(fx) world.params.from = fx.origin.x end }
  missile "Shell" { speed = 10, who = "target", on_end = function(m)
    note "shell"
    for _, foe in ipairs(world:select { around = m, radius = 1, who = "enemy" }) do
      foe:apply("Cut", { source = m })
    end
  end }
  missile "Dart" { speed = 10, applies = "Shove" }
  ability "Hold" { target = "any", on_end = function() note "hold" end, activate = function(cast)
    cast:hold("Grip", cast.target)
    cast:wait(4)
  end }
  ability "Watch" { trigger = "granted", on_end = function() note "watch" end,
    activate = function(cast) cast:wait(math.huge) end }
  ability "Meteor" { target = "point", cooldown = 2, activate = function(cast)
    local before = cast.point
    cast:wait(1)
    cast:summon(nil, { name = "crater" .. cast.params.n, position = cast.point })
    world.params.before = before.x
  end }
]]

local function new_world()
  local world = gasket.world()
  assert(world:load_rules("rules.lua", RULES))
  world:on("error", error)
  return world
end

local function at(x, y, z)
  return { x, y, z or 0 }
end

describe("a hand-over", function()
  local home, away, hero, foe
  before_each(function()
    home, away = new_world(), new_world()
    hero = home:spawn(
      nil,
      { name = "hero", team = "a", position = { 0, 0 }, abilities = { "Hold", "Watch", "Meteor" } }
    )
    foe = home:spawn(nil, { team = "b", position = { 10, 0 }, abilities = { "Hold" } })
  end)

  it("ends a group's missiles, casts and effects in the new world alone", function()
    hero:apply "Bomb"
    hero:launch("Shell", { 30, 0 })
    hero:activate("Hold", { target = foe })
    home:update(1)
    local gone, group = 0, hero:group()
    home:on("destroyed", function()
      gone = gone + 1
    end)
    local far = away:spawn(nil, { team = "b", position = { 130, 7 } })
    assert(away:import(home:export(group), { offset = { 100, 7 } }))
    home:withdraw(group)
    assert.equal(2, gone)
    assert.is_false(hero:valid())
    assert.is_false(foe:has "State.Held")
    assert.equal(1000, foe:get "health")
    local p = home.params
    assert.same({ grip = 1 }, { grip = p.grip, p.bomb, p.shell, p.hold, p.watch })
    away:update(5)
    assert.equal(990, far:get "health")
    assert.same({ 1, 1, 1 }, { away.params.bomb, away.params.shell, away.params.hold })
  end)

  it("runs no handler for what one member holds on another, in either order", function()
    for _, reversed in ipairs { false, true } do
      local owner = home:spawn(nil, { abilities = { "Hold" } })
      local pet = owner:summon(nil)
      owner:activate("Hold", { target = pet })
      home:withdraw(reversed and { pet, owner } or { owner, pet })
      assert.is_nil(home.params.grip)
    end
  end)

  it("tells listeners a withdrawal from a destruction", function()
    local heard = {}
    home:on("destroyed", function(_, withdrawn)
      heard[#heard + 1] = withdrawn or false
    end)
    hero:withdraw()
    foe:destroy()
    assert.same({ true, false }, heard)
  end)

  if _VERSION >= "Lua 5.4" then
    it("closes a script's variables in the new world alone", function()
      local text = [[ability "Guard" { activate = function(cast)
        local _ <close> = setmetatable({}, { __close = function() world.params.shut = true end })
        cast:wait(1)
      end }]]
      assert(home:load_rules("guard.lua", text) and away:load_rules("guard.lua", text))
      hero:grant "Guard"
      hero:activate "Guard"
      assert(away:import(home:export { hero }))
      home:withdraw { hero }
      away:update(1)
      assert.is_nil(home.params.shut)
      assert.is_true(away.params.shut)
    end)
  end

  it("passes over members that have gone since the export", function()
    hero:launch("Shell", { 1, 0 })
    local group = hero:group()
    home:update(1)
    home:withdraw(group)
    assert.same({ foe }, home:entities())
  end)

  it("runs at a logout only the handlers of what a record leaves behind", function()
    hero:apply "Bomb"
    hero:activate("Hold", { target = foe })
    foe:activate("Hold", { target = hero })
    local record = hero:export()
    hero:withdraw()
    local p = home.params
    assert.same({ grip = 2, hold = 1 }, { grip = p.grip, hold = p.hold, p.bomb, p.watch })
    assert(home:import(record))
    home:update(3)
    assert.equal(1, home.params.bomb)
  end)

  it("puts a gliding leader exactly at a position, with the rest around it", function()
    hero:summon(nil, { name = "pet", position = { 3, 4 } })
    hero:glide(4, 0, 2)
    home:update(0.5)
    local arrived = assert(away:import(home:export(hero:group()), { position = { 50, 60, 2 } }))
    assert.same(at(50, 60, 2), { arrived:position() })
    assert.same(at(52, 64, 2), { away:find("pet"):position() })
    assert.same({ arrived }, away:select { around = { 50, 60, 2 }, radius = 1 })
    away:update(2)
    assert.same(at(53, 60, 2), { arrived:position() })
  end)

  it("moves the points of casts and of queued activations", function()
    hero:activate("Meteor", { point = { 5, 5 }, params = { n = 1 } })
    hero:queue("Meteor", { point = { 6, 6 }, params = { n = 2 }, window = 5 })
    home:update(0.5)
    assert(away:import(home:export(hero:group()), { offset = { 100, 0 } }))
    away:update(4)
    assert.same(at(105, 5), { away:find("crater1"):position() })
    assert.same(at(106, 6), { away:find("crater2"):position() })
  end)

  it("moves a record, and where its effects came from", function()
    hero:launch("Dart", foe)
    home:update(2)
    local arrived = assert(away:import(foe:export(), { position = { 110, 0 } }))
    assert.same(at(110, 0), { arrived:position() })
    away:update(5)
    assert.near(110, away.params.from, 1e-6)
  end)

  it("gives a position to one that had none", function()
    local arrived = assert(away:import(home:spawn():export(), { position = { 1, 2 } }))
    assert.same(at(1, 2), { arrived:position() })
  end)

  it("refuses a place that is unclear or out of the world, and adds nobody", function()
    local bytes = home:export { hero, foe }
    assert.error_matches(function()
      away:import(bytes, { position = { 0, 0 }, offset = { 1, 1 } })
    end, "not both")
    assert.error_matches(function()
      away:import(bytes, { offset = { 0 / 0, 1 } })
    end, "the offset must be finite")
    local arrived, cause = away:import(bytes, { position = { 1e12, 0 } })
    assert.is_nil(arrived)
    assert.matches("a point that has been moved", cause)
    assert.same({}, away:entities())
  end)
end)
