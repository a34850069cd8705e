---@meta gasket.native

-- What the C binding offers the Lua that is embedded with it. None of this is public.
-- Embedded files get a private `require`, which knows only one another and "gasket.native".
-- Their chunk names start with "=[gasket]", and errors and tracebacks skip their lines.

---@alias gasket.native.EntryKind
---| "attribute"|"effect"|"ability"|"archetype"|"curve"|"condition"|"calculator"|"missile"
---| "adjust"|"tags"|"on"|"redirect"

---One definition, as `install` takes it. Tables are read raw, and never changed or kept.
---@class gasket.native.Entry
---@field kind gasket.native.EntryKind
---@field name? string For "adjust" what it adjusts, "on" the notice, "redirect" the old tag.
---@field where? string Such as "fire.lua:12".
---@field fields table|function|string What the designer wrote; for "redirect" the new tag.
---@field filter? string For "on", the name to listen for.

---@class gasket.native
---@field version string
---@field world_methods table<string, function> The methods of every world. Add to it.
local native = {}

---Raises if the seed is not a whole number, or the budget not a positive number or false.
---@param seed? integer
---@param budget? number|false Steps for one hook; nil is 10 million, false is no watchdog.
---@param max_chain_depth? integer
---@param max_chain_changes? integer
---@param home? any A world with a stand-in, whose runtime the new one is to share.
---@param blocked? function Whether something is in the way between two points.
---@return any world
function native.new_world(seed, budget, max_chain_depth, max_chain_changes, home, blocked) end

---Makes the `world` of shared rule files, which is whichever of the worlds that share `home`'s
---runtime is running them. While none is, its methods raise and these functions take it for `home`.
---@param home any
---@return any world
function native.stand_in(home) end

---A table that lives as long as the world. Raises if `world` is not one.
---@param world any
---@return table
function native.private(world) end

---What rule files see as `host`. In a cast its calls, writes and reads of plain values are
---journaled. A field that is a table of functions gets a proxy of its own.
---@param world any
---@param host table
---@return table
function native.host_proxy(world, host) end

---@param value any
---@return boolean
function native.is_host_proxy(value) end

---Whether the host itself is calling: no hook, handler, cast, batch or load is under way.
---@param world any
---@return boolean
function native.idle(world) end

---The id of an entity, effect or cast, for ordering table keys. Never journaled, and never raises.
---@param value any
---@return integer?
function native.sort_key(value) end

---Runs load-time code under the watchdog and the memory guard. Meanwhile the world refuses every
---change and random number. Calls nest, and each has a budget of its own.
---@param world any
---@param fn function
---@return boolean ok
---@return any ... Its results, or the error: a string is left as it is, without a traceback.
function native.run_rules(world, fn, ...) end

---Calls trusted code, such as the parser of a large table, without charging the running budget
---for its steps or memory. Errors pass through. It cannot wait.
---@param world any
---@param fn function
---@return any ...
function native.unguarded(world, fn, ...) end

---True while the error in flight (watchdog, memory guard, end of the cast, replay mismatch) must
---not be swallowed by `pcall` or shown to an `xpcall` handler.
---@param world any
---@return boolean
function native.must_propagate(world) end

---A guarded coroutine that counts as part of whatever resumes it. When a wait yields from it, yield
---the same values, and resume it with what comes back.
---@param world any
---@param fn function
---@return thread
function native.coroutine(world, fn) end

---"set" replaces the rules and replays the casts, "add" adds to the rules, "check" changes nothing.
---"share" only reads the list, and returns what any number of worlds can "set" in its place.
---Raises where loading is not allowed, as in a handler.
---@param world any
---@param list gasket.native.Entry[]
---@param mode "set"|"add"|"check"|"share"
---@param force? boolean
---@param on_swap? function Runs once the rules are certain, before any replay or handler.
---@return string[]? warnings
---@return string? message One `where: kind "name": cause` on each line.
function native.install(world, list, mode, force, on_swap) end

---The metatable of tables in params, which also has their `next`, `insert` and `remove`.
---@type table<string, function>
native.table_metatable = {}

---@type table<string, function>
native.params_metatable = {}

---The members of `math` whose results would otherwise depend on the platform.
---@type table<string, function>
native.math = {}

---Raises an error at the innermost line of users' code.
---@param message string
function native.raise(message) end

---@class gasket.Tokens
---@field text string[]
---@field line integer[]
---@field start integer[] Where each is in the source.
---@field close table<integer, integer> For a token that opens a bracket or a block, its last one.

---Converts bytes with the system's converter.
---@param bytes string
---@param name string The encoding, as iconv knows it.
---@param code_page integer The same, as Windows does.
---@return string? text Nil if the system lacks the encoding.
---@return boolean? whole If false, the text ends at the first bad byte, or on Windows is empty.
function native.to_utf8(bytes, name, code_page) end

---Splits any text into Lua's tokens, without its comments.
---@param source string With "\n" line ends.
---@return gasket.Tokens
function native.tokens(source) end

---Keeps LuaJIT from compiling a function.
---@generic F: function
---@param fn F
---@param inner_too? boolean
---@return F fn
function native.interpreted(fn, inner_too) end

