local worlds = require("tests.lua.support.worlds")

local RULES = [[
attribute "max_health" { base = 100 }
attribute "health" { pool = true, min = 0, max = "max_health" }
attribute "power" { base = 10 }
attribute "reach" { derive = { from = "power", scale = 2 } }
effect "Born" { duration = math.huge, modifiers = { { "power", add = { curve = { 1, 2, 3 } } } } }
effect "Rage" {
  tags = "Buff", duration = 10, stacking = { by = "target" }, modifiers = { { "power", add = 5 } },
}
effect "Bleed" {
  tags = "Debuff", duration = 6, period = 2,
  stacking = { by = "target", duration = "independent", keep = "each" },
  tick = { { "health", add = { source = "power", scale = -1 } } },
}
effect "Oath" { duration = math.huge, modifiers = { { "power", add = 100 } } }
effect "Bulk" { duration = math.huge, modifiers = { { "max_health", add = 50 } } }
effect "Lesson" { instant = { { "power", add = 7 } } }
ability "Giant" {
  trigger = "granted",
  activate = function(cast)
    cast:hold("Bulk")
    cast:apply("Oath")
    cast:wait(math.huge)
  end,
}
ability "Taught" { trigger = "granted", applies = "Lesson" }
ability "Zap" { tags = "Spell.Shock", cooldown = 5, values = { damage = 10 } }
ability "Split" {
  tags = { "Spell.Trick", "Self" },
  activate = function(cast)
    local twin = cast.owner:clone { name = "twin", effects = { tags = "Buff" } }
    local tags, is_spell = cast.tags, cast:has("Spell")
    cast:wait(4)
    cast.owner.params.seen = { twin:get("power"), #tags, is_spell }
    twin:destroy()
  end,
}
archetype "Rogue" { attributes = { "health", "power", "reach" }, effects = "Born" }
]]

describe("clone", function()
  local world, rogue
  before_each(function()
    world = worlds.new(RULES)
    rogue = world:spawn("Rogue", { level = 2, abilities = { "Split", { "Zap", level = 3 } } })
  end)

  it("copies bases, tags, grants and the ledger, but no cooldown", function()
    rogue:set_base("power", 20)
    rogue:add_tag("Sly")
    rogue:add_tag("Sly")
    rogue:set_modifier("belt", { "max_health", add = 40, duration = 5 })
    rogue:set_modifier("ring", { "damage", ability = { tags = "Spell" }, add = 3 })
    rogue:set_base("health", 130)
    rogue:activate("Zap")
    world:update(1)
    local twin = rogue:clone({ name = "twin", object = "sprite" })
    assert.same({ "Rogue", 2, "sprite" }, { twin.archetype, twin.level, twin.object })
    assert.same({ 22, 44, 130 }, { twin:get("power"), twin:get("reach"), twin:get("health") })
    local zap = twin:ability("Zap")
    assert.same({ 2, 3, 13 }, { twin:tag_count("Sly"), zap.level, zap.values.damage })
    assert.equal(0, (twin:cooldown("Zap")))
    rogue:destroy()
    assert(world:restore(world:save()))
    world:update(4)
    twin = world:find("twin")
    twin:set_level(3)
    assert.same({ 100, 23 }, { twin:get("health"), twin:get("power") })
  end)

  it("copies endless effects, or else those that a filter picks, as they stand", function()
    local foe = world:spawn("Rogue")
    rogue:apply("Oath")
    rogue:apply("Rage", { stacks = 2 })
    rogue:apply("Bleed", { source = foe })
    world:update(1)
    rogue:apply("Bleed", { source = foe })
    assert.equal(112, rogue:clone():get("power"))
    local buffed = rogue:clone({ effects = { tags = "Buff" } })
    local rage = buffed:effects("Rage")[1]
    assert.same(
      { 22, 2, 9, 10 },
      { buffed:get("power"), rage.stacks, rage.remaining, rage.duration }
    )
    assert.equal(buffed, rage.source)
    local whole = rogue:clone({ effects = {} })
    assert.equal(foe, whole:effects("Bleed")[1].source)
    world:update(20)
    assert.same({ 100 - 6 * 11, 100 - 6 * 11 }, { rogue:get("health"), whole:get("health") })
  end)

  it("runs its passives without doubling what they have done, and keeps its pools", function()
    rogue:grant("Giant")
    rogue:grant("Taught")
    rogue:set_base("health", 120)
    for _, options in ipairs({ {}, { effects = {} }, { effects = "Rage" } }) do
      local twin = rogue:clone(options)
      assert.same(
        { 119, 150, 120 },
        { twin:get("power"), twin:get("max_health"), twin:get("health") }
      )
      twin:revoke("Giant")
      assert.equal(100, twin:get("max_health"))
    end
  end)

  it("has its own tables in params", function()
    rogue.params.deck = { { name = "Jab" } }
    rogue.params.top = rogue.params.deck[1]
    local twin = rogue:clone()
    twin.params.top.name = "Hook"
    assert.same({ "Jab", "Hook" }, { rogue.params.deck[1].name, twin.params.deck[1].name })
  end)

  it("works from a script, through a restore", function()
    rogue:apply("Rage")
    rogue:activate("Split")
    world:update(1)
    assert(world:restore(world:save()))
    assert.equal(2, #world:entities())
    world:update(3)
    local seen = world:entity(1).params.seen
    assert.same({ 17, 2, true, 1 }, { seen[1], seen[2], seen[3], #world:entities() })
  end)

  it("changes nothing when its name is taken", function()
    rogue:clone({ name = "twin" })
    local hash = world:hash()
    assert.error_matches(function()
      rogue:clone({ name = "twin" })
    end, "twin")
    assert.equal(hash, world:hash())
  end)
end)

describe("a spawn's effects", function()
  it("take a source and a level, which then stays", function()
    local world = worlds.new(RULES)
    local master = world:spawn("Rogue", { level = 3 })
    local pet = world:spawn(nil, {
      effects = {
        { "Born", source = master },
        { "Born", level = 2 },
        { "Bleed", source = master },
      },
    })
    pet:set_level(1)
    world:update(2)
    assert.same({ 15, 87 }, { pet:get("power"), pet:get("health") })
    master:destroy()
    assert.error_matches(function()
      world:spawn(nil, { effects = { { "Born", source = master } } })
    end, "destroyed")
  end)
end)

describe("tags", function()
  it("are listed by effects, and by casts even once they have ended", function()
    local e = worlds.new(RULES):spawn(nil, { abilities = "Zap" })
    assert.same({ "Buff", "Loud" }, e:apply("Rage", { tags = { "Loud", "Buff" } }).tags)
    local cast = e:activate("Zap")
    assert.same(
      { { "Spell.Shock" }, true, false },
      { cast.tags, cast:has("Spell"), cast:has("Self") }
    )
  end)
end)

describe("a clone with an owner and a duration", function()
  it("is a summon: an ally that earns credit, goes with the group and ends", function()
    local world = worlds.new [[
      attribute "health" { pool = true, min = 0, max = 100 }
      effect "Jab" { instant = { { "health", add = -1 } } }
    ]]
    world:set_relation("wild", "wild", "enemy")
    local mage = world:spawn(nil, { team = "wild" })
    local image = mage:clone { owner = mage, duration = 5 }
    local brief, credit = image:clone { duration = 1 }, nil
    world:on("hit", function(hit)
      credit = hit.credit
    end)
    world:spawn():apply("Jab", { source = brief })
    assert.same({ mage, "ally" }, { credit, image:relation(mage) })
    assert.same({ mage, image, brief }, mage:group())
    world:update(1)
    assert.same({ 4, false }, { image.remaining, brief:valid() })
    assert(world:restore(world:save()))
    world:update(4)
    assert.equal(2, #world:entities())
  end)
end)
