-- Starts busted on whichever Lua runs this file.
require("busted.runner")({ standalone = false })
