/* The fields and methods of an effect's handle. */
#include "methods/methods.h"

#include <string.h>

static gk_effect_info gkl_effect_info(lua_State *L, const gkl_handle *self) {
    gk_effect_info info;
    gkl_check(L, self->world, gk_describe_effect(self->world->core, self->as.effect, &info));
    return info;
}

static int gkl_effect_id_field(lua_State *L, gkl_handle *self) {
    gkl_push_integer(L, (int64_t)gkl_effect_info(L, self).id);
    return 1;
}

static int gkl_effect_name_field(lua_State *L, gkl_handle *self) {
    gkl_push_name(L, self->world, gkl_effect_info(L, self).name);
    return 1;
}

static int gkl_effect_ability_field(lua_State *L, gkl_handle *self) {
    gkl_push_name(L, self->world, gkl_effect_info(L, self).ability);
    return 1;
}

static int gkl_effect_source_field(lua_State *L, gkl_handle *self) {
    gkl_push_entity(L, self->world, gkl_effect_info(L, self).source);
    return 1;
}

static int gkl_effect_credit_field(lua_State *L, gkl_handle *self) {
    gkl_push_entity(L, self->world, gkl_effect_info(L, self).credit);
    return 1;
}

static int gkl_effect_origin_field(lua_State *L, gkl_handle *self) {
    gk_point origin;
    bool has_origin = false;
    gkl_check(L, self->world,
              gk_effect_origin(self->world->core, self->as.effect, &origin, &has_origin));
    gkl_push_point(L, has_origin ? &origin : NULL);
    return 1;
}

static int gkl_effect_target_field(lua_State *L, gkl_handle *self) {
    gkl_push_entity(L, self->world, gkl_effect_info(L, self).target);
    return 1;
}

static int gkl_effect_key_field(lua_State *L, gkl_handle *self) {
    lua_pushstring(L, gkl_effect_info(L, self).key);
    return 1;
}

static int gkl_effect_level_field(lua_State *L, gkl_handle *self) {
    gkl_push_level(L, gkl_effect_info(L, self).level);
    return 1;
}

static int gkl_effect_stacks_field(lua_State *L, gkl_handle *self) {
    gkl_push_integer(L, gkl_effect_info(L, self).stacks);
    return 1;
}

static int gkl_effect_active_field(lua_State *L, gkl_handle *self) {
    lua_pushboolean(L, gkl_effect_info(L, self).active);
    return 1;
}

static int gkl_effect_absorb_field(lua_State *L, gkl_handle *self) {
    gkl_push_value(L, self->world, gkl_effect_info(L, self).absorb);
    return 1;
}

static int gkl_effect_uses_field(lua_State *L, gkl_handle *self) {
    gkl_push_value(L, self->world, gkl_effect_info(L, self).uses);
    return 1;
}

static int gkl_push_effect_time(lua_State *L, const gkl_handle *self, bool whole) {
    double remaining = 0, duration = 0;
    gkl_check(L, self->world,
              gk_effect_time(self->world->core, self->as.effect, &remaining, &duration));
    gkl_push_float(L, self->world, whole ? duration : remaining);
    return 1;
}

static int gkl_effect_remaining_field(lua_State *L, gkl_handle *self) {
    return gkl_push_effect_time(L, self, false);
}

static int gkl_effect_duration_field(lua_State *L, gkl_handle *self) {
    return gkl_push_effect_time(L, self, true);
}

static int gkl_push_tick_time(lua_State *L, const gkl_handle *self, bool whole) {
    double seconds = 0;
    gkl_check(L, self->world,
              gk_effect_ticks(self->world->core, self->as.effect, whole ? &seconds : NULL,
                              whole ? NULL : &seconds));
    if (seconds == GK_FOREVER)
        lua_pushnil(L);
    else
        gkl_push_float(L, self->world, seconds);
    return 1;
}

static int gkl_effect_period_field(lua_State *L, gkl_handle *self) {
    return gkl_push_tick_time(L, self, true);
}

