/* A Lua state with Gasket in package.preload, and an allocator that can be made to fail. */
#ifndef RATIONED_LUA_H
#define RATIONED_LUA_H

#include "gasket_lua.h"

#include <lauxlib.h>
#include <lualib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* Grants `left` more requests to grow, and then refuses every one. */
typedef struct ration {
    long left; /* negative for no limit */
    bool ran_out;
    size_t bytes;
} ration;

static void set_ration(ration *memory, long requests) {
    memory->left = requests;
    memory->ran_out = false;
}

static void *rationed(void *data, void *block, size_t old_size, size_t new_size) {
    ration *memory = data;
    size_t held = block ? old_size : 0;
    if (new_size > held && memory->left == 0) {
        memory->ran_out = true;
        return NULL;
    }
    if (new_size > held && memory->left > 0)
        memory->left--;
    memory->bytes += new_size - held;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

static void run(lua_State *L, const char *code) {
    if (luaL_dostring(L, code))
        fail_msg("%s", lua_tostring(L, -1));
}

/* LuaJIT before its rolling releases can overwrite a call frame when a table constructor runs out
 * of memory, and then crashes by itself: https://github.com/LuaJIT/LuaJIT/issues/906 */
static void skip_unless_the_vm_survives_failure(void) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    run(L, "return jit and jit.version_num < 20199");
    bool crashes = lua_toboolean(L, -1);
    lua_close(L);
    if (crashes)
        skip();
}

static lua_State *open_rationed_lua(ration *memory) {
    *memory = (ration){.left = -1};
#if LUA_VERSION_NUM >= 505
    lua_State *L = lua_newstate(rationed, memory, 0);
#else
    lua_State *L = lua_newstate(rationed, memory);
#endif
    luaL_openlibs(L);
    run(L, "return package.preload");
    lua_pushcfunction(L, luaopen_gasket);
    lua_setfield(L, -2, "gasket");
    lua_pop(L, 1);
    return L;
}

#endif
