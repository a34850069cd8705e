/* Applying, preparing and previewing effects, from an entity or a cast; listing and dispelling. */
#include "methods/methods.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct gkl_application {
    gk_name name;
    gk_apply_options options;
    const char *tag; /* of a payload that was passed whole */
} gkl_application;

static void gkl_read_source_id(gkl_reader *reader, int index, void *out) {
    int64_t id = gkl_check_integer(reader->L, index, reader->what);
    if (id < 1)
        gkl_error(reader->L, "%s must be an entity's id", reader->what);
    *(uint64_t *)out = (uint64_t)id;
}

/* It is text, since neither a float nor JSON holds 64 bits. */
static void gkl_read_digest(gkl_reader *reader, int index, void *out) {
    const char *text = gkl_check_text(reader->L, index, reader->what);
    if (strlen(text) != 16 || strspn(text, "0123456789abcdef") != 16)
        gkl_error(reader->L, "%s must be as prepare left it: 16 hexadecimal digits", reader->what);
    *(uint64_t *)out = strtoull(text, NULL, 16);
}

/* Neither params nor JSON hold an infinity. */
static void gkl_read_endless(gkl_reader *reader, int index, void *out) {
    bool endless;
    gkl_read_boolean(reader, index, &endless);
    if (endless)
        *(gk_value *)out = gk_number(GK_FOREVER);
}

static void gkl_read_packed_params(gkl_reader *reader, int index, void *out) {
    gkl_unpack_params(reader->L, reader->world, index);
    lua_pushvalue(reader->L, index);
    gkl_reader_keep(reader);
    gkl_read_params(reader, index, out);
}

/* An entity, or an effect, which stands for its own source even after that is destroyed. */
static void gkl_read_applier(gkl_reader *reader, int index, void *out) {
    gk_apply_options *options = (gk_apply_options *)out;
    if (gkl_type_of(reader->L, reader->world->module, index) == GKL_EFFECT)
        options->source_of =
            gkl_check_handle(reader->L, reader->world, index, GKL_EFFECT, reader->what)->as.effect;
    else
        gkl_read_entity(reader, index, &options->source);
}

/* What `prepare` returns has seven fields ahead of the options, which are the rest of this list. */
static const gkl_field gkl_prepared_fields[] = {
    GKL_READ("name", gkl_application, name, gkl_read_name),
    GKL_READ("snapshots", gkl_application, options.snapshots, gkl_read_packed_params),
    GKL_READ("source_id", gkl_application, options.source_id, gkl_read_source_id),
    GKL_READ("source_digest", gkl_application, options.source_digest, gkl_read_digest),
    GKL_READ("endless", gkl_application, options.duration, gkl_read_endless),
    GKL_READ("params", gkl_application, options.params, gkl_read_packed_params),
    GKL_READ("ability", gkl_application, options.ability, gkl_read_name),
    GKL_READ("source", gkl_application, options, gkl_read_applier),
    GKL_READ("params", gkl_application, options.params, gkl_read_params),
    GKL_READ("level", gkl_application, options.level, gkl_read_number_value),
    GKL_READ("duration", gkl_application, options.duration, gkl_read_number_value),
    GKL_READ("stacks", gkl_application, options.stacks, gkl_read_positive_count),
    GKL_READ("tags", gkl_application, options.tags, gkl_read_texts),
    GKL_READ("key", gkl_application, options.key, gkl_read_text),
    GKL_READ("delay", gkl_application, options.delay, gkl_read_double),
    GKL_READ("tag", gkl_application, tag, gkl_read_text),
    GKL_END_OF_FIELDS,
};
static const gkl_field *const gkl_application_fields = gkl_prepared_fields + 7;
/* With `ability`. */
static const gkl_field *const gkl_described_fields = gkl_prepared_fields + 6;

