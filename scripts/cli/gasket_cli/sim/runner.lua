-- Plays a range of seeds, here or in worker processes. Seeds go in fixed chunks that are
-- added up in order, so the number of jobs cannot change the result.
local digest_of = require("gasket_cli.sim.fight_digest")
local disk = require("gasket_cli.base.disk")
local endings = require("gasket_cli.sim.endings")
local failure = require("gasket_cli.base.failure")
local json = require("gasket_cli.base.json")
local measures = require("gasket_cli.sim.measures")
local platform = require("gasket_cli.base.platform")
local schema = require("gasket_cli.scenario.schema")
local summary = require("gasket_cli.sim.summary")
local tally = require("gasket_cli.sim.tally")
local text = require("gasket_cli.base.text")
local uv = require("luv")
local variants = require("gasket_cli.sim.variants")

local runner = {}

local CHUNK, DEFAULT_RUNS = 8, 1000

---@class gasket_cli.Work
---@field options table the command line's
---@field sources gasket_cli.Sources
---@field loaded? table<string, gasket.Rules>
---@field seeds { first: integer, last: integer }
---@field variants? gasket_cli.Variant[] a study's, of which only the measures are kept
---@field fingerprint? string
---@field margin? fun(batch: gasket_cli.Batch): number what --within narrows

---@param options table
---@param first integer
---@return { first: integer, last: integer }
function runner.seeds(options, first)
  -- Enough for the widest interval that there can be: a change that goes both ways by halves.
  local runs = options.runs or options.within and math.ceil((200 / options.within) ^ 2)
  local seeds = options.seeds or { first = first, last = first + (runs or DEFAULT_RUNS) - 1 }
  if seeds.last > schema.LARGEST_SEED then
    failure.usage("the last seed would be past " .. text.number(schema.LARGEST_SEED))
  end
  return seeds
end

---One unplayed fight for each version of the rules.
---@param options table
---@param sources gasket_cli.Sources
---@param seed integer|nil
---@param loaded? table<string, gasket.Rules> the rules that earlier fights have loaded
---@return gasket_cli.Fight[]
function runner.fights(options, sources, seed, loaded)
  local work = { options = options, sources = sources, loaded = loaded }
  local fights = { variants.fight(work, {}, seed) }
  for index, path in ipairs(options.compare) do
    fights[index + 1] = variants.fight(work, { rules = path }, seed)
  end
  return fights
end

---@param work gasket_cli.Work
---@return integer
local function chunk_count(work)
  return math.ceil((work.seeds.last - work.seeds.first + 1) / CHUNK)
end

---@param work gasket_cli.Work
---@param seed integer
---@return table
local function play_seed(work, seed)
  local fights, totals =
    runner.fights(work.options, work.sources, seed, work.loaded), { versions = {} }
  for index, fight in ipairs(fights) do
    fight:play()
    totals.versions[index] = tally.of_fight(fight)
    totals.versions[index].endings = endings.tally(fight)
    totals.versions[index].change = index > 1 and tally.of_change(fights[1].outcome, fight.outcome)
      or nil
    totals.versions[index].alike = index > 1 and digest_of(fight) == digest_of(fights[1]) and 1
      or nil
  end
  return totals
end

---@param work gasket_cli.Work
---@param chunk integer from 1
---@return { totals?: table, mistakes?: gasket_cli.Mistake[] }
local function play_chunk(work, chunk)
  local totals, first = {}, work.seeds.first + (chunk - 1) * CHUNK
  for seed = first, math.min(first + CHUNK - 1, work.seeds.last) do
    local more, problem = failure.catch(function()
      return (work.variants and measures.of_seed or play_seed)(work, seed)
    end)
    if problem then
      table.insert(
        problem.mistakes,
        { message = "this happened with --seed " .. text.number(seed) }
      )
      return { mistakes = problem.mistakes }
    end
    tally.add(totals, more)
  end
  -- The collector cannot see how much memory finished worlds hold.
  collectgarbage()
  return { totals = totals }
end

---A worker's part: prints a line for every `jobs`th chunk.
---@param work gasket_cli.Work
---@param job integer from 1
---@param jobs integer
function runner.serve(work, job, jobs)
  local fingerprint = work.sources:fingerprint()
  for chunk = job, chunk_count(work), jobs do
    local answer = play_chunk(work, chunk) --[[@as table]]
    answer.fingerprint = fingerprint
    if not (io.stdout:write(json.encode(answer), "\n") and io.stdout:flush()) then
      return
    end
  end
