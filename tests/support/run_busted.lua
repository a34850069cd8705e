-- Starts busted on whichever Lua runs this file.
require("tests.support.stand_ins")
if _VERSION == "Lua 5.5" then
  require("tests.support.loop_variables")
end
require("busted.runner")({ standalone = false })
