/* Feeds and mirrors. */
#include "methods/methods.h"

#include <string.h>

typedef struct gkl_feed {
    gkl_handle handle;
    gk_feed *core; /* NULL once closed */
} gkl_feed;

typedef struct gkl_mirror {
    gkl_handle handle;
    gk_mirror *core; /* NULL once closed */
    gk_mirror_options options;
    bool applying;
} gkl_mirror;

static gk_feed *gkl_open_feed_of(lua_State *L, gkl_handle *self) {
    if (!((gkl_feed *)self)->core)
        gkl_error(L, "the feed is closed");
    return ((gkl_feed *)self)->core;
}

static gk_mirror *gkl_open_mirror_of(lua_State *L, gkl_handle *self) {
    if (!((gkl_mirror *)self)->core)
        gkl_error(L, "the mirror is closed");
    return ((gkl_mirror *)self)->core;
}

static int gkl_world_feed(lua_State *L, gkl_handle *self) {
    static const gkl_field fields[] = {
        GKL_READ("share_random", gk_feed_options, share_random, gkl_read_boolean),
        GKL_READ("trusted", gk_feed_options, trusted, gkl_read_boolean),
        GKL_READ("start_empty", gk_feed_options, start_empty, gkl_read_boolean),
        GKL_END_OF_FIELDS,
    };
    gkl_reader reader;
    gk_feed_options options = {false, false, false};
    gkl_start_reader(&reader, L, self->world, 2);
    gkl_read_options(&reader, 2, fields, &options);
    gkl_feed *feed = (gkl_feed *)gkl_new_handle(L, self->world, GKL_FEED, sizeof *feed);
    gkl_end(L, self->world, gk_feed_create(gkl_begin(L, self->world), &options, &feed->core));
    return 1;
}

/* A stale handle is harmless if its entity is gone, but not if a restore has given it another. */
static gk_entity gkl_check_viewed(lua_State *L, gkl_world *world, int index, const char *what) {
    const gkl_handle *handle = gkl_check_handle(L, world, index, GKL_ENTITY, what);
    if (world->core && !gk_entity_valid(world->core, handle->as.entity) &&
        gk_entity_valid(world->core, gk_entity_by_id(world->core, handle->id)))
        gkl_error(L, "the entity's handle is from before a restore or a rollback; find it again");
    return handle->as.entity;
}

static void gkl_read_viewed(gkl_reader *reader, int index, void *out) {
    *(gk_entity *)out = gkl_check_viewed(reader->L, reader->world, index, reader->what);
}

static int gkl_feed_delta(lua_State *L, gkl_handle *self) {
    gkl_reader reader;
    gk_entities visible = {NULL, 0};
    gk_bytes packet = {NULL, 0};
    int budget_index = lua_isstring(L, 2) ? 2 : 3; /* or a number */
    bool has_list = budget_index == 3 && !lua_isnoneornil(L, 2);
    int64_t budget = lua_isnoneornil(L, budget_index)
                         ? INT64_MAX
                         : gkl_check_integer(L, budget_index, "the budget");
    if (budget < 0)
        gkl_error(L, "the budget is a number of bytes, and cannot be negative");
    gkl_start_reader(&reader, L, self->world, 2);
    reader.what = "the visible entities";
    if (has_list)
        gkl_read_list(&reader, 2, sizeof(gk_entity), gkl_read_viewed, &visible);
    gk_feed *feed = gkl_open_feed_of(L, self);
    gkl_begin(L, self->world);
    gk_status status =
        gk_feed_delta_within(feed, has_list ? &visible : NULL,
                             budget > GK_MAX_SAVE_SIZE ? SIZE_MAX : (size_t)budget, &packet);
    return gkl_return_bytes(L, self->world, status, packet);
}

static int gkl_feed_show(lua_State *L, gkl_handle *self) {
    gk_entity entity = gkl_check_entity(L, self->world, 2, "the entity");
    gkl_check(L, self->world, gk_feed_show(gkl_open_feed_of(L, self), entity));
    return 0;
}

static int gkl_take_from_feed(lua_State *L, gkl_handle *self,
                              gk_status (*take)(gk_feed *, gk_entity)) {
    gk_entity entity = gkl_check_viewed(L, self->world, 2, "the entity");
    gk_status status = take(gkl_open_feed_of(L, self), entity);
    if (status != GK_OK && gk_entity_valid(self->world->core, entity))
        gkl_check(L, self->world, status);
    return 0;
}

