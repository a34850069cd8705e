-- Hosts that do something to their Lua state, each run in a process of its own by guest_spec.lua.
local hosts = {}

local function world_with(script, host)
  local world = require("gasket").world { host = host }
  assert(
    world:load_rules("rules.lua", 'attribute "n" {} ability "A" { activate = ' .. script .. "}")
  )
  return world, world:spawn(nil, { abilities = "A", name = "e" })
end

function hosts.count_hook()
  if jit then
    jit.off()
  end
  local _, entity = world_with "function(cast) cast.owner:add_base('n', 1) end"
  local fired = 0
  debug.sethook(function()
    fired = fired + 1
  end, "", 1000)
  for _ = 1, 5000 do
    entity:activate "A"
  end
  print(fired >= 10)
end

function hosts.strict()
  rawset(_G, "debug", nil)
  package.loaded.debug = nil
  setmetatable(_G, {
    __index = function(_, name)
      error("no global " .. name)
    end,
  })
  local world, entity = world_with [[function(cast)
    local n = 0
    local function bump() n = n + 1 return n end
    while true do cast:wait(1) cast.owner:set_base("n", bump()) end
  end]]
  entity:activate "A"
  world:update(2)
  assert(world:restore(world:save()))
  world:update(1)
  assert(world:load_rules("more.lua", 'attribute "b" { base = 1 }'))
  local report = assert(world:load_rules("more.lua", 'attribute "b" { base = 2 }'))
  print(("%d %s"):format(world:find("e"):get "n", tostring(report)))
end

function hosts.secret_upvalue()
  local secret, seen = {}, 0
  local function trusted()
    return #secret
  end
  -- Whatever a call into C returns, the Lua code of a sandbox may come to see.
  debug.sethook(function()
    for slot = 1, math.huge do
      local name, value = debug.getlocal(2, slot)
      if not name then
        break
      elseif type(value) == "table" and rawequal(rawget(value, "secret"), secret) then
        seen = seen + 1
      end
    end
  end, "r")
  local world = require("gasket").world { host = { list = { trusted } } }
  assert(world:load_rules("rules.lua", 'attribute "n" { data = host.list[1] }'))
  debug.sethook()
  print(seen)
end

function hosts.hidden_jit()
  rawset(_G, "jit", nil)
  local world, entity = world_with "function() (function() while true do end end)() end"
  world:on("error", function(message)
    print(message:find "watchdog" and "stopped")
  end)
  entity:activate "A"
end

function hosts.interrupt()
  local host = {}
  function host.press()
    -- os.execute would ignore the signal while it waits.
    local shell = assert(io.popen "kill -INT $PPID")
    shell:close()
  end
  local world, entity = world_with("function() host.press() for _ = 1, 1e5 do end end", host)
  world:on("error", function() end)
  local ok, problem = pcall(function()
    entity:activate "A"
    world:update(1)
  end)
  print(tostring(ok) .. " " .. tostring(problem):match "%S+$")
end

function hosts.compiled()
  local files = {}
  jit.attach(function(what, _, fn)
    files[#files + 1] = what == "start" and debug.getinfo(fn, "S").short_src or nil
  end, "trace")
  local _, entity = world_with "function() local n = 0 for i = 1, 1e4 do n = n + i end end"
  entity:activate "A"
  print(table.concat(files, " "):match "rules.lua")
end

-- Prints whether any trace was compiled, and how many calls to LuaJIT's own `next` they have.
function hosts.compiled_next()
  local util, vmdef, traces, walks = require "jit.util", require "jit.vmdef", 0, 0
  jit.opt.start("hotloop=2", "hotexit=2")
  jit.attach(function(what, trace)
    for ref = 1, what == "stop" and util.traceinfo(trace).nins or 0 do
      local _, op, _, callee = util.traceir(trace, ref)
      local at = 6 * math.floor(op / 256)
      if vmdef.irnames:sub(at + 1, at + 5) == "CALLL" and vmdef.ircall[callee] == "lj_vm_next" then
        walks = walks + 1
      end
    end
    traces = traces + (what == "stop" and 1 or 0)
  end, "trace")
  for _ = 1, 20 do
    local _, entity = world_with "function() for _ in pairs { a = 1, b = 2 } do end end"
    entity:activate "A"
  end
  print(tostring(traces > 0) .. " " .. walks)
end

function hosts.recursion()
  for _, field in ipairs {
    "can_activate = function(e) return e:can_activate 'A' or e:can_activate 'A' end",
    "can_activate = function(e) return select(2, pcall(e.can_activate, e, 'A')) end",
    "cooldown = function(fx) return fx.source:ability('A').cooldown end",
  } do
    local world = require("gasket").world()
    assert(world:load_rules("rules.lua", "ability 'A' { " .. field .. " }"))
    world:on("error", function(message)
      print(message:match "[%w_]+ keeps calling itself")
    end)
    local _, reason = world:spawn(nil, { abilities = "A" }):activate "A"
    print(reason)
  end
end

hosts[arg[1]]()
