/* Hosts that schedule their own code.
 *
 * A Tarantool fiber has a C stack of its own, so it can sleep in the middle of a handler while
 * another calls Gasket. The module's frames are those of one fiber. When a call comes from another,
 * they are parked, with all that they have set, and their worlds are busy until it is back.
 *
 * A scheduler of coroutines cannot suspend a handler, but it may resume a script's coroutine. */
#include "frames/frames.h"

/* Undoes what each frame set on being entered, innermost first. */
static void gkl_park_frames(gkl_module *module) {
    gkl_frame *top = module->frame;
    top->parked.next = module->parked;
    top->parked.run = module->run;
    top->parked.in_c_locale = gkl_use_c_locale(module, false);
    module->parked = top;
    module->frame = NULL;
    module->run = NULL;
    for (gkl_frame *frame = top; frame; frame = frame->outer) {
        gkl_world *world = frame->world;
        frame->parked.steps = gkl_steps_left(world);
        if (frame->outer)
            gkl_set_steps_left(world, frame->outer_steps);
        if (world->stand_in)
            frame->parked.world = gkl_stand_in_for(world->stand_in, frame->outer_world);
        world->parked_frames++;
        module->parked_hooks += frame->hook_step != 0;
    }
}

static void gkl_unpark_frames(gkl_frame *frame) {
    gkl_world *world = frame->world;
    if (frame->outer)
        gkl_unpark_frames(frame->outer);
    gkl_set_steps_left(world, frame->parked.steps);
    if (world->stand_in)
        frame->outer_world = gkl_stand_in_for(world->stand_in, frame->parked.world);
    world->parked_frames--;
    world->module->parked_hooks -= frame->hook_step != 0;
    gkl_excuse_growth(frame);
}

void gkl_switch_fiber(gkl_module *module, int64_t fiber) {
    if (module->frame)
        gkl_park_frames(module);
    module->fiber = fiber;
    module->thread = NULL;
    gkl_frame **link = &module->parked;
    while (*link && (*link)->fiber != fiber)
        link = &(*link)->parked.next;
    gkl_frame *top = *link;
    if (!top)
        return;
    *link = top->parked.next;
    gkl_unpark_frames(top);
    module->frame = top;
    module->run = top->parked.run;
    module->thread = top->thread;
    gkl_use_c_locale(module, top->parked.in_c_locale);
    if (module->uses_hooks)
        gkl_set_hook(module, top->thread, top->hook_step);
}

static bool gkl_is_script_thread(lua_State *L, const gkl_module *module) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->script_threads);
    lua_pushthread(L);
    lua_rawget(L, -2);
    bool is_script = lua_toboolean(L, -1) != 0;
    lua_pop(L, 2);
    return is_script;
}

static bool gkl_follow_thread(lua_State *L, gkl_module *module) {
    luaL_checkstack(L, 4, NULL);
    if (module->fiber_id) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, module->fiber_id);
        lua_call(L, 0, 1);
        int64_t fiber = (int64_t)lua_tonumber(L, -1);
        lua_pop(L, 1);
        gkl_return_to_fiber(module, fiber);
    }
    const gkl_frame *frame = module->frame;
    while (frame && frame->thread != L)
        frame = frame->outer;
    if (!frame && gkl_is_script_thread(L, module))
        return false;
    /* Any other coroutine may be in another fiber the next time. */
    if (frame || !module->fiber_id)
        module->thread = L;
    return true;
}

void gkl_refuse_busy(lua_State *L, const gkl_world *world) {
    char place[GKL_PLACE_SIZE] = "";
    int64_t fiber = 0;
    for (const gkl_frame *top = world->module->parked; top && !fiber; top = top->parked.next) {
        for (const gkl_frame *frame = top; frame; frame = frame->outer)
            fiber = frame->world == world ? top->fiber : fiber;
        gkl_find_place(top->thread, place);
    }
    gkl_error(L, "the world is busy: %sfiber %f has yielded in the middle of a call to it", place,
              (lua_Number)fiber);
}

int gkl_pcall_in_world(lua_State *L, gkl_world *world, int arguments) {
    gkl_module *module = world->module;
    gkl_frame frame;
    int64_t fiber = module->fiber;
    bool needs_frame = module->fiber_id && !module->frame;
    if (needs_frame)
        gkl_enter_frame(&frame, world, L, false);
    int outcome = lua_pcall(L, arguments, LUA_MULTRET, 0);
    gkl_return_to_fiber(module, fiber);
    if (needs_frame)
        gkl_leave_frame(&frame);
    return outcome;
}

void gkl_note_script_thread(lua_State *L, const gkl_module *module) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->script_threads);
    lua_pushvalue(L, -2);
    lua_pushboolean(L, 1);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void gkl_open_threads(lua_State *L, gkl_module *module) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    module->script_threads = luaL_ref(L, LUA_REGISTRYINDEX);
    module->follow_thread = gkl_follow_thread;
}
