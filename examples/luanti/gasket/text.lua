-- Makes text from rules and players safe to show.
---@class luanti.Mod
local mod = ...
local text = {}
mod.text = text

---One line, with nothing that a client or a terminal would read as a colour or a translation.
---@param value any
---@param most integer Bytes. The cut falls between characters.
---@return string
function text.line(value, most)
  local line = tostring(value):gsub("[%z\1-\31\127]", " ")
  if #line <= most then
    return line
  end
  return line:sub(1, most + 1):gsub("[^\128-\191][\128-\191]*$", "") .. "..."
end

---@param lines string[]
---@param most integer Lines. A packet's strings have a limit, past which the server stops.
---@return string
function text.join(lines, most)
  local rest = #lines > most and ("\nand %d more"):format(#lines - most) or ""
  return table.concat(lines, "\n", 1, math.min(#lines, most)) .. rest
end

---@param value any
---@return string
function text.message(value)
  local lines = {}
  for line in tostring(value):gmatch "[^\n]+" do
    lines[#lines + 1] = text.line(line, 500)
  end
  return text.join(lines, 20)
end

---@param level "error"|"warning"
---@param message string
function text.log(level, message)
  core.log(level, "[gasket] " .. text.message(message))
end
