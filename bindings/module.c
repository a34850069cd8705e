/* Opens the module: checks the Lua version, makes the types, and runs the embedded Lua. */
#include "embedded.h"
#include "loader/loader.h"

#include <string.h>

/* Its address is a key in the registry. */
static const char gkl_exports_key = 0;

static void (*const gkl_parts[])(lua_State *, gkl_module *) = {
    gkl_open_printable, gkl_open_world,       gkl_open_entity,       gkl_open_effect,
    gkl_open_cast,      gkl_open_params,      gkl_open_subscription, gkl_open_attributes,
    gkl_open_ffi_read,  gkl_open_ledger,      gkl_open_applying,     gkl_open_abilities,
    gkl_open_waits,     gkl_open_clone,       gkl_open_tooltips,     gkl_open_preview_ability,
    gkl_open_saving,    gkl_open_replication, gkl_open_table,        gkl_open_storing,
    gkl_open_install,   gkl_open_sharing,     gkl_open_recording,    gkl_open_places,
    gkl_open_selecting, gkl_open_missiles,
};

GKL_NORETURN static void gkl_wrong_lua(lua_State *L, const char *running) {
    lua_pushfstring(L, "gasket was built for " LUA_VERSION ", but this is %s", running);
    for (;;)
        lua_error(L);
}

/* Until it has passed, this uses only calls that are the same in every version. */
static void gkl_check_lua_version(lua_State *L) {
    if (luaL_loadstring(L, "return _VERSION") != 0)
        lua_error(L);
#ifdef GKL_WEAK_SYMBOLS
    if (lua_callk)
        lua_callk(L, 0, 1, 0, NULL);
    else if (LUA_VERSION_NUM == 501)
        (lua_call)(L, 0, 1);
    else
        gkl_wrong_lua(L, "Lua 5.1");
#else
    lua_call(L, 0, 1);
#endif
    const char *running = lua_tolstring(L, -1, NULL);
    /* A host may have hidden or changed _VERSION, and then it proves nothing. */
    if (running && strncmp(running, "Lua 5.", 6) == 0 && running[6] != '0' + LUA_VERSION_NUM % 100)
        gkl_wrong_lua(L, running);
    lua_settop(L, -2);
#if LUA_VERSION_NUM > 501
    luaL_checkversion(L);
#endif
}

static int gkl_do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

/* A registry reference to a function of a loaded library, or 0 if the host has left it out. */
static int gkl_keep_library_function(lua_State *L, const char *library, const char *name) {
    int top = lua_gettop(L);
    lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
    if (lua_istable(L, -1))
        lua_getfield(L, -1, library);
    if (lua_istable(L, -1))
        lua_getfield(L, -1, name);
    int reference = lua_isfunction(L, -1) ? luaL_ref(L, LUA_REGISTRYINDEX) : 0;
    lua_settop(L, top);
    return reference;
}

/* The registry keeps the function, so that its address keeps its meaning. */
static const void *gkl_identify_global(lua_State *L, const char *name) {
    int reference = gkl_keep_library_function(L, "_G", name);
    if (!reference)
        return NULL;
    lua_rawgeti(L, LUA_REGISTRYINDEX, reference);
    const void *identity = lua_topointer(L, -1);
    lua_pop(L, 1);
    return identity;
}

static void gkl_detect_luajit(lua_State *L, gkl_module *module) {
    int top = lua_gettop(L);
    /* Among the VMs that call themselves 5.1, only LuaJIT has goto. */
    module->is_luajit = LUA_VERSION_NUM == 501 && luaL_loadstring(L, "goto a ::a::") == 0;
    if (module->is_luajit) {
        module->jit_off = gkl_keep_library_function(L, "jit", "off");
        module->getinfo = gkl_keep_library_function(L, "debug", "getinfo");
    }
    lua_pushcfunction(L, gkl_do_nothing);
    module->do_nothing = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_settop(L, top);
}

