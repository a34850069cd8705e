/* Closes the `<close>` variables of a script that will go no further. Lua has them from 5.4. */
#include "calls/calls.h"

#include <string.h>

#if LUA_VERSION_NUM >= 504

static int gkl_report_closing(lua_State *L, gkl_world *world, void *data) {
    lua_xmove((lua_State *)data, L, 1);
    gkl_add_traceback(L, L);
    gk_report_error(world->core, lua_tostring(L, -1));
    return 0;
}

void gkl_close_variables(gkl_world *world, lua_State *thread) {
    gkl_frame frame;
    /* A thread that has failed gives its own error back, unless closing raises another. */
    const void *failure = lua_status(thread) == LUA_YIELD ? NULL : lua_topointer(thread, -1);
    bool has_failed = lua_status(thread) != LUA_YIELD;
    gkl_enter_frame(&frame, world, thread, true);
    int outcome = gkl_close_thread(thread);
    gkl_leave_frame(&frame);
    if (outcome != 0 && (!has_failed || lua_topointer(thread, -1) != failure))
        gkl_protect_own(world, gkl_report_closing, thread);
}

static gk_status gkl_close_ended_script(gk_world *core, void *context, gk_call *call) {
    gkl_world *world = (gkl_world *)context;
    (void)core;
    /* A recording has the calls that closing made, as it has those of any listener. */
    if (world->player)
        return GK_OK;
    /* It has been withdrawn, and goes on elsewhere. */
    if (call->value.type != GK_TYPE_NIL)
        return GK_OK;
    if (call->end != GK_END_LOST && gkl_lacks_coroutine(world, call->cast))
        gkl_rebuild_script(world, call->cast, NULL);
    lua_State *thread = gkl_find_coroutine(world, call->cast);
    if (thread && lua_status(thread) == LUA_YIELD)
        gkl_close_variables(world, thread);
    return GK_OK;
}

void gkl_expect_closing(lua_State *L, gkl_world *world) {
    gk_listener listener;
    gk_subscription subscription;
    if (world->closes_scripts)
        return;
    memset(&listener, 0, sizeof listener);
    listener.notice = GK_ON_ABILITY_ENDED;
    listener.hook.fn = gkl_close_ended_script;
    listener.hook.context = world;
    gkl_check(L, world, gk_listen(world->core, &listener, &subscription));
    world->closes_scripts = true;
}

#else

void gkl_close_variables(gkl_world *world, lua_State *thread) {
    (void)world, (void)thread;
}

void gkl_expect_closing(lua_State *L, gkl_world *world) {
    (void)L, (void)world;
}

#endif
