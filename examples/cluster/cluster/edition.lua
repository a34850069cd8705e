-- A `gasket.rules` that runs a numbered edition of the rule files.
local gasket = require "gasket"

---@class cluster.Edition
---@field number integer 0 until it has files.
---@field files table<string, string> Texts by path. "rules.lua" is loaded, and requires the rest.
---@field rules gasket.Rules
local Edition = {}
Edition.__index = Edition

---@param host? table
---@return cluster.Edition
function Edition.new(host)
  local self = setmetatable({ number = 0, files = {} }, Edition)
  local function read(path)
    return self.files[path], not self.files[path] and "it was not published" or nil
  end
  self.rules = gasket.rules { read = read, host = host }
  return self
end

---Moves every world on to other files, or raises. No world may refuse: the router has checked.
---@param number integer
---@param files table<string, string>
function Edition:adopt(number, files)
  self.files = files
  local report, message
  if self.number == 0 then
    report, message = self.rules:load_rules "rules.lua"
  else
    report, message = self.rules:reload { force = true }
  end
  local refusal = report and report.refused and report.refused[1]
  if report == nil or refusal then
    error(refusal and refusal.message or message, 0)
  end
  self.number = number
end

---A save that has every attribute. Rules that can restore it take nothing from any player.
---@return string
function Edition:sample()
  local world = gasket.world { rules = self.rules }
  local e = world:spawn()
  for _, attribute in ipairs(self.rules:definitions "attribute") do
    e:add_attribute(attribute.name)
  end
  local bytes = world:save()
  world:close()
  return bytes
end

---@param sample string
---@return string? cause
function Edition:loses(sample)
  local world = gasket.world { rules = self.rules }
  local report, cause = world:restore(sample)
  world:close()
  return not report and tostring(cause) or nil
end

return Edition