static void gkl_detect_tarantool(lua_State *L, gkl_module *module) {
    int top = lua_gettop(L);
    lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
    if (lua_istable(L, -1) && lua_istable(L, gkl_push_field(L, top + 1, "tarantool")))
        module->fiber_id = gkl_keep_library_function(L, "fiber", "id");
    lua_settop(L, top);
}

static gkl_module *gkl_new_module(lua_State *L) {
    lua_pushlightuserdata(L, (void *)&gkl_module_key);
    gkl_module *module = (gkl_module *)lua_newuserdata(L, sizeof *module);
    memset(module, 0, sizeof *module);
    module->record_error = gkl_record_error;
    gkl_open_threads(L, module);
    gkl_open_locale(L, module);
    lua_rawset(L, LUA_REGISTRYINDEX);
    gkl_detect_luajit(L, module);
    gkl_detect_tarantool(L, module);
    module->gethook = gkl_keep_library_function(L, "debug", "gethook");
    lua_pushboolean(L, 0);
    module->hook_function = luaL_ref(L, LUA_REGISTRYINDEX);
    module->pcall = gkl_identify_global(L, "pcall");
    module->xpcall = gkl_identify_global(L, "xpcall");
    for (size_t i = 0; i < sizeof gkl_parts / sizeof gkl_parts[0]; i++)
        gkl_parts[i](L, module);
    return module;
}

static void gkl_load_embedded(lua_State *L, const char *name) {
    const gk_lua_script *script = gk_lua_scripts;
    while (script->name && strcmp(script->name, name) != 0)
        script++;
    if (!script->name)
        gkl_error(L, "\"%s\" is not embedded in this build of gasket", name);
    /* Each file takes these as locals, on its first line so that line numbers hold. */
    lua_pushliteral(L, "local require, next, pairs = ...; ");
    lua_pushlstring(L, script->source, script->size);
    lua_concat(L, 2);
    const char *chunk_name = lua_pushfstring(L, "=[gasket]%s", name);
    if (luaL_loadbuffer(L, lua_tostring(L, -2), gkl_raw_length(L, -2), chunk_name) != 0)
        gkl_throw(L);
}

static int gkl_next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    if (lua_next(L, 1))
        return 2;
    lua_pushnil(L);
    return 1;
}

static int gkl_pairs(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

/* LuaJIT from September 2021 to April 2022, which Debian 12 has, now and then compiles its own
 * `next` to code that cuts a pointer to 32 bits. It does not compile these. */
static void gkl_push_next_and_pairs(lua_State *L) {
    if (gkl_find_module(L)->is_luajit) {
        lua_pushcfunction(L, gkl_next);
        lua_pushvalue(L, -1);
        lua_pushcclosure(L, gkl_pairs, 1);
    } else {
        lua_getglobal(L, "next");
        lua_getglobal(L, "pairs");
    }
}

/* Its upvalue is the table of what has been loaded. */
static int gkl_require_embedded(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    lua_getfield(L, lua_upvalueindex(1), name);
    if (!lua_isnil(L, -1))
        return 1;
    gkl_load_embedded(L, name);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushcclosure(L, gkl_require_embedded, 1);
    gkl_push_next_and_pairs(L);
    lua_call(L, 3, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, lua_upvalueindex(1), name);
    return 1;
}

int luaopen_gasket(lua_State *L) {
    gkl_check_lua_version(L);
    lua_pushlightuserdata(L, (void *)&gkl_exports_key);
    lua_rawget(L, LUA_REGISTRYINDEX);
    if (!lua_isnil(L, -1))
        return 1;

    lua_newtable(L);
    gkl_push_native(L, gkl_new_module(L));
    lua_setfield(L, -2, "gasket.native");
    lua_pushcclosure(L, gkl_require_embedded, 1);
    lua_pushliteral(L, "gasket.init");
    lua_call(L, 1, 1);
    lua_pushlightuserdata(L, (void *)&gkl_exports_key);
    lua_pushvalue(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
    return 1;
}
