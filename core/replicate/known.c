#include "replicate/known.h"

#include "save/encodings.h"
#include "save/search.h"
#include "state/list.h"
#include "state/queue.h"
#include "state/shares.h"
#include "values/read_value.h"

/* The first from there on that listeners hear of. */
static gk_index skip_shares(const gk_world *world, gk_index effect) {
    while (gk_is_share(world, effect))
        effect = gk_effect_at(world, effect)->link.next;
    return effect;
}

static void note_known_instances(gk_world *world, gk_known_entity *known, uint64_t last_serial) {
    const gk_entity_record *record = gk_entity_at(world, known->handle.slot);
    gk_index effect = record->effects, cast = record->casts;
    for (gk_known_instance *item = known->instances; effect || cast; item++) {
        if (effect &&
            (!cast || gk_effect_at(world, effect)->serial < gk_cast_at(world, cast)->serial)) {
            gk_facts_of_effect(world, item->index = effect, &item->facts);
            item->stamp = gk_effect_at(world, effect)->stamp;
            item->source = gk_effect_at(world, effect)->source;
            effect = skip_shares(world, gk_effect_at(world, effect)->link.next);
        } else {
            gk_facts_of_cast(world, item->index = cast, &item->facts);
            item->stamp = gk_cast_at(world, cast)->stamp;
            cast = gk_cast_at(world, cast)->link.next;
        }
        item->predicted = item->facts.serial > last_serial;
    }
}

static gk_value value_to_know(gk_world *world, gk_index entity, gk_name attribute) {
    return gk_stored_value(world, gk_attribute_of(world, entity, attribute));
}

static gk_known_entity get_to_know(gk_world *world, gk_index entity, uint64_t last_serial) {
    const gk_entity_record *record = gk_entity_at(world, entity);
    gk_names attributes = gk_names_under(world, entity, GK_KEY_ATTRIBUTE);
    gk_names tags = gk_names_under(world, entity, GK_KEY_TAG_TOTAL);
    gk_known_entity known = {record->id,
                             gk_entity_handle(world, entity),
                             record->archetype,
                             {NULL, attributes.count},
                             {NULL, tags.count},
                             NULL,
                             0,
                             0,
                             NULL};
    known.instance_count = gk_list_length(world, GK_CASTS, record->casts);
    GK_EACH (world, GK_EFFECTS, effect, record->effects)
        known.instance_count += !gk_is_share(world, effect);
    known.size = known.instance_count * sizeof(gk_known_instance) +
                 (attributes.count + tags.count) * sizeof(gk_known_value) + 1;
    for (size_t i = 0; i < attributes.count; i++)
        known.size += value_to_know(world, entity, attributes.items[i]).length + 1;
    known.instances = (gk_known_instance *)gk_allocate(&world->context, known.size);
    known.attributes.items = (gk_known_value *)(void *)(known.instances + known.instance_count);
    known.tags.items = known.attributes.items + attributes.count;
    char *text = (char *)(known.tags.items + tags.count);
    for (size_t i = 0; i < attributes.count; i++) {
        gk_known_value *item = &known.attributes.items[i];
        item->value = value_to_know(world, entity, item->name = attributes.items[i]);
        if (item->value.type == GK_TYPE_STRING)
            item->value.as.string =
                (const char *)memcpy(text, item->value.as.string, item->value.length);
        text += item->value.length + 1;
    }
    for (size_t i = 0; i < tags.count; i++) {
        known.tags.items[i].name = tags.items[i];
        known.tags.items[i].turns =
            GK_TURN_TOTAL |
            gk_flag_if(gk_lookup(world, entity, GK_KEY_TAG_EXACT, tags.items[i]), GK_TURN_EXACT);
    }
    note_known_instances(world, &known, last_serial);
    return known;
}

gk_known_entity *gk_find_known(const gk_known_entities *list, uint64_t id) {
    if (!list->items)
        return NULL;
    size_t at = gk_find_key(list->items, list->count, sizeof *list->items, id);
    return at < list->count ? &list->items[at] : NULL;
}

static gk_known_instance *known_with_serial(const gk_known_entity *entity,
                                            const gk_instance_facts *facts) {
    size_t count = entity ? entity->instance_count : 0;
    size_t at =
        count ? gk_find_key(entity->instances, count, sizeof *entity->instances, facts->serial) : 0;
    gk_known_instance *known = at < count ? &entity->instances[at] : NULL;
    return known && known->facts.name == facts->name && known->facts.is_cast == facts->is_cast
               ? known
               : NULL;
}

