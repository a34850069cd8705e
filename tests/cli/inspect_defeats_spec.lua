local arena = require "tests.cli.support.arena"
local desk = require "tests.cli.support.desk"
local inspection = require "tests.cli.support.inspection"

local RULES = [[
effect "Yield" { duration = 1, grants = "State.Down" }
effect "Crush" { instant = { { "health", add = -100 } } }
]]

local function inspect(body, settings, health)
  arena.write(body, settings, RULES)
  return inspection { file = desk.folder .. "/scenario.lua", health = health }
end

local function story_of_death(seen)
  local lines = {}
  local death = seen:get("log", { kinds = "death" }).rows[1]
  for _, step in ipairs(seen:get("story", { event = death.event }).steps) do
    lines[step.role] = step.text
  end
  return lines
end

describe("the inspector, with a scenario's `defeated`,", function()
  before_each(desk.open)
  after_each(desk.close)

  it("has a fighter die of the blow after which the function held", function()
    local seen = inspect(arena.ONE_SIDED, 'defeated = function(e) return e:get "health" <= 70 end')
    assert.same({ "2 Bob dies from Ann's Jab" }, seen:lines { kinds = "death" })
    local story = story_of_death(seen)
    assert.same({ "Ann casts Jab on Bob", "Bob dies from Ann's Jab" }, { story.cast, story.event })
    assert.matches("^Bob takes 10", story.cause)
  end)

  it("goes by a tag each time, in its place, and not by health", function()
    local body = [[
fighter "Ann" { archetype = "Boxer" }
fighter "Bob" { archetype = "Boxer", team = "B" }
fighter "Cy" { archetype = "Boxer", team = "B" }
at(1) { "Ann", apply = "Crush", target = "Cy" }
at(2) { "Ann", apply = "Wound", target = "Ann" }
at(2) { "Ann", apply = "Yield", target = "Bob", every = 2 }
at(2) { "Cy", apply = "Wound", target = "Ann" }
]]
    local settings = 'defeated = "State.Down", time_limit = 5'
    local seen = inspect(body, settings)
    assert.same({ "2 Bob dies", "4 Bob dies" }, seen:lines { kinds = "death" })
    assert.equal("2 Bob dies", seen:lines({ kinds = "damage,death" })[3])
    assert.matches("^Bob gains Yield", story_of_death(seen).cause)
    assert.same(
      { "1 Cy dies from Ann's Crush" },
      inspect(body, settings, "health"):lines { kinds = "death" }
    )
  end)

  it("shows a defeat that time alone brought", function()
    local seen = inspect(
      'fighter "Ann" { archetype = "Boxer" }\nfighter "Bob" { archetype = "Boxer" }',
      'defeated = function(e) return e.name == "Bob" and fight.world:time() >= 1.5 end'
    )
    assert.same({ "1.5 Bob dies" }, seen:lines { kinds = "death" })
    assert.same({ event = "Bob dies" }, story_of_death(seen))
  end)
end)
