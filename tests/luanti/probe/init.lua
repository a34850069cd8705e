-- Plays one session of the file that the setting `probe` names, with a real client as its player.
local folder = core.get_modpath "probe"
gasket.register_rules "rules.lua"

core.register_node("probe:floor", {})
core.register_node("probe:embers", { walkable = false, damage_per_second = 3 })
core.register_entity("probe:rat", { initial_properties = { hp_max = 10, static_save = false } })

core.register_entity("probe:cow", {
  initial_properties = { hp_max = 30 },
  on_activate = function(self, data)
    gasket.attach(self.object, data)
  end,
  get_staticdata = function(self)
    return gasket.record(self.object)
  end,
})
core.register_entity("probe:goat", {
  initial_properties = { hp_max = 30 },
  on_activate = function(self, data)
    self.entity = gasket.attach(self.object, data ~= "" and gasket.world:import(data) or nil)
  end,
  get_staticdata = function(self)
    return self.entity:export()
  end,
})

function core.calculate_knockback()
  return 0
end

local t = { NAME = "ann", storage = core.get_mod_storage(), folder = folder }

function t.equal(expected, actual)
  local close = type(expected) == "number"
    and type(actual) == "number"
    and math.abs(expected - actual) < 1e-5
  if not (close or expected == actual) then
    error(("expected %s, but got %s"):format(dump(expected), dump(actual)), 2)
  end
end

function t.contains(part, text)
  if not tostring(text):find(part, 1, true) then
    error(("%q is not in %s"):format(part, dump(text)), 2)
  end
end

-- This mod's steps come before Gasket's, so the next one sees what that has written.
t.step = coroutine.yield

function t.wait_for(condition)
  local deadline = os.time() + 30
  while not condition() do
    assert(os.time() < deadline, "it never happened")
    t.step()
  end
  return condition()
end

function t.player()
  local player = t.wait_for(function()
    return core.get_player_by_name(t.NAME)
  end)
  t.step()
  return player, gasket.entity(player)
end

-- From this file, so that the test's own has not read it.
function t.speed()
  t.step()
  local speed = core.get_player_by_name(t.NAME):get_physics_override().speed
  return speed
end

-- The client comes back by itself.
function t.log_out_and_in(while_away)
  local gone = false
  core.register_on_leaveplayer(function(player)
    gone = true
    if while_away then
      while_away(player)
      while_away = nil
    end
  end)
  core.disconnect_player(t.NAME)
  t.wait_for(function()
    return gone
  end)
  return t.player()
end

function t.mobs(kind)
  local found = {}
  for _, mob in pairs(core.luaentities) do
    found[#found + 1] = mob.name == "probe:" .. kind and mob.object:get_pos() and mob.object or nil
  end
  return found
end

function t.hud(player)
  for id = 0, 20 do
    local element = player:hud_get(id)
    if element and element.name == "gasket:effects" then
      return element.text
    end
  end
end

-- Goes through the engine's handler, which checks privileges. Returns the answer.
function t.say(message)
  local send, answers = core.chat_send_player, {}
  core.chat_send_player = function(name, text)
    answers[#answers + 1] = text
    send(name, text)
  end
  for _, handler in ipairs(core.registered_on_chat_messages) do
    handler(t.NAME, message)
  end
  core.chat_send_player = send
  return table.concat(answers, "\n")
end

function t.drink(player, potion)
  local name = "gasket_potions:" .. potion
  return core.registered_items[name].on_use(ItemStack(name .. " 2"), player):get_count()
end

local name = core.settings:get "probe"
local session = coroutine.create(assert(loadfile(("%s/%s.lua"):format(folder, name)))(t))
core.register_globalstep(function()
  if coroutine.status(session) == "dead" then
    return
  end
  local ok, result = coroutine.resume(session)
  if not ok then
    error(debug.traceback(session, result), 0)
  elseif coroutine.status(session) == "dead" then
    core.log("action", "probe passed: " .. name)
    if result ~= "stay" then
      core.request_shutdown()
    end
  end
end)
