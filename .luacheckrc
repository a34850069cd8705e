-- Only what every supported Lua has, so that a version's own globals are always a visible choice.
std = "min"
max_line_length = 100
exclude_files = { "build*/" }

stds.rules = {
  read_globals = {
    "ability", "adjust", "archetype", "attribute", "calculator", "condition", "curve", "effect",
    "gasket", "host", "load_archetypes", "load_curves", "load_rows", "load_tags", "on", "tags",
    "missile", "world",
  },
}
stds.scenario = { read_globals = { "at", "expect", "fight", "fighter", "scenario" } }

files["examples"] = { std = "+rules" }
files["**/scenario*.lua"] = { std = "+scenario" }
files["examples/love-arena"] = { std = "luajit+love+rules" }
files["examples/luanti"] = { std = "luajit+rules", read_globals = { "core" } }
files["examples/luanti/types.lua"] = { globals = { "core" } }
files["examples/cluster"] = { std = "luajit+rules", read_globals = { "box" } }
files["examples/cluster/types.lua"] = { globals = { "box" } }
files["bindings/types"] = { unused_args = false, allow_defined_top = true, ignore = { "131", "241" } }
files["tests"] = { std = "max+busted+rules" }
files["tests/luanti"] = { globals = { "core", "gasket", "ItemStack", "dump", "vector" } }
files["tests/cluster"] = { read_globals = { "box" } }
