-- Shows why a command could not do its work.
local json = require("gasket_cli.base.json")
local terminal = require("gasket_cli.base.terminal")

---@param problem gasket_cli.Failure
---@param options { json?: boolean }
return function(problem, options)
  terminal.mistakes("stderr", problem.mistakes)
  if options.json then
    json.print({ mistakes = problem.mistakes })
  end
end
