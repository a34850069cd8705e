-- A party and a dragon, for docs/balance-tutorial.md. The spells' numbers are in spells.csv.
attribute "power" { base = 10 }
attribute "crit" { min = 0, max = 1 }
attribute "haste" {}
attribute "max_health" { base = 100 }
attribute "health" { pool = true, min = 0, max = "max_health" }
attribute "mana" { pool = true, min = 0, max = 100 }

-- A spell takes or gives `scale` times its caster's power, give or take a quarter.
for _, row in ipairs(load_rows "spells.csv") do
  effect(row.name) {
    instant = function(fx)
      local amount = fx.source:get("power") * row.scale * (0.75 + 0.5 * math.random())
      local factor = math.random() < fx.source:get("crit") and 2 or 1
      fx:change("health", (row.target == "ally" and 1 or -1) * math.floor(amount * factor + 0.5))
    end,
  }
  ability(row.name) {
    target = row.target,
    cooldown = row.cooldown,
    global_cooldown = 1,
    recharge_rate = { source = "haste", offset = 1 },
    cost = { mana = row.mana },
    applies = row.name,
  }
end

archetype "Caster" { attributes = { "power", "crit", "haste", "health", "mana" } }

archetype "Knight" {
  extends = "Caster",
  attributes = { max_health = 400, power = 12 },
  abilities = { "Slash" },
}

archetype "Wizard" {
  extends = "Caster",
  attributes = { max_health = 180, power = 20, crit = 0.1 },
  abilities = { "Fireball", "Spark" },
}

archetype "Priest" {
  extends = "Caster",
  attributes = { max_health = 200, power = 15 },
  abilities = { "Heal", "Smite" },
}

archetype "Wyrm" {
  extends = "Caster",
  attributes = { max_health = 1500 },
  abilities = { "Claw", "Breath" },
}
