-- A page of the log, and the recap of a death.
local failure = require("gasket_cli.base.failure")
local query = require("gasket_cli.inspect.query")
local sentences = require("gasket_cli.inspect.sentences")
local text = require("gasket_cli.base.text")

local answers = {}

local RECAP_SECONDS, MOST_BLOWS = 10, 200
local SEARCH_SECONDS, MOST_FILTERS = 0.1, 8

---@param compute fun(key: any): any
---@return table
local function memo(compute)
  return setmetatable({}, {
    __index = function(known, key)
      known[key] = compute(key) or false
      return rawget(known, key)
    end,
  })
end

---@param listed string|nil
---@return table<string, boolean>
local function kinds_of(listed)
  local kinds = {}
  for _, kind in ipairs(sentences.KINDS) do
    kinds[kind] = not listed and not sentences.MINOR[kind]
  end
  for kind in (listed or ""):gmatch("[^,]+") do
    if kinds[kind] == nil then
      query.refuse(400, failure.unknown("kind", kind, sentences.KINDS))
    end
    kinds[kind] = true
  end
  return kinds
end

---For each sort that may match, the words that are left for the parties' labels to supply.
---@param index gasket_cli.Index
---@param asked table
---@return table<gasket_cli.Sort, table<integer, boolean>[]|false> each as the ids that have it
local function needs_by_sort(index, asked)
  local kinds, words = kinds_of(asked.kinds), query.words(asked.q)
  local bearers = memo(function(word)
    local ids = {}
    for id, member in pairs(index.roster.members) do
      ids[id] = text.lower(member.ref.label):find(word, 1, true) and true
    end
    return next(ids) and ids
  end)
  return memo(function(sort)
    local gist, needs = kinds[sort.kind] and sentences.gist(sort), {}
    for _, word in ipairs(gist and words or {}) do
      if not text.lower(gist or ""):find(word, 1, true) then
        if not bearers[word] then
          return false
        end
        needs[#needs + 1] = bearers[word]
      end
    end
    return gist and needs
  end)
end

---@param block gasket_cli.Block|gasket_cli.LogBlock
---@param needs table
---@return integer|nil count nil if the block has to be read to tell
local function count_by_sort(block, needs)
  local total = block.counts and 0
  for sort, count in pairs(block.counts or {}) do
    if needs[sort] and needs[sort][1] then
      return nil
    end
    total = total + (needs[sort] and count or 0)
  end
  return total
end

---What a recent filter has found, since paging asks again and again.
---@class gasket_cli.Filtered
---@field key string
---@field counts table<gasket_cli.Block, integer> of matches, in each block that is full
---@field gathered? gasket_cli.Block[]
---@field gathered_at? integer the length of the log then

---@param log gasket_cli.EventLog
---@param needs table
---@return table<integer, boolean>|nil ids of which every match has one
local function sure_parties(log, needs)
  local sorts, wanting = 0, {}
  for _, sort in ipairs(log.sorts) do
    sorts = sorts + (needs[sort] and 1 or 0)
    for _, ids in ipairs(needs[sort] or {}) do
      wanting[ids] = (wanting[ids] or 0) + 1
    end
  end
  for ids, count in pairs(wanting) do
    if count == sorts then
      return ids
    end
  end
  return nil
end

---@param index gasket_cli.Index
---@param key string
---@return gasket_cli.Filtered
local function recent_filter(index, key)
  local recent, found = index.filtered or {}, { key = key, counts = {} }
  for place = #recent, 1, -1 do
    found = recent[place].key == key and table.remove(recent, place) or found
  end
  table.insert(recent, 1, found)
  index.filtered, recent[MOST_FILTERS + 1] = recent, nil
  return found
end

---@param index gasket_cli.Index
---@param asked table
---@param needs table
---@return gasket_cli.Block[] blocks that have every match
---@return table<gasket_cli.Block, integer> counts
local function blocks_to_search(index, asked, needs)
  local log, key = index.log, (asked.kinds or "") .. "\n" .. (asked.q or "")
  local last = recent_filter(index, key)
  if asked.id then
    return log.by_entity[query.member(index, asked).ref.id] or {}, last.counts
  elseif last.gathered_at ~= log.count then
    local ids = sure_parties(log, needs)
    last.gathered, last.gathered_at = ids and log:gather(ids), log.count
  end
  return last.gathered or log.blocks, last.counts
end

---@param session gasket_cli.Viewing
---@param asked table
---@return table
function answers.log(session, asked)
  local index, log = session.index, session.index.log
  local from, to = index.timeline:range(asked)
  local needs, limit = needs_by_sort(index, asked), asked.limit or 100
  local blocks, known = blocks_to_search(index, asked, needs)
  local function wanted(sort, who, other, t)
    for _, ids in ipairs(needs[sort] or {}) do
      if not (ids[who] or ids[other]) then
        return false
      end
    end
    return needs[sort] and t >= from and t <= to
  end
  local near = asked.near and index.timeline:moment({ frame = asked.near })
  local counts, total, earlier, deadline = {}, 0, 0, session.now() + SEARCH_SECONDS
  for place, block in ipairs(blocks) do
    local is_within, count = block.from >= from and block.to <= to, 0
    if block.to >= from and block.from <= to then
      local was_known = known[block]
      count = is_within and (was_known or count_by_sort(block, needs)) or #log:read(block, wanted)
      known[block] = is_within and not block.lines and count or was_known
      -- Other requests get their turn, and the next one goes on from here.
      if known[block] and not was_known and session.now() > deadline then
        query.refuse(202, "the search is not finished; ask again")
      end
    end
    counts[place], total = count, total + count
    if near and block.to < near.t then
      earlier = total
    elseif near and block.from <= near.t then
      for _, event in ipairs(log:read(block, wanted)) do
        earlier = earlier + (event.frame <= near.frame and 1 or 0)
      end
    end
  end
  local offset = near and math.max(math.min(earlier - math.ceil(limit / 2), total - limit), 0)
    or math.min(asked.offset or 0, total)
  local rows, passed = {}, 0
  for place, count in ipairs(counts) do
    if count > 0 and passed + count > offset and #rows < limit then
      local events = log:read(blocks[place], wanted)
      for at = math.max(offset - passed, 0) + 1, math.min(count, offset + limit - passed) do
        rows[#rows + 1] = sentences.describe(index.roster, events[at])
      end
    end
    passed = passed + count
  end
  return { total = total, offset = offset, rows = rows }
end

---@param session gasket_cli.Viewing
---@param asked table
---@return table
function answers.recap(session, asked)
  local index = session.index
  local event, blows, sums = query.event(index, asked), {}, { damage = 0, heal = 0 }
  for _, blow in
    ipairs(index.log:about(event.who, event.t - (asked.seconds or RECAP_SECONDS), event.t, sums))
  do
    if blow.event <= event.event then
      blows[#blows + 1] = blow
      sums[blow.sort.kind] = sums[blow.sort.kind] + (blow.amount or 0)
    end
  end
  local rows = {}
  for at = math.max(#blows - MOST_BLOWS, 0) + 1, #blows do
    rows[#rows + 1] = sentences.describe(index.roster, blows[at])
    rows[#rows].health = blows[at].left
  end
  return {
    event = sentences.describe(index.roster, event),
    damage = sums.damage,
    healing = sums.heal,
    blows = rows,
  }
end

return answers
