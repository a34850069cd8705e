/* Userdata types. Every method and field passes through one dispatcher, which checks `self` by its
 * metatable and, inside a cast, keeps the journal. */
#include "methods/methods.h"

#include <string.h>

typedef struct gkl_bound_member {
    gkl_method_fn fn;
    const gkl_class *owner;
    const char *name;
    uint32_t key;
    bool journaled;
} gkl_bound_member;

/* On LuaJIT a C __index would keep every caller from being compiled. */
static const char gkl_index_source[] = "local methods, field = ...\n"
                                       "return function(self, key)\n"
                                       "  return methods[key] or field(self, key)\n"
                                       "end";

GKL_NORETURN static void gkl_wrong_self(lua_State *L, const gkl_bound_member *member) {
    gkl_error(L, "call it on the %s with a colon, as in %s:%s(...)", member->owner->name,
              member->owner->name, member->name);
}

static GKL_NOINLINE int gkl_call_journaled(lua_State *L, const gkl_bound_member *member,
                                           gkl_handle *self) {
    gkl_run *run = gkl_current_run(self->world);
    int replayed = gkl_open_named_call(L, run, member->key);
    if (replayed != GKL_LIVE)
        return replayed;
    return gkl_return_from_call(L, run, gkl_close_call(L, run, member->fn(L, self)));
}

/* What a host calls in tidying up works in any order. */
static GKL_NOINLINE int gkl_answer_when_closed(lua_State *L, const gkl_bound_member *member) {
    const char *name = member->name;
    const gkl_world *world = ((const gkl_handle *)lua_touserdata(L, 1))->world;
    if ((const void *)world == world->stand_in && strcmp(name, "__tostring") != 0)
        gkl_error(
            L, "these rules are shared, so `world` means nothing unless a world is running them");
    if (strcmp(name, "close") == 0 || strcmp(name, "__close") == 0)
        return 0;
    if (strcmp(name, "__tostring") == 0)
        lua_pushfstring(L, "%s (closed)", member->owner->name);
    else if (strcmp(name, "valid") == 0 || strcmp(member->owner->name, "subscription") == 0)
        lua_pushboolean(L, 0);
    else
        gkl_error(L, "the world has been closed");
    return 1;
}

/* A host may name an entity of a busy world, as in a log. */
static GKL_NOINLINE void gkl_check_harmless(lua_State *L, const gkl_bound_member *member,
                                            const gkl_world *world) {
    if (strcmp(member->name, "id") != 0 && strcmp(member->name, "__tostring") != 0)
        gkl_refuse_busy(L, world);
}

static inline int gkl_call_member(lua_State *L, const gkl_bound_member *member) {
    gkl_handle *self = (gkl_handle *)lua_touserdata(L, 1);
    if (!self || gkl_metatable_identity(L, 1) != member->owner->identity)
        gkl_wrong_self(L, member);
    gkl_notice_thread(L, self->world->module);
    if (self->world->parked_frames)
        gkl_check_harmless(L, member, self->world);
    if (!self->world->core)
        return gkl_answer_when_closed(L, member);
    gkl_notice_debugger(L, self->world->module);
    if (self->world->module->run && member->journaled)
        return gkl_call_journaled(L, member, self);
    return member->fn(L, self);
}

static int gkl_dispatch_method(lua_State *L) {
    return gkl_call_member(L, (const gkl_bound_member *)lua_touserdata(L, lua_upvalueindex(1)));
}

static void gkl_consider_keys(lua_State *L, int table, gk_nearest *nearest) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_tostring(L, -2)[0] != '_')
            gk_nearest_consider(nearest, lua_tostring(L, -2));
}

/* Newcomers try e.health and e:set(...), which no spelling would lead them away from. */
static void gkl_steer_to_attribute_methods(lua_State *L, const char *key) {
    const gkl_handle *self = (const gkl_handle *)lua_touserdata(L, 1);
    if (gkl_type_of(L, gkl_find_module(L), 1) != GKL_ENTITY || !self->world->core)
        return;
    if (strcmp(key, "set") == 0)
        gkl_error(L, "unknown entity field \"set\" (did you mean \"set_base\"?)");
    if (gk_is_defined(self->world->core, GK_KIND_ATTRIBUTE, gk_intern(self->world->core, key)))
        gkl_error(L, "unknown entity field \"%s\"; read the attribute with :get(\"%s\")", key, key);
}

