/* What rule files see as `host`: a table that passes everything on to the real one, and in a cast
 * journals calls, writes, and reads of anything but a table or a function. */
#include "loader/loader.h"

#include <string.h>

/* The upvalues of a proxy's metamethods and of a wrapped function. */
enum {
    GKL_UP_WORLD = 1,
    GKL_UP_TARGET, /* the real table or function */
    GKL_UP_KEY,    /* the hash of its path */
    GKL_UP_PATH,   /* as text, which is empty for `host` itself */
    GKL_UP_WRAPPED /* field -> its wrapper; not for a function */
};

enum {
    GKL_FIELDS_SEARCHED = 256,
    GKL_NAMESPACE_DEPTH = 3
};

static gkl_world *gkl_proxy_world(lua_State *L) {
    gkl_world *world = (gkl_world *)lua_touserdata(L, lua_upvalueindex(GKL_UP_WORLD));
    gkl_notice_thread(L, world->module);
    return world->core ? world : gkl_check_world(L, lua_upvalueindex(GKL_UP_WORLD));
}

static uint32_t gkl_proxy_key(lua_State *L) {
    return (uint32_t)lua_tonumber(L, lua_upvalueindex(GKL_UP_KEY));
}

/* Pushes the path of the field whose name is at 2. */
static const char *gkl_push_field_path(lua_State *L) {
    const char *path = lua_tostring(L, lua_upvalueindex(GKL_UP_PATH));
    if (lua_type(L, 2) != LUA_TSTRING)
        return lua_pushfstring(L, "%s", path);
    return lua_pushfstring(L, "%s%s%s", path, *path ? "." : "", lua_tostring(L, 2));
}

static int gkl_proxy_index(lua_State *L);

/* Pushes what a proxy or a wrapped function stands for, or returns false and pushes nothing. */
static bool gkl_push_real(lua_State *L, int index);

static int gkl_call_host(lua_State *L) {
    gkl_world *world = gkl_proxy_world(L);
    gkl_run *run = gkl_current_run(world);
    int arguments = lua_gettop(L);
    if (run) {
        /* Calls match by a leading name, and a line of text may hold amounts. */
        bool named = lua_type(L, 1) == LUA_TSTRING && !strpbrk(lua_tostring(L, 1), " \t\n") &&
                     !lua_isnumber(L, 1);
        uint32_t key = named ? gkl_key_with_name(L, gkl_proxy_key(L), 1) : gkl_proxy_key(L);
        int replayed = gkl_open_outside_call(L, run, key, 1);
        if (replayed != GKL_LIVE)
            return replayed;
    }
    lua_pushvalue(L, lua_upvalueindex(GKL_UP_TARGET));
    bool skipped = gk_previewing(world->core) &&
                   gkl_skip_in_preview(L, world, arguments + 1,
                                       lua_tostring(L, lua_upvalueindex(GKL_UP_PATH)));
    for (int index = 1; index <= arguments && !skipped; index++) {
        gkl_refuse_stand_in(L, index);
        if (world->stand_in)
            gkl_resolve_stand_in(L, world, index);
        if (lua_istable(L, index) && gkl_push_real(L, index))
            lua_replace(L, index);
    }
    lua_insert(L, 1);
    if (skipped || !(world->is_taped || world->loading))
        return gkl_call_outside(L, world, arguments);
    luaL_checkstack(L, 8, NULL);
    lua_pushcfunction(L, gkl_call_host_taped);
    gkl_push_world(L, world);
    lua_pushvalue(L, lua_upvalueindex(GKL_UP_PATH));
    for (int moved = 0; moved < 3; moved++)
        lua_insert(L, 1);
    return gkl_call_outside(L, world, arguments + 3);
}

static bool gkl_push_real(lua_State *L, int index) {
    int top = lua_gettop(L);
    if (!lua_istable(L, index))
        lua_pushvalue(L, index);
    else if (!luaL_getmetafield(L, index, "__index"))
        return false;
    lua_CFunction function = lua_tocfunction(L, -1);
    bool is_ours = function == gkl_proxy_index || function == gkl_call_host;
    if (is_ours) {
        lua_getupvalue(L, -1, GKL_UP_TARGET);
        lua_replace(L, top + 1);
    }
    lua_settop(L, top + is_ours);
    return is_ours;
}

/* A table that leads to functions needs a proxy. A list or a record is handed over as it is, so
 * that the length operator and the table library work on it on every VM. */
static bool gkl_is_namespace(lua_State *L, int depth, int *allowance) {
    int table = lua_gettop(L);
    luaL_checkstack(L, 4, NULL);
    bool found = luaL_getmetafield(L, table, "__index") || luaL_getmetafield(L, table, "__call");
    for (lua_pushnil(L); !found && --*allowance > 0 && lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING)
            found = lua_isfunction(L, -1) ||
                    (lua_istable(L, -1) && depth > 1 && gkl_is_namespace(L, depth - 1, allowance));
    }
    lua_settop(L, table);
    return found;
}

static void gkl_make_proxy(lua_State *L);

/* With a field's name at 2 and its value at 3, pushes a wrapper, the same one each time. */
static int gkl_push_wrapper(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(GKL_UP_WRAPPED));
    if (gkl_push_real(L, 4) && lua_rawequal(L, 3, 5)) {
        lua_settop(L, 4);
        return 1;
    }
    lua_settop(L, 3);
    lua_pushvalue(L, lua_upvalueindex(GKL_UP_WORLD));
    lua_pushvalue(L, 3);
    lua_pushnumber(L, gkl_key_with_name(L, gkl_proxy_key(L), 2));
    gkl_push_field_path(L);
    if (lua_isfunction(L, 3))
        lua_pushcclosure(L, gkl_call_host, GKL_UP_PATH);
    else
        gkl_make_proxy(L);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 4);
    lua_rawset(L, lua_upvalueindex(GKL_UP_WRAPPED));
    return 1;
}

