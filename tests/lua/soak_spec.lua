-- GASKET_TEST_SOAK_DAYS=30 makes this the long soak.
local child = require "tests.lua.support.child"

local DAYS = tonumber(os.getenv "GASKET_TEST_SOAK_DAYS" or "1")

-- The most of one column of the soak's report, over the first half of the hours and the second.
local function peaks(hours, column)
  local most = { 0, 0 }
  for index, hour in ipairs(hours) do
    local half = index <= #hours / 2 and 1 or 2
    most[half] = math.max(most[half], hour[column])
  end
  return most[1], most[2]
end

local function soak(script, count)
  local caps, hours = { megabytes = 256, seconds = 120 * DAYS }, {}
  for line in child.run(caps, script, count):gmatch "[^\n]+" do
    local hour = {}
    for column, number in line:gmatch "(%S+)=(%d+)" do
      hour[column] = tonumber(number)
    end
    hours[#hours + 1] = hour
  end
  assert.equal(count, #hours)
  return hours
end

-- The process's figure is the one that sees the core; LuaJIT adds to it for as long as it finds new
-- code to compile.
local function assert_flat(hours, allowed)
  if not child.sanitized then
    allowed.process_kib = jit and 512 or 96
  end
  for column, slack in pairs(allowed) do
    local early, late = peaks(hours, column)
    assert.is_true(late - early <= slack, ("%s grew from %d to %d"):format(column, early, late))
  end
end

describe("a day of spawning, dying, rolling back and reloading", function()
  it("takes no more memory in its second half than in its first", function()
    local hours = soak("tests/lua/soak/play.lua", 24 * DAYS)
    assert.is_true(hours[#hours].deaths > 10000 * DAYS)
    -- Small enough that a dozen bytes kept for each death would show.
    assert_flat(hours, { save_bytes = 2048, lua_kib = 48 })
  end)
end)

describe("a long fight of missiles, summons and groups, mirrored and recorded", function()
  it("takes no more memory in its second half than in its first", function()
    local rounds = soak("tests/lua/soak/parties.lua", 16 * DAYS)
    assert.is_true(rounds[#rounds].deaths > 1000 * DAYS)
    assert_flat(rounds, { save_bytes = 3072, lua_kib = 48 })
  end)
end)
