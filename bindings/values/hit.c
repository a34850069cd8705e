/* Hits, adjust subjects and payloads, which a listener may keep. The first two are userdata, since
 * a write to one would change nothing. */
#include "values/values.h"

#include <string.h>

enum {
    GKL_PACKED_NAMES = GKL_HIT_SOURCE_ID - GKL_HIT_ATTRIBUTE
};

const char *gkl_tagged_field_name(gkl_tagged_field field) {
    static const char *const names[GKL_HIT_FIELD_COUNT] = {
        "source",    "target", "credit",  "amount", "raw",       "absorbed", "overkill", "emptied",
        "attribute", "effect", "ability", "name",   "source_id", "tags",     "params"};
    return names[field];
}

gk_tags gkl_packed_tags(const gkl_tagged *tagged) {
    gk_tags tags = {(const gk_name *)(const void *)(tagged + 1), tagged->tag_count};
    return tags;
}

/* Its own names come first, and then its tags. They are copies, since it may outlive its world. */
static const char *gkl_packed_text(const gkl_tagged *tagged, size_t number) {
    const char *text = (const char *)(gkl_packed_tags(tagged).items + tagged->tag_count);
    for (; number; number--)
        text += strlen(text) + 1;
    return text;
}

static const char *gkl_text_to_pack(gkl_world *world, const gk_name *names, gk_tags tags,
                                    size_t number) {
    gk_name name =
        number < GKL_PACKED_NAMES ? names[number] : tags.items[number - GKL_PACKED_NAMES];
    return name ? gk_name_text(world->core, name) : "";
}

/* Pushes one with no values. */
static gkl_tagged *gkl_push_packed(lua_State *L, gkl_world *world, const gk_name *names,
                                   gk_tags tags, const gk_entity *entities, int entity_count) {
    size_t size = sizeof(gkl_tagged) + tags.count * sizeof(gk_name);
    for (size_t i = 0; i < GKL_PACKED_NAMES + tags.count; i++)
        size += strlen(gkl_text_to_pack(world, names, tags, i)) + 1;
    gkl_tagged *tagged = (gkl_tagged *)memset(lua_newuserdata(L, size), 0, sizeof *tagged);
    gk_name *own_tags = (gk_name *)(void *)(tagged + 1);
    tagged->is_packed = true;
    for (; tagged->tag_count < tags.count; tagged->tag_count++)
        own_tags[tagged->tag_count] = tags.items[tagged->tag_count];
    char *text = (char *)(own_tags + tags.count);
    for (size_t i = 0; i < GKL_PACKED_NAMES + tags.count; i++) {
        const char *from = gkl_text_to_pack(world, names, tags, i);
        size_t length = strlen(from) + 1;
        text = (char *)memcpy(text, from, length) + length;
    }
    gkl_push_stored(L, world, GKL_TAGGED);
    lua_setmetatable(L, -2);
    lua_createtable(L, entity_count, 0);
    for (int i = 0; i < entity_count; i++) {
        gkl_push_entity(L, world, entities[i]);
        lua_rawseti(L, -2, i + 1);
    }
    gkl_set_uservalue(L, -2);
    return tagged;
}

void gkl_push_packed_field(lua_State *L, gkl_world *world, int index, const gkl_tagged *tagged,
                           gkl_tagged_field field) {
    if (field < GKL_HIT_AMOUNT) {
        gkl_get_uservalue(L, index);
        lua_rawgeti(L, -1, field == GKL_HIT_CREDIT && tagged->credits_source ? 1 : (int)field + 1);
        lua_replace(L, -2);
    } else if (field < GKL_HIT_ATTRIBUTE) {
        gk_value value = tagged->values[field - GKL_HIT_AMOUNT];
        if (value.type == GK_TYPE_NUMBER)
            lua_pushnumber(L, (lua_Number)value.as.number);
        else
            gkl_push_value(L, world, value);
    } else if (field < GKL_HIT_SOURCE_ID) {
        const char *text = gkl_packed_text(tagged, (size_t)(field - GKL_HIT_ATTRIBUTE));
        lua_pushstring(L, *text ? text : NULL);
    } else if (tagged->is_hit && tagged->source != GK_UNKNOWN_SOURCE) {
        gkl_push_integer(L, (int64_t)tagged->source);
    } else {
        lua_pushnil(L);
    }
}

