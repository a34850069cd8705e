/* The differences between Lua versions. A 5.1 build uses only 5.1's API, so it suits LuaJIT too. */
#ifndef GKL_COMPAT_H
#define GKL_COMPAT_H

#include "gasket_lua.h"

#include <limits.h>

#if defined(__cplusplus) && !defined(GK_LUA_IS_CXX)
extern "C" {
#endif
#include <lauxlib.h>
#if defined(__cplusplus) && !defined(GK_LUA_IS_CXX)
}
#endif

#if LUA_VERSION_NUM != 501 && (LUA_VERSION_NUM < 503 || LUA_VERSION_NUM > 505)
#error "Gasket needs Lua 5.1, 5.3, 5.4, 5.5 or LuaJIT"
#endif

#if defined(__cplusplus)
#define GKL_NORETURN [[noreturn]]
#elif defined(_MSC_VER)
#define GKL_NORETURN __declspec(noreturn)
#else
#define GKL_NORETURN _Noreturn
#endif

#if defined(__GNUC__)
#define GKL_NOINLINE __attribute__((noinline))
#else
#define GKL_NOINLINE
#endif

/* What only some versions have is bound weakly, so that the module loads into the wrong Lua far
 * enough to say so. */
#if defined(__ELF__) && !defined(__cplusplus)
#define GKL_WEAK_SYMBOLS
#pragma weak lua_call
#pragma weak lua_callk
void(lua_call)(lua_State *L, int arguments, int results);
#if LUA_VERSION_NUM == 501
void lua_callk(lua_State *L, int arguments, int results, intptr_t context, void *continuation);
#pragma weak luaL_loadbuffer
#pragma weak lua_getfenv
#pragma weak lua_insert
#pragma weak lua_newuserdata
#pragma weak lua_objlen
#pragma weak lua_pcall
#pragma weak lua_remove
#pragma weak lua_replace
#pragma weak lua_setfenv
#pragma weak lua_tointeger
#pragma weak lua_tonumber
#pragma weak lua_yield
#else
#pragma weak luaL_checkversion_
#pragma weak luaL_loadbufferx
#pragma weak lua_copy
#pragma weak lua_getglobal
#pragma weak lua_isinteger
#pragma weak lua_isyieldable
#pragma weak lua_pcallk
#pragma weak lua_rawlen
#pragma weak lua_rotate
#pragma weak lua_tointegerx
#pragma weak lua_tonumberx
#pragma weak lua_yieldk
#if LUA_VERSION_NUM == 503
#pragma weak lua_getuservalue
#pragma weak lua_newuserdata
#pragma weak lua_setuservalue
#else
#pragma weak lua_getiuservalue
#pragma weak lua_newuserdatauv
#pragma weak lua_setiuservalue
#if LUA_VERSION_NUM == 504
#pragma weak lua_resetthread
#else
#pragma weak lua_closethread
#endif
#endif
#endif
#endif

static inline size_t gkl_raw_length(lua_State *L, int index) {
#if LUA_VERSION_NUM == 501
    return lua_objlen(L, index);
#else
    return (size_t)lua_rawlen(L, index);
#endif
}

/* lua_rawget, and whether it found anything. */
static inline bool gkl_raw_find(lua_State *L, int table) {
#if LUA_VERSION_NUM == 501
    lua_rawget(L, table);
    return !lua_isnil(L, -1);
#else
    return lua_rawget(L, table) != LUA_TNIL;
#endif
}

/* lua_rawgeti, and the type of what it found. */
static inline int gkl_raw_item(lua_State *L, int table, int place) {
#if LUA_VERSION_NUM == 501
    lua_rawgeti(L, table, place);
    return lua_type(L, -1);
#else
    return lua_rawgeti(L, table, place);
#endif
}

/* For a string, an address that nothing else has while it lives. It may be NULL for other values.
 */
static inline const void *gkl_string_identity(lua_State *L, int index) {
#if LUA_VERSION_NUM >= 504
    return lua_topointer(L, index);
#else
    return lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : NULL;
#endif
}

/* A userdata's own table. */
static inline void gkl_get_uservalue(lua_State *L, int index) {
#if LUA_VERSION_NUM == 501
    lua_getfenv(L, index);
#else
    lua_getuservalue(L, index);
#endif
}

static inline void gkl_set_uservalue(lua_State *L, int index) {
#if LUA_VERSION_NUM == 501
    lua_setfenv(L, index);
#else
    lua_setuservalue(L, index);
#endif
}

static inline void gkl_push_integer(lua_State *L, int64_t integer) {
#if LUA_VERSION_NUM == 501
    lua_pushnumber(L, (lua_Number)integer);
#else
    lua_pushinteger(L, (lua_Integer)integer);
#endif
}

/* Whether the number at an index is one of the VM's own integers. */
static inline bool gkl_to_native_integer(lua_State *L, int index, int64_t *integer) {
#if LUA_VERSION_NUM == 501
    (void)L, (void)index, (void)integer;
    return false;
#else
    if (!lua_isinteger(L, index))
        return false;
    *integer = (int64_t)lua_tointeger(L, index);
    return true;
#endif
}

static inline void gkl_push_thread(lua_State *L, lua_State *thread) {
    lua_pushthread(thread);
    lua_xmove(thread, L, 1);
}

/* Starts or resumes a thread that is watched by another. */
static inline int gkl_resume(lua_State *thread, int arguments) {
#if LUA_VERSION_NUM == 501
    return lua_resume(thread, arguments);
#elif LUA_VERSION_NUM == 503
    return lua_resume(thread, NULL, arguments);
#else
    int results;
    return lua_resume(thread, NULL, arguments, &results);
#endif
}

#if LUA_VERSION_NUM >= 504
static inline int gkl_close_thread(lua_State *thread) {
#if LUA_VERSION_NUM > 504
    return lua_closethread(thread, NULL);
#elif LUA_VERSION_RELEASE_NUM == 50405
    return lua_resetthread(thread, NULL);
#else
    return lua_resetthread(thread);
#endif
}
#endif

/* False only where the VM can tell beforehand that a yield would fail. */
static inline bool gkl_may_yield(lua_State *L) {
#if LUA_VERSION_NUM == 501
    (void)L;
    return true;
#else
    return lua_isyieldable(L) != 0;
#endif
}

/* Pops a function, and fills in its "S" fields. Tarantool's LuaJIT does neither, and says so only
 * by its result, unless the stack holds three values. */
static inline void gkl_pop_source_info(lua_State *L, lua_Debug *info) {
    int top = lua_gettop(L);
    while (lua_gettop(L) < 3)
        lua_pushvalue(L, -1);
    lua_getinfo(L, ">S", info);
    lua_settop(L, top - 1);
}

/* How many arguments the function on top can see; INT_MAX where the VM cannot tell. */
static inline int gkl_count_parameters(lua_State *L) {
#if LUA_VERSION_NUM == 501
    (void)L;
    return INT_MAX;
#else
    lua_Debug info;
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">u", &info);
    return info.isvararg ? INT_MAX : info.nparams;
#endif
}

#endif
