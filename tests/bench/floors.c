/* The least that any binding pays: a method call, a protected call, and a resume and yield. */
#include <lauxlib.h>
#include <lua.h>

typedef struct box_data {
    double value;
    int has_fields;
} box_data;

static const void *box_metatables[2];

static int box_get(lua_State *L) {
    const box_data *box = lua_touserdata(L, 1);
    if (!box || !lua_getmetatable(L, 1) || lua_topointer(L, -1) != box_metatables[box->has_fields])
        return luaL_error(L, "not a box");
    lua_pushnumber(L, box->value);
    return 1;
}

static int new_box(lua_State *L) {
    box_data *box = lua_newuserdata(L, sizeof *box);
    box->value = 35;
    box->has_fields = lua_toboolean(L, lua_upvalueindex(2));
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    return 1;
}

/* pcalls(fn, argument, count) */
static int pcalls(lua_State *L) {
    for (lua_Integer count = luaL_checkinteger(L, 3); count > 0; count--) {
        lua_pushvalue(L, 1);
        lua_pushvalue(L, 2);
        if (lua_pcall(L, 1, 0, 0) != 0)
            return lua_error(L);
    }
    return 0;
}

static int yield_now(lua_State *L) {
    return lua_yield(L, 0);
}

/* resumes(coroutine, count) */
static int resumes(lua_State *L) {
    lua_State *thread = lua_tothread(L, 1);
    for (lua_Integer count = luaL_checkinteger(L, 2); count > 0; count--) {
#if LUA_VERSION_NUM >= 504
        int results;
        int status = lua_resume(thread, L, 0, &results);
#elif LUA_VERSION_NUM >= 502
        int status = lua_resume(thread, L, 0);
#else
        int status = lua_resume(thread, 0);
#endif
        if (status != LUA_YIELD)
            return luaL_error(L, "the coroutine did not yield");
    }
    return 0;
}

static void set_function(lua_State *L, const char *name, lua_CFunction function) {
    lua_pushcfunction(L, function);
    lua_setfield(L, -2, name);
}

static int find_method(lua_State *L) {
    lua_rawget(L, lua_upvalueindex(1));
    return 1;
}

/* An object that has fields as well as methods needs a function for its __index. */
static void set_box_maker(lua_State *L, const char *name, int has_fields) {
    lua_newtable(L);
    box_metatables[has_fields] = lua_topointer(L, -1);
    lua_newtable(L);
    set_function(L, "get", box_get);
    if (has_fields)
        lua_pushcclosure(L, find_method, 1);
    lua_setfield(L, -2, "__index");
    lua_pushboolean(L, has_fields);
    lua_pushcclosure(L, new_box, 2);
    lua_setfield(L, -2, name);
}

int luaopen_floors(lua_State *L);
int luaopen_floors(lua_State *L) {
    lua_newtable(L);
    set_function(L, "pcalls", pcalls);
    set_function(L, "resumes", resumes);
    set_function(L, "yield", yield_now);
    set_box_maker(L, "box", 0);
    set_box_maker(L, "box_with_fields", 1);
    return 1;
}
