/* Gasket's Lua module, for a C host that owns the lua_State.
 *
 * Register luaopen_gasket in package.preload, and make worlds from Lua. C can then drive the same
 * worlds with every call in gasket.h, and the rule files' hooks and scripts still run.
 *
 * Hooks run on threads of their own. In a LuaJIT from before September 2023, a lua_CFunction that
 * has run them must make a lua_call of its own before it raises an error, as after any lua_resume.
 *
 * Define GK_LUA_IS_CXX if Lua itself was compiled as C++.
 */
#ifndef GASKET_LUA_H
#define GASKET_LUA_H

#include "gasket.h"

#ifndef GK_LUA_API
#if defined(GK_BUILD_SHARED) && defined(_WIN32)
#define GK_LUA_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GK_LUA_API __attribute__((visibility("default")))
#else
#define GK_LUA_API
#endif
#endif

#if defined(__cplusplus) && !defined(GK_LUA_IS_CXX)
extern "C" {
#endif
#include <lua.h>
#if defined(__cplusplus) && !defined(GK_LUA_IS_CXX)
}
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Pushes the module. Raises an error in a Lua other than the one that it was compiled for. */
GK_LUA_API int luaopen_gasket(lua_State *L);

/* The core's world inside the Lua world at an index, or NULL for any other value. Lua owns it: keep
 * the Lua value alive while you use it, never destroy it, and change its rules from Lua only. */
GK_LUA_API gk_world *gk_lua_to_world(lua_State *L, int index);
/* The same, but raises an error for any other value. */
GK_LUA_API gk_world *gk_lua_check_world(lua_State *L, int index);

/* Pushes the one Lua value for an entity of the world at an index; nil for a null or stale handle.
 */
GK_LUA_API void gk_lua_push_entity(lua_State *L, int world_index, gk_entity entity);
/* The entity at an index, or null for any other value. `world` may be NULL, or gets its world. */
GK_LUA_API gk_entity gk_lua_to_entity(lua_State *L, int index, gk_world **world);
/* The same, but raises an error for any other value. */
GK_LUA_API gk_entity gk_lua_check_entity(lua_State *L, int index, gk_world **world);

#ifdef __cplusplus
}
#endif
#endif
