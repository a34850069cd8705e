/* What the loader needs to know of functions and tables, where a host may have hidden `debug`. */
#include "frames/frames.h"

#include <string.h>

/* The loader's pass gives this upvalue to every function, and starts its other names with it. */
static const char gkl_runtime_name[] = "_gk";

bool gkl_is_rule_function(lua_State *L, int index) {
    const char *name;
    for (int n = 1; (name = lua_getupvalue(L, index, n)) != NULL; n++) {
        lua_pop(L, 1);
        if (strcmp(name, gkl_runtime_name) == 0)
            return true;
    }
    return false;
}

/* The host's functions keep their upvalues to themselves: a sandbox may rest on that. */
static int gkl_native_inspect(lua_State *L) {
    lua_Debug info;
    const char *name;
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    if (lua_iscfunction(L, 1))
        return 0;
    bool is_rule = gkl_is_rule_function(L, 1);
    lua_pushvalue(L, 1);
    gkl_pop_source_info(L, &info);
    if (!is_rule && strcmp(info.source, "=[gasket]gasket.stock") != 0)
        return 0;
    lua_newtable(L);
    lua_pushnil(L);
    for (int n = 1; (name = lua_getupvalue(L, 1, n)) != NULL; n++) {
        if (strcmp(name, "_ENV") == 0 ||
            strncmp(name, gkl_runtime_name, sizeof gkl_runtime_name - 1) == 0) {
            lua_pop(L, 1);
            continue;
        }
        if (lua_isnil(L, 4)) {
            lua_pushfstring(L, "%s %s", lua_isnil(L, 3) ? "" : lua_tostring(L, 3), name);
            lua_replace(L, 3);
        }
        lua_setfield(L, 2, name);
    }
    lua_pushboolean(L, is_rule);
    lua_pushstring(L, info.source);
    lua_pushinteger(L, info.linedefined);
    lua_pushinteger(L, info.lastlinedefined);
    lua_pushvalue(L, 3);
    lua_remove(L, 3);
    return 6;
}

static int gkl_native_set_upvalue(lua_State *L) {
    const char *wanted = luaL_checkstring(L, 2), *name;
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 3);
    for (int n = 1; gkl_is_rule_function(L, 1) && (name = lua_getupvalue(L, 1, n)) != NULL; n++) {
        lua_pop(L, 1);
        if (strcmp(name, wanted) == 0 && strcmp(name, gkl_runtime_name) != 0) {
            lua_setupvalue(L, 1, n);
            break;
        }
    }
    lua_pushboolean(L, lua_gettop(L) < 3);
    return 1;
}

/* Such an iterator, as from string.gmatch, starts with what it is going through. */
static int gkl_native_hides_state(lua_State *L) {
    bool has_upvalue = lua_iscfunction(L, 1) && lua_getupvalue(L, 1, 1) != NULL;
    lua_pushboolean(L, has_upvalue && (lua_type(L, -1) == LUA_TSTRING || lua_istable(L, -1)));
    return 1;
}

static int gkl_native_metatable(lua_State *L) {
    lua_settop(L, 1);
    if (!lua_getmetatable(L, 1))
        lua_pushnil(L);
    return 1;
}

static int gkl_native_set_metatable(lua_State *L) {
    lua_settop(L, 2);
    if (lua_istable(L, 1) && (lua_isnil(L, 2) || lua_istable(L, 2)))
        lua_setmetatable(L, 1);
    return 0;
}

static int gkl_native_userdata(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_newuserdata(L, 0);
    lua_pushvalue(L, 1);
    lua_setmetatable(L, -2);
    return 1;
}

static int gkl_native_interpreted(lua_State *L) {
    gkl_keep_interpreted(L, gkl_find_module(L), 1, lua_toboolean(L, 2) != 0);
    lua_settop(L, 1);
    return 1;
}

const luaL_Reg gkl_closure_natives[] = {
    {"inspect", gkl_native_inspect},
    {"set_upvalue", gkl_native_set_upvalue},
    {"hides_state", gkl_native_hides_state},
    {"metatable", gkl_native_metatable},
    {"set_metatable", gkl_native_set_metatable},
    {"userdata", gkl_native_userdata},
    {"interpreted", gkl_native_interpreted},
    {NULL, NULL},
};
