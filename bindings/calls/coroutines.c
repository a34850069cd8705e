/* Runs ability scripts. A cast's coroutine is only a cache of its journal: when it is missing, a
 * replay rebuilds it. */
#include "calls/calls.h"

#include <stdio.h>

#define GKL_RETURNS_EARLY "the script now returns before the wait in progress"

/* Each of a cast's nested loops may need one. */
enum {
    GKL_MENDING_TRIES = 8
};

/* What the protected steps of running a script work on. */
typedef struct gkl_launch {
    gkl_run run;
    lua_State *thread;
    const gk_call *call;
    bool hooked;
    gkl_mend_point *mend_point;
} gkl_launch;

static int gkl_coroutine_key(gk_cast cast) {
    return (int)cast.slot + 1;
}

lua_State *gkl_find_coroutine(gkl_world *world, gk_cast cast) {
    lua_rawgeti(world->store, GKL_COROUTINES, gkl_coroutine_key(cast));
    lua_State *thread = lua_tothread(world->store, -1);
    lua_pop(world->store, 1);
    return thread;
}

static bool gkl_slot_is_empty(gkl_world *world, gk_cast cast) {
    lua_rawgeti(world->store, GKL_COROUTINES, gkl_coroutine_key(cast));
    bool is_empty = !lua_toboolean(world->store, -1);
    lua_pop(world->store, 1);
    return is_empty;
}

bool gkl_lacks_coroutine(gkl_world *world, gk_cast cast) {
    return gk_journal_size(world->core, cast) > 0 && gkl_slot_is_empty(world, cast);
}

/* The slot holds true for a script that is over, which no replay is to bring back. For one that
 * is to be mended it holds the old script's state, which has the host's values. */
static void gkl_vacate_slot(gkl_world *world, gk_cast cast, bool is_over) {
    if (!gkl_slot_is_empty(world, cast)) {
        lua_pushboolean(world->store, is_over);
        lua_rawseti(world->store, GKL_COROUTINES, gkl_coroutine_key(cast));
    }
}

void gkl_drop_coroutine(gkl_world *world, gk_cast cast) {
    gkl_vacate_slot(world, cast, false);
}

void gkl_drop_coroutines(gkl_world *world) {
    lua_State *store = world->store;
    for (lua_pushnil(store); lua_next(store, GKL_COROUTINES);) {
        lua_pop(store, 1);
        lua_pushvalue(store, -1);
        lua_pushboolean(store, 0);
        lua_rawset(store, GKL_COROUTINES);
    }
}

static void gkl_init_launch(gkl_launch *launch, gkl_world *world, gk_cast cast) {
    gkl_run *run = &launch->run;
    run->frame.world = world;
    run->cast = cast;
    run->cursor = 0;
    run->floats = 0;
    run->batches = 0;
    run->replaying = run->calling = run->noted_floats = run->revived_any = false;
    run->waiting = run->paused = run->goes_on = run->mends = run->is_trial = false;
    run->opening = GKL_NO_WAIT;
    run->waits = -1;
    launch->thread = NULL;
    launch->call = NULL;
    launch->hooked = false;
    launch->mend_point = NULL;
}

static void gkl_push_spare_thread(lua_State *L, gkl_world *world) {
    if (world->idle_coroutines == 0) {
        lua_newthread(L);
        gkl_note_script_thread(L, world->module);
        return;
    }
    lua_rawgeti(world->store, GKL_IDLE_COROUTINES, world->idle_coroutines);
    lua_xmove(world->store, L, 1);
    lua_pushboolean(world->store, 0);
    lua_rawseti(world->store, GKL_IDLE_COROUTINES, world->idle_coroutines--);
}

