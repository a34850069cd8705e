/* Stops endless loops and runaway memory in rule code.
 *
 * A count hook measures instructions, and an allocator in front of the host's measures growth. Both
 * go in when a host call first runs rule code, and come out when that call ends. On PUC Lua the
 * hook belongs to the world's own threads, so the host's is never touched. */
#include "gateway.h"

#include <stdio.h>

enum {
    /* Primes, so that a loop's length cannot keep the hook from ever landing in it. */
    GKL_COARSE_STEP = 997,
    GKL_FINE_STEP = 97,
    GKL_FINE_BUDGET = 100000,
    GKL_MEMORY_LIMIT_MIB = 256
};
static const int64_t gkl_memory_limit = (int64_t)GKL_MEMORY_LIMIT_MIB << 20;

static void gkl_count_hook(lua_State *L, lua_Debug *event);

static int gkl_step_of(const gkl_frame *frame) {
    return frame->budget > 0 && frame->budget < GKL_FINE_BUDGET ? GKL_FINE_STEP : GKL_COARSE_STEP;
}

static void gkl_count_every(gkl_module *module, lua_State *thread, int step) {
    lua_Hook present = lua_gethook(thread);
    if (present == gkl_count_hook && lua_gethookcount(thread) == step)
        return;
    if (module->is_luajit && present != gkl_count_hook) {
        module->host_hook = present;
        module->host_hook_mask = lua_gethookmask(thread);
        module->host_hook_count = lua_gethookcount(thread);
    }
    lua_sethook(thread, gkl_count_hook, LUA_MASKCOUNT, step);
}

void gkl_describe_stop(const gkl_frame *frame, char text[GKL_STOP_TEXT_SIZE]) {
    if (frame->stop == GKL_STOP_BUDGET)
        snprintf(text, GKL_STOP_TEXT_SIZE,
                 "%sthe watchdog stopped this code after its budget of %lld instructions "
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
    /* Whatever catches the error meets it again at its next instruction. */
    if (frame->budget > 0)
        gkl_count_every(frame->world->module, L, 1);
    gkl_describe_stop(frame, text);
    lua_pushstring(L, text);
    gkl_throw(L);
}

static void gkl_count_hook(lua_State *L, lua_Debug *event) {
    gkl_module *module = gkl_find_module(L);
    gkl_frame *frame = module->frame;
    (void)event;
    if (!frame) {
        /* A coroutine that the host made during a hook inherited this. */
        if (!module->is_luajit)
            lua_sethook(L, NULL, 0, 0);
        return;
    }
    if (frame->budget > 0) {
        /* The first count is left out, since it began in an earlier call. */
        if (frame->stop != GKL_RUNNING || frame->spent >= frame->budget)
            gkl_stop_frame(L, frame, GKL_STOP_BUDGET);
        frame->spent += lua_gethookcount(L);
    }
    gkl_count_every(module, L, gkl_step_of(frame));
}

/* A small request is granted and the code stopped at its next instruction, where the line is known
 * and no half-built value is left. A huge one is refused. */
static bool gkl_grants_excess(gkl_module *module, gkl_frame *frame, int64_t growth) {
    bool huge = growth > gkl_memory_limit;
    if (frame->stop == GKL_RUNNING)
        frame->stop = GKL_STOP_MEMORY;
    /* LuaJIT's stack cannot be walked from inside compiled code. */
    if (huge && !module->is_luajit && frame->place[0] == '\0')
        gkl_find_place(frame->thread, frame->place);
    gkl_count_every(module, frame->thread, 1);
    return !huge;
}

static void *gkl_guarded_allocator(void *data, void *block, size_t old_size, size_t new_size) {
    gkl_module *module = (gkl_module *)data;
    gkl_frame *frame = module->frame;
    int64_t growth = (int64_t)new_size - (block ? (int64_t)old_size : 0);
    if (growth > 0 && frame && frame->budget > 0 &&
        growth > gkl_memory_limit - (module->bytes_grown - frame->bytes_at_entry) &&
        !gkl_grants_excess(module, frame, growth))
        return NULL;
    void *resized = module->host_allocator(module->host_allocator_data, block, old_size, new_size);
    if (resized || new_size == 0)
        module->bytes_grown += growth;
    return resized;
}

void gkl_disarm(gkl_module *module, lua_State *L) {
    if (!module->armed)
        return;
    module->armed = false;
    if (lua_getallocf(L, NULL) == gkl_guarded_allocator)
        lua_setallocf(L, module->host_allocator, module->host_allocator_data);
    if (module->is_luajit && lua_gethook(L) == gkl_count_hook)
        lua_sethook(L, module->host_hook, module->host_hook_mask, module->host_hook_count);
}

void gkl_renew_budget(gkl_frame *frame) {
    frame->spent = 0;
    frame->bytes_at_entry = frame->world->module->bytes_grown;
}

void gkl_enter_frame(gkl_frame *frame, gkl_world *world, lua_State *thread, bool guarded) {
    gkl_module *module = world->module;
    frame->outer = module->frame;
    frame->outer_run = module->run;
    frame->world = world;
    frame->thread = thread;
    frame->budget = guarded ? world->budget : 0;
    gkl_renew_budget(frame);
    frame->stop = GKL_RUNNING;
    frame->place[0] = '\0';
    module->frame = frame;
    module->run = NULL;
    if (frame->budget == 0)
        return;
    if (!module->armed) {
        module->armed = true;
        module->host_allocator = lua_getallocf(thread, &module->host_allocator_data);
        lua_setallocf(thread, gkl_guarded_allocator, module);
    }
    gkl_count_every(module, thread, gkl_step_of(frame));
}

void gkl_leave_frame(gkl_frame *frame) {
    gkl_module *module = frame->world->module;
    module->frame = frame->outer;
    module->run = frame->outer_run;
    module->ran_elsewhere = module->is_luajit;
    if (frame->outer)
        frame->outer->bytes_at_entry += module->bytes_grown - frame->bytes_at_entry;
    else if (module->open_calls == 0)
        gkl_disarm(module, frame->thread);
}

void gkl_unhook_thread(const gkl_module *module, lua_State *thread) {
    if (!module->is_luajit && lua_gethook(thread) == gkl_count_hook)
        lua_sethook(thread, NULL, 0, 0);
}

void gkl_keep_interpreted(lua_State *L, gkl_world *world, int index) {
    if (!world->module->jit_off || world->budget == 0 || lua_iscfunction(L, index))
        return;
    lua_rawgeti(L, LUA_REGISTRYINDEX, world->module->jit_off);
    lua_pushvalue(L, index);
    lua_pushboolean(L, 1);
    lua_call(L, 2, 0);
}
