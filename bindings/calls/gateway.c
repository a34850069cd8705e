/* The protected call through which the core reaches Lua.
 *
 * Each level of nesting has a thread of its own, which is idle whenever it is entered. So
 * entering one never allocates or raises, and does not depend on whichever coroutine made the
 * call or registered the function. An idle thread is empty, so that a host which has seen it as the
 * running coroutine cannot resume it. */
#include "calls/calls.h"

#include <stdio.h>

static int gkl_handle_error(lua_State *L) {
    gkl_add_traceback(L, L);
    return 1;
}

static int gkl_run_job(lua_State *L) {
    gkl_world *world = (gkl_world *)lua_touserdata(L, lua_upvalueindex(1));
    const gkl_job *job = world->job;
    if (world->depth < GKL_MAX_NESTING && !world->call_threads[world->depth])
        gkl_add_call_thread(L, world, world->depth);
    return job->fn(L, world, job->data);
}

void gkl_add_call_thread(lua_State *L, gkl_world *world, int depth) {
    gkl_push_stored(L, world, GKL_CALL_THREADS);
    lua_State *thread = lua_newthread(L);
    lua_rawseti(L, -2, depth + 1);
    lua_pop(L, 1);
    if (depth == 0) {
        lua_pushcfunction(L, gkl_handle_error);
        gkl_store(L, world, GKL_ERROR_HANDLER);
        lua_pushlightuserdata(L, world);
        lua_pushcclosure(L, gkl_run_job, 1);
        gkl_store(L, world, GKL_JOB_RUNNER);
    }
    world->call_threads[depth] = thread;
}

void gkl_find_callback_place(const gkl_callback *callback, char place[GKL_PLACE_SIZE]) {
    gkl_world *world = callback->world;
    lua_Debug info;
    lua_rawgeti(world->store, GKL_FUNCTIONS, callback->number);
    if (!lua_isfunction(world->store, -1)) {
        lua_pop(world->store, 1);
        return;
    }
    gkl_pop_source_info(world->store, &info);
    if (info.linedefined > 0)
        snprintf(place, GKL_PLACE_SIZE, "%s:%d: ", info.short_src, info.linedefined);
    else
        snprintf(place, GKL_PLACE_SIZE, "%s: ", info.short_src);
}

/* Gives the core the error that a thread ended with. */
static gk_status gkl_fail_call(gkl_frame *frame, int outcome, const gkl_callback *culprit) {
    char text[GKL_STOP_TEXT_SIZE];
    lua_State *thread = frame->thread;
    bool placed = frame->place[0] != '\0';
    if (!placed && culprit)
        gkl_find_callback_place(culprit, frame->place);
    if (frame->stop != GKL_RUNNING && (outcome != LUA_ERRRUN || !placed))
        gkl_describe_stop(frame, text);
    else if (outcome == LUA_ERRMEM)
        snprintf(text, sizeof text, "%snot enough memory", frame->place);
    else if (lua_type(thread, -1) == LUA_TSTRING)
        return gk_fail(frame->world->core, lua_tostring(thread, -1));
    else
        snprintf(text, sizeof text, "%sa %s was raised as an error", frame->place,
                 luaL_typename(thread, -1));
    return gk_fail(frame->world->core, text);
}

/* Calls what has been pushed on the next thread, above the error handler. */
static gk_status gkl_call_on_thread(gkl_world *world, const gkl_job *job, int arguments) {
    gkl_frame frame;
    lua_State *thread = world->call_threads[world->depth++];
    gkl_enter_frame(&frame, world, thread, job->guarded);
    int outcome = lua_pcall(thread, arguments, 0, job->no_traceback ? 0 : 1);
    gkl_leave_frame(&frame);
    world->depth--;
    gk_status status = outcome == 0 && frame.stop == GKL_RUNNING
                           ? GK_OK
                           : gkl_fail_call(&frame, outcome, job->culprit);
    lua_settop(thread, 0);
    return status;
}

gk_status gkl_protect(gkl_world *world, const gkl_job *job) {
    lua_State *thread = world->call_threads[world->depth];
    if (!thread)
        return gk_fail(world->core, "hooks that call hooks are nested past the limit of 100");
    world->job = job;
    lua_pushvalue(world->store, GKL_ERROR_HANDLER);
    lua_pushvalue(world->store, GKL_JOB_RUNNER);
    lua_xmove(world->store, thread, 2);
    return gkl_call_on_thread(world, job, 0);
}

gk_status gkl_protect_own(gkl_world *world, gkl_job_fn fn, void *data) {
    gkl_job job = {fn, data, false, true, NULL};
    return gkl_protect(world, &job);
}

bool gkl_try_direct_call(gkl_world *world, const gkl_callback *callback, const gk_call *call,
                         gk_status *status) {
    if (world->depth >= GKL_MAX_NESTING || !world->call_threads[world->depth + 1])
        return false;
    lua_State *thread = world->call_threads[world->depth];
    gkl_push_stored(thread, world, GKL_ERROR_HANDLER);
    gkl_push_callback(thread, callback);
    int arguments = gkl_push_ready_arguments(thread, world, callback, call);
    if (arguments < 0) {
        lua_settop(thread, 0);
        return false;
    }
    gkl_job job = {NULL, NULL, callback->guarded, false, callback};
    *status = gkl_call_on_thread(world, &job, arguments);
    return true;
}
