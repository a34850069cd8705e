/* Launching and summoning, and the fields of what they make. */
#include "methods/methods.h"

#include <string.h>

static void gkl_read_start(gkl_reader *reader, int index, void *out) {
    gk_spot *spot = (gk_spot *)gkl_allocate(reader, 1, sizeof *spot);
    gkl_read_spot(reader, index, spot);
    *(const gk_spot **)out = spot;
}

/* The handle comes first, so that listeners and bound attributes find its object. */
static gkl_handle *gkl_expect_spawned(lua_State *L, gkl_world *world, int options) {
    gkl_handle *entity = gkl_expect_handle(L, world, GKL_ENTITY);
    int index = lua_gettop(L);
    if (!lua_isnil(L, options) && !lua_isnil(L, gkl_push_field(L, options, "object")))
        gkl_set_extra(L, world, index, GKL_EXTRA_OBJECT);
    lua_settop(L, index);
    return entity;
}

static int gkl_launch_from(lua_State *L, const gkl_handle *self, gkl_type type) {
    static const gkl_field fields[] = {
        GKL_READ("from", gk_launch_options, from, gkl_read_start),
        GKL_READ("level", gk_launch_options, level, gkl_read_number_value),
        GKL_READ("params", gk_launch_options, params, gkl_read_params),
        GKL_READ("again", gk_launch_options, again, gkl_read_boolean),
        GKL_READ("except", gk_launch_options, except, gkl_read_entities),
        GKL_READ_WHOLE("object", NULL),
        GKL_END_OF_FIELDS,
    };
    gkl_world *world = self->world;
    gkl_reader reader;
    gk_launch_options options;
    gk_spot at;
    memset(&options, 0, sizeof options);
    gkl_start_reader(&reader, L, world, 4);
    gk_name name = gkl_check_name(L, world, 2, "the missile");
    reader.what = "what it is launched at";
    gkl_read_spot(&reader, 3, &at);
    gkl_read_options(&reader, 4, fields, &options);
    gk_entity *missile = &gkl_expect_spawned(L, world, 4)->as.entity;
    gk_world *core = gkl_begin(L, world);
    gk_status status = type == GKL_CAST
                           ? gk_cast_launch(core, self->as.cast, name, at, &options, missile)
                           : gk_launch(core, self->as.entity, name, at, &options, missile);
    return gkl_finish_spawn(L, world, status);
}

static int gkl_cast_launch(lua_State *L, gkl_handle *self) {
    return gkl_launch_from(L, self, GKL_CAST);
}

static int gkl_entity_launch(lua_State *L, gkl_handle *self) {
    return gkl_launch_from(L, self, GKL_ENTITY);
}

static int gkl_summon_from(lua_State *L, const gkl_handle *self, gkl_type type) {
    static const gkl_field own[] = {
        GKL_READ_WHOLE("object", NULL),
        GKL_READ("position", gk_summon_options, spawn.position, gkl_read_point_pointer),
        GKL_READ("duration", gk_summon_options, duration, gkl_read_number_value),
        GKL_END_OF_FIELDS,
    };
    gkl_world *world = self->world;
    gkl_reader reader;
    gk_summon_options options;
    memset(&options, 0, sizeof options);
    gkl_start_reader(&reader, L, world, 3);
    gk_name archetype = lua_isnil(L, 2) ? 0 : gkl_check_name(L, world, 2, "the archetype");
    if (!lua_isnil(L, 3))
        gkl_read_entries(&reader, 3, gk_spawn_shape(), own, &options);
    gk_entity *summon = &gkl_expect_spawned(L, world, 3)->as.entity;
    gk_world *core = gkl_begin(L, world);
    gk_status status = type == GKL_CAST
                           ? gk_cast_summon(core, self->as.cast, archetype, &options, summon)
                           : gk_summon(core, self->as.entity, archetype, &options, summon);
    return gkl_finish_spawn(L, world, status);
}

static int gkl_cast_summon(lua_State *L, gkl_handle *self) {
    return gkl_summon_from(L, self, GKL_CAST);
}

static int gkl_entity_summon(lua_State *L, gkl_handle *self) {
    return gkl_summon_from(L, self, GKL_ENTITY);
}

static gk_summon_info gkl_origin_info(lua_State *L, const gkl_handle *self) {
    gk_summon_info info;
    gkl_check(L, self->world, gk_describe_summon(self->world->core, self->as.entity, &info));
    return info;
}

static int gkl_entity_owner_field(lua_State *L, gkl_handle *self) {
    gkl_push_entity(L, self->world, gkl_origin_info(L, self).owner);
    return 1;
}

static int gkl_entity_missile_field(lua_State *L, gkl_handle *self) {
    gkl_push_name(L, self->world, gkl_origin_info(L, self).missile);
    return 1;
}

static int gkl_entity_target_field(lua_State *L, gkl_handle *self) {
    gkl_push_entity(L, self->world, gkl_origin_info(L, self).target);
    return 1;
}

static int gkl_entity_remaining_field(lua_State *L, gkl_handle *self) {
    gkl_push_float(L, self->world, gkl_origin_info(L, self).remaining);
    return 1;
}

void gkl_open_missiles(lua_State *L, gkl_module *module) {
    static const gkl_member of_entity[] = {
        {"owner", gkl_entity_owner_field, GKL_FIELD},
        {"missile", gkl_entity_missile_field, GKL_FIELD},
        {"target", gkl_entity_target_field, GKL_FIELD},
        {"remaining", gkl_entity_remaining_field, GKL_FIELD},
        {"launch", gkl_entity_launch, GKL_METHOD},
        {"summon", gkl_entity_summon, GKL_METHOD},
        GKL_END_OF_MEMBERS,
    };
    static const gkl_member of_cast[] = {
        {"launch", gkl_cast_launch, GKL_METHOD},
        {"summon", gkl_cast_summon, GKL_METHOD},
        GKL_END_OF_MEMBERS,
    };
    gkl_add_members(L, module, GKL_ENTITY, of_entity);
    gkl_add_members(L, module, GKL_CAST, of_cast);
}
