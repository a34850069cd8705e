#!/usr/bin/env lua
-- The gasket command as LuaRocks installs it, inside a wrapper that sets the module paths.
os.exit(require("gasket_cli.main").main(arg))
