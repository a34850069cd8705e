local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"
local dkjson = require "dkjson"

local BROWSER = desk.shell "command -v chromium || command -v chromium-browser"
local FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
  .. " --disable-background-networking --disable-component-update --user-data-dir=profile"
  .. (desk.shell "id -u" == "0" and " --no-sandbox" or "")

local PROBE = [[
<script type="module">
const all = (selector) => Array.from(document.querySelectorAll(selector));
const texts = (selector) => all(selector).map((node) => node.textContent);
const share = (node) => node.offsetWidth / node.parentNode.offsetWidth;
const answer = JSON.stringify((() => { %s })());
document.body.dataset.answer = Array.from(new TextEncoder().encode(answer)).join(" ");
</script>]]

-- What a piece of JavaScript returns when it runs at the end of report.html.
local function ask(script)
  desk.write { ["probe.html"] = desk.read "report.html" .. PROBE:format(script) }
  -- A sanitizer build preloads its runtime, under which Chromium never starts.
  local browser = "env -u LD_PRELOAD " .. desk.quote(BROWSER)
  local dom = desk.sh(("%s %s --dump-dom probe.html 2>browser.log"):format(browser, FLAGS))
  local bytes = assert(dom:match 'data%-answer="([%d ]+)"', desk.read "browser.log")
  return (dkjson.decode((bytes:gsub("(%d+) ?", string.char))))
end

