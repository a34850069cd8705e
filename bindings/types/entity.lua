---@meta

---Anything with attributes. One entity is always the same Lua value.
---@class gasket.Entity
---@field id integer Survives saving.
---@field name? string The unique name that it was spawned with.
---@field archetype? string What it was spawned from.
---@field level number The default for its abilities and the effects that it applies.
---@field time_scale number What `set_time_scale` set.
---@field team? string The side that it is on.
---@field radius number The size of its body.
---@field gliding boolean Whether a `glide` is under way.
---@field owner? gasket.Entity Who summoned or launched it; nil once that is destroyed.
---@field missile? string Which missile it is, if it is one.
---@field target? gasket.Entity What a missile was launched at.
---@field remaining number Seconds left of a summon's life or a missile's flight, or `math.huge`.
---@field params gasket.Params Can be written, and is saved and exported.
---@field object any The engine's own object. Writable, and never saved.
local e = {}

---Whether it is still in the world.
---@return boolean valid
function e:valid() end

---Ends it, with its casts and effects.
---@return true? ok
function e:destroy() end

---Launches a missile with no cast. A missile that launches another hands on what it carries.
---@param missile string
---@param at gasket.Entity|gasket.Point
---@param options? gasket.LaunchOptions
---@return gasket.Entity missile
---@return "target"|"error"? reason
function e:launch(missile, at, options) end

---Summons with no cast. A missile summons for its caster, with what it carries.
---@param archetype? string
---@param options? gasket.SummonOptions
---@return gasket.Entity summon
function e:summon(archetype, options) end

---Spawns a copy of it, with no casts and no cooldowns. `effects` picks what it gets besides those
---of its loadout and passives; by default, the endless ones.
---@param options? gasket.CloneOptions
---@return gasket.Entity clone
function e:clone(options) end

---Sets its level.
---@param level number
---@return true? ok
function e:set_level(level) end

---Slows, hastens or pauses (0) its timers.
---@param scale number
---@return true? ok
function e:set_time_scale(scale) end

---How fast its clock runs: its time scale, times those of its active effects.
---@return number rate
function e:rate() end

---Its own clock, which starts from the world's.
---@return number seconds
function e:time() end

---Runs its timers alone, as for a turn.
---@param seconds number
function e:advance(seconds) end

---Where it is; nil if it has no position.
---@return number? x
---@return number? y
---@return number? z
function e:position() end

---Puts it somewhere at once, and ends its glide.
---@param x number
---@param y number
---@param z? number
---@return true? ok
---@overload fun(self: gasket.Entity, point: gasket.Point): true?
function e:move_to(x, y, z) end

---Moves it at an even speed. `z` may be left out.
---@param x number
---@param y number
---@param z number
---@param seconds number
---@return true? ok
---@overload fun(self: gasket.Entity, x: number, y: number, seconds: number): true?
---@overload fun(self: gasket.Entity, point: gasket.Point, seconds: number): true?
function e:glide(x, y, z, seconds) end

---Turns it along a direction.
---@param dx number
---@param dy number
---@param dz? number
---@return true? ok
---@overload fun(self: gasket.Entity, direction: gasket.Point): true?
function e:face(dx, dy, dz) end

---Its direction, of length 1.
---@return number dx
---@return number dy
---@return number dz
function e:facing() end

---From centre to centre; `math.huge` if either has no position.
---@param other gasket.Entity|gasket.Point
---@return number distance
function e:distance(other) end

---Puts it on a team, or with nil on none.
---@param team? string
---@return true? ok
function e:set_team(team) end

---How it stands to another.
---@param other gasket.Entity
---@return gasket.Relation relation
function e:relation(other) end

---An attribute's value.
---@param attribute string
---@param options? gasket.ReadOptions
---@return any value
function e:get(attribute, options) end

---An attribute's base, before modifiers.
---@param attribute string
---@return any base
function e:base(attribute) end

---What is left of its active shields for an attribute, for a health bar.
---@param attribute string
---@return number left
function e:absorb(attribute) end

