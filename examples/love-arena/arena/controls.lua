-- Turns keys and the mouse into an intent for each step.
local looks = require "arena.looks"

---@class arena.Controls
---@field held table<string, boolean>
---@field waiting table<integer, number> Seconds that each pressed slot goes on being tried.
---@field x number The point aimed at.
---@field y number
local Controls = {}
Controls.__index = Controls

-- A slot's number works as its key too.
Controls.SLOTS = {
  { key = "mouse1", label = "LMB" },
  { key = "mouse2", label = "RMB" },
  { key = "q", label = "Q" },
  { key = "e", label = "E" },
  { key = "f", label = "F" },
  { key = "space", label = "Space" },
}

local GRACE = 0.2 -- a press this long before a cooldown ends still counts

---@return arena.Controls
function Controls.new()
  return setmetatable({ held = {}, waiting = {}, x = 100, y = 0 }, Controls)
end

---@param key string
function Controls:press(key)
  self.held[key] = true
  for slot, binding in ipairs(Controls.SLOTS) do
    if key == binding.key or key == tostring(slot) then
      self.waiting[slot] = GRACE
    end
  end
end

---@param key string
function Controls:release(key)
  self.held[key] = nil
end

---@param x number
---@param y number
function Controls:aim(x, y)
  self.x, self.y = x, y
end

---@param key string
---@param other string
---@return integer
function Controls:either(key, other)
  return (self.held[key] or self.held[other]) and 1 or 0
end

---@param world gasket.World
---@param hero gasket.Entity
---@param dt number
---@return arena.Intent
function Controls:intent(world, hero, dt)
  local abilities, hotbar = {}, looks.of(world, "archetype", hero.archetype).hotbar
  for slot, binding in ipairs(Controls.SLOTS) do
    local name, waiting = hotbar[slot], self.waiting[slot] or 0
    local held = self:either(binding.key, tostring(slot)) == 1
    local wanted = waiting > 0 or (held and looks.of(world, "ability", name).repeats)
    self.waiting[slot] = waiting - dt
    if name and wanted and hero:can_activate(name) then
      abilities[#abilities + 1], self.waiting[slot] = name, 0
    end
  end
  return {
    right = self:either("d", "right") - self:either("a", "left"),
    down = self:either("s", "down") - self:either("w", "up"),
    x = self.x,
    y = self.y,
    abilities = abilities,
  }
end

return Controls