gk_known_instance *gk_find_known_instance(const gk_known_entities *list,
                                          const gk_instance_facts *facts) {
    return known_with_serial(gk_find_known(list, facts->entity), facts);
}

gk_known_instance *gk_predicted_like(const gk_known_entity *entity,
                                     const gk_instance_facts *facts) {
    gk_known_instance *oldest = NULL;
    for (size_t i = entity ? entity->instance_count : 0;
         i > 0 && entity->instances[i - 1].predicted;) {
        gk_known_instance *known = &entity->instances[--i];
        if (!known->twin && !known->told && known->facts.name == facts->name &&
            known->facts.is_cast == facts->is_cast && known->facts.source == facts->source)
            oldest = known;
    }
    return oldest;
}

static void pair_known_entities(gk_known_entity *before, gk_known_entity *after) {
    before->twin = after;
    after->twin = before;
    for (size_t i = 0; i < after->instance_count; i++) {
        gk_known_instance *known = &after->instances[i],
                          *same = known_with_serial(before, &known->facts);
        known->twin =
            same && same->stamp == known->stamp ? same : gk_predicted_like(before, &known->facts);
        if (known->twin)
            known->twin->twin = known;
    }
}

static void forget_known_entities(gk_context *context, gk_known_entities *list) {
    for (size_t i = 0; i < list->count; i++)
        gk_free(context, list->items[i].instances, list->items[i].size);
    list->count = 0;
}

/* A predicted entity's id changes under its handle. One that was mispredicted gets an id that no
 * other has. */
static void follow_changed_ids(const gk_world *world, gk_known_entity *kept) {
    const gk_entity_record *record = gk_entity_at(world, gk_entity_index(world, kept->handle));
    if (record->id)
        kept->id = record->held_back == GK_HELD_FOR_REPLAY ? GK_MAX_SERIAL + 1 + kept->handle.slot
                                                           : record->id;
    for (size_t i = 0; i < kept->instance_count; i++) {
        gk_known_instance *known = &kept->instances[i];
        gk_index source = gk_living_entity(world, known->source);
        known->facts.entity = kept->id;
        if (source && known->facts.source)
            known->facts.source = gk_entity_at(world, source)->id;
    }
}

static void know_slot_again(gk_world *world, gk_known *known, gk_index slot, uint64_t last_serial) {
    while (known->by_slot.count <= slot)
        gk_clear(GK_PUSH(&world->context, known->by_slot), sizeof(gk_known_entity));
    gk_known_entity *kept = &known->by_slot.items[slot];
    for (size_t i = 0; i < kept->instance_count; i++) {
        kept->instances[i].twin = NULL;
        kept->instances[i].told = false;
    }
    if (kept->id) {
        follow_changed_ids(world, kept);
        *GK_PUSH(&world->context, known->before) = *kept;
    }
    GK_ZERO(*kept);
    if (slot && gk_id_in_slot(world, slot)) {
        *kept = get_to_know(world, slot, last_serial);
        *GK_PUSH(&world->context, known->after) = *kept;
    }
}

void gk_update_known(gk_world *world, gk_known *known, uint64_t last_serial) {
    forget_known_entities(&world->context, &known->before);
    known->after.count = 0;
    gk_list_changed(&world->context, &world->entity_versions, known->version, &known->changed);
    for (size_t i = known->changed.count; i-- > 0;)
        if (!gk_has_only_moved(&world->entity_versions, known->changed.items[i], known->version))
            know_slot_again(world, known, known->changed.items[i], last_serial);
    known->version = gk_close_version(&world->entity_versions);
    GK_SORT(world, known->before.items, known->before.count, gk_key_before, NULL);
    GK_SORT(world, known->after.items, known->after.count, gk_key_before, NULL);
    for (size_t i = 0; i < known->after.count; i++) {
        gk_known_entity *after = &known->after.items[i],
                        *before = gk_find_known(&known->before, after->id);
        if (before && before->handle.stamp == after->handle.stamp)
            pair_known_entities(before, after);
    }
}

void gk_known_free(gk_context *context, gk_known *known) {
    forget_known_entities(context, &known->before);
    forget_known_entities(context, &known->by_slot);
    GK_VECTOR_FREE(context, known->by_slot);
    GK_VECTOR_FREE(context, known->changed);
    GK_VECTOR_FREE(context, known->before);
    GK_VECTOR_FREE(context, known->after);
}