/* Leaves in GKL_STARTING a thread that is ready to call the script. */
static int gkl_prepare_thread(lua_State *L, gkl_world *world, void *data) {
    gkl_launch *launch = (gkl_launch *)data;
    gk_cast cast = launch->run.cast;
    gk_cast_info info;
    if (gkl_slot_is_empty(world, cast)) {
        /* With its key in place, keeping the coroutine later cannot fail. */
        gkl_push_stored(L, world, GKL_COROUTINES);
        lua_pushboolean(L, 0);
        lua_rawseti(L, -2, gkl_coroutine_key(cast));
    }
    gkl_push_spare_thread(L, world);
    launch->thread = lua_tothread(L, -1);
    gkl_store(L, world, GKL_STARTING);

    gkl_check(L, world, gk_describe_cast(world->core, cast, &info));
    gkl_push_stored(L, world, GKL_SCRIPTS);
    lua_getfield(L, -1, gk_name_text(world->core, info.name));
    if (lua_isnil(L, -1))
        gkl_error(L, "the ability has no script any more");
    if (launch->run.replaying)
        launch->hooked = gkl_needs_hook(L, world, lua_gettop(L));
    gkl_push_stored(L, world, GKL_SCRIPT_STATES);
    gkl_push_stored(L, world, GKL_STARTING);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    gkl_push_cast(L, world, cast);
    lua_xmove(L, launch->thread, 2);
    return 0;
}

static void gkl_keep_started_thread(gkl_world *world, gk_cast cast) {
    lua_pushvalue(world->store, GKL_STARTING);
    lua_rawseti(world->store, GKL_COROUTINES, gkl_coroutine_key(cast));
    gkl_clear_stored(world, GKL_STARTING);
}

static int gkl_resume_script(gkl_launch *launch, int arguments) {
    gkl_run *run = &launch->run;
    gkl_world *world = run->frame.world;
    gkl_enter_frame(&run->frame, world, launch->thread, true);
    world->module->run = run;
    if (launch->call && launch->call->wake == GK_WAKE_RESUME)
        arguments = gkl_end_pause(launch->thread, &run->frame);
    if (launch->hooked)
        gkl_count_instructions(&run->frame);
    const gkl_run *outer = world->running;
    world->running = run;
    gkl_announce_run(world, run);
    int outcome = gkl_resume(launch->thread, arguments);
    gkl_return_to_fiber(world->module, run->frame.fiber);
    world->running = outer;
    gkl_announce_run(world, outer);
    gkl_leave_frame(&run->frame);
    if (run->frame.stop == GKL_RUNNING && (outcome == 0 || outcome == LUA_YIELD) &&
        run->waiting != (outcome == LUA_YIELD)) {
        run->frame.stop = GKL_STOP_MISUSE;
        run->frame.cause =
            run->waiting ? GKL_LOST_WAIT : "a script may pause only in one of its cast's waits";
    }
    return outcome;
}

static int gkl_raise_failure(lua_State *L, gkl_world *world, void *data) {
    gkl_launch *launch = (gkl_launch *)data;
    gkl_frame *frame = &launch->run.frame;
    char text[GKL_STOP_TEXT_SIZE];
    if (frame->stop == GKL_RUNNING) {
        lua_pushvalue(launch->thread, -1);
        lua_xmove(launch->thread, L, 1);
    } else {
        if (frame->place[0] == '\0')
            gkl_find_place(launch->thread, frame->place);
        gkl_describe_stop(frame, text);
        lua_pushstring(L, text);
    }
    if (!launch->run.replaying) {
        gkl_add_traceback(L, launch->thread);
        gkl_close_variables(world, launch->thread);
    }
    gkl_throw(L);
}

static int gkl_find_mend_point(lua_State *L, gkl_world *world, void *data) {
    const gkl_launch *launch = (const gkl_launch *)data;
    lua_State *former = gkl_find_coroutine(world, launch->run.cast);
    gkl_push_runtime_field(L, world, "mend_point");
    gkl_push_open_loops(L, launch->thread);
    if (former)
        gkl_push_open_loops(L, former);
    lua_call(L, former ? 2 : 1, 2);
    launch->mend_point->found = !lua_isnil(L, -2);
    launch->mend_point->position = (size_t)lua_tonumber(L, -2);
    if (former && launch->mend_point->found) {
        lua_xmove(L, world->store, 1);
        lua_rawseti(world->store, GKL_COROUTINES, gkl_coroutine_key(launch->run.cast));
    }
    return 0;
}

