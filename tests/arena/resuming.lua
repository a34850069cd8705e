-- Loads, in a new process, what saving.lua left.
-- luacheck: std luajit+love
local check = require "check"
local player = require "player"

check.that("a save from mid-cast plays on the same in another process", function()
  player.wait(0.1)
  player.tap("f9")
  check.shown("Loaded", "Wave 5")
  check.equal(love.filesystem.read("outcome.txt"), check.play_on(), "the state")
end)
