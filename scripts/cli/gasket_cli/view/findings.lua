-- What `gasket test` found: for the terminal, and as JUnit XML.
local failure = require("gasket_cli.base.failure")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")

local findings = {}

local WORDS = { passed = "ok", failed = "FAILED", too_few_runs = "too few runs" }
local STYLES = { passed = "green", failed = "red", too_few_runs = "yellow" }
local ESCAPES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }

---@type gasket_cli.FileKind
findings.JUNIT = {
  noun = "JUnit report",
  recognises = function(start)
    return start:find('<testsuites name="gasket"', 1, true) ~= nil
  end,
}

---@param check table
---@return string measured
---@return string interval
---@return string expected
local function figures_of(check)
  local function show(number)
    if check.kind == "duration" then
      return text.number(number) .. "s"
    end
    return check.kind == "attribute" and text.number(number) or text.percent(number)
  end
  local measured = check.measured or {}
  return measured.value and show(measured.value) or "nothing",
    measured.low and show(measured.low) .. " to " .. show(measured.high) or "-",
    check.min and check.max and show(check.min) .. " to " .. show(check.max)
      or (check.min and "at least " or "at most ") .. show(check.min or check.max)
end

---@param suite table one scenario's results
---@param paint fun(style: string, words: string): any
---@return string alignment
---@return string[][] rows
function findings.table(suite, paint)
  local rows = { { "line", "check", "measured", "95% interval", "expected", "" } }
  for index, check in ipairs(suite.checks) do
    local measured, interval, expected = figures_of(check)
    local verdict = paint(STYLES[check.verdict], WORDS[check.verdict])
    rows[index + 1] =
      { text.number(check.line), text.clean(check.name), measured, interval, expected, verdict }
  end
  return "rlrrrl", rows
end

---@param suite table one scenario's results
function findings.print(suite)
  if suite.checks[1] then
    terminal.print(
      terminal.paint("bold", text.clean(suite.scenario))
        .. ("  (%s, %s)"):format(text.clean(suite.file), text.count(suite.runs, "run"))
    )
    terminal.table(findings.table(suite, terminal.paint))
    terminal.print()
  end
end

---@param results table
---@return string sentence
function findings.total(results)
  local line = ("%d passed, %d failed"):format(results.passed, results.failed)
  if results.broken > 0 then
    line = line .. ", " .. text.count(results.broken, "scenario") .. " with mistakes"
  end
  if results.too_few_runs > 0 then
    line = line .. (", %d with too few runs to tell; raise --runs"):format(results.too_few_runs)
  end
  return line .. "."
end

---@param value any
---@return string
local function escape(value)
  -- XML has no way to write U+FFFE and U+FFFF.
  return (text.clean(value):gsub("\239\191[\190\191]", "?"):gsub('[&<>"]', ESCAPES))
end

---@param suite table
---@param strict boolean|nil
---@return string xml
local function junit_suite(suite, strict)
  local cases, counts, file = {}, { failure = 0, error = 0, skipped = 0 }, escape(suite.file)
  local function add(name, line, element, message)
    local start = ('    <testcase classname="%s" name="%s" file="%s"%s'):format(
      file,
      escape(name),
      file,
      line and (' line="%d"'):format(line) or ""
    )
    cases[#cases + 1] = start .. "/>\n"
    if element then
      counts[element] = counts[element] + 1
      cases[#cases] = ('%s><%s message="%s"/></testcase>\n'):format(start, element, escape(message))
    end
  end
  for _, check in ipairs(suite.checks) do
    local measured, interval, expected = figures_of(check)
    local is_open = check.verdict == "too_few_runs"
    local element = check.verdict ~= "passed"
      and (is_open and not strict and "skipped" or "failure")
    local message = ("%smeasured %s (95%% interval %s), expected %s"):format(
      is_open and "too few runs: " or "",
      measured,
      interval,
      expected
    )
    add(check.name .. ": " .. expected, check.line, element, message)
  end
  if suite.mistakes[1] then
    local messages = {}
    for index, mistake in ipairs(suite.mistakes) do
      messages[index] = failure.place(mistake) .. table.concat(text.lines(mistake.message), " ")
    end
    add("plays without mistakes", nil, "error", table.concat(messages, "; "))
  end
  local start = '  <testsuite name="%s" tests="%d" failures="%d" errors="%d" skipped="%d">\n'
  local name = escape(suite.scenario or suite.file)
  return start:format(name, #cases, counts.failure, counts.error, counts.skipped)
    .. table.concat(cases)
    .. "  </testsuite>\n"
end

---@param results table
---@param strict boolean|nil whether too few runs is a failure
---@return string xml
function findings.junit(results, strict)
  local parts = { '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="gasket">\n' }
  for index, suite in ipairs(results.scenarios) do
    parts[index + 1] = junit_suite(suite, strict)
  end
  return table.concat(parts) .. "</testsuites>\n"
end

return findings
