-- Keeps the journal of a loop that waits short. At a head after a wait, the journal is cut back to
-- the loop's baseline, and one fold says what has changed since. A replay applies it and goes on
-- from there.
--
-- The journal is state, so each choice here depends only on what a replay sees too.
local fold = require "gasket.casts.fold"
local mending = require "gasket.casts.mending"
local native = require "gasket.native"
local order = require "gasket.sandbox.order"
local scripts = require "gasket.casts.scripts"
local take_baseline = require "gasket.casts.baseline"

local select, unpack = select, rawget(table, "unpack") or rawget(_G, "unpack")

---@class gasket.OpenLoop: gasket.FoldSite
---@field missed? gasket.Stretch In mending, one whose fold may be this loop's.
---@field start? integer The journal's size at its first head.
---@field resume? integer The size at its last head from which a script can go on.
---@field base integer The size at its baseline.
---@field mark integer The size after its last fold, or else at its baseline or its start.
---@field due integer How far past that the journal must be for the next try.
---@field waits integer The script's count of waits at its last head.
---@field large integer The script's count of large baselines, with its own.
---@field limit? number
---@field step? number
---@field iterator? any
---@field subject? any
---@field counter? any Once a replay has set its first variable back, the value that it has reached.

local KINDS = { ["while"] = 1, ["repeat"] = 2, count = 3, each = 4 }

-- A loop with more values than this waits for its journal to grow by a byte for each before it
-- looks at them again, which keeps the work in proportion. So does the baseline of an inner loop.
local SMALL = 64
local MOST_LARGE = 4

local DROPPED = 'the new script no longer keeps "%s" across the rounds of a loop, so the running '
  .. "cast loses what it held there; a variable that was renamed starts afresh"

