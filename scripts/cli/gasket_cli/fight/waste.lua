-- Overkill, overhealing and refused casts, as one fight and a batch both show them.
local text = require("gasket_cli.base.text")

local waste = {}

---@param counts table<string, table<string, number>> by ability and cause
---@param runs number
---@return { ability: string, reason: string, attribute?: string, count: number }[]
function waste.refusals(counts, runs)
  local list = {}
  for _, ability in ipairs(text.sorted_keys(counts)) do
    for _, cause in ipairs(text.sorted_keys(counts[ability])) do
      list[#list + 1] = {
        ability = ability,
        reason = cause:match("^%S+"),
        attribute = cause:match(" (.*)"),
        count = counts[ability][cause] / runs,
      }
    end
  end
  return list
end

---@param fighters table[]
---@return string[] measures those of shielding, overkill and overhealing that anyone has
function waste.measures(fighters)
  local measures = {}
  for _, measure in ipairs({ "shielding", "overkill", "overhealing" }) do
    for _, fighter in ipairs(fighters) do
      if (fighter[measure] or 0) > 0 then
        measures[#measures + 1] = measure
        break
      end
    end
  end
  return measures
end

return waste
