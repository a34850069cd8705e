-- What a game would write for itself: a table for each buff, a loop over them each step, and stats
-- that are cached and worked out again on a change. It has no tags, stacking or events.
local Unit = {}
Unit.__index = Unit

local function recompute(unit)
  local attack, buffs = unit.base_attack, unit.buffs
  for i = 1, #buffs do
    attack = attack + buffs[i].kind.attack
  end
  unit.attack = attack
end

local function hurt(unit, damage)
  local health = unit.health - damage
  unit.health = health > 0 and health or 0
end

function Unit:get(stat)
  return self[stat]
end

function Unit:apply(kind)
  if not kind.duration then
    return hurt(self, kind.damage)
  end
  local buff = { kind = kind, left = kind.duration, to_tick = kind.period }
  self.buffs[#self.buffs + 1] = buff
  recompute(self)
  return buff
end

function Unit:remove(buff)
  local buffs = self.buffs
  for i = #buffs, 1, -1 do
    if buffs[i] == buff then
      buffs[i] = buffs[#buffs]
      buffs[#buffs] = nil
      return recompute(self)
    end
  end
end

local plain = {}

function plain.unit(health)
  return setmetatable({ health = health, base_attack = 10, attack = 10, buffs = {} }, Unit)
end

function plain.update(units, dt)
  for u = 1, #units do
    local unit = units[u]
    local buffs = unit.buffs
    for i = #buffs, 1, -1 do
      local buff = buffs[i]
      buff.left = buff.left - dt
      if buff.to_tick then
        buff.to_tick = buff.to_tick - dt
        if buff.to_tick <= 1e-7 then
          buff.to_tick = buff.to_tick + buff.kind.period
          hurt(unit, buff.kind.damage)
        end
      end
      if buff.left <= 0 then
        unit:remove(buff)
      end
    end
  end
end

return plain