/* Reads a name or a prepared effect at 2. */
static inline void gkl_read_applied_effect(gkl_reader *reader, lua_State *L, gkl_world *world,
                                           int arguments, gkl_application *application) {
    memset(application, 0, sizeof *application);
    gkl_start_reader(reader, L, world, arguments);
    if (lua_istable(L, 2) ||
        (lua_isuserdata(L, 2) && gkl_type_of(L, world->module, 2) == GKL_TABLE)) {
        reader->what = "the prepared effect";
        gkl_read_entries(reader, 2, NULL, gkl_prepared_fields, application);
        application->options.prepared = true;
        if (!application->name)
            gkl_error(L, "the effect must be a name, or what prepare returned");
    } else {
        application->name = gkl_check_name(L, world, 2, "the effect");
    }
}

/* The same, and options as the last argument. */
static void gkl_read_applying(gkl_reader *reader, lua_State *L, gkl_world *world, int arguments,
                              gkl_application *application) {
    gkl_read_applied_effect(reader, L, world, arguments, application);
    gkl_read_options(reader, arguments, gkl_application_fields, application);
    if (!application->tag)
        return;
    /* A payload always has params, so without them this is a slip. */
    if (!lua_isnil(L, arguments))
        lua_getfield(L, arguments, "params");
    if (lua_isnil(L, arguments) || lua_isnil(L, -1))
        gkl_error(L, "unknown option \"tag\" (did you mean \"tags\"?)");
    lua_pop(L, 1);
}

gk_name gkl_read_described(gkl_reader *reader, lua_State *L, gkl_world *world,
                           gk_apply_options *options) {
    gkl_application application;
    gkl_read_applied_effect(reader, L, world, 3, &application);
    gkl_read_options(reader, 3, gkl_described_fields, &application);
    *options = application.options;
    return application.name;
}

static inline int gkl_push_applied(lua_State *L, gkl_world *world, gk_status status,
                                   gk_effect effect) {
    if (!gkl_end(L, world, status))
        return gkl_push_refusal(L, status);
    if (effect.stamp == 0)
        lua_pushboolean(L, 1);
    else
        gkl_push_effect(L, world, effect);
    return 1;
}

static GKL_NOINLINE int gkl_apply_with_options(lua_State *L, const gkl_handle *self) {
    gkl_reader reader;
    gkl_application application;
    gk_effect effect = {0, 0};
    gkl_read_applying(&reader, L, self->world, 3, &application);
    gk_status status = gk_apply(gkl_begin(L, self->world), self->as.entity, application.name,
                                &application.options, &effect);
    return gkl_push_applied(L, self->world, status, effect);
}

static int gkl_entity_apply(lua_State *L, gkl_handle *self) {
    gk_name name = lua_gettop(L) == 2 ? gkl_cached_name(L, self->world, 2) : 0;
    if (!name)
        return gkl_apply_with_options(L, self);
    gk_effect effect = {0, 0};
    gk_status status = gk_apply(gkl_begin(L, self->world), self->as.entity, name, NULL, &effect);
    return gkl_push_applied(L, self->world, status, effect);
}

typedef gk_status (*gkl_cast_apply_fn)(gk_world *, gk_cast, gk_name, gk_entity,
                                       const gk_apply_options *, gk_effect *);

static gk_entity gkl_owner_of(lua_State *L, const gkl_handle *cast) {
    gk_cast_info info;
    gkl_check(L, cast->world, gk_describe_cast(cast->world->core, cast->as.cast, &info));
    return info.owner;
}

static int gkl_apply_from_cast(lua_State *L, const gkl_handle *self, gkl_cast_apply_fn apply) {
    gkl_reader reader;
    gkl_application application;
    gk_effect effect = {0, 0};
    if (lua_gettop(L) >= 3 && lua_isnil(L, 3))
        gkl_error(L, "the target is nil; pass cast.owner for the owner, or give the ability "
                     "target = \"any\" so that it is refused without one");
    gkl_read_applying(&reader, L, self->world, 4, &application);
    gk_entity target =
        lua_isnil(L, 3) ? gkl_owner_of(L, self) : gkl_check_entity(L, self->world, 3, "the target");
    gk_status status = apply(gkl_begin(L, self->world), self->as.cast, application.name, target,
                             &application.options, &effect);
    return gkl_push_applied(L, self->world, status, effect);
}

