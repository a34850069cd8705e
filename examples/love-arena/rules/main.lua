-- Save any file in this folder while the game runs, and the fight goes on under the new rules.
--
-- The engine spawns a "Hero" and a "Director", moves whatever has a `speed`, and draws what each
-- definition's `data` describes. arena/host.lua lists what rules can ask of it.
require "stats"
require "combat"
require "hero"
require "monsters"
require "loot"
require "waves"

-- With this list, a misspelt tag is an error instead of a tag that nobody has.
tags {
  "Unit.Hero",
  "Unit.Monster",
  "Sensor", -- gets Event.Touch from the engine while a Unit overlaps it
  "Automatic", -- the engine tries its abilities on the hero whenever it can
  "Boon",
  "State.Casting",
  "State.Stunned",
  "State.Frozen",
  "State.Burning",
  "State.Warded",
  "State.Dead",
  "Debuff.Control",
  "Event.Touch",
  "Event.Kill",
  "Event.Cleared",
  "Event.Chosen",
  "Cue.Number",
  "Cue.Blast",
  "Cue.Arc",
  "Cue.Banner",
}
