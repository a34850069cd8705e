/* Making Gasket's userdata, and telling them apart. */
#include "base/base.h"

#include <string.h>

const char gkl_module_key = 0;

gkl_module *gkl_find_module(lua_State *L) {
    lua_pushlightuserdata(L, (void *)&gkl_module_key);
    lua_rawget(L, LUA_REGISTRYINDEX);
    gkl_module *module = (gkl_module *)lua_touserdata(L, -1);
    lua_pop(L, 1);
    return module;
}

gkl_handle *gkl_new_handle(lua_State *L, gkl_world *world, gkl_type type, size_t size) {
    gkl_handle *handle = (gkl_handle *)lua_newuserdata(L, size);
    memset(handle, 0, size);
    handle->world = world;
    gkl_push_stored(L, world, GKL_USERVALUE);
    gkl_set_uservalue(L, -2);
    lua_rawgeti(L, LUA_REGISTRYINDEX, world->module->classes[type].metatable);
    lua_setmetatable(L, -2);
    return handle;
}

gkl_type gkl_type_of(lua_State *L, const gkl_module *module, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA)
        return GKL_TYPE_COUNT;
    const void *identity = gkl_metatable_identity(L, index);
    for (int type = 0; identity && type < GKL_TYPE_COUNT; type++) {
        if (module->classes[type].identity == identity)
            return (gkl_type)type;
    }
    return GKL_TYPE_COUNT;
}

gkl_handle *gkl_check_handle(lua_State *L, gkl_world *world, int index, gkl_type type,
                             const char *what) {
    const char *name = world->module->classes[type].name;
    if (gkl_type_of(L, world->module, index) != type) {
        if (lua_isnone(L, index))
            lua_settop(L, index);
        gkl_type_error(L, index, what, lua_pushfstring(L, name[0] == 'e' ? "an %s" : "a %s", name));
    }
    gkl_handle *handle = (gkl_handle *)lua_touserdata(L, index);
    if (handle->world != world)
        gkl_error(L, "%s belongs to another world", what);
    return handle;
}

void gkl_check_thread(lua_State *L, gkl_module *module) {
    if (!module->follow_thread(L, module))
        gkl_error(L, "this coroutine is a cast's script, and only its world may resume it");
}

gkl_world *gkl_check_world(lua_State *L, int index) {
    gkl_module *module = gkl_find_module(L);
    if (!module || gkl_type_of(L, module, index) != GKL_WORLD)
        gkl_type_error(L, index, "the world", "a world");
    gkl_notice_thread(L, module);
    gkl_world *world = ((gkl_handle *)lua_touserdata(L, index))->world;
    if ((void *)world == world->stand_in)
        return world->stand_in->home;
    if (!world->core)
        gkl_error(L, "the world has been closed");
    return world;
}