static int gkl_effect_next_tick_field(lua_State *L, gkl_handle *self) {
    return gkl_push_tick_time(L, self, false);
}

static int gkl_effect_fraction_field(lua_State *L, gkl_handle *self) {
    (void)gkl_effect_info(L, self);
    gkl_push_level(L, gk_effect_fraction(self->world->core, self->as.effect));
    return 1;
}

static int gkl_effect_text(lua_State *L, gkl_handle *self) {
    gk_effect_info info;
    if (gk_describe_effect(self->world->core, self->as.effect, &info) == GK_OK)
        lua_pushfstring(L, "effect \"%s\"", gk_name_text(self->world->core, info.name));
    else
        lua_pushliteral(L, "effect (stale)");
    return 1;
}

static int gkl_effect_valid(lua_State *L, gkl_handle *self) {
    lua_pushboolean(L, gk_effect_valid(self->world->core, self->as.effect));
    return 1;
}

static int gkl_effect_tags_field(lua_State *L, gkl_handle *self) {
    gk_tags tags;
    gkl_check(L, self->world, gk_list_effect_tags(self->world->core, self->as.effect, &tags));
    gkl_push_names(L, self->world, tags.items, tags.count);
    return 1;
}

static int gkl_effect_has(lua_State *L, gkl_handle *self) {
    gkl_reader reader;
    bool matches = false;
    gkl_start_reader(&reader, L, self->world, 2);
    const gk_query *query = gkl_check_query(&reader, 2);
    gkl_check(L, self->world, gk_effect_has(self->world->core, self->as.effect, query, &matches));
    lua_pushboolean(L, matches);
    return 1;
}

static int gkl_effect_remove(lua_State *L, gkl_handle *self) {
    uint32_t stacks = lua_isnoneornil(L, 2) ? 0 : gkl_check_count(L, 2, "the number of stacks", 1);
    return gkl_finish(L, self->world,
                      gk_effect_remove(gkl_begin(L, self->world), self->as.effect, stacks));
}

static int gkl_effect_set_remaining(lua_State *L, gkl_handle *self) {
    double seconds = gkl_check_number(L, 2, "the time");
    return gkl_finish(L, self->world,
                      gk_effect_set_remaining(gkl_begin(L, self->world), self->as.effect, seconds));
}

static int gkl_effect_set_level(lua_State *L, gkl_handle *self) {
    double level = gkl_check_number(L, 2, "the level");
    return gkl_finish(L, self->world,
                      gk_effect_set_level(gkl_begin(L, self->world), self->as.effect, level));
}

/* A source turns nil with its entity, and what it is owed must not go to the target. A nil before
 * options only keeps their place, unless the loader's pass has added that it was worked out. */
static bool gkl_nil_means_target(lua_State *L, const gkl_handle *self) {
    const gkl_frame *frame = self->world->module->frame;
    if (!lua_isnil(L, 4))
        return false;
    return (!lua_isnoneornil(L, 5) && !lua_toboolean(L, 6)) ||
           (gkl_effect_info(L, self).source.stamp && !(frame && frame->hit_lacks_source));
}

static int gkl_effect_change(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    gk_name attribute = gkl_check_name(L, world, 2, "the attribute");
    if (lua_type(L, 3) != LUA_TNUMBER)
        gkl_type_error(L, 3, "the amount", "a number");
    gk_value amount = gkl_number_value(L, 3);
    gk_effect effect = self->as.effect;
    bool on_target = lua_gettop(L) < 4 || gkl_nil_means_target(L, self);
    if (on_target && lua_isnoneornil(L, 5)) {
        gkl_check(L, world, gk_effect_change(world->core, effect, attribute, amount));
        return 0;
    }
    static const gkl_field fields[] = {
        GKL_READ("tags", gk_apply_options, tags, gkl_read_texts),
        GKL_READ("params", gk_apply_options, params, gkl_read_params),
        GKL_END_OF_FIELDS,
    };
    gk_entity entity = on_target ? gkl_effect_info(L, self).target
                                 : gkl_optional_entity(L, world, 4, "the entity");
    gk_apply_options options;
    gkl_reader reader;
    memset(&options, 0, sizeof options);
    gkl_start_reader(&reader, L, world, 5);
    gkl_read_options(&reader, 5, fields, &options);
    gkl_check(L, world,
              gk_effect_change_with(world->core, effect, entity, attribute, amount, options.tags,
                                    options.params));
    return 0;
}

