/* The fields of hits and adjust subjects, and their one method. */
#include "methods/methods.h"

#include <string.h>

/* The upvalues of each function here. The third has each field's number, and `has`. */
#define GKL_TAGGED_WORLD lua_upvalueindex(1)
#define GKL_TAGGED_IDENTITY lua_upvalueindex(2)
#define GKL_TAGGED_MEMBERS lua_upvalueindex(3)

static gkl_world *gkl_world_of_tagged(lua_State *L) {
    return (gkl_world *)lua_touserdata(L, GKL_TAGGED_WORLD);
}

static gkl_tagged *gkl_check_tagged(lua_State *L, const char *mistake) {
    gkl_tagged *tagged = (gkl_tagged *)lua_touserdata(L, 1);
    if (!tagged || gkl_metatable_identity(L, 1) != lua_touserdata(L, GKL_TAGGED_IDENTITY))
        gkl_error(L, "%s", mistake);
    return tagged;
}

/* The answer follows from its fields alone, so a cast need not journal it. */
static int gkl_tagged_has(lua_State *L) {
    gkl_world *world = gkl_world_of_tagged(L);
    gkl_reader reader;
    gk_tags tags;
    bool matches = false;
    if (!world->core)
        gkl_error(L, "the world has been closed");
    const gkl_tagged *tagged = gkl_check_tagged(L, "call has with a colon, as in hit:has(...)");
    gkl_start_reader(&reader, L, world, 2);
    if (tagged->is_packed) {
        tags = gkl_packed_tags(tagged);
    } else {
        reader.what = "\"tags\"";
        gkl_get_uservalue(L, 1);
        gkl_read_list(&reader, gkl_push_field(L, lua_gettop(L), "tags"), sizeof(gk_name),
                      gkl_read_name, &tags);
    }
    gkl_check(L, world, gk_tags_match(world->core, tags, gkl_check_query(&reader, 2), &matches));
    lua_pushboolean(L, matches);
    return 1;
}

/* The fields are at 3. `params` and `tags` are plain copies, which rule files may not write. */
static void gkl_push_tagged_field(lua_State *L, int key) {
    lua_pushvalue(L, key);
    lua_rawget(L, 3);
    if (!lua_istable(L, -1))
        return;
    gkl_tagged *tagged = (gkl_tagged *)lua_touserdata(L, 1);
    if (tagged->is_open && strcmp(lua_tostring(L, key), "params") == 0) {
        tagged->was_opened = true;
        return;
    }
    gkl_push_stored(L, gkl_world_of_tagged(L), GKL_SEALED);
    lua_pushvalue(L, -2);
    lua_pushliteral(L, "a hit's tags are read-only, and its params are too outside an interceptor");
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* A hit that is kept may outlast the entity on top. A replay must see it as it then was. */
static int gkl_give_unless_destroyed(lua_State *L) {
    gkl_world *world = gkl_world_of_tagged(L);
    const gkl_handle *entity = (const gkl_handle *)lua_touserdata(L, -1);
    if (!world->core)
        return 1;
    gkl_run *run = gkl_current_run(world);
    if (run && gkl_open_call(L, run, gkl_call_key("hit", "source")) != GKL_LIVE)
        return 1;
    if (entity && !gk_entity_id(world->core, entity->as.entity) &&
        !gk_entity_by_id(world->core, entity->id).stamp)
        lua_pushnil(L);
    return gkl_close_call(L, run, 1);
}

static int gkl_tagged_index(lua_State *L) {
    const gkl_tagged *tagged = gkl_check_tagged(L, "that is not a hit");
    lua_pushvalue(L, 2);
    lua_rawget(L, GKL_TAGGED_MEMBERS);
    int field = (int)lua_tointeger(L, -1) - 1;
    if (field < 0)
        return 1;
    if (tagged->is_packed && field < GKL_HIT_TAGS) {
        gkl_push_packed_field(L, gkl_world_of_tagged(L), 1, tagged, (gkl_tagged_field)field);
    } else {
        lua_settop(L, 2);
        gkl_push_tagged_fields(L, gkl_world_of_tagged(L), 1);
        gkl_push_tagged_field(L, 2);
    }
    bool may_go = tagged->is_hit && (field == GKL_HIT_SOURCE || field == GKL_HIT_CREDIT);
    return may_go ? gkl_give_unless_destroyed(L) : 1;
}

static int gkl_tagged_assign(lua_State *L) {
    gkl_error(L, gkl_check_tagged(L, "that is not a hit")->is_hit
                     ? "a hit is read-only; an interceptor changes its amount by returning another"
                     : "what adjust is asked about is read-only; return the new value");
}

/* In order of name, and not in the table's, which differs between VMs. */
static int gkl_tagged_next(lua_State *L) {
    const char *last = lua_isnoneornil(L, 2) ? "" : gkl_check_text(L, 2, "a field's name");
    const char *next = NULL;
    gkl_check_tagged(L, "that is not a hit");
    lua_settop(L, 2);
    gkl_push_tagged_fields(L, gkl_world_of_tagged(L), 1);
    for (int field = 0; field < GKL_HIT_FIELD_COUNT; field++) {
        const char *name = gkl_tagged_field_name((gkl_tagged_field)field);
        if (strcmp(name, last) > 0 && (!next || strcmp(name, next) < 0) &&
            gkl_has_field(L, 3, name))
            next = name;
    }
    if (!next)
        return 0;
    lua_pushstring(L, next);
    gkl_push_tagged_field(L, lua_gettop(L));
    return 2;
}

static int gkl_tagged_pairs(lua_State *L) {
    lua_pushvalue(L, GKL_TAGGED_WORLD);
    lua_pushvalue(L, GKL_TAGGED_IDENTITY);
    lua_pushcclosure(L, gkl_tagged_next, 2);
    lua_pushvalue(L, 1);
    return 2;
}

void gkl_new_tagged_metatable(lua_State *L, int world_index) {
    static const luaL_Reg functions[] = {{"has", gkl_tagged_has},
                                         {"__index", gkl_tagged_index},
                                         {"__newindex", gkl_tagged_assign},
                                         {"__pairs", gkl_tagged_pairs}};
    lua_newtable(L);
    int metatable = lua_gettop(L), members = metatable + 1;
    lua_createtable(L, 0, GKL_HIT_FIELD_COUNT + 1);
    for (int field = 0; field < GKL_HIT_FIELD_COUNT; field++) {
        lua_pushinteger(L, field + 1);
        lua_setfield(L, members, gkl_tagged_field_name((gkl_tagged_field)field));
    }
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        lua_pushvalue(L, world_index);
        lua_pushlightuserdata(L, (void *)lua_topointer(L, metatable));
        lua_pushvalue(L, members);
        lua_pushcclosure(L, functions[i].func, 3);
        lua_setfield(L, i == 0 ? members : metatable, functions[i].name);
    }
    lua_pop(L, 1);
}
