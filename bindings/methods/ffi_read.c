/* On LuaJIT, the host's plain reads of numbers go through the FFI, which its compiler can see
 * through. A function called that way must never run Lua or raise, so it declines every other read
 * and the ordinary method takes over. */
#include "methods/methods.h"

static const char gkl_ffi_source[] =
    "local ordinary, metatable, address = ...\n"
    "local getmetatable, type = getmetatable, type\n"
    "if not require('jit').status() then return ordinary end\n"
    "local peek = require('ffi').cast('double (**)(const void *, const char *)', address)[0]\n"
    "return function(self, name, options)\n"
    "  if options == nil and type(name) == 'string' and type(self) == 'userdata'\n"
    "      and getmetatable(self) == metatable then\n"
    "    local value = peek(self, name)\n"
    "    if value == value then return value end\n"
    "  end\n"
    "  return (ordinary(self, name, options))\n"
    "end";

/* NaN, which no attribute holds, declines. */
static double gkl_peek_number(const gkl_handle *entity, const char *text) {
    const gkl_world *world = entity->world;
    gk_name name = gkl_name_at(world, text);
    gk_value value;
    if (!world->core || world->module->frame || world->parked_frames || world->binds_fields ||
        !name || gk_get(world->core, entity->as.entity, name, &value) != GK_OK ||
        (value.type != GK_TYPE_NUMBER && value.type != GK_TYPE_INTEGER))
        return (double)NAN;
    return gk_to_number(value);
}

void gkl_open_ffi_read(lua_State *L, gkl_module *module) {
    static double (*const peek)(const gkl_handle *, const char *) = gkl_peek_number;
    const gkl_class *entity = &module->classes[GKL_ENTITY];
    int top = lua_gettop(L);
    if (!module->is_luajit)
        return;
    lua_rawgeti(L, LUA_REGISTRYINDEX, entity->methods);
    if (luaL_loadbuffer(L, gkl_ffi_source, sizeof gkl_ffi_source - 1, "=[gasket]ffi_read") != 0)
        gkl_throw(L);
    lua_getfield(L, top + 1, "get");
    lua_rawgeti(L, LUA_REGISTRYINDEX, entity->metatable);
    lua_pushlightuserdata(L, (void *)&peek);
    /* A host may have no FFI, or hide it. */
    if (lua_pcall(L, 3, 1, 0) == 0)
        lua_setfield(L, top + 1, "get");
    lua_settop(L, top);
}
