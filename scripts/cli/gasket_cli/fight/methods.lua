-- The methods of an entity that a fight calls most. Looking one up on a handle is a call into C,
-- which costs nearly as much as the method.
local world = require("gasket").world()
local entity = assert(world:spawn())
local methods =
  { can_activate = entity.can_activate, cooldown = entity.cooldown, valid = entity.valid }
world:close()

return methods
