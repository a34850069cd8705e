-- gasket merge: joins the parts of a batch that was split by seed.
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local json = require("gasket_cli.base.json")
local study = require("gasket_cli.balance.study")
local study_command = require("gasket_cli.commands.study")
local summary = require("gasket_cli.sim.summary")
local tally = require("gasket_cli.sim.tally")
local text = require("gasket_cli.base.text")
local trial = require("gasket_cli.sim.trial")
local view_batch = require("gasket_cli.view.batch")
local view_trial = require("gasket_cli.view.trial")

---Whether a batch's totals are usable, and cover just its seeds.
---@param batch table
---@param figures_of? fun(batch: table): table
---@return boolean
local function is_whole(batch, figures_of)
  if batch.question == "test" then
    for _, suite in ipairs(batch.suites) do
      if not (suite.claims and is_whole(suite, trial.judge) or suite.mistakes[1].message) then
        return false
      end
    end
    return batch.suites[1] ~= nil
  end
  local runs = 0
  for _, range in ipairs(batch.seeds) do
    runs = runs + math.max(range.last - range.first + 1, 0)
  end
  tally.add({}, batch.totals)
  return runs > 0
    and (figures_of or batch.question and study.figures or summary.of)(batch).runs == runs
end

---@param path string
---@return table batch a trial, a study, or with no question a plain sim's
local function read_part(path)
  local printed = json.decode(files.must_read(path)) or {}
  local batch = printed.batch
  if printed.question == "tune" and not batch then
    failure.raise("tune makes a part only when it is given --seeds", path)
  elseif type(batch) ~= "table" or type(batch.format) ~= "number" then
    failure.raise("not what gasket sim --json prints", path)
  elseif batch.format > summary.BATCH_FORMAT then
    failure.raise("made by a newer version of gasket", path)
  end
  local ok, whole = pcall(is_whole, batch)
  if not (ok and whole) then
    failure.raise("its totals are damaged", path)
  end
  return batch
end

---@param ranges { first: integer, last: integer, path: string }[]
---@return { first: integer, last: integer }[] joined in order, neighbours made one
local function join_ranges(ranges)
  table.sort(ranges, function(a, b)
    return a.first < b.first
  end)
  local joined = {}
  for index, range in ipairs(ranges) do
    local previous = joined[#joined]
    if previous and range.first <= previous.last then
      failure.raise(
        ("seed %s is also in %s"):format(text.number(range.first), ranges[index - 1].path),
        range.path
      )
    elseif previous and range.first == previous.last + 1 then
      previous.last = range.last
    else
      joined[#joined + 1] = { first = range.first, last = range.last }
    end
  end
  return joined
end

---@param parts table[] batches
---@param paths string[] where each came from
---@return table merged
local function join(parts, paths)
  -- Totals start empty, and so as floats: JSON's whole numbers are integers, which would wrap.
  local merged, totals, ranges = parts[1], {}, {}
  for index, part in ipairs(parts) do
    local path = paths[index]
    if
      part.fingerprint ~= merged.fingerprint
      or json.encode(part.rules) ~= json.encode(merged.rules)
      or json.encode(part.set or {}) ~= json.encode(merged.set or {})
    then
      failure.raise("played with another scenario or other rules than " .. paths[1], path)
    elseif json.encode(part.design or {}) ~= json.encode(merged.design or {}) then
      failure.raise("answers another question than " .. paths[1], path)
    end
    tally.add(totals, part.totals)
    for _, range in ipairs(part.seeds) do
      ranges[#ranges + 1] = { first = range.first, last = range.last, path = path }
    end
  end
  merged.totals, merged.seeds = totals, join_ranges(ranges)
  return merged
end

---Joins scenario by scenario. One that broke in any part is broken in the whole.
---@param parts gasket_cli.TestBatch[]
---@param paths string[]
---@return gasket_cli.TestBatch
local function join_trials(parts, paths)
  local merged = parts[1]
  for index, part in ipairs(parts) do
    for place = 1, math.max(#part.suites, #merged.suites) do
      if (part.suites[place] or {}).file ~= (merged.suites[place] or {}).file then
        failure.raise("tested other scenarios than " .. paths[1], paths[index])
      end
    end
  end
  for place in ipairs(merged.suites) do
    local suites, broken = {}, nil
    for index, part in ipairs(parts) do
      suites[index] = part.suites[place]
      broken = broken or not suites[index].claims and suites[index]
    end
    merged.suites[place] = broken or join(suites, paths)
  end
  return merged
end

---@param parts table[] batches
---@param options table
---@return integer exit_code
local function join_and_show(parts, options)
  local paths = options.parts
  if parts[1].question == "test" then
    local merged = join_trials(parts, paths)
    for _, suite in ipairs(merged.suites) do
      view_trial.suite(suite, options)
    end
    return view_trial.total(merged, options)
  elseif options.strict or options.junit then
    failure.usage("--strict and --junit go with the parts of a test")
  end
  local merged = join(parts, paths)
  return (merged.question and study_command.show or view_batch)(merged, options)
end

---@param options table
---@return integer exit_code
return function(options)
  local parts, paths = {}, options.parts
  for index, path in ipairs(paths) do
    local part = read_part(path)
    parts[index] = part
    if part.format ~= parts[1].format then
      local message = "made by %s release of gasket than %s, and a seed gives another fight "
        .. "in each; play the older part's seeds again"
      local age = part.format < parts[1].format and "an older" or "a newer"
      failure.raise(message:format(age, paths[1]), path)
    elseif part.question ~= parts[1].question then
      failure.raise("answers another question than " .. paths[1], path)
    end
  end
  -- Parts that each add up may still not fit together, or have damage that only showing them meets.
  local ok, outcome = pcall(join_and_show, parts, options)
  if ok then
    return outcome
  elseif type(outcome) == "string" and not failure.is_interrupt(outcome) then
    failure.raise("a part is damaged, among " .. table.concat(paths, ", "))
  end
  error(outcome, 0)
end
