---@meta

---@alias gasket.MissileEnd "spent"|"expired"|"destroyed"|"reload"

---The particulars of one launch.
---@class gasket.LaunchOptions
---@field from? gasket.Entity|gasket.Point Where it starts; at its launcher by default.
---@field level? number The cast's by default, or else the launcher's.
---@field params? gasket.Params Laid over the cast's. Its effects get them.
---@field again? boolean For a missile's launch: it may hit those that the missile has hit.
---@field except? gasket.Entity|gasket.Entity[] Those that it passes through.
---@field object? any The engine's own object for it.

---A spawn's options, where the position and the team are the owner's by default.
---@class gasket.SummonOptions: gasket.SpawnOptions
---@field duration? number Seconds until it is destroyed.

---The particulars of one clone.
---@class gasket.CloneOptions
---@field name? string A unique name.
---@field object? any The engine's own object for it.
---@field effects? gasket.Filter|gasket.HostFilter|string The further effects to copy.
---@field owner? gasket.Entity Makes it a summon of that one.
---@field duration? number Seconds until it is destroyed.
