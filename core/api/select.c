/* Finding entities by where they are. */
#include "values/select.h"
#include "api/spots.h"

static gk_indexes need_exceptions(gk_world *world, gk_entities except) {
    gk_need_items(world, except.items, except.count);
    gk_indexes indexes = {except.count ? GK_SCRATCH(world, gk_index, except.count) : NULL, 0};
    /* A chain's list of those that it has struck holds the ones that it has killed. */
    for (; indexes.count < except.count; indexes.count++)
        indexes.items[indexes.count] = gk_entity_index(world, except.items[indexes.count]);
    return indexes;
}

/* False if it is around or toward an entity with no position. */
static bool need_search(gk_world *world, const gk_selection *selection, gk_search *search) {
    gk_point origin, toward;
    bool placed = gk_locate_spot(world, &selection->around, "\"around\"", &origin);
    search->around = gk_optional_entity(world, selection->around.entity);
    search->of = selection->of.stamp ? gk_readable_entity(world, selection->of) : search->around;
    search->who = selection->who;
    if ((unsigned)search->who > GK_NEUTRAL)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "\"who\" is not a gk_relation");
    if (search->who != GK_ANYONE && !search->of)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "around a point, \"who\" needs \"of\", an entity");
    gk_point direction = gk_facing_of(gk_body_of(world, search->around));
    gk_region_form form = selection->region.form;
    if (selection->toward) {
        placed = gk_locate_spot(world, selection->toward, "\"toward\"", &toward) && placed;
        direction = gk_direction_of(gk_way_between(origin, toward), direction);
    } else if (!search->around && (form == GK_REGION_CONE || form == GK_REGION_LINE)) {
        GK_RAISE(world, GK_ERROR_ARGUMENT, "from a point, a cone or a line needs \"toward\"");
    }
    search->region = gk_place_region(world, &selection->region, origin, direction);
    search->where = selection->where ? gk_need_query(world, selection->where) : NULL;
    search->except = need_exceptions(world, selection->except);
    search->limit = selection->limit;
    search->sight = selection->sight;
    search->intangible = selection->intangible;
    search->missiles = search->by_id = false;
    return placed;
}

gk_status gk_select(gk_world *world, const gk_selection *selection, gk_entities *entities) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    if (!selection)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "there is no selection");
    gk_search search;
    gk_indexes found = {NULL, 0};
    if (need_search(world, selection, &search))
        found = gk_find_entities(world, &search);
    gk_entity *items = GK_SCRATCH(world, gk_entity, found.count);
    for (size_t i = 0; i < found.count; i++)
        items[i] = gk_entity_handle(world, found.items[i]);
    /* A mirror has only those in its view. */
    gk_note_gap(world);
    GK_RETURN_LIST(world, entities, gk_entity, items, found.count);
    return GK_END(world, GK_OK);
}
