-- From the top of a checkout: luarocks make scripts/gasket-1.0.0-1.rockspec
rockspec_format = "3.0"
package = "gasket"
version = "1.0.0-1"
source = { url = "git+file://." }

description = {
  summary = "A gameplay ability runtime: attributes, effects and abilities that reload in play",
  license = "MIT",
}

-- The module needs only Lua. The rest are for the gasket command.
dependencies = { "lua >= 5.1, ~= 5.2, < 5.6", "argparse >= 0.6", "dkjson >= 2.5" }

build = {
  type = "cmake",
  variables = {
    BUILD_TESTING = "OFF",
    CMAKE_INSTALL_PREFIX = "$(PREFIX)",
    GASKET_LUA_INCLUDE_DIR = "$(LUA_INCDIR)",
    GASKET_ROCK = "ON",
  },
  copy_directories = { "docs" },
}
