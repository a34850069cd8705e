---@meta gasket

---What `require "gasket"` returns. Misuse of any call raises an error; when the rules say no,
---it returns nil and a reason.
---@class gasket.Module
---@field version string Such as "2.0.0".
---@field _private any Not part of the API.
local gasket = {}

---Makes rules that many worlds can run, with nothing loaded yet.
---@param options? gasket.RulesOptions
---@return gasket.Rules rules
function gasket.rules(options) end

---Makes a world with no entities, and no rules but those of its options.
---@param options? gasket.WorldOptions
---@return gasket.World world
function gasket.world(options) end

---A plain table with the contents of params, a table in them or any table, at every depth. Rule
---files have it too.
---@generic T
---@param original T
---@return T copy
function gasket.copy(original) end

---A player for a [recording](recording.md#playing), at its start.
---@param bytes string
---@param options? gasket.ReplayOptions
---@return gasket.Player? player
---@return string? message
function gasket.replay(bytes, options) end

---[What differs](replays.md#in-a-game) between two saves, with no need of their rules. The list is
---empty if nothing does.
---@param a string
---@param b string
---@return gasket.Difference[]? differences
---@return string? message
function gasket.diff(a, b) end

---One thing that differs between two saves.
---@class gasket.Difference
---@field entity? integer Its id, or nil for what is the world's.
---@field name? string The entity's name, or else its archetype and id.
---@field field string Such as `attribute "health" base`.
---@field rule? string The definition that the field is part of, such as `effect "Burn"`.
---@field a? string Its value in the first, as text, or nil if that lacks it.
---@field b? string The same in the second.

return gasket
