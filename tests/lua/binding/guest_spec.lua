-- Gasket shares a Lua state with its host, whose hooks, profiler and globals must go on working.
local child = require "tests.lua.support.child"
local support = require "tests.lua.binding.support"
local worlds = require "tests.lua.support.worlds"

local function in_child(name)
  return child.run({ megabytes = 2000, seconds = 20 }, "tests/lua/binding/hosts.lua", name)
end

-- The lines that a debugger sees while `fn` runs.
local function lines_seen(fn)
  local seen = {}
  if jit then
    jit.flush()
  end
  debug.sethook(function(_, line)
    seen[debug.getinfo(2, "S").short_src:match "[^/]*$" .. ":" .. line] = true
  end, "l")
  fn()
  debug.sethook()
  return seen
end

local function here()
  return "guest_spec.lua:" .. debug.getinfo(2, "l").currentline
end

describe("a debugger", function()
  it("stops in rule files as they load, in scripts after a wait, and in hooks", function()
    local world = worlds.new()
    local seen = lines_seen(function()
      assert(
        world:load_rules(
          "rules.lua",
          support.script "cast:wait(1)\ncast:apply('Tick')"
            .. "\neffect 'Tick' { instant = function(fx)\nfx:change('gold', 1)\nend }"
        )
      )
      world:spawn(nil, { abilities = "Act" }):activate "Act"
      world:update(1)
    end)
    assert.same(
      { true, true, true },
      { seen["rules.lua:2"], seen["rules.lua:8"], seen["rules.lua:11"] }
    )
  end)

  it("stops in the host's listeners and definitions, from when it is attached", function()
    local world, places = worlds.new(support.BASICS), {}
    world:on("attribute", function()
      places.listener = here()
    end)
    world:define("effect", "Own", {
      instant = function(fx)
        places.definition = here()
        fx:change("gold", 1)
      end,
    })
    local entity = world:spawn()
    entity:apply "Own"
    local seen = lines_seen(function()
      entity:apply "Own"
    end)
    assert.same({ true, true }, { seen[places.listener], seen[places.definition] })
    seen[places.listener] = nil
    entity:apply "Own"
    assert.is_nil(seen[places.listener])
  end)
end)

describe("the host's Lua state", function()
  it("keeps its count hook going", function()
    assert.equal("true\n", in_child "count_hook")
  end)

  it("may have strict globals, and no debug library", function()
    assert.equal('3 changed: attribute "b"\n', in_child "strict")
  end)

  if jit then
    it("has LuaJIT compile a rule file's loops", function()
      assert.equal("rules.lua\n", in_child "compiled")
    end)

    it("keeps LuaJIT from compiling `next`, which some of its builds get wrong", function()
      assert.equal("true 0\n", in_child "compiled_next")
    end)
  end

  it("keeps its functions' upvalues to itself", function()
    assert.equal("0\n", in_child "secret_upvalue")
  end)

  it("may hide the jit table", function()
    assert.equal("stopped\n", in_child "hidden_jit")
  end)

  it("may have a stack of 128 KiB, even if a hook calls itself", function()
    local caps = { megabytes = 2000, seconds = 20, stack_kilobytes = 128 }
    local each = "%s keeps calling itself\nerror\n"
    assert.equal(
      each:rep(3):format("can_activate", "can_activate", "cooldown"),
      child.run(caps, "tests/lua/binding/hosts.lua", "recursion")
    )
  end)

  local with_signals = child.on_windows and pending or it
  with_signals("gets Ctrl-C that comes while rule code runs", function()
    assert.equal("false interrupted!\n", in_child "interrupt")
  end)
end)
