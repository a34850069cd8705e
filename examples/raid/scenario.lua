scenario "The Raid" { rules = "rules.lua" }

local function is_hurt(_, ally)
  return ally:get("health") < 0.75 * ally:get("max_health")
end

fighter "Tank" { archetype = "Knight", team = "Party", plan = { "Slash" } }
fighter "Mage" { archetype = "Wizard", team = "Party", plan = { "Fireball", "Spark" } }

fighter "Healer" {
  archetype = "Priest",
  team = "Party",
  plan = { { "Heal", when = is_hurt }, "Smite" },
}

fighter "Dragon" {
  archetype = "Wyrm",
  attributes = { power = 40 },
  plan = { { "Breath", target = "random_enemy" }, "Claw" },
}

expect { "Party", wins = { 0.4, 0.8 } }
expect { duration = { 30, 50 } }
expect { "Mage", damage_share = { max = 0.65 } }
