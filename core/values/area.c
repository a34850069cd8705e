#include "values/area.h"

#include "state/body.h"
#include "state/list.h"
#include "state/relations.h"
#include "values/magnitude.h"
#include "values/select.h"
#include "values/tag.h"

/* One that is left out is endless, and one below 0 counts as 0. */
static double area_amount(gk_world *world, const gk_aimed_area *aimed, size_t which) {
    const gk_linked_magnitude *amount = &aimed->area->amounts[which];
    if (amount->kind <= GK_MAGNITUDE_CONSTANT)
        return amount->kind ? amount->number : GK_FOREVER;
    gk_place place = {aimed->effect, aimed->title, gk_area_amount_name(aimed->area->form, which)};
    gk_value value;
    gk_status status = gk_magnitude_value(world, amount, &place, &value);
    if (status != GK_OK) {
        world->context.status = status;
        gk_reraise(&world->context);
    }
    if (!gk_is_numeric(value.type) || isnan(gk_to_number(value)))
        GK_RAISE(world, GK_REFUSED_ERROR, "%s: the area's %s must be a number, but is %s",
                 place.title, place.field,
                 gk_is_numeric(value.type) ? "not finite" : gk_type_phrase(value.type));
    return gk_greater(gk_to_number(value), 0);
}

static gk_region region_of_area(gk_world *world, const gk_aimed_area *aimed) {
    gk_region region;
    region.form = aimed->area->form;
    region.radius = region.length = area_amount(world, aimed, 0);
    region.angle = region.height = area_amount(world, aimed, 1);
    region.width = region.form == GK_REGION_BOX ? region.radius : region.angle;
    region.depth = area_amount(world, aimed, 2);
    return region;
}

static bool is_wanted_by(gk_world *world, const gk_search *search, gk_index entity) {
    return entity != search->except.items[0] && !gk_entity_at(world, entity)->ended &&
           !gk_body_of(world, entity)->is_missile && !gk_body_of(world, entity)->intangible &&
           (!search->who || gk_relation_between(world, search->of, entity) == search->who) &&
           gk_entity_passes(world, entity, search->where);
}

/* Oldest first, whether or not they have a position. */
static gk_indexes find_everywhere(gk_world *world, const gk_search *search) {
    gk_index first = world->store.totals.entities;
    gk_indexes found = {GK_SCRATCH(world, gk_index, gk_list_length(world, GK_ENTITIES, first)), 0};
    gk_track(world, 0, GK_SIGNAL_PART, GK_PART_ENTITIES);
    GK_EACH (world, GK_ENTITIES, entity, first)
        if ((!search->limit || found.count < search->limit) && is_wanted_by(world, search, entity))
            found.items[found.count++] = entity;
    return found;
}

/* An entity with no position is still at the middle of an area that is aimed at it. */
static gk_indexes find_only(gk_world *world, const gk_search *search, gk_index entity) {
    gk_indexes found = {GK_SCRATCH(world, gk_index, 1), 0};
    if (entity && is_wanted_by(world, search, entity))
        found.items[found.count++] = entity;
    return found;
}

static gk_point direction_of_area(gk_world *world, const gk_aimed_area *aimed, gk_point origin) {
    gk_point toward = aimed->point ? *aimed->point : origin, target;
    if (aimed->target && aimed->target != aimed->owner && gk_locate(world, aimed->target, &target))
        toward = target;
    return gk_direction_of(gk_way_between(origin, toward),
                           gk_facing_of(gk_body_of(world, aimed->owner)));
}

gk_indexes gk_find_in_area(gk_world *world, const gk_aimed_area *aimed) {
    const gk_linked_area *area = aimed->area;
    gk_index left_out = area->except == GK_EXCEPT_SELF     ? aimed->owner
                        : area->except == GK_EXCEPT_TARGET ? aimed->target
                                                           : 0;
    gk_search search;
    GK_ZERO(search);
    search.who = area->who;
    search.of = aimed->owner;
    search.where = area->where;
    search.except.items = &left_out;
    search.except.count = 1;
    search.sight = area->sight;
    double limit = area_amount(world, aimed, GK_AREA_LIMIT);
    if (limit < 1)
        return find_only(world, &search, 0);
    search.limit = limit < UINT32_MAX ? (size_t)limit : 0;
    search.by_id = aimed->any_order && !search.limit && !search.sight;
    if (!area->has_shape && !search.limit && !search.sight)
        return find_everywhere(world, &search);
    bool points = area->form == GK_REGION_CONE || area->form == GK_REGION_LINE;
    gk_index middle = aimed->target ? aimed->target : aimed->point ? 0 : aimed->owner;
    gk_point origin = aimed->point ? *aimed->point : gk_point_of(0, 0, 0);
    search.around = points ? aimed->owner : middle;
    if (search.around && !gk_locate(world, search.around, &origin))
        return area->has_shape ? find_only(world, &search, middle)
                               : find_everywhere(world, &search);
    gk_region region = region_of_area(world, aimed);
    search.region =
        gk_place_region(world, &region, origin,
                        points ? direction_of_area(world, aimed, origin) : gk_point_of(1, 0, 0));
    return gk_find_entities(world, &search);
}
