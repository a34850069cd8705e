#include "api/arguments.h"

#include "gameplay/cargo.h"
#include "rules/mistakes.h"
#include "save/migrate.h"
#include "save/save_context.h"
#include "state/clock.h"
#include "state/entity_list.h"
#include "state/list.h"
#include "state/params.h"
#include "values/ability_value.h"
#include "values/bound_field.h"
#include "values/effect_origin.h"
#include "values/source.h"

GK_COLD gk_status gk_stale(gk_world *world, uint32_t stamp, gk_pool_id pool) {
    const char *kind = pool == GK_ENTITIES ? "entity" : pool == GK_EFFECTS ? "effect" : "cast";
    gk_note_gap(world);
    if (!stamp)
        return gk_set_error(&world->context, GK_ERROR_STALE, "the %s's handle is null", kind);
    return gk_set_error(
        &world->context, GK_ERROR_STALE,
        "stale handle: the %s has %s, or the handle is from before a restore or rollback", kind,
        pool == GK_ENTITIES ? "been destroyed" : "ended");
}

GK_INLINE gk_index found_or_stale(gk_world *world, gk_index index, uint32_t stamp,
                                  gk_pool_id pool) {
    if (index)
        return index;
    (void)gk_stale(world, stamp, pool);
    gk_reraise(&world->context);
}

GK_HOT gk_index gk_readable_entity(gk_world *world, gk_entity entity) {
    return found_or_stale(world, gk_entity_index(world, entity), entity.stamp, GK_ENTITIES);
}

void gk_need_owned(gk_world *world, gk_index entity) {
    if (!gk_is_unowned(world, entity) || world->code.author == GK_BY_RULES)
        return;
    gk_note_gap(world);
    GK_RAISE(world, GK_ERROR_NOT_ALLOWED,
             "this client does not own entity %llu, so it cannot predict for it; on the server, "
             "call feed:own (gk_feed_own) with it",
             (unsigned long long)gk_entity_at(world, entity)->id);
}

GK_HOT gk_index gk_need_target(gk_world *world, gk_entity entity, gk_entity source) {
    /* A script cannot know that its last call has led to this. */
    if (world->running_cast && gk_entity_at(world, gk_entity_index(world, entity))->ended)
        GK_RAISE(world, GK_REFUSED_TARGET, "the entity has been destroyed");
    gk_index index =
        found_or_stale(world, gk_living_entity(world, entity), entity.stamp, GK_ENTITIES);
    if (world->code.author == GK_BY_INPUT && gk_is_unowned(world, index))
        gk_need_owned(world, gk_entity_index(world, source) ? source.slot : index);
    return index;
}

GK_HOT gk_index gk_need_entity(gk_world *world, gk_entity entity) {
    return gk_need_target(world, entity, entity);
}

GK_HOT gk_index gk_optional_entity(gk_world *world, gk_entity entity) {
    return entity.stamp ? gk_readable_entity(world, entity) : 0;
}

GK_HOT gk_index gk_readable_effect(gk_world *world, gk_effect effect) {
    return found_or_stale(world, gk_effect_index(world, effect), effect.stamp, GK_EFFECTS);
}

gk_index gk_readable_cast(gk_world *world, gk_cast cast) {
    return found_or_stale(world, gk_cast_index(world, cast), cast.stamp, GK_CASTS);
}

gk_index gk_need_cast(gk_world *world, gk_cast cast) {
    return found_or_stale(world, gk_living_cast(world, cast), cast.stamp, GK_CASTS);
}

static GK_COLD const gk_label *look_up_or_raise(gk_world *world, gk_kind kind, gk_name name) {
    gk_linker linker = gk_call_linker(world);
    return gk_link_lookup(&linker, kind, name);
}

GK_HOT const gk_label *gk_need_rule(gk_world *world, gk_kind kind, gk_name name) {
    const gk_label *label = gk_program_find(&world->program, kind, name);
    return label ? label : look_up_or_raise(world, kind, name);
}

gk_name gk_need_tag(gk_world *world, gk_name tag) {
    gk_linker linker = gk_call_linker(world);
    return gk_link_tag(&linker, tag);
}

const gk_linked_query *gk_need_query(gk_world *world, const gk_query *query) {
    gk_linker linker = gk_call_linker(world);
    return gk_link_query(&linker, query);
}

