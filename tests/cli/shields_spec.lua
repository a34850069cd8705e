local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

local RULES = [[
effect "Bubble" { duration = 60, absorb = { "health", amount = 25 } }
effect "Film" { duration = 60, absorb = { "health", amount = 4 } }
effect "First" { duration = 60, priority = 1, absorb = { "health", amount = 3 } }
effect "Fireproof" { duration = 60, absorb = { "health", amount = 50, context = "Fire" } }
effect "Refill" { duration = 60, stacking = { limit = 1 }, absorb = { "health", amount = 15 } }
effect "Brief" { duration = 1.5, absorb = { "health", amount = 90 } }
effect "Plate" { duration = 60,
  intercept = { health = function(fx, amount) return amount / 2 end } }
effect "Flame" { tags = "Fire", instant = { { "health", add = -7 } } }
effect "Twice" { instant = function(fx) fx:change("health", -3) fx:change("health", -3) end }
ability "Bless" { cooldown = 99, applies = "Bubble" }
]]

-- Ann jabs Bob for 10 at 1, 2, 3 and 4 seconds.
local function write(more)
  arena.write([[
fighter "Ann" { archetype = "Boxer" }
fighter "Bob" { archetype = "Boxer", team = "B" }
fighter "Cy" { archetype = "Boxer", team = "B", abilities = { "Bless" } }
at(1) { "Ann", apply = "Wound", target = "Bob", every = 1 }
]] .. more, "time_limit = 4.5", RULES)
end

local function gives(giver, effect, time)
  return ('at(%s) { "%s", apply = "%s", target = "Bob" }\n'):format(time or 0, giver, effect)
end

-- Bob's shielding, Cy's, and what Bob took.
local function figures(more)
  write(more)
  local entities = desk.json(0, "run scenario.lua").entities
  return { entities[2].shielding, entities[3].shielding, entities[2].taken }
end

describe("what shields absorb", function()
  before_each(desk.open)
  after_each(desk.close)

  it("is shown everywhere, for the giver and under its ability", function()
    write 'at(0) { "Cy", cast = "Bless", target = "Bob" }'
    local out = desk.squeeze(desk.run(0, "run scenario.lua --report run.html"))
    contains(out, "takes nothing from Ann's Wound (10 absorbed by Cy's Bubble)")
    contains(out, "takes 5 from Ann's Wound (5 absorbed by Cy's Bubble)")
    contains(out, "healing shielding")
    contains(desk.read "run.html", "25 absorbed")
    local soaks = {}
    for _, event in ipairs(desk.json(0, "run scenario.lua").events) do
      soaks[#soaks + 1] = event.shields
    end
    assert.equal(3, #soaks)
    assert.same({ { effect = "Bubble", ability = "Bless", source = "Cy", amount = 5 } }, soaks[3])
    local cy = desk.json(0, "sim scenario.lua --runs 2").versions[1].fighters[3]
    assert.same(
      { 25, "Bless", 25 },
      { cy.shielding, cy.abilities[1].name, cy.abilities[1].shielding }
    )
    contains(desk.squeeze(desk.run(0, "sim scenario.lua --runs 2")), "Cy Bless 1.0 - - - 25.0")
    local sweep = "sim scenario.lua --runs 2 --sweep Bubble.absorb.amount=9,18 --measure Cy.sps"
    assert.equal(4, desk.json(0, sweep).points[2].measures["Cy.sps"].value)
    contains(desk.run(0, "run scenario.lua --why --set Bob.health=15"), "Shields absorbed 25 more.")
  end)

  it("is shared by age, priority and context", function()
    assert.same({ 4, 25, 11 }, figures(gives("Bob", "Film") .. gives("Cy", "Bubble")))
    assert.same({ 7, 3, 30 }, figures(gives("Bob", "Bubble", 3.5) .. gives("Cy", "First", 3.6)))
    assert.same(
      { 7, 25, 15 },
      figures(gives("Bob", "Fireproof") .. gives("Cy", "Bubble") .. gives("Ann", "Flame", 0.5))
    )
    assert.same(
      { 4, 25, 17 },
      figures(gives("Bob", "Film") .. gives("Cy", "Bubble") .. gives("Ann", "Twice"))
    )
  end)

  it("leaves out armour, and what was left as a shield ran out", function()
    assert.same({ 0, 20, 0 }, figures(gives("Bob", "Plate") .. gives("Cy", "Bubble")))
    assert.same({ 0, 4, 16 }, figures(gives("Bob", "Plate") .. gives("Cy", "Film")))
    assert.same({ 0, 10, 30 }, figures(gives("Cy", "Brief")))
  end)

  it("follows a refill", function()
    local refills = gives("Cy", "Refill") .. gives("Cy", "Refill", 1.5)
    assert.same({ 0, 25, 15 }, figures(refills))
    assert.same({ 0, 20, 0 }, figures(gives("Bob", "Plate") .. refills))
  end)
end)