---Sets a base. This is not a hit.
---@param attribute string
---@param base gasket.Value
---@return true? ok
function e:set_base(attribute, base) end

---Adds to a base. This is not a hit.
---@param attribute string
---@param amount number
---@return true? ok
function e:add_base(attribute, amount) end

---The attributes that it has, sorted.
---@return string[] names
function e:attributes() end

---Whether it has an attribute.
---@param attribute string
---@return boolean has
function e:has_attribute(attribute) end

---Gives it an attribute. False if it had it already.
---@param attribute string
---@param base? gasket.Value
---@return boolean added
function e:add_attribute(attribute, base) end

---Where a value comes from.
---@param attribute string
---@param options? gasket.ExplainOptions
---@return gasket.Explanation explanation
function e:explain(attribute, options) end

---Runs its derives, calculators, conditions and live magnitudes again, for inputs that only the
---host knows.
---@return true? ok
function e:invalidate() end

---Puts a modifier in the ledger, replacing the one with this key and attribute.
---@param key string
---@param modifier gasket.LedgerModifier
---@return true? ok
function e:set_modifier(key, modifier) end

---Replaces everything under a key in one step.
---@param key string
---@param modifiers gasket.LedgerModifier[]
---@return true? ok
function e:set_modifiers(key, modifiers) end

---Removes ledger entries: all of them, a key's, or a key's for one attribute.
---@param key? string
---@param attribute? string
---@return integer count
function e:remove_modifiers(key, attribute) end

---Lists the modifiers on an attribute or under a key, or all of them.
---@param which? string|{ attribute?: string, key?: string }
---@return gasket.Contribution[] contributions
function e:modifiers(which) end

---Removes the modifiers and effects that would expire. Cooldowns stay.
---@param options? { except?: gasket.Filter|string }
---@return integer count
function e:clear_temporary(options) end

---Adds one count of a tag.
---@param tag string
---@return true? ok
function e:add_tag(tag) end

---Takes back one count that `add_tag` or the archetype gave.
---@param tag string
---@return boolean removed
function e:remove_tag(tag) end

---Whether its tags satisfy a query.
---@param query gasket.Query
---@return boolean matches
function e:has(query) end

---Whether it holds this very tag, and not only one below it.
---@param tag string
---@return boolean held
function e:has_exact(tag) end

---The grants of a tag and of those below it.
---@param tag string
---@return integer count
function e:tag_count(tag) end

---The tags that it holds, sorted.
---@return string[] tags
function e:tags() end

---Applies an effect to this entity. An instant one gives true.
---@param effect string|gasket.Prepared
---@param options? gasket.ApplyOptions
---@return gasket.Effect|true|nil fx
---@return gasket.EffectRefusal? reason
function e:apply(effect, options) end

---Takes this entity's snapshots now, for an `apply` that comes later.
---@param effect string
---@param options? gasket.ApplyOptions
---@return gasket.Prepared prepared
function e:prepare(effect, options) end

---How an effect would change its values. Changes nothing.
---@param effect string|gasket.Prepared
---@param options? gasket.ApplyOptions
---@return table<string, number>? changes
---@return gasket.EffectRefusal? reason
function e:preview(effect, options) end

---An effect's numbers, if it were applied to this entity now.
---@param effect string|gasket.Prepared
---@param options? gasket.DescribeOptions
---@return gasket.EffectNumbers? numbers
---@return gasket.EffectRefusal? reason
---@return string[]? details
function e:describe(effect, options) end

---Its effects, oldest first.
---@param filter? gasket.Filter|gasket.HostFilter|string
---@return gasket.Effect[] effects
function e:effects(filter) end

---Dispels the effects that a filter picks. Cooldowns and what auras hold go only by name.
---@param filter gasket.Filter|gasket.HostFilter|string
---@return integer count
function e:remove_effects(filter) end

---Gives it an ability.
---@param ability string
---@param options? { level?: number, key?: string }
---@return true? ok
function e:grant(ability, options) end