/* The params are none unless they are given. */
static void gkl_spread(lua_State *L, gkl_world *world, int index, gk_params params) {
    gkl_tagged *tagged = (gkl_tagged *)lua_touserdata(L, index);
    luaL_checkstack(L, 4, NULL);
    lua_createtable(L, 0, GKL_HIT_FIELD_COUNT);
    for (int field = 0; field < GKL_HIT_TAGS; field++) {
        const char *name = gkl_tagged_field_name((gkl_tagged_field)field);
        if (field >= GKL_HIT_AMOUNT && field < GKL_HIT_ATTRIBUTE) {
            gkl_set_value(L, world, name, tagged->values[field - GKL_HIT_AMOUNT]);
            continue;
        }
        gkl_push_packed_field(L, world, index, tagged, (gkl_tagged_field)field);
        lua_setfield(L, -2, name);
    }
    const char *text = gkl_packed_text(tagged, GKL_PACKED_NAMES);
    lua_createtable(L, (int)tagged->tag_count, 0);
    for (int i = 1; i <= (int)tagged->tag_count; i++, text += strlen(text) + 1) {
        lua_pushstring(L, text);
        lua_rawseti(L, -2, i);
    }
    lua_setfield(L, -2, "tags");
    if (tagged->is_hit) {
        gkl_push_params(L, world, params);
        lua_setfield(L, -2, "params");
    }
    gkl_set_uservalue(L, index);
    tagged->is_packed = false;
}

void gkl_push_tagged_fields(lua_State *L, gkl_world *world, int index) {
    gk_params none = {NULL, 0};
    if (((const gkl_tagged *)lua_touserdata(L, index))->is_packed)
        gkl_spread(L, world, index, none);
    gkl_get_uservalue(L, index);
}

gkl_tagged *gkl_to_tagged(lua_State *L, gkl_world *world, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index))
        return NULL;
    gkl_push_stored(L, world, GKL_TAGGED);
    bool tagged = lua_rawequal(L, -1, -2) != 0;
    lua_pop(L, 2);
    return tagged ? (gkl_tagged *)lua_touserdata(L, index) : NULL;
}

bool gkl_to_hit_source(lua_State *L, gkl_world *world, int index, uint64_t *source) {
    const gkl_tagged *tagged = gkl_to_tagged(L, world, index);
    *source = tagged ? tagged->source : 0;
    return tagged && tagged->is_hit;
}

void gkl_push_hit(lua_State *L, gkl_world *world, const gk_hit *hit) {
    if (!hit) {
        lua_pushnil(L);
        return;
    }
    gk_name names[] = {hit->attribute, hit->effect_name, hit->ability, 0};
    gk_entity entities[] = {hit->source, hit->target, hit->credit};
    gk_value values[] = {hit->amount, hit->raw, hit->absorbed, hit->overkill,
                         gk_boolean(hit->emptied)};
    bool credits_source = hit->credit.slot == hit->source.slot;
    gkl_tagged *tagged = gkl_push_packed(L, world, names, hit->tags, entities, 3 - credits_source);
    tagged->is_hit = true;
    tagged->credits_source = credits_source;
    tagged->source = hit->source_id;
    memcpy(tagged->values, values, sizeof values);
    /* Params and strings are the core's, and a cast's open call notes which numbers are floats. */
    if (hit->params.count || hit->raw.type == GK_TYPE_STRING ||
        hit->amount.type == GK_TYPE_STRING || world->module->run)
        gkl_spread(L, world, lua_gettop(L), hit->params);
}

bool gkl_push_hit_fields(lua_State *L, gkl_world *world, int index, uint64_t *source) {
    if (!gkl_to_hit_source(L, world, index, source))
        return false;
    gkl_push_tagged_fields(L, world, index);
    return true;
}

void gkl_make_hit_of_fields(lua_State *L, gkl_world *world, uint64_t source) {
    gkl_tagged *tagged =
        (gkl_tagged *)memset(lua_newuserdata(L, sizeof *tagged), 0, sizeof *tagged);
    tagged->is_hit = true;
    tagged->source = source;
    gkl_push_stored(L, world, GKL_TAGGED);
    lua_setmetatable(L, -2);
    lua_insert(L, -2);
    gkl_set_uservalue(L, -2);
}

void gkl_push_subject(lua_State *L, gkl_world *world, const gk_subject *subject) {
    gk_name names[] = {subject->attribute, 0, 0, subject->name};
    gk_entity entities[] = {subject->source, subject->target};
    gkl_push_packed(L, world, names, subject->tags, entities, 2);
}

void gkl_push_payload(lua_State *L, gkl_world *world, const gk_payload *payload, gk_name tag) {
    static const gk_payload empty = {{0, 0}, {0, 0}, {NULL, 0}};
    if (!payload)
        payload = &empty;
    lua_createtable(L, 0, 4);
    if (tag)
        gkl_set_text(L, "tag", gk_name_text(world->core, tag));
    gkl_push_entity(L, world, payload->source);
    lua_setfield(L, -2, "source");
    gkl_push_entity(L, world, payload->target);
    lua_setfield(L, -2, "target");
    gkl_push_params(L, world, payload->params);
    lua_setfield(L, -2, "params");
}