end

---@param work gasket_cli.Work
---@param arg table
---@param job integer
---@param jobs integer
---@param listing string|nil a file that holds the variants
---@return gasket_cli.Child
local function start_worker(work, arg, job, jobs, listing)
  local seeds = ("--seeds=%s..%s"):format(
    text.number(work.seeds.first),
    text.number(work.seeds.last)
  )
  local arguments = { "sim", seeds, "--worker", tostring(job), tostring(jobs) }
  arguments[#arguments + 1] = work.options.rules and "--rules=" .. work.options.rules
  arguments[#arguments + 1] = listing and "--variants=" .. listing
  for _, path in ipairs(work.options.compare or {}) do
    arguments[#arguments + 1] = "--compare=" .. path
  end
  for _, override in ipairs(work.options.set) do
    arguments[#arguments + 1] = "--set=" .. override.typed
  end
  arguments[#arguments + 1] = "--"
  arguments[#arguments + 1] = work.options.scenario
  local worker, message = platform.start_self(arg, arguments)
  if not worker then
    failure.raise("cannot start a worker (try --jobs 1): " .. tostring(message))
  end
  return worker --[[@as gasket_cli.Child]]
end

---@param worker gasket_cli.Child
---@param fingerprint string
---@return table
local function receive(worker, fingerprint)
  local answer = json.decode(worker:read_line() or "")
  if not answer then
    return { mistakes = { { message = "a worker stopped before it had finished" } } }
  elseif answer.fingerprint ~= fingerprint then
    return { mistakes = { { message = "a file changed while the workers were starting" } } }
  end
  return answer
end

---A command line is too short for hundreds of variants.
---@param list gasket_cli.Variant[]
---@return string path
local function write_listing(list)
  local file, path = disk.temporary_file()
  if not file then
    failure.raise("cannot make a temporary file for the workers (try --jobs 1): " .. path)
  end
  local listing = json.encode(list)
  local written = uv.fs_write(file, listing)
  if not (uv.fs_close(file) and written == #listing) then
    os.remove(path)
    failure.raise("cannot write it for the workers (try --jobs 1)", path)
  end
  return path
end

---Plays seeds into a batch's totals: all of them, or as many as --within needs.
---@param work gasket_cli.Work
---@param batch gasket_cli.Batch
---@param arg table the interpreter's, to start workers with
---@param on_progress fun(runs: number)
---@param listing string|nil
local function play_chunks(work, batch, arg, on_progress, listing)
  local chunks, workers = chunk_count(work), {}
  local jobs = math.min(work.options.jobs or platform.core_count(), chunks)
  for job = 1, jobs > 1 and jobs or 0 do
    workers[job] = start_worker(work, arg, job, jobs, listing)
  end
  local mistakes, answered = nil, {}
  for chunk = 1, chunks do
    local job = (chunk - 1) % jobs + 1
    local worker = workers[job]
    local answer = worker and receive(worker, batch.fingerprint) or play_chunk(work, chunk)
    mistakes, answered[job] = answer.mistakes, chunk
    if mistakes then
      break
    end
    on_progress(tally.add(batch.totals, answer.totals).versions[1].runs)
    if work.options.within and (work.margin or summary.margin)(batch) <= work.options.within then
      work.seeds.last = math.min(work.seeds.first + chunk * CHUNK - 1, work.seeds.last)
      break
    end
  end
  for job, worker in ipairs(workers) do
    worker:stop(not answered[job] or answered[job] + jobs <= chunks)
  end
  if mistakes then
    failure.raise_all(mistakes)
  end
end

---@param work gasket_cli.Work
---@param batch gasket_cli.Batch
---@param arg table
---@param on_progress fun(runs: number)
function runner.play(work, batch, arg, on_progress)
  local listing = work.variants and work.options.jobs ~= 1 and write_listing(work.variants) or nil
  local ok, problem = pcall(play_chunks, work, batch, arg, on_progress, listing)
  if listing then
    os.remove(listing)
  end
  if not ok then
    error(problem, 0)
  end
end

return runner
