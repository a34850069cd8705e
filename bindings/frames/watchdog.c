/* Stops endless loops and runaway memory in rule code.
 *
 * The loader's pass makes rule files count their own steps, down from an allowance in the world's
 * runtime table. Each time it runs out, the steps are added up and Lua's memory is looked at.
 * Functions with no text are counted by a debug hook instead, in debug_hook.c. */
#include "frames/frames.h"

#include <stdio.h>

enum {
    GKL_ALLOWANCE = 1000,
    GKL_MEMORY_LIMIT_MIB = 256,
    GKL_NOT_SEEN = -1
};
static const int64_t gkl_memory_limit = (int64_t)GKL_MEMORY_LIMIT_MIB << 20;

int64_t gkl_steps_left(gkl_world *world) {
    lua_rawgeti(world->store, GKL_RUNTIME, GKL_RUNTIME_STEPS);
    int64_t left = (int64_t)lua_tointeger(world->store, -1);
    lua_pop(world->store, 1);
    return left;
}

void gkl_set_steps_left(gkl_world *world, int64_t left) {
    lua_pushinteger(world->store, (lua_Integer)left);
    lua_rawseti(world->store, GKL_RUNTIME, GKL_RUNTIME_STEPS);
}

static void gkl_allow_steps(gkl_frame *frame, gkl_world *world) {
    int64_t left = frame->budget - frame->spent, most = GKL_ALLOWANCE;
    /* Any step may copy the longest string. */
    if (frame->longest > gkl_memory_limit / GKL_ALLOWANCE)
        most = gkl_memory_limit / frame->longest;
    frame->allowed = left < most ? left : most;
    gkl_set_steps_left(world, frame->allowed);
}

void gkl_describe_stop(const gkl_frame *frame, char text[GKL_STOP_TEXT_SIZE]) {
    if (frame->stop == GKL_STOP_BUDGET)
        snprintf(text, GKL_STOP_TEXT_SIZE,
                 "%sthe watchdog stopped this code after its budget of %lld steps "
                 "(an endless loop?)",
                 frame->place, (long long)frame->budget);
    else if (frame->stop == GKL_STOP_MEMORY)
        snprintf(text, GKL_STOP_TEXT_SIZE,
                 "%sthe watchdog stopped this code for taking more than %d MiB of memory",
                 frame->place, GKL_MEMORY_LIMIT_MIB);
    else
        snprintf(text, GKL_STOP_TEXT_SIZE, "%s%s", frame->place,
                 frame->stop == GKL_STOP_ENDED ? "the cast has ended" : frame->cause);
}

void gkl_stop_frame(lua_State *L, gkl_frame *frame, gkl_stop why) {
    char text[GKL_STOP_TEXT_SIZE];
    if (frame->stop == GKL_RUNNING)
        frame->stop = why;
    if (frame->place[0] == '\0')
        gkl_find_place(L, frame->place);
    /* Whatever catches the error meets it again at its next step. */
    gkl_set_steps_left(frame->world, 0);
    if (frame->hook_step)
        gkl_hook_every(L, frame, 1);
    gkl_describe_stop(frame, text);
    lua_pushstring(L, text);
    gkl_throw(L);
}

int64_t gkl_note_growth(lua_State *L, gkl_frame *frame) {
    int64_t now = (int64_t)lua_gc(L, LUA_GCCOUNT, 0) << 10;
    int64_t growth = frame->memory_seen == GKL_NOT_SEEN ? 0 : now - frame->memory_seen;
    frame->memory_seen = now;
    frame->grown = frame->grown + growth > 0 ? frame->grown + growth : 0;
    return growth;
}

int64_t gkl_check_frame(lua_State *L, gkl_frame *frame, int64_t wanted) {
    if (frame->stop != GKL_RUNNING || frame->spent > frame->budget)
        gkl_stop_frame(L, frame, GKL_STOP_BUDGET);
    int64_t growth = gkl_note_growth(L, frame);
    if (wanted <= gkl_memory_limit && frame->grown > gkl_memory_limit - wanted) {
        /* Garbage is not held against the code. */
        lua_gc(L, LUA_GCCOLLECT, 0);
        gkl_note_growth(L, frame);
    }
    if (frame->grown > gkl_memory_limit - wanted)
        gkl_stop_frame(L, frame, GKL_STOP_MEMORY);
    return growth;
}

int gkl_native_refill(lua_State *L) {
    gkl_world *world = gkl_check_world(L, 1);
    gkl_frame *frame = world->module->frame;
    lua_Number bytes = lua_tonumber(L, 2);
    int64_t wanted = bytes > 0 ? (int64_t)(bytes < 1e15 ? bytes : 1e15) : 0;
    if (!frame || frame->budget == 0) {
        gkl_set_steps_left(world, GKL_ALLOWANCE);
        return 0;
    }
    frame->spent += frame->allowed - gkl_steps_left(world);
    frame->longest = wanted > frame->longest ? wanted : frame->longest;
    gkl_allow_steps(frame, world);
    gkl_check_frame(L, frame, wanted);
    /* Lua 5.5's collector does not count a long string that the library built in a buffer. */
    if (LUA_VERSION_NUM >= 505 && lua_toboolean(L, 3))
        frame->grown += wanted;
    return 0;
}

int64_t gkl_steps_spent(const gkl_frame *frame) {
    return frame->budget ? frame->spent + frame->allowed - gkl_steps_left(frame->world) : 0;
}

void gkl_start_counting(gkl_frame *frame, int64_t spent, int64_t grown) {
    frame->spent = spent;
    frame->grown = grown;
    frame->longest = 0;
    frame->memory_seen = GKL_NOT_SEEN;
    if (frame->budget)
        gkl_allow_steps(frame, frame->world);
}

void gkl_excuse_growth(gkl_frame *frame) {
    frame->memory_seen = GKL_NOT_SEEN;
}

void gkl_enter_frame(gkl_frame *frame, gkl_world *world, lua_State *thread, bool guarded) {
    gkl_module *module = world->module;
    frame->outer = module->frame;
    frame->outer_run = module->run;
    frame->world = world;
    if (world->stand_in)
        frame->outer_world = gkl_stand_in_for(world->stand_in, world);
    frame->outer_thread = module->thread;
    frame->thread = module->thread = thread;
    frame->fiber = module->fiber;
    frame->budget = guarded ? world->budget : 0;
    frame->hook_step = 0;
    frame->hit_lacks_source = false;
    frame->outer_in_c_locale = gkl_use_c_locale(module, guarded);
    if (frame->outer)
        frame->outer_steps = gkl_steps_left(world);
    gkl_start_counting(frame, 0, 0);
    frame->stop = GKL_RUNNING;
    frame->place[0] = '\0';
    module->frame = frame;
    module->run = NULL;
    if (module->uses_hooks)
        gkl_set_hook(module, thread, 0);
}

void gkl_leave_frame(gkl_frame *frame) {
    gkl_module *module = frame->world->module;
    gkl_frame *outer = frame->outer;
    gkl_return_to_fiber(module, frame->fiber);
    module->thread = frame->outer_thread;
    if (frame->world->stand_in)
        gkl_stand_in_for(frame->world->stand_in, frame->outer_world);
    module->frame = outer;
    module->run = frame->outer_run;
    gkl_use_c_locale(module, frame->outer_in_c_locale);
    module->ran_elsewhere = module->is_luajit;
    if (outer)
        gkl_set_steps_left(frame->world, frame->outer_steps);
    if (module->uses_hooks && module->is_luajit)
        gkl_set_hook(module, frame->thread, outer ? outer->hook_step : 0);
}