static int gkl_cast_apply(lua_State *L, gkl_handle *self) {
    return gkl_apply_from_cast(L, self, gk_cast_apply);
}

static int gkl_cast_hold(lua_State *L, gkl_handle *self) {
    return gkl_apply_from_cast(L, self, gk_cast_hold);
}

static void gkl_push_prepared(lua_State *L, gkl_world *world, const gkl_application *application) {
    const gk_apply_options *options = &application->options;
    char digest[17];
    lua_createtable(L, 0, 8);
    gkl_push_params(L, world, options->snapshots);
    gkl_pack_params(L, world, lua_gettop(L));
    lua_setfield(L, -2, "snapshots");
    gkl_push_params(L, world, options->params);
    gkl_pack_params(L, world, lua_gettop(L));
    lua_setfield(L, -2, "params");
    gkl_push_strings(L, options->tags);
    lua_setfield(L, -2, "tags");
    gkl_set_value(L, world, "source_id", gk_integer((int64_t)options->source_id));
    snprintf(digest, sizeof digest, "%016llx", (unsigned long long)options->source_digest);
    gkl_set_text(L, "source_digest", options->source_digest ? digest : NULL);
    gkl_push_level(L, gk_to_number(options->level));
    lua_setfield(L, -2, "level");
    gkl_set_text(L, "name", gk_name_text(world->core, application->name));
    gkl_push_name(L, world, options->ability);
    lua_setfield(L, -2, "ability");
    gkl_set_text(L, "key", options->key);
    if (options->duration.type == GK_TYPE_NUMBER && options->duration.as.number == GK_FOREVER)
        gkl_set_value(L, world, "endless", gk_boolean(true));
    else
        gkl_set_value(L, world, "duration", options->duration);
    if (options->stacks)
        gkl_set_value(L, world, "stacks", gk_integer(options->stacks));
}

static int gkl_prepare_effect(lua_State *L, const gkl_handle *self, gkl_type type) {
    gkl_world *world = self->world;
    gkl_reader reader;
    gkl_application application;
    gkl_check_text(L, 2, "the effect");
    gkl_read_applying(&reader, L, world, 3, &application);
    gk_status status =
        type == GKL_CAST
            ? gk_cast_prepare(world->core, self->as.cast, application.name, &application.options)
            : gk_prepare(world->core, self->as.entity, application.name, &application.options);
    if (!gkl_allowed(L, world, status))
        return gkl_push_refusal(L, status);
    gkl_push_prepared(L, world, &application);
    return 1;
}

static int gkl_entity_prepare(lua_State *L, gkl_handle *self) {
    return gkl_prepare_effect(L, self, GKL_ENTITY);
}

static int gkl_cast_prepare(lua_State *L, gkl_handle *self) {
    return gkl_prepare_effect(L, self, GKL_CAST);
}

static int gkl_entity_preview(lua_State *L, gkl_handle *self) {
    gkl_reader reader;
    gkl_application application;
    gk_params changes;
    gkl_read_applying(&reader, L, self->world, 3, &application);
    gk_status status = gk_preview(gkl_begin(L, self->world), self->as.entity, application.name,
                                  &application.options, &changes);
    if (!gkl_end(L, self->world, status))
        return gkl_push_refusal(L, status);
    gkl_push_params(L, self->world, changes);
    return 1;
}

