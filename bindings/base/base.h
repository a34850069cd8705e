/* Userdata and errors. A Lua error may be raised wherever no core frame is below. Code that the
 * core calls goes through calls/gateway.c first. */
#ifndef GKL_BASE_H
#define GKL_BASE_H

#include "base/frame.h"

/* printable.c */

/* Makes the table on top print as its `text`, or else as its `warnings` or its items. */
void gkl_make_printable(lua_State *L, gkl_module *module);
void gkl_open_printable(lua_State *L, gkl_module *module);

/* collector.c: for a call that makes something which may be dropped. It may run finalizers. */
void gkl_tell_collector(lua_State *L, gkl_module *module);

/* userdata.c */

/* Its address is the module's key in the registry. */
extern const char gkl_module_key;
/* NULL before luaopen_gasket. Never allocates once that has run. */
gkl_module *gkl_find_module(lua_State *L);
/* Pushes a zeroed userdata of `size` bytes, which start with a gkl_handle. */
gkl_handle *gkl_new_handle(lua_State *L, gkl_world *world, gkl_type type, size_t size);
/* The type of the value at an index, or GKL_TYPE_COUNT if it is not one of Gasket's. */
gkl_type gkl_type_of(lua_State *L, const gkl_module *module, int index);
/* Raises unless the value has that type and is of that world. `what` is such as "the target". */
gkl_handle *gkl_check_handle(lua_State *L, gkl_world *world, int index, gkl_type type,
                             const char *what);
/* For each call from Lua, before it looks at a frame, a run or a stand-in. */
void gkl_check_thread(lua_State *L, gkl_module *module);
static inline void gkl_notice_thread(lua_State *L, gkl_module *module) {
    if (L != module->thread)
        gkl_check_thread(L, module);
}
/* Raises unless the value is a world. */
gkl_world *gkl_check_world(lua_State *L, int index);
static inline const void *gkl_metatable_identity(lua_State *L, int index) {
    if (!lua_getmetatable(L, index))
        return NULL;
    const void *identity = lua_topointer(L, -1);
    lua_pop(L, 1);
    return identity;
}

/* errors.c. Raise through these and never through luaL_error or luaL_check*, since a cast's journal
 * must record the error, in the same words on every VM. Formats are lua_pushfstring's. */

GKL_NORETURN void gkl_error(lua_State *L, const char *format, ...);
/* Raises "<what> must be <expected>, not <what the value is>". */
GKL_NORETURN void gkl_type_error(lua_State *L, int index, const char *what, const char *expected);
/* Raises the value on top of the stack as it is. */
GKL_NORETURN void gkl_throw(lua_State *L);
/* After a call on another thread, LuaJIT from before September 2023 takes that one for the running
 * thread until a C function returns. If one raises instead, leaving compiled code then crashes. Any
 * call on L puts it right. */
static inline void gkl_reclaim_thread(lua_State *L, gkl_module *module) {
    if (LUA_VERSION_NUM == 501 && module->ran_elsewhere) {
        module->ran_elsewhere = false;
        lua_rawgeti(L, LUA_REGISTRYINDEX, module->do_nothing);
        lua_call(L, 0, 0);
    }
}
GKL_NORETURN void gkl_raise_core_error(lua_State *L, gkl_world *world);
/* Raises the core's message for any failure. */
static inline void gkl_check(lua_State *L, gkl_world *world, gk_status status) {
    gkl_reclaim_thread(L, world->module);
    if (status != GK_OK)
        gkl_raise_core_error(L, world);
}
/* The same, but returns false for a refusal. */
static inline bool gkl_allowed(lua_State *L, gkl_world *world, gk_status status) {
    gkl_reclaim_thread(L, world->module);
    if (status != GK_OK && !gk_is_refusal(status))
        gkl_raise_core_error(L, world);
    return status == GK_OK;
}
/* Pushes nil and the reason, and returns 2. */
int gkl_push_refusal(lua_State *L, gk_status status);

/* Whether a frame, with its "S" fields, is of Gasket's own Lua. */
bool gkl_is_embedded(const lua_Debug *info);
/* Writes "file:line: " for a thread's innermost line of users' code, or "". Never allocates. */
void gkl_find_place(lua_State *thread, char place[GKL_PLACE_SIZE]);
/* The method that the running C function stands for, or NULL. */
const char *gkl_running_method(lua_State *L);
#define GKL_INTERRUPTED "interrupted!"
/* Replaces the error on top of L with its text and a traceback of `thread`. */
void gkl_add_traceback(lua_State *L, lua_State *thread);

/* Raises `unknown <what> "wrong" (did you mean "best"?)`. */
GKL_NORETURN void gkl_unknown_error(lua_State *L, const char *what, const gk_nearest *nearest);

/* Bracket each core call that changes the world, with nothing between that can raise:
 *     gk_status status = gk_update(gkl_begin(L, world), seconds);
 *     gkl_end(L, world, status);
 * The first refuses while rules load. The second is gkl_allowed, but passes on a Ctrl-C. */

gk_world *gkl_begin(lua_State *L, gkl_world *world);
bool gkl_end(lua_State *L, gkl_world *world, gk_status status);

#endif
