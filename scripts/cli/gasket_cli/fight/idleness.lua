-- Times how long a fighter is free to act and has nothing to use. It goes by the refusals that its
-- looks meet anyway.
local idleness = {}

-- What a stun gives, or a pause that the rules make for themselves.
local BARS = { blocked = true, requires = true }
-- Any other step waits on conditions: its own, its ability's, or having a target.
local WAITS = { cooldown = true, cost = true, range = true }

---Starts or stops a fighter's idle time. A global cooldown puts off the start.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param is_idle boolean
function idleness.set(fight, fighter, is_idle)
  local mind = fighter.mind
  if not mind or is_idle == (mind.idle_from ~= nil) then
    return
  end
  mind.is_judged = false
  local now = fight.world:time()
  if mind.idle_from then
    local stats = fight.stats:of(fighter)
    stats.idle = (stats.idle or 0) + math.max(now - mind.idle_from, 0)
  end
  mind.idle_from = is_idle and math.max(now, mind.paused_until or 0) or nil
end

---For a fighter who found no step to use.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
function idleness.judge(fight, fighter)
  local steps, barred, free = fighter.mind.steps or {}, false, false
  for index = 1, #steps do
    local reason = steps[index].refused
    if reason == "active" then
      barred, free = true, false
      break
    end
    barred, free = barred or BARS[reason], free or reason and not BARS[reason] or false
  end
  local is_idle = #steps > 0 and (free or not barred)
  idleness.set(fight, fighter, is_idle)
  fighter.mind.is_judged = true
  if is_idle and fight.recorder.detailed then
    local stats = fight.stats:of(fighter)
    stats.waited_on = stats.waited_on or {}
    for _, step in ipairs(steps) do
      stats.waited_on[WAITS[step.refused] and step.refused or "conditions"] = true
    end
  end
end

---For a fighter who has just used a step.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param step gasket_cli.Step
function idleness.act(fight, fighter, step)
  idleness.set(fight, fighter, false)
  local me = fighter.entity --[[@as gasket.Entity]]
  if step.has_pause and me:valid() then
    local ability = me:ability(step.name, step.unaimed)
    local seconds, rate = ability and ability.global_cooldown or 0, me:rate()
    fighter.mind.paused_until = fight.world:time() + (rate > 0 and seconds / rate or seconds)
  end
end

return idleness
