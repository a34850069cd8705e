/* Hits, adjust subjects and payloads. They are ordinary tables, so a listener may keep them. */
#include "reader.h"

static void gkl_set_name(lua_State *L, gkl_world *world, const char *key, gk_name name) {
    gkl_set_text(L, key, gk_name_text(world->core, name));
}

static void gkl_set_parties(lua_State *L, gkl_world *world, gk_entity source, gk_entity target) {
    gkl_push_entity(L, world, source);
    lua_setfield(L, -2, "source");
    gkl_push_entity(L, world, target);
    lua_setfield(L, -2, "target");
}

static void gkl_make_tagged(lua_State *L, gkl_world *world, gk_tags tags) {
    gkl_push_names(L, world, tags.items, tags.count);
    lua_setfield(L, -2, "tags");
    gkl_push_stored(L, world, GKL_TAGGED);
    lua_setmetatable(L, -2);
}

void gkl_push_hit(lua_State *L, gkl_world *world, const gk_hit *hit) {
    if (!hit) {
        lua_pushnil(L);
        return;
    }
    lua_createtable(L, 0, 8);
    gkl_set_name(L, world, "attribute", hit->attribute);
    gkl_set_name(L, world, "effect", hit->effect_name);
    gkl_set_name(L, world, "ability", hit->ability);
    gkl_set_value(L, world, "amount", hit->amount);
    gkl_set_parties(L, world, hit->source, hit->target);
    gkl_make_tagged(L, world, hit->tags);
    gkl_push_params(L, world, hit->params);
    lua_setfield(L, -2, "params");
}

void gkl_push_subject(lua_State *L, gkl_world *world, const gk_subject *subject) {
    lua_createtable(L, 0, 5);
    gkl_set_name(L, world, "name", subject->name);
    gkl_set_name(L, world, "attribute", subject->attribute);
    gkl_set_parties(L, world, subject->source, subject->target);
    gkl_make_tagged(L, world, subject->tags);
}

void gkl_push_payload(lua_State *L, gkl_world *world, const gk_payload *payload) {
    static const gk_payload empty = {{0, 0}, {0, 0}, {NULL, 0}};
    if (!payload)
        payload = &empty;
    lua_createtable(L, 0, 4);
    gkl_set_parties(L, world, payload->source, payload->target);
    gkl_push_params(L, world, payload->params);
    lua_setfield(L, -2, "params");
}

/* The answer follows from the table alone, so a cast need not journal it. */
static int gkl_tagged_has(lua_State *L) {
    gkl_world *world = gkl_check_world(L, lua_upvalueindex(1));
    gkl_reader reader;
    gk_tags tags;
    bool matches = false;
    if (!lua_istable(L, 1))
        gkl_error(L, "call has with a colon, as in hit:has(...)");
    gkl_start_reader(&reader, L, world, 2);
    reader.what = "\"tags\"";
    gkl_read_list(&reader, gkl_push_field(L, 1, "tags"), sizeof(gk_name), gkl_read_name, &tags);
    gkl_check(L, world, gk_tags_match(world->core, tags, gkl_check_query(&reader, 2), &matches));
    lua_pushboolean(L, matches);
    return 1;
}

void gkl_new_tagged_metatable(lua_State *L, int world_index) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushvalue(L, world_index);
    lua_pushcclosure(L, gkl_tagged_has, 1);
    lua_setfield(L, -2, "has");
    lua_setfield(L, -2, "__index");
}
