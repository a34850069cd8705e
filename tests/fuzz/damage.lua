-- Seeded damage to texts, for fuzzing the readers that are written in Lua.
-- GASKET_FUZZ_TIMES=100 tries a hundred times as many, and GASKET_FUZZ_SEED others.
local random = require "tests.lua.support.random"

local damage = {}

local TIMES = tonumber(os.getenv "GASKET_FUZZ_TIMES") or 1
local SEED = tonumber(os.getenv "GASKET_FUZZ_SEED") or 1

-- stylua: ignore
damage.WORDS = {
  "", "0", "-1", "0.5", "1e999", "1e308", "1e-320", "nan", "9007199254740993", ("9"):rep(20),
  "0x10", "true", "%", "%s", "\0", "\255", "\r", "\n", " ", ".", "..", ":", ",", "=", '"', "[[",
}

local function pieces_of(text)
  local pieces = {}
  for word, other in text:gmatch "([%w_]*)([^%w_]?)" do
    pieces[#pieces + 1] = word ~= "" and word or nil
    pieces[#pieces + 1] = other ~= "" and other or nil
  end
  return pieces
end

-- Replaces, drops, repeats or moves a few of a text's words and marks.
function damage.text(dice, text)
  local pieces = pieces_of(text)
  for _ = 1, dice:pick { 1, 1, 1, 2, 4 } do
    local at, from = dice:integer(1, #pieces), dice:integer(1, #pieces)
    local stretch = table.concat(pieces, "", from, math.min(from + dice:integer(0, 12), #pieces))
    pieces[at] = dice:pick {
      dice:pick(damage.WORDS),
      dice:pick(damage.WORDS),
      pieces[from],
      pieces[at] .. stretch,
      pieces[at]:rep(dice:integer(0, 3)),
      string.char(dice:integer(0, 255)),
    }
  end
  text = table.concat(pieces)
  return dice:integer(1, 30) == 1 and text:sub(1, dice:integer(0, #text)) or text
end

-- Calls `try` on what `make(dice)` returns, and names the input if it raises. Some must be accepted
-- and some refused, or the damage would not be reaching far.
function damage.rounds(count, make, try)
  local dice, outcomes = random(SEED), {}
  for _ = 1, count * TIMES do
    local input, shown = make(dice)
    local ok, accepted = xpcall(function()
      return try(input)
    end, debug.traceback)
    if not ok then
      error(("%s\nfor %q"):format(tostring(accepted), (shown or input):sub(1, 4000)), 0)
    end
    outcomes[not accepted] = true
  end
  assert(outcomes[true], "nothing was refused")
  assert(outcomes[false], "nothing was accepted")
end

return damage
