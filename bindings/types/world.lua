---@meta

---Rules, entities and a clock.
---@class gasket.World
---@field params gasket.Params Can be written, and is saved.
local world = {}

---Loads a rule file, or `source` under that name. A name that is already loaded is replaced, as in
---a reload.
---@param path string
---@param source? string
---@param options? gasket.ReloadOptions
---@return gasket.Report? report
---@return string? message
---@return gasket.Mistake[]? mistakes
function world:load_rules(path, source, options) end

---Reads every rule file again. False means that no text changed; after a failure the old rules go
---on running.
---@param options? gasket.ReloadOptions
---@return gasket.Report|false|nil report
---@return string? message
---@return gasket.Mistake[]? mistakes
function world:reload(options) end

---The files that the rules were read from, and those of the last load if it failed. Sorted.
---@return string[] paths
function world:rule_files() end

---Adds one definition, which outlasts reloads. A mistake raises an error.
---@param kind gasket.Kind
---@param name string|gasket.TagList
---@param fields? table|function
---@return true ok
function world:define(kind, name, fields) end

---One of the current definitions, or nil if there is none of that name.
---@param kind gasket.Kind
---@param name string
---@return gasket.Definition? definition
function world:definition(kind, name) end

---Every definition of a kind, in the order defined.
---@param kind gasket.Kind
---@return gasket.Definition[] definitions
function world:definitions(kind) end

---Advances the clock and fires what falls due, in order.
---@param seconds number
function world:update(seconds) end

---The time since the world began.
---@return number seconds
function world:time() end

---The time until a timer next falls due or something moves, or `math.huge`.
---@return number seconds
function world:time_to_next() end

---Creates an entity. With no archetype it has every attribute.
---@param archetype? string
---@param options? gasket.SpawnOptions
---@return gasket.Entity e
function world:spawn(archetype, options) end

---The entities whose bodies touch a shape, the nearest first.
---@param selection gasket.Selection
---@return gasket.Entity[] found
function world:select(selection) end

---Many moves as one change: `{ { e, x, y, z }, ... }` or `{ e, x, y, z, ... }`, with or without z.
---@param moves table
---@return true? ok
function world:move_all(moves) end

---Sets how two teams stand, both ways.
---@param team string
---@param other string
---@param relation gasket.Relation
---@return true? ok
function world:set_relation(team, other, relation) end

---Whether `preview_ability` is under way, for a `host` function that it is allowed to call.
---@return boolean previewing
function world:previewing() end

---The entity with an id.
---@param id integer
---@return gasket.Entity? e
function world:entity(id) end

---The entity with a name.
---@param name string
---@return gasket.Entity? e
function world:find(name) end

---The entities whose tags match, oldest first.
---@param query? gasket.Query
---@return gasket.Entity[] entities
function world:entities(query) end

---The effects on any entity that a filter picks, oldest first.
---@param filter? string|gasket.HostFilter
---@return gasket.Effect[] effects
function world:effects(filter) end

---Holds back handlers, and the clamping of pools other than by hits, until `fn` has made its
---changes. Returns what `fn` does.
---@param fn function
---@return any ...
function world:batch(fn) end

---Like `math.random`, from the world's seeded generator.
---@param m? integer
---@param n? integer
---@return number number
function world:random(m, n) end

---Adds a listener. The name is optional, and narrows it to one attribute, tag, effect or ability.
---@param kind gasket.Notice
---@param name string|function
---@param listener? function
---@return gasket.Subscription subscription
function world:on(kind, name, listener) end

---The casts that a save or a snapshot taken now would lose.
---@return gasket.Cast[] casts
function world:unreplayable() end

---The whole state, in a portable form.
---@return string bytes
function world:save() end

---Replaces the state with a saved one, all or nothing. Earlier handles go stale.
---@param bytes string
---@param options? gasket.RestoreOptions
---@return gasket.RestoreReport? report
---@return string? message
function world:restore(bytes, options) end