static int gkl_feed_follow(lua_State *L, gkl_handle *self) {
    gk_entity entity = gkl_check_entity(L, self->world, 2, "the entity");
    double radius = gkl_check_number(L, 3, "the radius");
    double margin = lua_isnoneornil(L, 4) ? radius / 10 : gkl_check_number(L, 4, "the margin");
    gkl_check(L, self->world, gk_feed_follow(gkl_open_feed_of(L, self), entity, radius, margin));
    return 0;
}

static int gkl_feed_unfollow(lua_State *L, gkl_handle *self) {
    return gkl_take_from_feed(L, self, gk_feed_unfollow);
}

static int gkl_feed_reset(lua_State *L, gkl_handle *self) {
    return gkl_take_from_feed(L, self, gk_feed_reset);
}

static int gkl_feed_hide(lua_State *L, gkl_handle *self) {
    return gkl_take_from_feed(L, self, gk_feed_hide);
}

static int gkl_feed_own(lua_State *L, gkl_handle *self) {
    gk_entity entity = gkl_check_entity(L, self->world, 2, "the entity");
    gkl_check(L, self->world, gk_feed_own(gkl_open_feed_of(L, self), entity));
    return 0;
}

static int gkl_feed_disown(lua_State *L, gkl_handle *self) {
    return gkl_take_from_feed(L, self, gk_feed_disown);
}

/* These numbers come from a client, so one that is negative is only one that was never sent. */
static int gkl_feed_acknowledge(lua_State *L, gkl_handle *self) {
    uint64_t packet = (uint64_t)gkl_check_integer(L, 2, "the packet's number");
    lua_pushboolean(L, gk_feed_acknowledge(gkl_open_feed_of(L, self), packet));
    return 1;
}

static int gkl_feed_confirm(lua_State *L, gkl_handle *self) {
    uint64_t input = (uint64_t)gkl_check_integer(L, 2, "the input's number");
    gk_feed_confirm(gkl_open_feed_of(L, self), input);
    return 0;
}

static int gkl_feed_close(lua_State *L, gkl_handle *self) {
    (void)L;
    gk_feed_destroy(((gkl_feed *)self)->core);
    ((gkl_feed *)self)->core = NULL;
    return 0;
}

static int gkl_finalize_feed(lua_State *L) {
    return gkl_feed_close(L, (gkl_handle *)lua_touserdata(L, 1));
}

static int gkl_world_mirror(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    gkl_reader reader;
    gkl_start_reader(&reader, L, world, 2);
    gkl_mirror *mirror = (gkl_mirror *)gkl_new_handle(L, world, GKL_MIRROR, sizeof *mirror);
    int index = lua_gettop(L);
    gkl_ask_for_objects(L, world, gkl_read_load_options(&reader, 2, &mirror->options.load),
                        &mirror->options.load);
    gkl_end(L, world, gk_mirror_create(gkl_begin(L, world), &mirror->options, &mirror->core));
    lua_settop(L, index);
    return 1;
}

static int gkl_mirror_close(lua_State *L, gkl_handle *self) {
    gkl_mirror *mirror = (gkl_mirror *)self;
    (void)L;
    gk_mirror_destroy(mirror->core);
    mirror->core = NULL;
    if (self->world->core && !mirror->applying)
        gkl_forget_objects(&mirror->options.load);
    return 0;
}

static int gkl_finalize_mirror(lua_State *L) {
    return gkl_mirror_close(L, (gkl_handle *)lua_touserdata(L, 1));
}

static int gkl_mirror_apply(lua_State *L, gkl_handle *self) {
    gkl_mirror *mirror = (gkl_mirror *)self;
    gk_bytes packet = gkl_check_bytes(L, 2, "the packet");
    gk_mirror *core = gkl_open_mirror_of(L, self);
    bool applied = false, was_applying = mirror->applying;
    gkl_begin(L, self->world);
    mirror->applying = true;
    gk_status status = gk_mirror_apply(core, packet, &applied);
    mirror->applying = was_applying;
    if (!gkl_end_load(L, self->world, status))
        return 2;
    lua_pushboolean(L, applied);
    return 1;
}

/* The first time, its results go to the thread that is waiting in `predict`. */
static int gkl_run_input(lua_State *L, gkl_world *world, void *data) {
    lua_State *caller = world->predicting;
    int below = lua_gettop(L);
    world->predicting = NULL;
    gkl_push_callback(L, ((const gkl_callback *)data));
    lua_call(L, 0, caller ? LUA_MULTRET : 0);
    int results = lua_gettop(L) - below;
    if (caller && !lua_checkstack(caller, results + 2))
        gkl_error(L, "an input returned too many results");
    if (caller)
        lua_xmove(L, caller, results);
    return 0;
}

