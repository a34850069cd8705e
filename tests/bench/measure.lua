-- Timing. A workload is a function that returns `run(count)` and, optionally, `check(rounds)`.
local measure = { quick = false }

function measure.median(samples)
  table.sort(samples)
  return samples[math.ceil(#samples / 2)]
end

function measure.expect(got, wanted, what)
  if got ~= wanted then
    error(("%s is %s, not %s"):format(what, tostring(got), tostring(wanted)), 2)
  end
end

local function timed(side, count)
  local start = os.clock()
  side.run(count)
  side.rounds = side.rounds + count
  return os.clock() - start
end

local function prepare(workload)
  local side = { rounds = 0, count = measure.quick and 3 or 1, samples = {} }
  side.run, side.check = workload()
  while not measure.quick and timed(side, side.count) < 0.02 do
    side.count = side.count * 2
  end
  return side
end

-- Runs two workloads turn about, and returns each one's median nanoseconds for a round.
function measure.side_by_side(first, second)
  local sides = { prepare(first), prepare(second) }
  collectgarbage()
  for _ = 1, measure.quick and 1 or 9 do
    for _, side in ipairs(sides) do
      side.samples[#side.samples + 1] = timed(side, side.count) * 1e9 / side.count
    end
  end
  for _, side in ipairs(sides) do
    if side.check then
      side.check(side.rounds)
    end
  end
  return measure.median(sides[1].samples), measure.median(sides[2].samples)
end

-- The bytes that a function leaves for the collector.
function measure.garbage(fn, ...)
  collectgarbage()
  collectgarbage("stop")
  local before = collectgarbage("count")
  fn(...)
  local bytes = (collectgarbage("count") - before) * 1024
  collectgarbage("restart")
  return bytes
end

return measure
