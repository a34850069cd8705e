-- The recording as a whole, and finding a moment in it.
local disk = require("gasket_cli.base.disk")
local new_profile = require("gasket_cli.inspect.profile")
local places = require("gasket_cli.inspect.places")
local query = require("gasket_cli.inspect.query")
local sorted = require("gasket_cli.inspect.sorted")
local text = require("gasket_cli.base.text")

local answers = {}

---@param session gasket_cli.Viewing
---@return table[]
local function problems_of(session)
  local index, problems = session.index, {}
  local status = index.seeker.player:status()
  local function add(level, message, frame)
    problems[#problems + 1] = { level = level, message = message, frame = frame }
  end
  local damage = index.stopped or session.damage
  if damage then
    add("error", "The replay stops early: " .. damage, index.stopped and index.timeline.last)
  elseif status.unread > 0 and not session:is_live() then
    add("warning", "The file is cut short; it plays up to its last whole frame.", status.frames)
  end
  if index.differed then
    add(
      "error",
      "The replay's hash differs from the game's, so it may not show what happened.",
      index.differed
    )
  end
  return problems
end

---@param session gasket_cli.Viewing
---@return table
function answers.status(session)
  local index, inspected = session.index, session.index.inspected
  local frames, health = index.seeker.player:status().frames, inspected.health
  return {
    title = select(2, disk.split(inspected.feed.path)),
    kind = inspected.kind,
    revision = session.revision,
    first = index.timeline:moment({ frame = 1 }),
    last = index.timeline:moment({}),
    frames = frames,
    progress = index:is_behind() and index.timeline.last / frames or 1,
    live = session:is_live(),
    events = index.log.count,
    health = index.seeker.world:definition("attribute", health) and health or nil,
    bounds = index.roster.bounds,
    teams = text.sorted_keys(index.roster.teams),
    problems = problems_of(session),
    what_if = session.what_if:status(),
  }
end

---@param session gasket_cli.Viewing
---@param asked table
---@return table
function answers.moment(session, asked)
  local timeline, steps = session.index.timeline, asked.step or 0
  local frame, direction = timeline:moment(asked).frame, steps > 0 and 1 or -1
  for _ = 1, math.abs(steps) do
    local logged = session.index.log:frame_beyond(frame, direction)
    if direction > 0 then
      local timed = timeline.frames[sorted.count_up_to(timeline.frames, frame) + 1]
      frame = math.min(timed or timeline.last, logged or timeline.last)
    else
      local timed = timeline.frames[sorted.count_up_to(timeline.frames, frame - 1)]
      frame = math.max(timed or 1, logged or 1)
    end
  end
  return timeline:moment({ frame = frame })
end

---@param session gasket_cli.Viewing
---@param asked table
---@return table
function answers.source(session, asked)
  local file = query.need(asked, "file")
  local source = places.text(session.index.seeker.player, file)
  return { file = file, text = source or query.refuse(404, "the recording has no such rule file") }
end

---@param session gasket_cli.Viewing
---@param asked table
---@return table
function answers.what_if(session, asked)
  session.what_if:start_from(session.index.timeline:moment(asked))
  session.revision = session.revision + 1
  return session.what_if:status()
end

---@param session gasket_cli.Viewing
---@return table
function answers.profile(session)
  session.profile = session.profile or new_profile(session.index)
  return session.profile:result()
end

return answers
