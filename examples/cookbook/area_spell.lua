-- A meteor that lands on a point after a delay, and hurts whoever stands there by then.
--
-- The engine supplies host.entities_near(x, y, radius), which returns a list of entities in an
-- order that is the same on every machine, and activates the ability with params x and y.
require "common"

ability "Meteor" {
  cost = { mana = 40 },
  cooldown = 10,
  tags = { "Spell.Fire" },
  activate = function(cast)
    local x, y = cast.params.x, cast.params.y
    cast:cue("Cue.Meteor.Shadow", { x = x, y = y })
    cast:wait(1.5)
    for _, victim in ipairs(host.entities_near(x, y, 5)) do
      if victim ~= cast.owner then
        cast:apply("Damage", victim, { params = { factor = 2 } })
      end
    end
  end,
}