---Nothing for a function that is neither a rule file's nor a stock rule.
---@param fn function
---@return table<string, any>? upvalues Those of its own text, by name.
---@return boolean? is_rule Whether it has been through the loader's pass.
---@return string? source
---@return integer? first_line
---@return integer? last_line
---@return string? unset The names of the upvalues that are nil, each after a space.
function native.inspect(fn) end

---Does nothing unless it is a rule file's function, with such an upvalue.
---@param fn function
---@param name string
---@param value any
---@return boolean found
function native.set_upvalue(fn, name, value) end

---Whether it is an iterator that keeps its place where Lua cannot see.
---@param value any
---@return boolean
function native.hides_state(value) end

---These two take no notice of `__metatable`.
---@param value any
---@return table?
function native.metatable(value) end

---@param map table
---@param metatable any
function native.set_metatable(map, metatable) end

---@param metatable table
---@return userdata
function native.userdata(metatable) end

---The metatables that Gasket gives to plain tables, by name.
---@type table<string, table>
native.metatables = {}

---The world's table for rule files' code, with its two items and its weak tables.
---@param world any
---@return gasket.Runtime
function native.runtime(world) end

---Has the watchdog add up the steps and look at the memory. It raises if either is past its limit.
---@param world any
---@param bytes? number The length of a string that is being made.
---@param in_buffer? boolean Whether the library makes it, and not `..`.
function native.refill(world, bytes, in_buffer) end

---Calls a function in the C locale, in which rule code and the loader already run.
---@param fn function
---@param ... any
---@return any ...
function native.in_c_locale(fn, ...) end

---Calls a function, in which a yield is an error.
---@param fn function
---@param ... any
---@return any ...
function native.unyielding(fn, ...) end

---Calls one of the host's functions in the host's locale.
---@param fn function
---@param ... any
---@return any ...
function native.in_host_locale(fn, ...) end

---From now on, a cast that is cancelled closes its `<close>` variables.
---@param world any
function native.expect_closing(world) end

---The coroutine of the cast whose calls are being journaled.
---@param world any
---@return thread?
---@return table? scripts What casts/scripts.lua keeps for each of the world's coroutines.
function native.script_thread(world) end

---Nothing unless calls are being journaled.
---@param world any
---@return integer position The journal's size, or how much of it a replay has read.
---@return integer waits A number that differs after each wait.
---@return boolean replaying
---@return integer? mends_from While the journal is being fitted to an edited script.
function native.progress(world) end

---Cuts the journal back to `base`, and adds a fold.
---@param world any
---@param base integer
---@param ordinal integer
---@param list any[]
---@param count integer
---@param note string
---@return integer position
function native.write_fold(world, base, ordinal, list, count, note) end

---@class gasket.native.Fold
---@field list any[]
---@field count integer
---@field note string
---@field position integer After it.
---@field waits integer

---Reads the journal's next entry, if that is a fold with this ordinal.
---@param world any
---@param ordinal integer
---@return gasket.native.Fold?
function native.read_fold(world, ordinal) end

---Stops a replay.
---@param world any
---@param why "damaged"|"loop"|"gone"
function native.mismatch(world, why) end

---@class gasket.native.Entry
---@field header integer
---@field ordinal? integer A fold's.
---@field first any Its first item.
---@field rest string A copy of all that follows the header and the ordinal.
---@field callbacks? gasket.native.Entry The fold that follows a call.

---@param world any
---@param size integer What the journal is to have.
function native.cut_back(world, size) end

---Stops the script, so that mending starts again on the journal as it now is.
---@param world any
function native.mend_again(world) end

---Copies the entries that are to be mended.
---@param world any
---@return gasket.native.Entry[]
function native.take_entries(world) end

---Appends to the journal, for the script to read next.
---@param world any
---@param ... integer|string|nil A string is an entry's `rest`.
function native.feed(world, ...) end

---@param world any
function native.report_lost_loop(world) end

---@param value any
---@return boolean
function native.is_entity(value) end

---Whether it is an entity or a table in params that a journal can name.
---@param world any
---@param value any
---@return boolean
function native.is_scalar(world, value) end

---Whether it is any handle, or an entity's object, that a replay can find again.
---@param world any
---@param value any
---@return boolean
function native.is_handle(world, value) end

---A gk_field.
---@class gasket.native.Field
---@field name? string
---@field member string
---@field traits integer
---@field shape gasket.native.Shape

---A gk_shape, with its fields as its list part.
---@class gasket.native.Shape
---@field [integer] gasket.native.Field
---@field name? string
---@field form string
---@field words? string[]
---@field item? gasket.native.Shape

---@class gasket.native.Vocabulary
---@field shapes table<string, gasket.native.Shape> The records and lists in definitions, by name.
---@field notices string[]
---@field adjusts string[]
---@field most integer The highest count.

---What the core lets rules say.
---@return gasket.native.Vocabulary
function native.vocabulary() end

---The known name that a word is most likely a slip for.
---@param word string
---@param known table<any, any> Its string keys are the names.
---@return string?
function native.nearest(word, known) end

---Runs a stock calculator: zones for prefixes, diminishing for a limit, and otherwise sequential.
---@param base any
---@param modifiers gasket.Contribution[]
---@param setting? string[]|number
---@return any
function native.calculate(base, modifiers, setting) end

return native