gk_linked_filter gk_need_filter(gk_world *world, const gk_filter *filter) {
    gk_linker linker = gk_call_linker(world);
    gk_linked_filter linked_filter = gk_link_filter(&linker, filter);
    if (!filter || !filter->source.stamp)
        return linked_filter;
    if (filter->source_id)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "a filter takes a source or a source_id, not both");
    linked_filter.source = gk_entity_at(world, gk_readable_entity(world, filter->source))->id;
    return linked_filter;
}

gk_tags gk_need_tags(gk_world *world, gk_strings tags) {
    gk_linker linker = gk_call_linker(world);
    gk_tags linked = {NULL, 0};
    if (tags.count == 0)
        return linked;
    linked = gk_link_tags(&linker, tags);
    gk_name *sorted = GK_SCRATCH(world, gk_name, linked.count);
    memcpy(sorted, linked.items, linked.count * sizeof *sorted);
    GK_SORT(world, sorted, linked.count, gk_names_before, &world->names);
    linked.items = sorted;
    return linked;
}

const void *gk_need_items(gk_world *world, const void *items, size_t count) {
    gk_linker linker = gk_call_linker(world);
    (void)gk_checked_count(&linker, items, count);
    return items;
}

const char *gk_need_key(gk_world *world, const char *key) {
    const char *fault = gk_name_fault(key);
    if (fault)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "the key \"%.40s\" %s", key ? key : "", fault);
    /* A copy, in case the caller's points at the entry that it is about to replace. */
    return gk_scratch_text(&world->context, &world->scratch, key, strlen(key));
}

double gk_need_level(gk_world *world, gk_value level, double default_level) {
    if (level.type == GK_TYPE_NIL)
        return default_level;
    if (!gk_is_finite(level))
        GK_RAISE(world, gk_is_numeric(level.type) ? GK_ERROR_NOT_FINITE : GK_ERROR_TYPE,
                 "a level must be a finite number");
    return gk_to_number(level) + 0.0;
}

/* Its id counts unless another entity has that here, and else its name does, as for an import. */
static void find_prepared_source(gk_world *world, const gk_apply_options *options,
                                 gk_apply_args *args) {
    gk_index source = gk_entity_index(world, options->source);
    gk_index same_id = gk_roster_living(world, options->source_id);
    /* A mirror's summons have no digests. */
    bool by_id_alone = world->list_predicted && gk_is_birth_digest(options->source_digest);
    if (!source && same_id &&
        gk_entity_at(world, same_id)->name_digest == (by_id_alone ? 0 : options->source_digest))
        source = same_id;
    if (!source && options->source_digest)
        source = gk_find_by_digest(world, options->source_digest);
    args->source = gk_entity_handle(world, source);
    if (source)
        return;
    gk_lost_source *lost = GK_SCRATCH(world, gk_lost_source, 1);
    lost->id = same_id || options->source_id > world->store.totals.last_id ? 0 : options->source_id;
    lost->name = options->source_digest;
    args->lost_source = lost;
}

static GK_NOINLINE void take_prepared(gk_world *world, const gk_apply_options *options,
                                      gk_apply_args *args) {
    /* It may have been in flight while the rules were reloaded. */
    gk_name current = gk_current_name(&world->program, GK_KIND_EFFECT, args->name);
    if (current)
        args->name = current;
    const gk_effect_rule *rule = GK_NEED_RULE(world, gk_effect_rule, GK_KIND_EFFECT, args->name);
    find_prepared_source(world, options, args);
    if (args->source.stamp && !args->ability)
        args->level = gk_entity_at(world, args->source.slot)->level;
    if (options->ability)
        args->ability = gk_current_name(&world->program, GK_KIND_ABILITY, options->ability);
    args->flags |= GK_EFFECT_PREPARED;
    args->snapshots =
        gk_current_captures(world, rule, gk_params_checked(world, options->snapshots));
}

static GK_NOINLINE void take_source_of(gk_world *world, gk_effect of, gk_apply_args *args) {
    gk_index effect = gk_readable_effect(world, of);
    const gk_effect_record *record = gk_effect_at(world, effect);
    gk_index source = gk_living_entity(world, record->source);
    gk_pass_on_source(world, effect, args);
    if (!args->ability)
        args->level = source ? gk_entity_at(world, source)->level : record->level;
    if (gk_source_is_past(world, effect)) {
        args->flags |= GK_EFFECT_PREPARED;
        args->snapshots = gk_kept_source_values(world, effect);
    }
    gk_point origin;
    if (gk_effect_named(world, args->name)->has_function && gk_kept_origin(world, effect, &origin))
        args->snapshots = gk_with_origin(world, args->snapshots, origin);
    /* A follow-up is the same ability's work. */
    if (args->ability || !record->ability)
        return;
    args->ability = record->ability;
    args->level = record->level;
    gk_params params = gk_params_for_values(world, gk_ability_behind(world, effect),
                                            gk_extra_of(world, effect)->params);
    args->snapshots = gk_params_joined(
        world, args->snapshots,
        gk_params_joined(world, gk_ability_captures(world, effect, false), params));
}

