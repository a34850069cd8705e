-- From the top of a checkout: luarocks make scripts/package/gasket-2.0.0-1.rockspec
rockspec_format = "3.0"
package = "gasket"
version = "2.0.0-1"
-- The checkout itself. A URL must name a file, and LuaRocks leaves a Lua file where it is.
-- `luarocks pack` needs an archive, which scripts/package/rockspec puts in this line's place.
source = { url = "file://scripts/package/rock_command.lua", dir = "../.." }

description = {
  summary = "A gameplay ability runtime: attributes, effects and abilities that reload in play",
  license = "MIT",
}

-- The module needs only Lua. The rest are for the gasket command.
dependencies = { "lua >= 5.1, ~= 5.2, < 5.6", "argparse >= 0.6", "dkjson >= 2.5", "luv >= 1.44" }

-- LuaRocks does the installing: under --pack-binary-rock, $(PREFIX) is not in the tree that it packs.
build = {
  type = "cmake",
  variables = {
    BUILD_TESTING = "OFF",
    GASKET_LUA_INCLUDE_DIR = "$(LUA_INCDIR)",
    GASKET_ROCK = "ON",
  },
  install_pass = false,
  install = {
    lib = { gasket = "build.luarocks/gasket.so" },
    bin = { gasket = "scripts/package/rock_command.lua" },
  },
  copy_directories = { "docs", "scripts/cli", "bindings/types" },
  platforms = { windows = { install = { lib = { gasket = "build.luarocks/gasket.dll" } } } },
}