describe("a report", function()
  before_each(desk.open)
  after_each(desk.close)

  local in_browser = BROWSER ~= "" and it or pending

  in_browser("of a sweep draws a curve, or for two a heat map", function()
    arena.write(arena.ONE_SIDED)
    local sweep = "sim scenario.lua --runs 2 --measure duration --report report.html"
      .. " --sweep Jab.cooldown=1,2"
    desk.run(0, sweep)
    -- 9 and 18 seconds, on an axis up to 20.
    local dots = ask 'return all("path.dot").map((dot) => Math.round(dot.getBBox().y));'
    assert.same({ 55, 10 }, dots)
    desk.run(0, sweep .. " --sweep Bob.health=50,100")
    local page = ask [[return { cells: texts(".heat td"),
      heat: all(".heat td").map((cell) => cell.style.getPropertyValue("--heat")) };]]
    assert.same({ "4s", "9s", "8s", "18s" }, page.cells)
    assert.same({ "5.00%", "65.00%" }, { page.heat[1], page.heat[4] })
  end)

  in_browser("of a fight plots attributes, casts and effects where they happened", function()
    arena.write(arena.ONE_SIDED .. 'at(1.5) { "Bob", apply = "Burn" }')
    desk.run(0, "run scenario.lua --report report.html")
    local page = ask [[
      const before = texts(".chart output");
      const plot = all(".plot")[0], box = plot.getBoundingClientRect();
      plot.dispatchEvent(new PointerEvent("pointermove",
        { bubbles: true, clientX: box.left + box.width * 0.35 }));
      return { before, after: texts(".chart output"), charts: texts(".legend h3"),
        lanes: texts(".lane .label"), jabs: all(".lane .bar:not(.pale)").length,
        burn: share(all(".lane .bar.pale")[0]), fall: all("path")[1].getBBox().height,
        cards: texts("h2"), overflow: document.body.scrollWidth > innerWidth };]]
    assert.same({ "health", "mana", "speed" }, page.charts)
    assert.same({ "100", "0", "50", "50", "100", "100" }, page.before)
    assert.same({ "100", "65", "50", "50", "100", "90" }, page.after)
    assert.same(
      { { "Jab", "Burn" }, 9, 100, false },
      { page.lanes, page.jabs, page.fall, page.overflow }
    )
    assert.near(2 / 8, page.burn, 0.01)
    contains(table.concat(page.cards, ","), "Damage by ability", "Effect uptime", "Size of hits")
  end)

  in_browser("shows a boss and a party in percent, their defeats, and what hurt them", function()
    desk.write {
      ["rules.lua"] = arena.edited("max = 100", 'max = "bulk"')
        .. 'attribute "bulk" { base = 100 }'
        .. 'effect "Grow" { duration = 99, modifiers = { { "bulk", add = 1000 } } }',
      ["scenario.lua"] = [[
scenario "Lair" { rules = "rules.lua", show = { "health" }, hide = { "bulk", "speed" } }
fighter "Boss" { archetype = "Boxer", attributes = { bulk = 1000 }, plan = { "Jab" } }
fighter "Rat" { archetype = "Boxer", count = 2, attributes = { bulk = 20 }, plan = { "Jab" } }
at(0) { "Rat 2", apply = "Burn", target = "Boss" }
at(0) { "Rat 2", apply = "Burn", target = "Rat 2" }
at(0.5) { "Boss", apply = "Grow" }
]],
    }
    desk.run(0, "run scenario.lua --why --report report.html")
    local page = ask [[
      const percents = texts(".chart output"), falls = all(".fall").map((cross) => cross.title);
      const left = all(".fall")[0].style.left;
      all(".percent input")[0].click();
      const card = all("section").find((card) => card.textContent.includes("taken by source"));
      return { percents, falls, left, amounts: texts(".chart output"), cards: texts("h2"),
        taken: [...card.querySelectorAll(".row")].map((row) => row.textContent) };]]
    local boss = tonumber(page.amounts[1])
    assert.same({ ("%g%%"):format(boss / 20), "0%", "0%" }, page.percents)
    assert.same({ "Rat 1 falls at 1s", "Rat 2 falls at 2s" }, page.falls)
    assert.equal("50%", page.left)
    contains(page.taken[1], "Rat's Jab" .. (990 - boss))
    contains(page.taken[2], "Rat's Burn10 (")
    assert.equal("Boss's Jab20 (100%)", page.taken[3])
    contains(table.concat(page.cards, ","), "Why Rat 1 fell at 1s")
  end)

  it("of many fights plots one of the commonest outcome and the median length", function()
    arena.write(arena.MIRROR)
    local version = desk.json(0, "sim scenario.lua --runs 9 --report report.html").versions[1]
    local lengths, most = {}, nil
    for seed = 1, 9 do
      local outcome = desk.json(0, "run scenario.lua -q --seed " .. seed).outcome
      local alike = lengths[outcome.winner or ""] or { winner = outcome.winner }
      lengths[outcome.winner or ""], alike[#alike + 1] = alike, outcome.duration
      most = #alike > #(most or {}) and alike or most
    end
    table.sort(most)
    local seed = ("%d"):format(version.typical.seed)
    local typical = desk.json(0, "run scenario.lua -q --seed " .. seed).outcome
    assert.same({ most.winner, most[math.ceil(#most / 2)] }, { typical.winner, typical.duration })
    contains(desk.read "report.html", "A typical fight", "Seed " .. seed .. ",")
  end)

  in_browser("of many fights draws the rates and distributions that --json gives", function()
    arena.write(arena.MIRROR)
    local figures =
      desk.json(0, "sim scenario.lua --runs 40 --compare rules.lua --report report.html")
    local page = ask [[
      return { rate: share(all(".bar")[0]), interval: share(all(".whisker")[0]), cards: texts("h2"),
        fights: [...all(".histogram")[2].children]
          .reduce((sum, bin) => sum + Number(bin.title.split(": ")[1]), 0) };]]
    local rate = figures.versions[1].teams[1].win_rate
    assert.near(rate.value, page.rate, 0.01)
    assert.near(rate.high - rate.low, page.interval, 0.01)
    assert.equal(40, page.fights)
    contains(
      table.concat(page.cards, ","),
      "From A to B",
      "B: rules.lua",
      "Attributes over time",
      "Casts and effects"
    )
  end)

  for _, command in ipairs { "run", "sim --runs 2" } do
    in_browser("from " .. command .. " keeps names as text", function()
      local name = [['"></title></script><img src=x><b>&lt;战]]
      local function rename(source)
        return (
          source:gsub(
            '"(%a+)"',
            { Ann = ("%q"):format(name), Jab = ("%q"):format(name), Bout = ("%q"):format(name) }
          )
        )
      end
      arena.write(arena.ONE_SIDED, "", 'on("spawned", function(e) error(e.name) end)')
      desk.write {
        ["rules.lua"] = rename(desk.read "rules.lua"),
        ["scenario.lua"] = rename(desk.read "scenario.lua"),
      }
      desk.run(1, command .. " scenario.lua --report report.html")
      local page = ask [[
        return { title: document.title, lane: all(".lane .label")[0].title, error: texts("pre")[0],
          intruders: all("img, b, [src], [href]").length };]]
      assert.same({ name, name, 0 }, { page.title, page.lane, page.intruders })
      contains(page.error, name)
    end)
  end

  it("has sound numbers for a fight that is over at once", function()
    arena.write 'fighter "Ann" { archetype = "Boxer", attributes = { health = 0 } }'
    for _, command in ipairs { "run", "sim --runs 2" } do
      desk.run(0, command .. " scenario.lua --report report.html")
      local body = desk.read("report.html"):match "<main>.*</main>"
      assert.not_matches("%f[%a]nan%f[%A]", body)
      assert.not_matches("%f[%a]inf%f[%A]", body)
    end
  end)

  it("that cannot be written is an error that names it", function()
    arena.write(arena.ONE_SIDED)
    for _, command in ipairs { "run", "sim --runs 2" } do
      local _, err = desk.json(1, command .. " scenario.lua --report absent/report.html")
      contains(err, "absent/report.html: cannot write it")
    end
  end)
end)