static void take_options(gk_world *world, const gk_apply_options *options, gk_apply_args *args) {
    gk_index missile = 0;
    if (options->prepared)
        take_prepared(world, options, args);
    else
        (void)gk_need_rule(world, GK_KIND_EFFECT, args->name);
    if (options->source_of.stamp && !options->prepared) {
        take_source_of(world, options->source_of, args);
    } else if (options->source.stamp && !options->prepared) {
        gk_index source = gk_readable_entity(world, options->source);
        args->source = gk_entity_handle(world, source);
        if (!args->ability)
            args->level = gk_entity_at(world, source)->level;
        missile = gk_missile_of(world, source);
    }
    args->params = options->params;
    if (missile)
        gk_apply_as_missile(world, missile, args);
    args->level = gk_need_level(world, options->level, args->level);
    if (options->duration.type != GK_TYPE_NIL && !gk_is_numeric(options->duration.type))
        GK_RAISE(world, GK_ERROR_TYPE, "a duration must be a number");
    if (options->duration.type != GK_TYPE_NIL)
        args->duration =
            gk_checked_ticks(world, gk_to_number(options->duration), true, "a duration");
    if (options->stacks > GK_MAX_STACKS)
        GK_RAISE(world, GK_ERROR_LIMIT, "an effect cannot have more than %d stacks", GK_MAX_STACKS);
    args->stacks = options->stacks ? options->stacks : 1;
    if (options->tags.count)
        args->tags = gk_need_tags(world, options->tags);
    args->key = options->key ? gk_need_key(world, options->key) : NULL;
}

GK_HOT void gk_need_options(gk_world *world, const gk_apply_options *options, gk_apply_args *args) {
    if (options)
        take_options(world, options, args);
    else
        (void)gk_need_rule(world, GK_KIND_EFFECT, args->name);
}

void gk_need_sight_of_modifiers(gk_world *world, gk_index index, gk_name attribute) {
    /* Keys are for the owner, and any modifier may be of a hidden effect. */
    gk_need_sight(
        world, index,
        gk_stricter(GK_VISIBLE_TO_OWNER, gk_visibility_of(world, GK_KIND_ATTRIBUTE, attribute)));
    gk_note_secret(world, index, GK_VISIBLE_TO_SERVER);
}

gk_scratch *gk_callers_results(gk_world *world) {
    if (world->hook.depth || !world->mode.dispatching)
        return &world->results[world->hook.depth];
    return &world->results[1 + GK_DEEPEST_HOOK + world->turns.catch_ups];
}

const void *gk_return_list(gk_world *world, const void *items, size_t count, size_t size) {
    gk_scratch *results = gk_callers_results(world);
    gk_scratch_reset(results);
    void *copy = gk_scratch_take(&world->context, results, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void gk_return_params(gk_world *world, gk_params *out, gk_params params) {
    gk_scratch *results = gk_callers_results(world);
    gk_scratch_reset(results);
    GK_GIVE(out, gk_scratch_params(&world->context, results, params));
}

static void poll_entity(gk_world *world, void *entity) {
    gk_poll_fields(world, *(gk_index *)entity);
}

static void poll_entities(gk_world *world, void *unused) {
    (void)unused;
    GK_EACH (world, GK_ENTITIES, entity, world->store.totals.entities)
        gk_poll_fields(world, entity);
}

gk_status gk_poll_before_copy(gk_world *world, const char *call) {
    GK_INPUT(poll_before_copy, call);
    gk_status status = gk_check_at_rest(world, call);
    for (size_t i = 0; status == GK_OK && i < world->program.defined[GK_KIND_ATTRIBUTE].count; i++)
        if (gk_attribute_named(world, world->program.defined[GK_KIND_ATTRIBUTE].items[i])->get.fn)
            return gk_dispatch(world, gk_operate(world, poll_entities, NULL));
    return status;
}

gk_status gk_poll_before_read(gk_world *world, gk_entity entity) {
    gk_index index = gk_living_entity(world, entity);
    if (!gk_entity_at(world, index)->has_bound || gk_in_hook(world))
        return GK_OK;
    GK_INPUT(poll_before_read, entity);
    return gk_dispatch(world, gk_operate(world, poll_entity, &index));
}
