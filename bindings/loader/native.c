/* The table that is "gasket.native", and those of its functions that no other file has. */
#include "loader/loader.h"

static int gkl_native_private(lua_State *L) {
    gkl_push_stored(L, gkl_check_world(L, 1), GKL_PRIVATE);
    return 1;
}

static int gkl_native_idle(lua_State *L) {
    lua_pushboolean(L, gkl_is_idle(gkl_check_world(L, 1)));
    return 1;
}

static int gkl_native_sort_key(lua_State *L) {
    gkl_type type = gkl_type_of(L, gkl_find_module(L), 1);
    gkl_handle *handle = (gkl_handle *)lua_touserdata(L, 1);
    gk_effect_info info;
    if (type > GKL_CAST || !handle->world->core)
        return 0;
    if (type == GKL_CAST)
        gkl_remember_cast((gkl_cast *)handle);
    if (type == GKL_EFFECT &&
        gk_describe_effect(handle->world->core, handle->as.effect, &info) == GK_OK)
        handle->id = info.id;
    gkl_push_integer(L, (int64_t)handle->id);
    return 1;
}

static gkl_world *gkl_check_world_and_function(lua_State *L) {
    gkl_world *world = gkl_check_world(L, 1);
    gkl_check_function(L, 2, "the code");
    return world;
}

/* Calls the function at 2 with the values above it, in a frame of its own. */
static int gkl_call_in_frame(lua_State *L, gkl_world *world, gkl_frame *frame, bool guarded) {
    gkl_enter_frame(frame, world, L, guarded);
    gkl_use_c_locale(world->module, true);
    int outcome = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    gkl_leave_frame(frame);
    return outcome;
}

static int gkl_native_unguarded(lua_State *L) {
    gkl_frame frame;
    int outcome = gkl_call_in_frame(L, gkl_check_world_and_function(L), &frame, false);
    if (frame.outer)
        gkl_excuse_growth(frame.outer);
    if (outcome != 0)
        gkl_throw(L);
    return lua_gettop(L) - 1;
}

/* The code runs on a thread of its own, where it cannot yield the host's. */
static int gkl_native_run_rules(lua_State *L) {
    char text[GKL_STOP_TEXT_SIZE];
    gkl_frame frame;
    gkl_world *world = gkl_check_world_and_function(L);
    int values = lua_gettop(L);
    if (world->loading == GKL_MAX_NESTING)
        gkl_error(L, "rule files are nested past the limit of %d", GKL_MAX_NESTING);
    gkl_notice_debugger(L, world->module);
    lua_State *thread = lua_newthread(L);
    lua_insert(L, 2);
    lua_pushnil(thread);
    if (!lua_checkstack(thread, values))
        gkl_error(L, "too many arguments");
    lua_xmove(L, thread, values - 1);

    world->loading++;
    int outcome = gkl_call_in_frame(thread, world, &frame, true);
    world->loading--;
    gkl_reclaim_thread(L, world->module);
    lua_pushboolean(L, outcome == 0 && frame.stop == GKL_RUNNING);
    if (frame.stop != GKL_RUNNING) {
        gkl_describe_stop(&frame, text);
        lua_pushstring(L, text);
        return 2;
    }
    values = lua_gettop(thread) - 1;
    luaL_checkstack(L, values, NULL);
    lua_xmove(thread, L, values);
    return values + 1;
}

static int gkl_native_unyielding(lua_State *L) {
    luaL_checkany(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static int gkl_native_must_propagate(lua_State *L) {
    const gkl_frame *frame = gkl_check_world(L, 1)->module->frame;
    /* The error that has been caught may have come out of a `host` function. */
    if (frame)
        gkl_use_c_locale(frame->world->module, true);
    lua_pushboolean(L, frame && frame->stop != GKL_RUNNING);
    return 1;
}

/* A new thread inherits the debug hook, and frames and journals do not depend on the thread. */
static int gkl_native_coroutine(lua_State *L) {
    gkl_check_world_and_function(L);
    lua_State *thread = lua_newthread(L);
    lua_pushvalue(L, 2);
    lua_xmove(L, thread, 1);
    return 1;
}

static int gkl_native_raise(lua_State *L) {
    gkl_error(L, "%s", gkl_check_text(L, 1, "the message"));
}

static int gkl_native_runtime(lua_State *L) {
    gkl_world *world = gkl_check_world(L, 1);
    gkl_push_stored(L, world, GKL_RUNTIME);
    gkl_push_stored(L, world, GKL_SEALED);
    lua_setfield(L, -2, "sealed");
    gkl_push_stored(L, world, GKL_MAKERS);
    lua_setfield(L, -2, "makers");
    return 1;
}

static int gkl_native_expect_closing(lua_State *L) {
    gkl_expect_closing(L, gkl_check_world(L, 1));
    return 0;
}

static void gkl_add_natives(lua_State *L, const luaL_Reg *function) {
    for (; function->name; function++) {
        lua_pushcfunction(L, function->func);
        lua_setfield(L, -2, function->name);
    }
}

void gkl_push_native(lua_State *L, gkl_module *module) {
    static const luaL_Reg functions[] = {
        {"new_world", gkl_native_new_world},
        {"stand_in", gkl_native_stand_in},
        {"private", gkl_native_private},
        {"idle", gkl_native_idle},
        {"sort_key", gkl_native_sort_key},
        {"host_proxy", gkl_native_host_proxy},
        {"is_host_proxy", gkl_native_is_host_proxy},
        {"run_rules", gkl_native_run_rules},
        {"unguarded", gkl_native_unguarded},
        {"unyielding", gkl_native_unyielding},
        {"must_propagate", gkl_native_must_propagate},
        {"coroutine", gkl_native_coroutine},
        {"install", gkl_native_install},
        {"raise", gkl_native_raise},
        {"in_c_locale", gkl_native_in_c_locale},
        {"in_host_locale", gkl_native_in_host_locale},
        {"tokens", gkl_native_tokens},
        {"to_utf8", gkl_native_to_utf8},
        {"runtime", gkl_native_runtime},
        {"refill", gkl_native_refill},
        {"expect_closing", gkl_native_expect_closing},
        {NULL, NULL},
    };
    lua_newtable(L);
    gkl_add_natives(L, functions);
    gkl_add_natives(L, gkl_closure_natives);
    gkl_add_natives(L, gkl_fold_natives);
    gkl_add_natives(L, gkl_mending_natives);
    gkl_add_natives(L, gkl_core_natives);
    gkl_add_natives(L, gkl_recording_natives);
    lua_newtable(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->printable);
    lua_setfield(L, -2, "printable");
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->stored);
    lua_setfield(L, -2, "stored");
    lua_setfield(L, -2, "metatables");
    lua_pushliteral(L, GK_VERSION);
    lua_setfield(L, -2, "version");
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->classes[GKL_WORLD].methods);
    lua_setfield(L, -2, "world_methods");
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->classes[GKL_TABLE].metatable);
    lua_setfield(L, -2, "table_metatable");
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->classes[GKL_PARAMS].metatable);
    lua_setfield(L, -2, "params_metatable");
    gkl_push_math(L);
    lua_setfield(L, -2, "math");
}
