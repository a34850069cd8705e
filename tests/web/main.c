/* A Lua with Gasket linked in, as an engine for the web has it: runs a file, given its arguments.
 */
#include <stdio.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include "gasket_lua.h"

/* busted needs it. */
int luaopen_lfs(lua_State *L);

static void preload(lua_State *L, const char *name, lua_CFunction open) {
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "preload");
    lua_pushcfunction(L, open);
    lua_setfield(L, -2, name);
    lua_pop(L, 2);
}

int main(int count, char **arguments) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    preload(L, "gasket", luaopen_gasket);
    preload(L, "lfs", luaopen_lfs);
    lua_newtable(L);
    for (int index = 0; index < count; index++) {
        lua_pushstring(L, arguments[index]);
        lua_rawseti(L, -2, index - 1);
    }
    lua_setglobal(L, "arg");

    int status = luaL_loadfile(L, arguments[1]);
    for (int index = 2; status == 0 && index < count; index++)
        lua_pushstring(L, arguments[index]);
    if (status == 0)
        status = lua_pcall(L, count - 2, 0, 0);
    if (status != 0)
        (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return status != 0;
}
