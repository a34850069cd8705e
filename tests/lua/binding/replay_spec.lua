-- A rebuilt script must be where the live one was.
local helpers = require "tests.lua.saving.helpers"
local worlds = require "tests.lua.support.worlds"

local function start(rules, options)
  local world = worlds.new(rules, options)
  world:spawn(nil, { name = "me", abilities = { "Act" } }):activate "Act"
  return world
end

describe("a replayed cast", function()
  it("has a budget for each stretch between waits, as it had live", function()
    local world = start(
      [[attribute "done" {}
      ability "Act" { activate = function(cast)
        for _ = 1, 20 do for _ = 1, 20000 do end cast:wait(1) end
        cast.owner:set_base("done", 1)
      end }]],
      { budget = 100000 }
    )
    world:update(15)
    assert(world:restore(world:save()))
    world:update(10)
    assert.equal(1, world:find("me"):get "done")
  end)

  it("follows renamed effects and redirected tags, in a reload and from a save", function()
    local function rules(effect, tag, more)
      return ([[attribute "health" { base = 100 } %s
        effect "%s" { %s instant = { { "health", add = -10 } } }
        ability "Act" { activate = function(cast)
          local effect, tag = "%s", "%s"
          cast:apply(effect) cast:wait_event(tag, 1) cast:wait_event(tag) cast:apply(effect)
        end }]]):format(more[1], effect, more[2], effect, tag)
    end
    local renamed =
      rules("Blow", "Go", { 'tags { "Go", redirects = { Now = "Go" } }', 'renamed_from = "Hit",' })
    local world = start(rules("Hit", "Now", { "", "" }))
    world:update(2)
    local restored = helpers.moved(world, renamed)
    assert(world:load_rules("rules.lua", renamed))
    for _, changed in ipairs { world, restored } do
      changed:find("me"):send "Go"
      assert.equal(80, changed:find("me"):get "health")
    end
  end)

  it("sees a host's table as the live script did", function()
    for _, restores in ipairs { false, true } do
      local spot = { at = { x = 1.0 } }
      local world = start(
        [[ability "Act" { activate = function(cast)
        local spot = host.spot()
        cast:wait(1)
        cast.owner:add_tag("Lane" .. spot.at.x)
      end }]],
        { host = {
          spot = function()
            return spot
          end,
        } }
      )
      assert(not restores or world:restore(world:save()))
      spot.at.x = 50
      world:update(1)
      assert.same({ "Lane1" }, world:find("me"):tags())
    end
  end)
end)