static GKL_NOINLINE int gkl_index_field(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(2));
    const gkl_bound_member *field = (const gkl_bound_member *)lua_touserdata(L, -1);
    if (field)
        return gkl_call_member(L, field);

    if (lua_type(L, 2) != LUA_TSTRING)
        gkl_type_error(L, 2, "a field's name", "a string");
    gkl_steer_to_attribute_methods(L, lua_tostring(L, 2));
    gk_nearest nearest = gk_nearest_start(lua_tostring(L, 2));
    gkl_consider_keys(L, lua_upvalueindex(1), &nearest);
    gkl_consider_keys(L, lua_upvalueindex(2), &nearest);
    gkl_unknown_error(L, lua_pushfstring(L, "%s field", lua_tostring(L, lua_upvalueindex(3))),
                      &nearest);
}

/* Upvalues: the methods, the fields and the type's name. */
static int gkl_index(lua_State *L) {
    lua_pushvalue(L, 2);
    return gkl_raw_find(L, lua_upvalueindex(1)) ? 1 : gkl_index_field(L);
}

static int gkl_refuse_write(lua_State *L) {
    gkl_error(L, "\"%s\" cannot be assigned: the %s's fields are read-only",
              gkl_check_text(L, 2, "a field's name"), lua_tostring(L, lua_upvalueindex(1)));
}

/* With the metatable and the methods on the stack, pushes __index. */
static void gkl_push_index(lua_State *L, const gkl_module *module, const char *name) {
    int methods = lua_gettop(L);
    lua_pushvalue(L, methods);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, methods - 1, "fields");
    lua_pushstring(L, name);
    lua_pushcclosure(L, gkl_index, 3);
    if (!module->is_luajit)
        return;
    if (luaL_loadbuffer(L, gkl_index_source, sizeof gkl_index_source - 1, "=[gasket]index") != 0)
        gkl_throw(L);
    lua_pushvalue(L, methods);
    lua_pushvalue(L, methods + 1);
    lua_call(L, 2, 1);
    lua_replace(L, methods + 1);
}

void gkl_define_class(lua_State *L, gkl_module *module, gkl_type type, const char *name,
                      bool has_fields, lua_CFunction finalize, const gkl_member *members) {
    gkl_class *defined = &module->classes[type];
    defined->name = name;
    module->dispatch = gkl_dispatch_method;
    lua_newtable(L);
    int metatable = lua_gettop(L);
    defined->identity = lua_topointer(L, metatable);

    lua_newtable(L);
    if (has_fields)
        gkl_push_index(L, module, name);
    else
        lua_pushvalue(L, -1);
    lua_setfield(L, metatable, "__index");
    defined->methods = luaL_ref(L, LUA_REGISTRYINDEX);

    lua_pushstring(L, name);
    lua_pushcclosure(L, gkl_refuse_write, 1);
    lua_setfield(L, metatable, "__newindex");
    lua_pushfstring(L, "gasket.%s", name);
    lua_setfield(L, metatable, "__name");
    if (finalize) {
        lua_pushcfunction(L, finalize);
        lua_setfield(L, metatable, "__gc");
    }
    defined->metatable = luaL_ref(L, LUA_REGISTRYINDEX);
    gkl_add_members(L, module, type, members);
}

static void gkl_add_member(lua_State *L, const gkl_class *owner, const gkl_member *member) {
    bool is_method = member->kind == GKL_METHOD || member->kind == GKL_UNJOURNALED_METHOD;
    bool is_field = member->kind == GKL_FIELD || member->kind == GKL_UNJOURNALED_FIELD;
    int top = lua_gettop(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, is_method ? owner->methods : owner->metatable);
    if (is_field)
        lua_getfield(L, -1, "fields");

    gkl_bound_member *bound = (gkl_bound_member *)lua_newuserdata(L, sizeof *bound);
    bound->fn = member->fn;
    bound->owner = owner;
    bound->name = member->name;
    bound->key = gkl_call_key(owner->name, member->name);
    bound->journaled =
        member->kind == GKL_METHOD || member->kind == GKL_FIELD || member->kind == GKL_METAMETHOD;
    if (is_method)
        lua_pushstring(L, member->name);
    if (!is_field)
        lua_pushcclosure(L, gkl_dispatch_method, is_method ? 2 : 1);
    lua_setfield(L, -2, member->name);
    lua_settop(L, top);
}

void gkl_add_members(lua_State *L, gkl_module *module, gkl_type type, const gkl_member *members) {
    for (; members && members->name; members++)
        gkl_add_member(L, &module->classes[type], members);
}

int gkl_finish_with(lua_State *L, gkl_world *world, gk_status status, gk_value result) {
    if (!gkl_end(L, world, status))
        return gkl_push_refusal(L, status);
    gkl_push_value(L, world, result);
    return 1;
}

int gkl_finish(lua_State *L, gkl_world *world, gk_status status) {
    return gkl_finish_with(L, world, status, gk_boolean(true));
}
