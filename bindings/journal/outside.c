/* A script's calls to `host` and to cast:once. A replay skips them, and so also the script's own
 * functions that they ran; bindings/lua/gasket/casts/callbacks.lua makes good what those changed.
 */
#include "journal/journal.h"

static bool gkl_has_rule_function(lua_State *L, int first) {
    for (int index = lua_gettop(L); index >= first; index--) {
        if (lua_isfunction(L, index) && gkl_is_rule_function(L, index))
            return true;
    }
    return false;
}

/* Calls one of the runtime's functions with copies of some values, for one result. */
static void gkl_ask_runtime(lua_State *L, gkl_world *world, const char *name, int first, int last) {
    luaL_checkstack(L, last - first + 4, NULL);
    gkl_push_runtime_field(L, world, name);
    for (int index = first; index <= last; index++)
        lua_pushvalue(L, index);
    lua_call(L, last - first + 1, 1);
}

/* Upvalues: the run, and the call's key. */
static int gkl_read_outside_entry(lua_State *L) {
    gkl_run *run = (gkl_run *)lua_touserdata(L, lua_upvalueindex(1));
    return gkl_open_call(L, run, (uint32_t)lua_tonumber(L, lua_upvalueindex(2)));
}

int gkl_open_outside_call(lua_State *L, gkl_run *run, uint32_t key, int first) {
    int last = lua_gettop(L);
    if (run && run->mends)
        gkl_mend_call(L, run, key);
    if (!run || !run->replaying || !gkl_has_rule_function(L, first) || !gkl_is_next_call(run, key))
        return gkl_open_call(L, run, key);
    /* The changes were made even if the call then failed. */
    lua_pushlightuserdata(L, run);
    lua_pushnumber(L, key);
    lua_pushcclosure(L, gkl_read_outside_entry, 2);
    int outcome = lua_pcall(L, 0, LUA_MULTRET, 0);
    if (run->frame.stop == GKL_RUNNING) {
        gkl_ask_runtime(L, run->frame.world, "redo_callbacks", first, last);
        lua_pop(L, 1);
    }
    if (outcome != 0)
        gkl_throw(L);
    return lua_gettop(L) - last;
}

/* Returns whether it raised an error. */
static bool gkl_call_unjournaled(lua_State *L, gkl_world *world, int arguments, bool runs_rules) {
    gkl_module *module = world->module;
    gkl_run *run = gkl_current_run(world);
    bool raised = false, was_in_c_locale = gkl_use_c_locale(module, runs_rules);
    int64_t fiber = module->fiber;
    /* What other fibers allocate meanwhile is not held against the rules. */
    gkl_frame *sleeper = module->fiber_id ? module->frame : NULL;
    if (sleeper)
        (void)gkl_note_growth(L, sleeper);
    if (run) {
        module->run = NULL;
        raised = lua_pcall(L, arguments, LUA_MULTRET, 0) != 0;
    } else {
        /* Unprotected, so that a traceback has the host's lines. */
        lua_call(L, arguments, LUA_MULTRET);
    }
    gkl_return_to_fiber(module, fiber);
    if (run)
        module->run = run;
    if (sleeper && !runs_rules)
        gkl_excuse_growth(sleeper);
    if (sleeper)
        (void)gkl_note_growth(L, sleeper);
    gkl_use_c_locale(module, was_in_c_locale);
    luaL_checkstack(L, 8, NULL);
    return raised;
}

int gkl_call_outside(lua_State *L, gkl_world *world, int arguments) {
    gkl_run *run = gkl_current_run(world);
    int below = lua_gettop(L) - arguments - 1;
    /* With no frame, nothing would put the locale back after an error. */
    bool runs_rules = world->module->frame && gkl_has_rule_function(L, below + 1);
    if (run && runs_rules) {
        gkl_ask_runtime(L, world, "watch_callbacks", below + 1, lua_gettop(L));
        lua_insert(L, ++below);
    }
    for (int index = lua_gettop(L); world->stand_in && index > below + 1; index--)
        gkl_bind_to_world(L, world, index);
    bool raised = gkl_call_unjournaled(L, world, arguments, runs_rules);
    int results = lua_gettop(L) - below;
    if (raised && (run->frame.stop != GKL_RUNNING || !gk_cast_valid(world->core, run->cast))) {
        run->calling = false;
        gkl_throw(L);
    }
    if (raised)
        gkl_write_outside_entry(L, run, true, 1);
    else
        gkl_close_outside_call(L, world, results);
    if (run && runs_rules) {
        gkl_ask_runtime(L, world, "note_callbacks", below, below);
        lua_pop(L, 1);
    }
    if (raised)
        gkl_throw(L);
    return gkl_return_from_call(L, run, results);
}

static int gkl_skipped_call(lua_State *L) {
    (void)L;
    return 0;
}

bool gkl_skip_in_preview(lua_State *L, gkl_world *world, int function, const char *path) {
    if (!gk_previewing(world->core) || gk_current_caller(world->core) == GK_CALLER_HOOK)
        return false;
    int questions = lua_gettop(L) + 1, skipped = questions + 1;
    luaL_checkstack(L, 6, NULL);
    gkl_push_stored(L, world, GKL_QUESTIONS);
    gkl_push_stored(L, world, GKL_SKIPPED);
    bool skips = lua_istable(L, questions) && !gkl_has_field(L, questions, path);
    if (skips) {
        if (!gkl_has_field(L, skipped, path)) {
            lua_pushstring(L, path);
            lua_rawseti(L, skipped, (int)gkl_raw_length(L, skipped) + 1);
            lua_pushboolean(L, 1);
            lua_setfield(L, skipped, path);
        }
        lua_pushcfunction(L, gkl_skipped_call);
        lua_replace(L, function);
    }
    lua_settop(L, questions - 1);
    return skips;
}
