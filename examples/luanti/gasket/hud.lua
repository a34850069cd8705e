-- Lists a player's effects at the right of the screen.
---@class luanti.Mod
local mod = ...
local hud = {}
mod.hud = hud

local MOST_LINES, MOST_TITLE_BYTES = 12, 60

---@param effect gasket.Effect
---@return string?
local function line_of(effect)
  local data = assert(mod.world:definition("effect", effect.name)).data
  data = type(data) == "table" and data or {}
  if data.hidden or not effect.active then
    return nil
  end
  local line = mod.text.line(effect.params.title or data.title or effect.name, MOST_TITLE_BYTES)
  if effect.stacks > 1 then
    line = ("%s x%d"):format(line, effect.stacks)
  end
  if effect.remaining < math.huge then
    local seconds = math.ceil(effect.remaining)
    line = ("%s %.0f:%02d"):format(line, math.floor(seconds / 60), seconds % 60)
  end
  return line
end

---@param player luanti.Object
---@return integer id
local function add_element(player)
  return player:hud_add {
    [core.features.hud_def_type_field and "type" or "hud_elem_type"] = "text",
    name = "gasket:effects",
    position = { x = 1, y = 0.3 },
    offset = { x = -12, y = 0 },
    alignment = { x = -1, y = 1 },
    number = 0xffffff,
    text = "",
  }
end

---@param body luanti.Body
function hud.write(body)
  if not (body.name and mod.bodies.is_whole(body)) then
    return
  end
  local lines = {}
  for _, effect in ipairs(body.entity:effects()) do
    lines[#lines + 1] = line_of(effect)
  end
  local text = mod.text.join(lines, MOST_LINES)
  body.hud = body.hud or { id = add_element(body.object), text = "" }
  if text ~= body.hud.text then
    body.hud.text = text
    body.object:hud_change(body.hud.id, "text", text)
  end
end