/* Prepares a thread for a replay, which may take the host's values from the cast's last one. */
static bool gkl_prepare_replay(gkl_launch *launch) {
    gkl_world *world = launch->run.frame.world;
    launch->run.replaying = true;
    lua_rawgeti(world->store, GKL_COROUTINES, gkl_coroutine_key(launch->run.cast));
    lua_replace(world->store, GKL_FORMER_THREAD);
    return gkl_protect_own(world, gkl_prepare_thread, launch) == GK_OK;
}

bool gkl_rebuild_script(gkl_world *world, gk_cast cast, gkl_mend_point *mend_point) {
    gkl_launch launch;
    gkl_init_launch(&launch, world, cast);
    launch.mend_point = mend_point;
    if (!gkl_prepare_replay(&launch))
        return false;
    int outcome = gkl_resume_script(&launch, 1);
    bool stopped = launch.run.frame.stop != GKL_RUNNING;
    gkl_clear_stored(world, GKL_FORMER_THREAD);
    if (outcome == LUA_YIELD && !stopped) {
        gkl_keep_started_thread(world, cast);
        return true;
    }
    if (mend_point)
        gkl_protect_own(world, gkl_find_mend_point, &launch);
    if (outcome == 0 && !stopped)
        gk_fail(world->core, GKL_RETURNS_EARLY);
    else
        gkl_protect_own(world, gkl_raise_failure, &launch);
    gkl_clear_stored(world, GKL_STARTING);
    return false;
}

void gkl_rehearse_script(gkl_world *world, gk_cast cast) {
    gkl_launch launch;
    gkl_init_launch(&launch, world, cast);
    launch.run.replaying = true;
    gkl_clear_stored(world, GKL_FORMER_THREAD);
    if (gkl_protect_own(world, gkl_prepare_thread, &launch) == GK_OK)
        (void)gkl_resume_script(&launch, 1);
    gkl_clear_stored(world, GKL_STARTING);
}

static int gkl_report_loss(lua_State *L, gkl_world *world, void *cast) {
    gk_cast_info info;
    lua_pushstring(L, gk_error_message(world->core));
    gkl_check(L, world, gk_describe_cast(world->core, *(const gk_cast *)cast, &info));
    gk_report_error(world->core,
                    lua_pushfstring(L,
                                    "ability \"%s\": the cast is lost, as it is not replayable: %s",
                                    gk_name_text(world->core, info.name), lua_tostring(L, -1)));
    return 0;
}

/* After a replay that has failed. */
static gk_status gkl_lose_cast(gkl_world *world, gk_cast cast) {
    if (gkl_is_replayable(world, cast))
        gkl_protect_own(world, gkl_report_loss, &cast);
    gkl_vacate_slot(world, cast, true);
    gk_cast_end(world->core, cast, GK_END_LOST);
    return GK_OK;
}

static int gkl_count_wake_results(const gk_call *call) {
    return call->value.type == GK_TYPE_STRING ? 2 : call->wake != GK_WAKE_TIME;
}

static int gkl_hand_over_wake(lua_State *L, gkl_world *world, void *data) {
    gkl_launch *launch = (gkl_launch *)data;
    const gk_call *call = launch->call;
    int results = gkl_count_wake_results(call);
    /* So that it notes which numbers are floats. Leaving this frame puts the outer run back. */
    world->module->run = &launch->run;
    launch->run.calling = true;
    if (results == 2)
        gkl_push_value(L, world, call->value);
    if (call->wake == GK_WAKE_EVENT)
        gkl_push_payload(L, world, call->payload, call->name);
    else if (call->wake == GK_WAKE_HIT)
        gkl_push_hit(L, world, call->hit);
    else if (call->wake == GK_WAKE_TIMEOUT)
        lua_pushnil(L);
    else
        lua_pushboolean(L, 1);
    gkl_record_wake(L, &launch->run, results);
    launch->run.calling = false;
    if (launch->thread)
        lua_xmove(L, launch->thread, results);
    return 0;
}

