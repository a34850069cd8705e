local check = require "tests.lua.support.check"
local page = require "tests.lua.support.page"
local worlds = require "tests.lua.support.worlds"

describe("the equipment example", function()
  it("shows items replacing one another, a live party bonus and a bound field", function()
    local lines = page.run_program "examples/equipment/main.lua"
    check.contains(table.remove(lines, 7), "40", "weapon", "25%", "Party", "75")
    assert.same({
      "Unarmed                    attack 20, health 60/100, speed 100",
      "Dagger, equipped twice     attack 24, health 60/100, speed 110",
      "Maul in its place          attack 40, health 60/100, speed 80",
      "Girdle of strength         attack 60, health 90/150, speed 80",
      "Joins the party            attack 66, health 90/150, speed 80",
      "The captain lifts a banner attack 75, health 90/150, speed 80",
      "Lamed, and drops it all    attack 25, health 60/100, speed 70",
    }, lines)
  end)
end)

describe("the card battle", function()
  it("is won by either side, with the health that the log accounts for", function()
    local wins = {}
    for seed = 1, 30 do
      local lines = page.run_program("examples/card-battle/main.lua", tostring(seed))
      local health = { Knight = 48, Rogue = 40 }
      for _, line in ipairs(lines) do
        local name, lost = line:match "(%a+) loses (%d+)"
        if name then
          health[name] = health[name] - tonumber(lost)
        end
      end
      local winner, left = lines[#lines]:match "^(%a+) wins with (%d+)"
      assert.same({ Knight = 0, Rogue = 0, [winner] = tonumber(left) }, health)
      wins[winner] = true
    end
    assert.same({ Knight = true, Rogue = true }, wins)
  end)

  it("counts block, poison and weakness in the turns of whoever holds them", function()
    local world = worlds.new(page.read "examples/card-battle/rules.lua")
    local knight, rogue = world:spawn "Knight", world:spawn "Rogue"
    knight:activate("Bash", { target = rogue })
    knight:activate "Defend"
    check.refused("cost", knight:activate "Defend")
    rogue:advance(1)
    for _, card in ipairs { "Slash", "Slash", "Envenom" } do
      assert(rogue:activate(card, { target = knight }))
    end
    assert.same({ 47, 31 }, { knight:get "health", rogue:get "health" })
    for _, health in ipairs { 44, 42, 41, 41 } do
      knight:advance(1)
      assert.same({ health, 3 }, { knight:get "health", knight:get "energy" })
    end
    assert.equal(0.5, rogue:get "might")
    rogue:advance(1)
    assert.equal(1, rogue:get "might")
  end)
end)