static int gkl_open_access(lua_State *L, gkl_run *run, const char *access) {
    return gkl_open_call(L, run, gkl_key_with_name(L, gkl_hash_text(gkl_proxy_key(L), access), 2));
}

/* With a field's name at 2 and its value at 3, replaces that with what the rules are to get. True
 * if it is a stand-in for a table. */
static bool gkl_route_field(lua_State *L, gkl_world *world) {
    int allowance = GKL_FIELDS_SEARCHED;
    bool is_namespace = lua_istable(L, 3) && gkl_is_namespace(L, GKL_NAMESPACE_DEPTH, &allowance);
    int kind = is_namespace           ? GKL_FIELD_NAMESPACE
               : lua_isfunction(L, 3) ? GKL_FIELD_FUNCTION
                                      : GKL_FIELD_VALUE;
    gkl_push_field_path(L);
    if (gkl_record_plain_field(L, world, 4, kind)) {
        lua_settop(L, 3);
        return false;
    }
    gkl_push_runtime_field(L, world, "host_field");
    gkl_push_world(L, world);
    lua_pushvalue(L, 4);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_pushboolean(L, is_namespace);
    lua_call(L, 5, 2);
    bool stands_in = lua_toboolean(L, -1) != 0;
    lua_pop(L, 1);
    lua_replace(L, 3);
    lua_settop(L, 3);
    return stands_in;
}

static int gkl_proxy_index(lua_State *L) {
    gkl_run *run = gkl_current_run(gkl_proxy_world(L));
    int allowance = GKL_FIELDS_SEARCHED;
    lua_settop(L, 2);
    lua_pushvalue(L, 2);
    lua_gettable(L, lua_upvalueindex(GKL_UP_TARGET));
    gkl_world *world = gkl_proxy_world(L);
    if ((world->is_taped || world->loading) && gkl_route_field(L, world))
        return 1;
    if (lua_isfunction(L, 3))
        return gkl_push_wrapper(L);
    if (lua_istable(L, 3)) {
        gkl_mark_lent(L, gkl_proxy_world(L), 3);
        return gkl_is_namespace(L, GKL_NAMESPACE_DEPTH, &allowance) ? gkl_push_wrapper(L) : 1;
    }
    int replayed = gkl_open_access(L, run, "?");
    if (replayed != GKL_LIVE)
        return replayed;
    return gkl_close_outside_call(L, gkl_proxy_world(L), 1);
}

static int gkl_assign(lua_State *L) {
    lua_settable(L, 1);
    return 0;
}

static int gkl_proxy_newindex(lua_State *L) {
    gkl_world *world = gkl_proxy_world(L);
    lua_settop(L, 3);
    if (gkl_open_access(L, gkl_current_run(world), "=") != GKL_LIVE)
        return 0;
    if (world->stand_in)
        gkl_resolve_stand_in(L, world, 3);
    lua_pushcfunction(L, gkl_assign);
    if (gk_previewing(world->core)) {
        gkl_skip_in_preview(L, world, 4, gkl_push_field_path(L));
        lua_pop(L, 1);
    }
    lua_pushvalue(L, lua_upvalueindex(GKL_UP_TARGET));
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    return gkl_call_outside(L, world, 3);
}

static int gkl_proxy_call(lua_State *L) {
    lua_remove(L, 1);
    return gkl_call_host(L);
}

static int gkl_proxy_length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)gkl_raw_length(L, lua_upvalueindex(GKL_UP_TARGET)));
    return 1;
}

/* Reads the fields in sorted order, since each read may be journaled. */
static int gkl_proxy_pairs(lua_State *L) {
    gkl_world *world = gkl_proxy_world(L);
    lua_settop(L, 1);
    int count = gkl_push_sorted_keys(L, world, lua_upvalueindex(GKL_UP_TARGET), "the host's table");
    lua_newtable(L);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, 2, i);
        lua_pushvalue(L, -1);
        lua_gettable(L, 1);
        lua_rawset(L, 3);
    }
    gkl_iterate_sorted(L, world);
    return 1;
}

/* Replaces the world, the real table, its key and its path, on top of the stack, with a proxy. */
static void gkl_make_proxy(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__index", gkl_proxy_index}, {"__newindex", gkl_proxy_newindex},
        {"__call", gkl_proxy_call},   {"__len", gkl_proxy_length},
        {"__pairs", gkl_proxy_pairs}, {NULL, NULL}};
    int below = lua_gettop(L) - GKL_UP_PATH;
    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    for (const luaL_Reg *metamethod = metamethods; metamethod->name; metamethod++) {
        for (int upvalue = 1; upvalue <= GKL_UP_WRAPPED; upvalue++)
            lua_pushvalue(L, below + upvalue);
        lua_pushcclosure(L, metamethod->func, GKL_UP_WRAPPED);
        lua_setfield(L, -2, metamethod->name);
    }
    lua_setmetatable(L, -2);
    lua_replace(L, below + 1);
    lua_settop(L, below + 1);
}

int gkl_native_host_proxy(lua_State *L) {
    gkl_check_world(L, 1);
    if (!lua_istable(L, 2))
        gkl_type_error(L, 2, "the host", "a table");
    lua_settop(L, 2);
    lua_pushnumber(L, gkl_call_key("host", ""));
    lua_pushliteral(L, "");
    gkl_make_proxy(L);
    return 1;
}

int gkl_native_is_host_proxy(lua_State *L) {
    lua_pushboolean(L, lua_istable(L, 1) && gkl_push_real(L, 1));
    return 1;
}
