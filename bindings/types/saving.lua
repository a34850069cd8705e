---@meta

---How a save is restored.
---@class gasket.RestoreOptions
---@field missing? "error"|"drop" What to do with state whose definition is gone.
---@field object? fun(id: integer, name: string?): any Gives each entity's `object`.

---How an entity or a group is imported.
---@class gasket.ImportOptions
---@field missing? "error"|"drop" What to do with state whose definition is gone.
---@field object? any The first entity's `object`, or a function of each one's id, name and old id.
---@field elapsed? number Seconds to run its timers for. Not for a group.
---@field position? gasket.Point Where the first entity arrives, with the rest around it.
---@field offset? gasket.Point In place of `position`: it is added to every position.

---What could not be brought back as it was.
---@class gasket.RestoreReport
---@field warnings string[] What was dropped or changed.
---@field lost gasket.Cast[] Casts that cannot be replayed, and end at the next update.

---What an import brought.
---@class gasket.ImportReport: gasket.RestoreReport
---@field ids table<integer, integer> Each entity's new id, by its old one.

---A copy of a world's state, for `world:rollback`. It has no fields.
---@class gasket.Snapshot

---What a client is told.
---@class gasket.FeedOptions
---@field share_random? boolean Sends the generator too, so that the client can predict rolls.
---@field trusted? boolean Sends everything, for co-op and spectators.
---@field start_empty? boolean Has only what is shown or owned in view from the start.

---A server's side of the replication to one client.
---@class gasket.Feed
local feed = {}

---What the client lacks of these entities, or of the feed's view. What is past the budget waits.
---@param entities? gasket.Entity[]
---@param budget? integer In bytes. With no list, it may come first.
---@return string packet
---@overload fun(self: gasket.Feed, budget: integer): string
function feed:delta(entities, budget) end

---Puts an entity in the view. If it was never hidden, the view becomes only the shown and owned.
---@param e gasket.Entity
function feed:show(e) end

---Takes an entity out of the view, even an owned one, until `show` or `own`.
---@param e gasket.Entity
function feed:hide(e) end

---Takes back `show` and `hide`, so that distance or the default decides again.
---@param e gasket.Entity
function feed:reset(e) end

---Adds an entity and whatever is near it to the view, which is then no longer every entity.
---@param e gasket.Entity
---@param radius number
---@param margin? number How much further they must go to leave it; a tenth of `radius` by default.
function feed:follow(e, radius, margin) end

---Takes that back.
---@param e gasket.Entity
function feed:unfollow(e) end

---Also sends what predicting for this entity needs: its params, cooldowns, keys and journals.
---@param e gasket.Entity
function feed:own(e) end

---Takes that back.
---@param e gasket.Entity
function feed:disown(e) end

---Takes the client's `mirror:received()`.
---@param received integer
---@return boolean known
function feed:acknowledge(received) end

---Says that the server has dealt with the client's inputs up to this one.
---@param input integer
function feed:confirm(input) end

---Frees it.
function feed:close() end

---How a client follows.
---@class gasket.MirrorOptions
---@field object? fun(id: integer, name: string?): any Gives each new entity's `object`.
---@field missing? "error"|"drop" What to do with state whose definition the client lacks.

---A client's side of the replication.
---@class gasket.Mirror
local mirror = {}

---Takes a delta. False for one that is old or repeated.
---@param packet string
---@return boolean? applied
---@return string? message
function mirror:apply(packet) end

---The number to send back for `feed:acknowledge`.
---@return integer received
function mirror:received() end

---Runs an input now, and again after each delta until it is confirmed.
---@param fn function
---@return integer input
---@return any ...
function mirror:predict(fn) end

---The last input that the server has dealt with.
---@return integer input
function mirror:confirmed() end

---Whether predicted inputs are being run again.
---@return boolean replaying
function mirror:replaying() end

---Limits how far the client's clock may run ahead of the server's.
---@param seconds number
function mirror:set_max_lead(seconds) end

---Frees it.
function mirror:close() end