static int gkl_effect_landed(lua_State *L, gkl_handle *self) {
    gk_name attribute = gkl_check_name(L, self->world, 2, "the attribute");
    gk_value amount;
    gkl_check(L, self->world,
              gk_effect_landed(self->world->core, self->as.effect, attribute, &amount));
    gkl_push_value(L, self->world, amount);
    return 1;
}

static int gkl_effect_read_source(lua_State *L, gkl_handle *self) {
    gk_name attribute = gkl_check_name(L, self->world, 2, "the attribute");
    gk_value value;
    gkl_check(L, self->world,
              gk_effect_read_source(self->world->core, self->as.effect, attribute, &value));
    gkl_push_value(L, self->world, value);
    return 1;
}

static int gkl_effect_get(lua_State *L, gkl_handle *self) {
    gk_name name = gkl_check_name(L, self->world, 2, "the value");
    gk_value value, fallback;
    memset(&fallback, 0, sizeof fallback);
    if (!lua_isnoneornil(L, 3))
        fallback = gk_number(gkl_check_number(L, 3, "the default"));
    gkl_check(L, self->world,
              gk_effect_get(self->world->core, self->as.effect, name, fallback, &value));
    gkl_push_value(L, self->world, value);
    return 1;
}

void gkl_open_effect(lua_State *L, gkl_module *module) {
    static const gkl_member members[] = {
        {"id", gkl_effect_id_field, GKL_FIELD},
        {"name", gkl_effect_name_field, GKL_FIELD},
        {"ability", gkl_effect_ability_field, GKL_FIELD},
        {"source", gkl_effect_source_field, GKL_FIELD},
        {"credit", gkl_effect_credit_field, GKL_FIELD},
        {"origin", gkl_effect_origin_field, GKL_FIELD},
        {"target", gkl_effect_target_field, GKL_FIELD},
        {"key", gkl_effect_key_field, GKL_FIELD},
        {"level", gkl_effect_level_field, GKL_FIELD},
        {"tags", gkl_effect_tags_field, GKL_FIELD},
        {"stacks", gkl_effect_stacks_field, GKL_FIELD},
        {"active", gkl_effect_active_field, GKL_FIELD},
        {"absorb", gkl_effect_absorb_field, GKL_FIELD},
        {"uses", gkl_effect_uses_field, GKL_FIELD},
        {"remaining", gkl_effect_remaining_field, GKL_FIELD},
        {"duration", gkl_effect_duration_field, GKL_FIELD},
        {"period", gkl_effect_period_field, GKL_FIELD},
        {"next_tick", gkl_effect_next_tick_field, GKL_FIELD},
        {"fraction", gkl_effect_fraction_field, GKL_FIELD},
        {"__tostring", gkl_effect_text, GKL_METAMETHOD},
        {"valid", gkl_effect_valid, GKL_METHOD},
        {"has", gkl_effect_has, GKL_METHOD},
        {"remove", gkl_effect_remove, GKL_METHOD},
        {"set_remaining", gkl_effect_set_remaining, GKL_METHOD},
        {"set_level", gkl_effect_set_level, GKL_METHOD},
        {"change", gkl_effect_change, GKL_METHOD},
        {"read_source", gkl_effect_read_source, GKL_METHOD},
        {"get", gkl_effect_get, GKL_METHOD},
        {"landed", gkl_effect_landed, GKL_METHOD},
        GKL_END_OF_MEMBERS,
    };
    gkl_define_class(L, module, GKL_EFFECT, "effect", true, NULL, members);
}
