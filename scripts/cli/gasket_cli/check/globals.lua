-- Warnings about globals that scripts name, which would be found nil only when that line runs.
local private = rawget(require("gasket"), "_private")

---@param world gasket.World with its rules loaded
---@param sources gasket_cli.Sources
---@param scenario? gasket_cli.Scenario
---@return gasket_cli.Mistake[]
return function(world, sources, scenario)
  local warnings = {}
  local function search(path, source, environment, may_assign)
    for _, found in ipairs(private.unset_globals(source, environment, may_assign)) do
      warnings[#warnings + 1] = { file = path, line = found.line, message = found.message }
    end
  end
  for _, path in ipairs(world:rule_files()) do
    for name, source in pairs(sources:scripts(path)) do
      search(name, source, private.globals_of(world))
    end
  end
  if scenario then
    search(scenario.path, sources.texts[scenario.path], scenario.environment, true)
  end
  return warnings
end
