-- Starts busted under Emscripten, which passes on no environment. The first argument is the
-- folder of busted's libraries.
local folder = table.remove(arg, 1)
package.path = ("./?.lua;%s/?.lua;%s/?/init.lua"):format(folder, folder)
require("tests.support.run_busted")