static const gk_filter *gkl_filter_argument(gkl_reader *reader, lua_State *L, gkl_world *world) {
    const gk_filter *filter = NULL;
    gkl_start_reader(reader, L, world, 2);
    reader->what = "the filter";
    if (!lua_isnil(L, 2))
        gkl_read_filter_pointer(reader, 2, &filter);
    return filter;
}

static int gkl_push_effect_list(lua_State *L, gkl_world *world, gk_effects effects) {
    lua_createtable(L, (int)effects.count, 0);
    for (size_t i = 0; i < effects.count; i++) {
        gkl_push_effect(L, world, effects.items[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

static int gkl_entity_effects(lua_State *L, gkl_handle *self) {
    gkl_reader reader;
    gk_effects effects;
    const gk_filter *filter = gkl_filter_argument(&reader, L, self->world);
    gkl_check(L, self->world,
              gk_list_effects(self->world->core, self->as.entity, filter, &effects));
    return gkl_push_effect_list(L, self->world, effects);
}

static int gkl_world_effects(lua_State *L, gkl_handle *self) {
    gkl_reader reader;
    gk_effects effects;
    const gk_filter *filter = gkl_filter_argument(&reader, L, self->world);
    gkl_check(L, self->world, gk_list_world_effects(self->world->core, filter, &effects));
    return gkl_push_effect_list(L, self->world, effects);
}

static int gkl_effect_each_stack(lua_State *L, gkl_handle *self) {
    gk_effects stacks;
    gkl_check(L, self->world, gk_list_stacks(self->world->core, self->as.effect, &stacks));
    return gkl_push_effect_list(L, self->world, stacks);
}

static int gkl_effect_copy_to(lua_State *L, gkl_handle *self) {
    gk_entity target = gkl_check_entity(L, self->world, 2, "the target");
    gk_effect copy = {0, 0};
    gk_status status = gk_copy_effect(gkl_begin(L, self->world), self->as.effect, target, &copy);
    return gkl_push_applied(L, self->world, status, copy);
}

static int gkl_entity_remove_effects(lua_State *L, gkl_handle *self) {
    gkl_reader reader;
    size_t removed = 0;
    if (lua_isnoneornil(L, 2))
        gkl_error(L, "it needs a filter; {} picks every effect");
    const gk_filter *filter = gkl_filter_argument(&reader, L, self->world);
    gk_status status =
        gk_remove_effects(gkl_begin(L, self->world), self->as.entity, filter, &removed);
    return gkl_finish_with(L, self->world, status, gk_integer((int64_t)removed));
}

void gkl_open_applying(lua_State *L, gkl_module *module) {
    static const gkl_member of_entity[] = {
        {"apply", gkl_entity_apply, GKL_METHOD},
        {"prepare", gkl_entity_prepare, GKL_METHOD},
        {"preview", gkl_entity_preview, GKL_METHOD},
        {"effects", gkl_entity_effects, GKL_METHOD},
        {"remove_effects", gkl_entity_remove_effects, GKL_METHOD},
        GKL_END_OF_MEMBERS,
    };
    static const gkl_member of_cast[] = {
        {"apply", gkl_cast_apply, GKL_METHOD},
        {"hold", gkl_cast_hold, GKL_METHOD},
        {"prepare", gkl_cast_prepare, GKL_METHOD},
        GKL_END_OF_MEMBERS,
    };
    static const gkl_member of_effect[] = {
        {"each_stack", gkl_effect_each_stack, GKL_METHOD},
        {"copy_to", gkl_effect_copy_to, GKL_METHOD},
        GKL_END_OF_MEMBERS,
    };
    static const gkl_member of_world[] = {
        {"effects", gkl_world_effects, GKL_METHOD},
        GKL_END_OF_MEMBERS,
    };
    gkl_add_members(L, module, GKL_EFFECT, of_effect);
    gkl_add_members(L, module, GKL_WORLD, of_world);
    gkl_add_members(L, module, GKL_ENTITY, of_entity);
    gkl_add_members(L, module, GKL_CAST, of_cast);
}