/* A thread can run another function only if its last one returned. */
static void gkl_keep_idle_thread(gkl_world *world, gk_cast cast, lua_State *thread) {
    lua_settop(thread, 0);
    if (world->idle_coroutines < GKL_MAX_IDLE_COROUTINES) {
        lua_rawgeti(world->store, GKL_COROUTINES, gkl_coroutine_key(cast));
        lua_rawseti(world->store, GKL_IDLE_COROUTINES, ++world->idle_coroutines);
    }
}

static gk_status gkl_conclude(gkl_world *world, gkl_launch *launch, int outcome) {
    gk_cast cast = launch->run.cast;
    gkl_stop stop = launch->run.frame.stop;
    gk_status status = GK_OK;
    if (outcome == LUA_YIELD && stop == GKL_RUNNING) {
        if (world->always_replay && !launch->run.paused && gkl_is_replayable(world, cast))
            gkl_drop_coroutine(world, cast);
        return GK_OK;
    }
    if (outcome == 0 && stop == GKL_RUNNING)
        gkl_keep_idle_thread(world, cast, launch->thread);
    else if (stop != GKL_STOP_ENDED)
        status = gkl_protect_own(world, gkl_raise_failure, launch);
    else if (world->closes_scripts)
        gkl_close_variables(world, launch->thread);
    gkl_vacate_slot(world, cast, true);
    return status;
}

/* Takes a cast that has woken through the round that its script no longer matches, and runs on. */
static gk_status gkl_mend_script(gkl_world *world, gk_cast cast, size_t from, int tries) {
    gkl_launch launch;
    gkl_init_launch(&launch, world, cast);
    launch.run.goes_on = launch.run.mends = true;
    launch.run.mends_from = from;
    if (!gkl_prepare_replay(&launch))
        return gkl_lose_cast(world, cast);
    gkl_keep_started_thread(world, cast);
    int outcome = gkl_resume_script(&launch, 1);
    gkl_clear_stored(world, GKL_FORMER_THREAD);
    if (launch.run.frame.stop == GKL_STOP_MENDED && tries > 1)
        return gkl_mend_script(world, cast, from, tries - 1);
    if (launch.run.frame.stop == GKL_STOP_MISMATCH || launch.run.frame.stop == GKL_STOP_MENDED) {
        gkl_protect_own(world, gkl_raise_failure, &launch);
        return gkl_lose_cast(world, cast);
    }
    if (outcome == 0 && launch.run.mends) {
        gk_fail(world->core, GKL_RETURNS_EARLY);
        return gkl_lose_cast(world, cast);
    }
    launch.run.replaying = false;
    return gkl_conclude(world, &launch, outcome);
}

gk_status gkl_run_script(gkl_world *world, gk_call *call, bool hooked) {
    gkl_launch launch;
    gk_status status = GK_OK;
    gkl_init_launch(&launch, world, call->cast);
    launch.call = call;
    launch.hooked = hooked;
    launch.run.waits = call->step;
    call->pauses = true;
    if (call->wake == GK_WAKE_START) {
        status = gkl_protect_own(world, gkl_prepare_thread, &launch);
        if (status == GK_OK)
            gkl_keep_started_thread(world, call->cast);
    } else {
        gkl_mend_point mend_point = {false, 0};
        launch.thread = gkl_find_coroutine(world, call->cast);
        /* The host has resumed or closed it. */
        if (launch.thread && lua_status(launch.thread) != LUA_YIELD)
            launch.thread = NULL;
        if (!launch.thread && gkl_is_replayable(world, call->cast) &&
            gkl_rebuild_script(world, call->cast, &mend_point))
            launch.thread = gkl_find_coroutine(world, call->cast);
        if (!launch.thread && !mend_point.found)
            return gkl_lose_cast(world, call->cast);
        if (call->wake != GK_WAKE_TIME && call->wake != GK_WAKE_RESUME)
            status = gkl_protect_own(world, gkl_hand_over_wake, &launch);
        if (!launch.thread && status == GK_OK)
            return gkl_mend_script(world, call->cast, mend_point.position, GKL_MENDING_TRIES);
    }
    if (status != GK_OK)
        return status;
    return gkl_conclude(world, &launch, gkl_resume_script(&launch, gkl_count_wake_results(call)));
}