static gk_status gkl_act_input(gk_world *core, void *context) {
    (void)core;
    return gkl_protect_own(((gkl_callback *)context)->world, gkl_run_input, context);
}

static int gkl_mirror_predict(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    gk_mirror *mirror = gkl_open_mirror_of(L, self);
    uint64_t number = 0;
    gkl_check_function(L, 2, "the input");
    lua_settop(L, 2);
    gk_input input = {gkl_act_input, gkl_free_callback, gkl_new_callback(L, world, 2, false)};
    gkl_begin(L, world);
    world->predicting = L;
    gk_status status = gk_mirror_predict(mirror, &input, &number);
    world->predicting = NULL;
    if (status != GK_OK)
        gkl_free_callback(input.context);
    gkl_end(L, world, status == GK_ERROR_HOOK ? GK_OK : status);
    if (status == GK_ERROR_HOOK) {
        lua_pushstring(L, gk_error_message(world->core));
        gkl_throw(L);
    }
    gkl_push_integer(L, (int64_t)number);
    lua_replace(L, 2);
    return lua_gettop(L) - 1;
}

static int gkl_mirror_set_max_lead(lua_State *L, gkl_handle *self) {
    double seconds = gkl_check_number(L, 2, "the lead");
    gkl_check(L, self->world, gk_mirror_set_max_lead(gkl_open_mirror_of(L, self), seconds));
    return 0;
}

static int gkl_mirror_received(lua_State *L, gkl_handle *self) {
    gkl_push_integer(L, (int64_t)gk_mirror_received(gkl_open_mirror_of(L, self)));
    return 1;
}

static int gkl_mirror_confirmed(lua_State *L, gkl_handle *self) {
    gkl_push_integer(L, (int64_t)gk_mirror_confirmed(gkl_open_mirror_of(L, self)));
    return 1;
}

static int gkl_mirror_replaying(lua_State *L, gkl_handle *self) {
    lua_pushboolean(L, gk_mirror_replaying(gkl_open_mirror_of(L, self)));
    return 1;
}

/* These belong to the host and not to the state, so a cast's journal never records them. */
void gkl_open_replication(lua_State *L, gkl_module *module) {
    static const gkl_member of_world[] = {{"feed", gkl_world_feed, GKL_METHOD},
                                          {"mirror", gkl_world_mirror, GKL_METHOD},
                                          GKL_END_OF_MEMBERS};
    static const gkl_member of_feed[] = {
        {"delta", gkl_feed_delta, GKL_UNJOURNALED_METHOD},
        {"show", gkl_feed_show, GKL_UNJOURNALED_METHOD},
        {"hide", gkl_feed_hide, GKL_UNJOURNALED_METHOD},
        {"reset", gkl_feed_reset, GKL_UNJOURNALED_METHOD},
        {"follow", gkl_feed_follow, GKL_UNJOURNALED_METHOD},
        {"unfollow", gkl_feed_unfollow, GKL_UNJOURNALED_METHOD},
        {"own", gkl_feed_own, GKL_UNJOURNALED_METHOD},
        {"disown", gkl_feed_disown, GKL_UNJOURNALED_METHOD},
        {"acknowledge", gkl_feed_acknowledge, GKL_UNJOURNALED_METHOD},
        {"confirm", gkl_feed_confirm, GKL_UNJOURNALED_METHOD},
        {"close", gkl_feed_close, GKL_UNJOURNALED_METHOD},
        GKL_END_OF_MEMBERS};
    static const gkl_member of_mirror[] = {
        {"apply", gkl_mirror_apply, GKL_UNJOURNALED_METHOD},
        {"predict", gkl_mirror_predict, GKL_UNJOURNALED_METHOD},
        {"set_max_lead", gkl_mirror_set_max_lead, GKL_UNJOURNALED_METHOD},
        {"received", gkl_mirror_received, GKL_UNJOURNALED_METHOD},
        {"confirmed", gkl_mirror_confirmed, GKL_UNJOURNALED_METHOD},
        {"replaying", gkl_mirror_replaying, GKL_UNJOURNALED_METHOD},
        {"close", gkl_mirror_close, GKL_UNJOURNALED_METHOD},
        GKL_END_OF_MEMBERS};
    gkl_define_class(L, module, GKL_FEED, "feed", false, gkl_finalize_feed, of_feed);
    gkl_define_class(L, module, GKL_MIRROR, "mirror", false, gkl_finalize_mirror, of_mirror);
    gkl_add_members(L, module, GKL_WORLD, of_world);
}
