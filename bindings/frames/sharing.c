/* Worlds that run one set of loaded rules. The rules' functions exist once, so the `world` that
 * they see is a stand-in, which each call into Lua points at its own world. */
#include "frames/frames.h"

int gkl_native_stand_in(lua_State *L) {
    gkl_world *home = gkl_check_world(L, 1);
    gkl_stand_in *stand_in = (gkl_stand_in *)gkl_new_handle(L, home, GKL_WORLD, sizeof *stand_in);
    stand_in->nowhere.handle.world = &stand_in->nowhere;
    stand_in->nowhere.module = home->module;
    stand_in->nowhere.stand_in = home->stand_in = stand_in;
    stand_in->home = home;
    /* It lasts as long as any of its worlds, since they have this table in common. */
    gkl_push_stored(L, home, GKL_RUNTIME);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "world");
    lua_pop(L, 1);
    return 1;
}

gkl_world *gkl_stand_in_for(gkl_stand_in *stand_in, gkl_world *world) {
    gkl_world *before = stand_in->nowhere.handle.world;
    stand_in->nowhere.handle.world = world;
    if (stand_in->params)
        stand_in->params->world = world;
    /* One world's script may have called the host, and the host another world. */
    if (before->running != world->running)
        gkl_announce_run(stand_in->home, world->running);
    return before;
}

void gkl_resolve_stand_in(lua_State *L, gkl_world *world, int index) {
    luaL_checkstack(L, 4, NULL);
    if (lua_touserdata(L, index) == world->stand_in)
        gkl_push_world(L, world);
    else if (lua_istable(L, index) && luaL_getmetafield(L, index, "__stands_for"))
        lua_call(L, 0, 1);
    else
        return;
    lua_replace(L, index);
}

/* Upvalues: the world and the function. */
static int gkl_call_bound(lua_State *L) {
    gkl_world *world = (gkl_world *)lua_touserdata(L, lua_upvalueindex(1));
    gkl_notice_thread(L, world->module);
    if (world->parked_frames)
        gkl_refuse_busy(L, world);
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_insert(L, 1);
    /* A frame points the stand-in itself, and can put it back while its fiber sleeps. */
    bool gets_frame = world->module->fiber_id && !world->module->frame;
    gkl_world *before = gets_frame ? NULL : gkl_stand_in_for(world->stand_in, world);
    int outcome = gkl_pcall_in_world(L, world, lua_gettop(L) - 1);
    if (before)
        gkl_stand_in_for(world->stand_in, before);
    if (outcome != 0)
        gkl_throw(L);
    return lua_gettop(L);
}

void gkl_bind_to_world(lua_State *L, gkl_world *world, int index) {
    luaL_checkstack(L, 4, NULL);
    if (world == world->stand_in->home || !lua_isfunction(L, index) ||
        !gkl_is_rule_function(L, index))
        return;
    gkl_push_stored(L, world, GKL_BOUND);
    lua_pushvalue(L, index);
    if (!gkl_raw_find(L, lua_gettop(L) - 1)) {
        lua_pop(L, 1);
        gkl_push_world(L, world);
        lua_pushvalue(L, index);
        lua_pushcclosure(L, gkl_call_bound, 2);
        lua_pushvalue(L, index);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_replace(L, index);
    lua_pop(L, 1);
}

static int gkl_same_world(lua_State *L) {
    const gkl_module *module = gkl_find_module(L);
    lua_pushboolean(L, gkl_type_of(L, module, 1) == gkl_type_of(L, module, 2) &&
                           ((gkl_handle *)lua_touserdata(L, 1))->world ==
                               ((gkl_handle *)lua_touserdata(L, 2))->world);
    return 1;
}

void gkl_open_sharing(lua_State *L, gkl_module *module) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->classes[GKL_WORLD].metatable);
    lua_pushcfunction(L, gkl_same_world);
    lua_setfield(L, -2, "__eq");
    lua_pop(L, 1);
}
