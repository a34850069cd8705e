/* A world's methods: its clock, its random numbers, batches, and spawning and finding entities. */
#include "methods/methods.h"

#include <string.h>

static int gkl_world_update(lua_State *L, gkl_handle *self) {
    double seconds = gkl_check_number(L, 2, "the time step");
    gkl_end(L, self->world, gk_update(gkl_begin(L, self->world), seconds));
    return 0;
}

static int gkl_world_time(lua_State *L, gkl_handle *self) {
    gkl_push_float(L, self->world, gk_time(self->world->core));
    return 1;
}

static int gkl_world_time_to_next(lua_State *L, gkl_handle *self) {
    gkl_push_float(L, self->world, gk_time_to_next(self->world->core));
    return 1;
}

static int gkl_world_random(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    if (lua_isnoneornil(L, 2) && lua_isnoneornil(L, 3)) {
        double number = 0;
        gkl_end(L, world, gk_random(gkl_begin(L, world), &number));
        gkl_push_float(L, world, number);
        return 1;
    }
    bool has_low = !lua_isnoneornil(L, 3);
    int64_t low = has_low ? gkl_check_integer(L, 2, "the lowest number") : 1;
    int64_t high = gkl_check_integer(L, has_low ? 3 : 2, "the highest number"), integer = 0;
    gkl_end(L, world, gk_random_integer(gkl_begin(L, world), low, high, &integer));
    gkl_push_integer(L, integer);
    return 1;
}

static int gkl_world_spawn(lua_State *L, gkl_handle *self) {
    static const gkl_field own[] = {
        GKL_READ_WHOLE("object", NULL),
        GKL_READ("position", gk_spawn_options, position, gkl_read_point_pointer),
        GKL_END_OF_FIELDS,
    };
    gkl_world *world = self->world;
    gkl_reader reader;
    gk_spawn_options options;
    memset(&options, 0, sizeof options);
    gkl_start_reader(&reader, L, world, 3);
    gk_name archetype = lua_isnil(L, 2) ? 0 : gkl_check_name(L, world, 2, "the archetype");
    if (!lua_isnil(L, 3))
        gkl_read_entries(&reader, 3, gk_spawn_shape(), own, &options);

    /* The handle comes first, so that a bound attribute's `get` finds its object. */
    gkl_handle *entity = gkl_expect_handle(L, world, GKL_ENTITY);
    int entity_index = lua_gettop(L);
    if (!lua_isnil(L, 3) && !lua_isnil(L, gkl_push_field(L, 3, "object")))
        gkl_set_extra(L, world, entity_index, GKL_EXTRA_OBJECT);
    lua_settop(L, entity_index);
    gk_status status = gk_spawn(gkl_begin(L, world), archetype, &options, &entity->as.entity);
    return gkl_finish_spawn(L, world, status);
}

static int gkl_world_entity(lua_State *L, gkl_handle *self) {
    uint64_t id = (uint64_t)gkl_check_integer(L, 2, "the id");
    gkl_push_entity(L, self->world, gk_entity_by_id(self->world->core, id));
    return 1;
}

static int gkl_world_find(lua_State *L, gkl_handle *self) {
    const char *name = gkl_check_text(L, 2, "the name");
    gkl_push_entity(L, self->world, gk_entity_by_name(self->world->core, name));
    return 1;
}

static int gkl_world_entities(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    gkl_reader reader;
    gk_entities entities;
    gkl_start_reader(&reader, L, world, 2);
    gkl_check(L, world, gk_list_entities(world->core, gkl_optional_query(&reader, 2), &entities));
    gkl_push_entities(L, world, entities);
    return 1;
}

static int gkl_world_unreplayable(lua_State *L, gkl_handle *self) {
    gk_casts casts;
    gkl_check(L, self->world, gk_list_unreplayable(self->world->core, &casts));
    gkl_push_casts(L, self->world, casts);
    return 1;
}

/* In a cast, the start and the end are journaled, and between them the function's own calls. */
static int gkl_world_batch(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    gkl_run *run = gkl_current_run(world);
    gk_status status = GK_OK;
    gkl_check_function(L, 2, "its argument");
    bool live = gkl_open_call(L, run, gkl_call_key("world", "batch")) == GKL_LIVE;
    if (live) {
        gkl_end(L, world, gk_begin_batch(gkl_begin(L, world)));
        gkl_close_call(L, run, 0);
    }

    int *batches = run ? &run->batches : &world->batches;
    ++*batches;
    int outcome = gkl_pcall_in_world(L, world, lua_gettop(L) - 2);
    --*batches;
    if (live)
        status = gk_end_batch(world->core);

    if (outcome != 0)
        gkl_throw(L);
    int results = lua_gettop(L) - 1;
    luaL_checkstack(L, 8, NULL);
    if (gkl_open_call(L, run, gkl_call_key("world", "end of batch")) == GKL_LIVE) {
        gkl_check(L, world, status);
        gkl_close_call(L, run, 0);
    }
    return gkl_return_from_call(L, run, results);
}

/* For tests: from now on every wake replays the cast's journal. */
static int gkl_world_always_replay(lua_State *L, gkl_handle *self) {
    (void)L;
    self->world->always_replay = true;
    return 0;
}

static int gkl_world_text(lua_State *L, gkl_handle *self) {
    (void)self;
    lua_pushliteral(L, "world");
    return 1;
}

void gkl_open_world(lua_State *L, gkl_module *module) {
    static const gkl_member members[] = {
        {"update", gkl_world_update, GKL_METHOD},
        {"time", gkl_world_time, GKL_METHOD},
        {"time_to_next", gkl_world_time_to_next, GKL_METHOD},
        {"random", gkl_world_random, GKL_METHOD},
        {"spawn", gkl_world_spawn, GKL_METHOD},
        {"entity", gkl_world_entity, GKL_METHOD},
        {"find", gkl_world_find, GKL_METHOD},
        {"entities", gkl_world_entities, GKL_METHOD},
        {"unreplayable", gkl_world_unreplayable, GKL_METHOD},
        {"batch", gkl_world_batch, GKL_UNJOURNALED_METHOD},
        {"close", gkl_close_world, GKL_UNJOURNALED_METHOD},
        {"__close", gkl_close_world, GKL_UNJOURNALED_METAMETHOD},
        {"_always_replay", gkl_world_always_replay, GKL_UNJOURNALED_METHOD},
        {"__tostring", gkl_world_text, GKL_UNJOURNALED_METAMETHOD},
        GKL_END_OF_MEMBERS,
    };
    gkl_define_class(L, module, GKL_WORLD, "world", true, gkl_collect_world, members);
}