---Takes a grant back. Any cooldown goes on.
---@param ability string
---@param options? { key?: string }
---@return boolean revoked
function e:revoke(ability, options) end

---The abilities that it has, sorted.
---@return string[] names
function e:abilities() end

---The level, cost and cooldown of a cast begun at this moment. If they depend on a target and none
---is given, the result is `nil, "target"`.
---@param ability string
---@param options? gasket.ActivateOptions
---@return gasket.AbilityInfo? info
---@return string? reason
function e:ability(ability, options) end

---Starts a cast. Switching a toggle off gives true.
---@param ability string
---@param options? gasket.ActivateOptions
---@return gasket.Cast|true|nil cast
---@return gasket.AbilityRefusal? reason
---@return string[]? details
function e:activate(ability, options) end

---Starts a cast now, or as soon as it is allowed within a window. One that has to wait gives true.
---@param ability string
---@param options? gasket.QueueOptions
---@return gasket.Cast|true|nil cast
---@return gasket.AbilityRefusal? reason
---@return string[]? details
function e:queue(ability, options) end

---What is queued, if anything, and the time left of its window.
---@return string? ability
---@return number? remaining
---@return gasket.Entity? target
function e:queued() end

---Drops what is queued.
---@return boolean cleared
function e:clear_queue() end

---Whether `activate` would work. Changes nothing.
---@param ability string
---@param options? gasket.ActivateOptions
---@return true? ok
---@return gasket.AbilityRefusal? reason
---@return string[]? details
function e:can_activate(ability, options) end

---Every reason for which `activate` would refuse; none if it would not.
---@param ability string
---@param options? gasket.ActivateOptions
---@return gasket.Refusal[] refusals
function e:why_not(ability, options) end

---Plays an ability in a copy of the state, and gives what follows from it. For the host.
---@param ability string
---@param options? gasket.PreviewOptions
---@return gasket.AbilityPreview? preview
---@return gasket.AbilityRefusal? reason
---@return string[]? details
function e:preview_ability(ability, options) end

---An ability's or an effect's `description`, with its numbers filled in. Nil if it has none.
---@param name string
---@param options? gasket.TooltipOptions
---@return string? text
---@return gasket.AbilityRefusal? reason
---@return string[]? details
function e:tooltip(name, options) end

---Its running casts, oldest first.
---@return gasket.Cast[] casts
function e:casts() end

---Cancels the casts whose ability's tags match, or all of them.
---@param query? gasket.Query
---@return integer count
function e:cancel(query) end

---The seconds left of a cooldown, and its whole length.
---@param ability string
---@return number remaining
---@return number total
function e:cooldown(ability) end

---Sets the time to the next charge.
---@param ability string
---@param seconds number
---@return true? ok
function e:set_cooldown(ability, seconds) end

---Takes time off the wait for the next charge, and what is left over off those after it.
---@param ability string
---@param seconds number
---@return true? ok
function e:reduce_cooldown(ability, seconds) end

---The charges in hand, and how many it can hold.
---@param ability string
---@return integer count
---@return integer most
function e:charges(ability) end

---Sets the charges in hand, up to the most.
---@param ability string
---@param count integer
---@return true? ok
function e:set_charges(ability, count) end

---Raises a game event on it.
---@param tag string
---@param payload? { source?: gasket.Entity, target?: gasket.Entity, params?: gasket.Params }
---@return true? ok
function e:send(tag, payload) end

---Like `world:on`, for this entity alone.
---@param kind gasket.Notice
---@param name string|function
---@param listener? function
---@return gasket.Subscription subscription
function e:on(kind, name, listener) end

---Saves it alone, for `world:import`. With `temporary = false`, only what is permanent.
---@param options? { temporary?: boolean }
---@return string bytes
function e:export(options) end

---Takes it out after `e:export`, with no `on_remove` or `on_end` for what the record holds.
---@return true? ok
function e:withdraw() end

---Itself, and then its summons and missiles and theirs, oldest first: a list for `world:export`.
---@return gasket.Entity[] entities
function e:group() end
