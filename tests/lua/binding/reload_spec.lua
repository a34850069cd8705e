local check = require "tests.lua.support.check"
local support = require "tests.lua.binding.support"
local worlds = require "tests.lua.support.worlds"

local OLD = [[cast:apply("Hit") host.log("hit for 10") cast:wait(2) host.log("old")]]

for _, dropped in ipairs { false, true } do
  describe("a reload with coroutines " .. (dropped and "dropped" or "kept"), function()
    local function reload_mid_wait(body)
      local world, actor, log = support.actor(OLD)
      if dropped then
        world:_always_replay()
      end
      actor:activate "Act"
      world:update(1)
      log:take()
      local report = assert(world:load_rules("rules.lua", support.script(body)))
      local unreplayable = #world:unreplayable()
      world:update(1)
      assert.equal(90, actor:get "health")
      return log:take(), unreplayable, world, report
    end

    it("moves a cast to the new code, whatever the amounts", function()
      local lines, unreplayable = reload_mid_wait [[
        cast:apply("Hit", cast.owner, { params = { amount = 50 } }) host.log("hit for 50")
        cast:wait(9) host.log("new")]]
      assert.same({ "new" }, lines)
      assert.equal(0, unreplayable)
    end)

    for name, body in pairs {
      ["calls another name"] = [[cast:apply("Buff") host.log("a b") cast:wait(2)]],
      ["makes one call more"] = [[cast:apply("Hit") host.log("a b") world:time() cast:wait(2)]],
      ["waits another way"] = [[cast:apply("Hit") host.log("a b") cast:wait_event("Go")]],
      ["returns early"] = [[cast:apply("Hit")]],
      ["fails"] = [[error("broken")]],
      ["loops for ever"] = [[while true do end]],
      ["hides a mismatch in pcall"] = [[pcall(world.time, world) host.log("a b") cast:wait(2)]],
    } do
      it("finishes on the old code if the new " .. name, function()
        local lines, unreplayable, world, report = reload_mid_wait(body)
        assert.same({ "old" }, lines)
        assert.equal(1, unreplayable)
        worlds.reported(world, "Act", "not replayable")
        check.contains(report.warnings[1], "Act", "old")
      end)
    end
  end)
end

describe("reloading", function()
  it("lets go of the old functions", function()
    local world = worlds.new()
    local function load(version)
      local body = ("local big = %q cast:wait(#big)"):format(("x"):rep(20000) .. version)
      assert(world:load_rules("rules.lua", support.script(body)))
      support.collect()
      return collectgarbage "count"
    end
    load(1)
    local before = load(2)
    for version = 3, 40 do
      load(version)
    end
    assert.is_true(load(41) - before < 200)
  end)

  it("keeps a defined ability's script when a second definition is refused", function()
    local world, log = worlds.logged(support.BASICS)
    local function says(word)
      return {
        activate = function()
          log.add(word)
        end,
      }
    end
    world:define("ability", "Say", says "first")
    local ok, defined = pcall(world.define, world, "ability", "Say", says "second")
    assert.is_falsy(ok and defined)
    world:spawn(nil, { abilities = { "Say" } }):activate "Say"
    assert.same({ "first" }, log:take())
  end)
end)
