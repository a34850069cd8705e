/* The debug hook on the world's threads. It counts the instructions of functions that the host gave
 * to world:define, and passes a debugger's events on to the host's own hook.
 *
 * On PUC Lua each thread has a hook, so the host's is copied and never touched. LuaJIT has one for
 * all threads, which is borrowed only while such a function runs. */
#include "frames/frames.h"

enum {
    /* Short enough that a string which doubles is seen while it is small. It is a prime, so that a
     * loop's length cannot keep the hook from ever landing in it. */
    GKL_HOOK_STEP = 31,
    GKL_QUICK_GROWTH = 1 << 20,
    GKL_DEBUGGER_EVENTS = LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE
};

/* debug.sethook keeps its function by thread, so its own hook would find none for the world's. */
static void gkl_pass_event_on(lua_State *L, const gkl_module *module, lua_Debug *event) {
    static const char *const names[] = {"call", "return", "line", "count",
                                        LUA_VERSION_NUM == 501 ? "tail return" : "tail call"};
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->hook_function);
    if (lua_isfunction(L, -1)) {
        lua_pushstring(L, names[event->event]);
        if (event->event == LUA_HOOKLINE)
            lua_pushinteger(L, event->currentline);
        else
            lua_pushnil(L);
        lua_call(L, 2, 0);
        return;
    }
    lua_pop(L, 1);
    if (module->host_hook)
        module->host_hook(L, event);
}

static void gkl_hook(lua_State *L, lua_Debug *event) {
    gkl_module *module = gkl_find_module(L);
    if (module->fiber_id && event->event == LUA_HOOKCOUNT && L != module->thread)
        (void)module->follow_thread(L, module);
    gkl_frame *frame = module->frame;
    if (event->event != LUA_HOOKCOUNT) {
        gkl_pass_event_on(L, module, event);
    } else if (frame && frame->hook_step) {
        frame->spent += lua_gethookcount(L);
        if (gkl_check_frame(L, frame, 0) > GKL_QUICK_GROWTH)
            gkl_hook_every(L, frame, 1);
    } else {
        /* A coroutine that such a function made has inherited this. */
        gkl_set_hook(module, L, 0);
    }
}

static void gkl_note_host_hook(gkl_module *module, lua_State *thread) {
    module->host_hook = lua_gethook(thread);
    module->host_hook_mask = module->host_hook ? lua_gethookmask(thread) : 0;
    module->host_hook_count = lua_gethookcount(thread);
}

void gkl_set_hook(gkl_module *module, lua_State *thread, int step) {
    bool is_ours = lua_gethook(thread) == gkl_hook;
    if (module->is_luajit && !step) {
        /* A fiber that sleeps in such a function must wake to find the hook. */
        if (is_ours && !module->parked_hooks)
            lua_sethook(thread, module->host_hook, module->host_hook_mask, module->host_hook_count);
        return;
    }
    if (module->is_luajit && !is_ours)
        gkl_note_host_hook(module, thread);
    int mask = (module->host_hook_mask & GKL_DEBUGGER_EVENTS) | (step ? LUA_MASKCOUNT : 0);
    if (mask || is_ours)
        lua_sethook(thread, mask ? gkl_hook : NULL, mask, step);
}

void gkl_hook_every(lua_State *thread, gkl_frame *frame, int step) {
    frame->hook_step = step;
    gkl_set_hook(frame->world->module, thread, step);
}

void gkl_count_instructions(gkl_frame *frame) {
    gkl_hook_every(frame->thread, frame, GKL_HOOK_STEP);
}

void gkl_follow_host_hook(lua_State *L, gkl_module *module) {
    if (module->frame || lua_gethook(L) == gkl_hook)
        return;
    module->uses_hooks = true;
    gkl_note_host_hook(module, L);
    if (module->host_hook && module->gethook) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, module->gethook);
        lua_call(L, 0, 1);
    } else {
        lua_pushboolean(L, 0);
    }
    if (lua_isnil(L, -1))
        lua_pop(L, 1);
    else
        lua_rawseti(L, LUA_REGISTRYINDEX, module->hook_function);
}

bool gkl_needs_hook(lua_State *L, gkl_world *world, int index) {
    lua_Debug info;
    if (world->budget == 0 || lua_iscfunction(L, index) || gkl_is_rule_function(L, index))
        return false;
    lua_pushvalue(L, index);
    gkl_pop_source_info(L, &info);
    return !gkl_is_embedded(&info);
}

void gkl_keep_interpreted(lua_State *L, const gkl_module *module, int index, bool inner_too) {
    if (module->jit_off) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, module->jit_off);
        lua_pushvalue(L, index);
        /* To jit.off, false means the inner functions alone. */
        if (inner_too)
            lua_pushboolean(L, 1);
        lua_call(L, inner_too ? 2 : 1, 0);
    }
}

bool gkl_prepare_hook(lua_State *L, gkl_world *world, int index) {
    if (!gkl_needs_hook(L, world, index))
        return false;
    world->module->uses_hooks = true;
    /* LuaJIT does not count instructions in compiled code. */
    gkl_keep_interpreted(L, world->module, index, true);
    return true;
}
