-- What `run --why` says, for the terminal and the report.
local remarks = require("gasket_cli.sim.remarks")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")

local recap = {}

local clean, number = text.clean, text.number

local MOST_HITS = 10
-- Every step meets these between casts, so they are news only of one that was never used.
local PAUSES = { blocked = true, requires = true }
local WAITS = { conditions = "conditions", cooldown = "cooldowns", cost = "costs", range = "range" }

---@param death table
---@param window number
---@return gasket_cli.Passage
local function of_death(death, window)
  local note = ("In the last %ss it took %s and was healed %s.%s%s"):format(
    number(window),
    number(death.damage, 1),
    number(death.healing, 1),
    death.absorbed > 0 and " Shields absorbed " .. number(death.absorbed, 1) .. " more." or "",
    death.effects[1] and " It was under " .. table.concat(death.effects, ", ") .. "." or ""
  )
  local rows = { { "time", "from", "with", "change", "health", "" } }
  for index = math.max(#death.hits - MOST_HITS + 1, 1), #death.hits do
    local hit, notes = death.hits[index], {}
    for _, measure in ipairs({ "absorbed", "overkill" }) do
      notes[#notes + 1] = hit[measure] and number(hit[measure], 1) .. " " .. measure
    end
    rows[#rows + 1] = {
      ("%.2f"):format(hit.time),
      clean(hit.source or "-"),
      clean(hit.ability or "-"),
      (hit.amount > 0 and "+" or "") .. number(hit.amount, 1),
      hit.health and number(hit.health, 1) or "-",
      table.concat(notes, ", "),
    }
  end
  local title = ("Why %s fell at %ss"):format(death.name, number(death.time))
  return { title = title, note = clean(note), alignment = "rllrrl", rows = rows[2] and rows }
end

---@param fighter table
---@param refusals table[]
---@return gasket_cli.Passage|nil
local function of_hindrances(fighter, refusals)
  local lines = {}
  local function add(form, ...)
    lines[#lines + 1] = clean(form:format(...))
  end
  for _, row in ipairs(fighter.blocked_by) do
    add("Was held back by %s for %ss.", row.effect, number(row.seconds))
  end
  for _, row in ipairs(fighter.cut_short) do
    add("Had %s cut short (%s).", row.ability, remarks.times(row.count))
  end
  local never_cast = {}
  for _, name in ipairs(fighter.never_cast) do
    never_cast[name] = true
  end
  for _, refusal in ipairs(refusals) do
    local cause, times = remarks.cause(refusal), remarks.times(refusal.count)
    if never_cast[refusal.ability] or not PAUSES[refusal.reason] then
      add("Could not cast %s: %s (%s).", refusal.ability, cause, times)
    end
  end
  if fighter.never_cast[1] then
    add("Never cast %s.", table.concat(fighter.never_cast, ", "))
  end
  if (fighter.idle or 0) > 0 then
    local waits = {}
    for index, reason in ipairs(fighter.waited_on) do
      waits[index] = WAITS[reason]
    end
    local causes = waits[1] and " on " .. table.concat(waits, ", "):gsub(", (%a+)$", " and %1")
      or ""
    local verb = fighter.casts > 0 and "Between casts, waited" or "Waited"
    add("%s%s for %ss in all.", verb, causes, number(fighter.idle))
  end
  local title = ("What %s could not do"):format(fighter.name)
  return lines[1] and { title = title, note = table.concat(lines, "\n") }
end

---@param outcome table from result.of, with `why`
---@return gasket_cli.Passage[]
function recap.passages(outcome)
  local passages = {}
  for index, death in ipairs(outcome.why.deaths) do
    passages[index] = of_death(death, outcome.why.window)
  end
  for index, fighter in ipairs(outcome.why.fighters) do
    passages[#passages + 1] = of_hindrances(fighter, outcome.entities[index].refusals)
  end
  return passages
end

---@param passages gasket_cli.Passage[]
function recap.print(passages)
  for _, passage in ipairs(passages) do
    terminal.heading(passage.title)
    for _, line in ipairs(text.lines(passage.note)) do
      terminal.print("  " .. line)
    end
    if passage.rows then
      terminal.table(passage.alignment, passage.rows)
    end
  end
end

return recap
