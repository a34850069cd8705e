-- The chat commands.
---@class luanti.Mod
local mod = ...
local world, message = mod.world, mod.text.message

---What players may ask about themselves. The engine tells their clients these anyway.
local OPEN = { speed = true, jump = true, gravity = true, health = true, max_health = true }

core.register_privilege("gasket", {
  description = "Can reload Gasket's rules, and explain any player's attributes",
  give_to_singleplayer = true,
})

core.register_chatcommand("gasket_reload", {
  description = "Read every mod's rule files again",
  privs = { gasket = true },
  func = function()
    local report, problem = world:reload()
    if report == nil then
      return false, message("The old rules are still running.\n" .. problem)
    end
    mod.absent.remember()
    return true, report and message(report) or "No rule file has changed."
  end,
})

core.register_chatcommand("gasket_explain", {
  params = "<attribute> [<player>]",
  description = "Show where a value such as speed comes from",
  func = function(caller, words)
    local attribute, name = words:match "^%s*(%S+)%s*(%S*)%s*$"
    if not attribute then
      return false
    end
    name = name == "" and caller or name
    if not (name == caller and OPEN[attribute] or core.check_player_privs(caller, "gasket")) then
      return false, "That needs the gasket privilege."
    end
    local body = mod.bodies.of(core.get_player_by_name(name))
    if not body then
      return false, message(name .. " is not online.")
    end
    local ok, result = pcall(body.entity.explain, body.entity, attribute)
    return ok, message(ok and ("%s of %s: %s"):format(attribute, name, result.text) or result)
  end,
})