---Saves some entities with their casts and the links among them, for `world:import`.
---@param entities gasket.Entity[]
---@return string bytes
function world:export(entities) end

---Takes a group out after `world:export`, with no `on_remove` or `on_end` for what went along.
---@param entities gasket.Entity[]
---@return true? ok
function world:withdraw(entities) end

---Brings in an exported entity or group under new ids, and returns the first that was listed. After
---a failure the second result is the message.
---@param bytes string
---@param options? gasket.ImportOptions
---@return gasket.Entity? e
---@return gasket.ImportReport|string report
function world:import(bytes, options) end

---Starts a [recording](recording.md).
---@param options? gasket.RecordOptions
---@return gasket.Recorder? recorder
---@return string? message
function world:record(options) end

---A quick copy of the state in memory. Given an earlier one, it uses that one's memory.
---@param reuse? gasket.Snapshot
---@return gasket.Snapshot snapshot
function world:snapshot(reuse) end

---Returns to a snapshot. If the rules have changed since, it is fitted to them as by `restore`.
---@param snapshot gasket.Snapshot
---@param options? { missing?: "error"|"drop" }
---@return gasket.RestoreReport? report
---@return string? message
function world:rollback(snapshot, options) end

---Frees the world now, with no handler run. Its handles are then invalid. `<close>` does the same.
function world:close() end

---Sixteen hex digits that are equal wherever the state is.
---@return string hash
function world:hash() end

---On a server: starts replication to one client.
---@param options? gasket.FeedOptions
---@return gasket.Feed feed
function world:feed(options) end

---On a client: makes this world follow a server's.
---@param options? gasket.MirrorOptions
---@return gasket.Mirror mirror
function world:mirror(options) end

---What an entity starts with, on top of its archetype.
---@class gasket.SpawnOptions
---@field name? string Unique in the world.
---@field object? any The engine's own object for it.
---@field level? number The archetype's by default.
---@field position? gasket.Point Where it starts.
---@field team? string The archetype's by default.
---@field radius? number|string A size or an attribute; the archetype's by default.
---@field attributes? table<string|integer, gasket.Value> `name = base`, or a bare name.
---@field tags? string|string[] Tags that it holds.
---@field abilities? string|(string|gasket.Grant)[] Abilities that it has.
---@field effects? string|(string|gasket.SpawnEffect)[] Effects applied as it spawns.
---@field params? gasket.Params What `e.params` starts as, over the archetype's.

---An effect in a spawn's options, with a name, `params` and `level` as in an archetype.
---@class gasket.SpawnEffect: gasket.Application
---@field source? gasket.Entity Who applies it; the new entity by default.

---What a load did. `tostring` gives a summary.
---@class gasket.Report
---@field added string[] Sorted labels, such as `effect "Burn"`.
---@field changed string[] Definitions whose fields, code or captured values differ.
---@field removed string[] Definitions that are gone.
---@field skipped string[] Rows of sheets that `#` switches off, each with its file and line.
---@field warnings string[] Likely slips, and what had to end.
---@field refused? { world: gasket.World, message: string }[] From a `Rules`: the worlds that keep
---their old rules.

---One thing that is wrong with the rules.
---@class gasket.Mistake
---@field file string The path, as `read` was given it.
---@field line? integer Missing when it concerns the whole file.
---@field message string The cause.

---A definition's fields as they were written, and these.
---@class gasket.Definition: { [string|number]: any }
---@field kind gasket.Kind What defined it.
---@field name string For `adjust` and `on`, their first argument.
---@field file string Where it was defined.
---@field line? integer Where it begins.
---@field data? any The game's own value.
---@field fn? function The body of a condition, calculator, `adjust` or `on`.

---A listener that is in place.
---@class gasket.Subscription
local subscription = {}

---Stops it at once. False if it had already stopped.
---@return boolean cancelled
function subscription:cancel() end