---@param loop gasket.OpenLoop
---@param position integer
---@param most number
---@param ... any
---@return boolean
local function set_baseline(loop, position, most, ...)
  local values, names, script = { ... }, loop.names, loop.script
  local variables = { ["(iterator)"] = loop.iterator, ["(subject)"] = loop.subject }
  for index = 1, select("#", ...) do
    variables[names[index] or #names - index] = values[index]
  end
  local baseline = take_baseline(loop.runtime, variables, most)
  if baseline then
    script.large = script.large + (baseline.size > SMALL and 1 or 0)
    loop.baseline, loop.base, loop.mark, loop.large = baseline, position, position, script.large
    loop.due, loop.ordinal = 0, script.ordinal
  end
  return baseline ~= nil
end

---@param loop gasket.OpenLoop
---@param position integer After the fold.
---@param due integer
local function note_fold(loop, position, due)
  local script = loop.script
  loop.mark, loop.resume, loop.due = position, position, due
  script.position, script.ordinal, script.large = position, 0, loop.large
end

---@param loop gasket.OpenLoop
---@param ... any
---@return boolean
local function write_fold(loop, ...)
  local position, due = fold.write(loop, SMALL, ...)
  if position and due then
    note_fold(loop, position, due)
  end
  return position ~= nil
end

---@param loop gasket.OpenLoop
---@return boolean
local function is_past_limit(loop)
  if loop.step > 0 then
    return loop.counter > loop.limit
  end
  return loop.counter < loop.limit
end

---@param loop gasket.OpenLoop
---@param position integer
---@param record gasket.native.Fold
---@param ... any
---@return any ...
local function apply_fold(loop, position, record, ...)
  local values = { ... }
  if not set_baseline(loop, position, math.huge, ...) then
    native.mismatch(loop.runtime.world, "loop")
  end
  note_fold(loop, record.position, fold.apply(loop, values, record))
  loop.waits = record.waits
  if loop.kind >= KINDS.count then
    loop.counter = values[1]
  end
  return unpack(values, 1, loop.settable)
end

---@param loop gasket.OpenLoop
---@param ... any
---@return any ...
local function pass_head(loop, ...)
  local world, script = loop.runtime.world, loop.script
  local position, waits, replaying, mends_from = native.progress(world)
  local ordinal = position == script.position and script.ordinal + 1 or 0
  if mends_from then
    mending.pass_head(loop, position, mends_from, ordinal)
  end
  script.position, script.ordinal = position, ordinal
  local is_first, has_waited = not loop.start, waits ~= loop.waits
  loop.start, loop.waits = loop.start or position, waits
  local record = replaying and native.read_fold(world, script.ordinal)
  if record then
    return apply_fold(loop, position, record, ...)
  elseif is_first then
    loop.mark, loop.due, loop.resume = position, SMALL, position
    set_baseline(loop, position, script.large < MOST_LARGE and math.huge or SMALL, ...)
    return ...
  end
  local growth = position - loop.mark
  -- The old script would have folded here too, so what is left of its journal is of this round.
  local ends_mending = mends_from and loop.start <= mends_from and position >= mends_from
  if has_waited and growth >= loop.due then
    if not loop.baseline then
      if not set_baseline(loop, position, 4 * growth, ...) then
        loop.due = 2 * growth
      end
    elseif replaying and not (ends_mending and loop.due == 0) or not write_fold(loop, ...) then
      loop.due = 2 * growth
    end
  end
  return ...
end

---@param text string
---@return (string|integer)[]
local function split_names(text)
  local names = {}
  for name in text:gmatch "[^ ]+" do
    names[#names + 1] = name:find "^[0-9]" and #names + 1 or name
  end
  return names
end

---@param runtime gasket.Runtime
return function(runtime)
  local names_in = setmetatable({}, { __mode = "v" })

  ---@param kind string
  ---@param names string
  ---@param settable integer
  ---@param limit? any
  ---@param step? any
  ---@return gasket.OpenLoop? loop Nil where calls are not journaled.
  function runtime.enter(kind, names, settable, limit, step)
    local script, list = scripts.running(runtime), names_in[names] or split_names(names)
    names_in[names] = list
    return script
      and {
        runtime = runtime,
        script = script,
        kind = KINDS[kind],
        names = list,
        settable = settable,
        limit = tonumber(limit),
        step = tonumber(step),
      }
  end

  ---Gets the loop's variables at the top of each round, and returns what they should be.
  ---@param loop gasket.OpenLoop
  ---@param ... any
  ---@return any ...
  function runtime.head(loop, ...)
    if not (loop.counter and loop.step) then
      return pass_head(loop, ...)
    end
    -- Lua's own counter cannot be set. It is behind, so it has rounds enough left.
    loop.counter = loop.counter + loop.step
    if is_past_limit(loop) then
      return nil, select(2, ...)
    end
    return pass_head(loop, loop.counter, select(2, ...))
  end

  ---After a replay has failed: the innermost loop that it was in, and that the cast is in too.
  ---@param reached gasket.OpenLoop[]
  ---@param running? gasket.OpenLoop[] Those of the cast's coroutine.
  ---@return integer? position From where the journal can be mended.
  ---@return gasket.ScriptState? script The coroutine's.
  function runtime.mend_point(reached, running)
    local best, starts = nil, {}
    for _, loop in ipairs(running or reached) do
      starts[loop.start or false] = true
    end
    for _, loop in ipairs(reached) do
      if loop.resume and starts[loop.start] and (not best or loop.resume > best.resume) then
        best = loop
      end
    end
    return best and best.resume, running and running[1] and running[1].script
  end

  ---Comes before a reload replays a cast.
  ---@return fun(): string? # Gives a warning afterwards, if the replay dropped any variable.
  function runtime.watch_variables()
    local dropped = {}
    runtime.dropped = dropped
    return function()
      runtime.dropped = nil
      return next(dropped) and DROPPED:format(table.concat(order.keys(dropped), '", "'))
    end
  end

  ---Sees what a `for ... in` goes through. In a replay the iterator must go on from the fold's key.
  ---@param loop gasket.OpenLoop|false|nil
  ---@param iterator any
  ---@param ... any
  ---@return any ...
  function runtime.iterate(loop, iterator, ...)
    if not (loop and iterator) then
      return iterator, ...
    end
    loop.iterator, loop.subject = iterator, ...
    if not select(3, native.progress(runtime.world)) then
      return iterator, ...
    end
    return function(subject, key)
      if loop.counter ~= nil then
        key, loop.counter = loop.counter, nil
      end
      -- Not a tail call, so that the iterator is still seen to be one.
      return runtime.pass(iterator(subject, key))
    end,
      ...
  end
end
