/* What an entity starts with, in an archetype or in the options of a spawn. */
#include "rules/link_parts.h"

#include <stdio.h>

static gk_value link_starting_level(const gk_linker *linker, gk_value level) {
    return level.type == GK_TYPE_NIL
               ? level
               : gk_link_value(linker, "level", level, GK_TYPE_NUMBER, GK_ROUND_NEAREST);
}

gk_linked_applications gk_link_uses(const gk_linker *linker, gk_applications applications) {
    size_t count = GK_CHECKED_COUNT(linker, applications), kept = 0;
    gk_linked_application *items = GK_LINK_TAKE(linker, gk_linked_application, count);
    for (size_t i = 0; i < count; i++) {
        const gk_application *application = &applications.items[i];
        const gk_label *effect = gk_link_lookup_text(linker, GK_KIND_EFFECT, application->effect);
        items[kept].params = gk_link_params(linker, application->params);
        items[kept].level = link_starting_level(linker, application->level);
        items[kept].source = application->source;
        gk_mistake_if(linker, linker->mistakes && application->source.stamp,
                      "only the effects in a spawn's options take a source");
        if (effect)
            items[kept++].effect = effect->name;
    }
    gk_linked_applications uses = {items, kept};
    return uses;
}

static bool use_gives_param(const gk_linked_application *use, const char *key) {
    for (size_t i = 0; i < use->params.count; i++)
        if (strcmp(use->params.items[i].key, key) == 0)
            return true;
    return false;
}

/* Nobody is there to supply a starting effect's params later. */
static void check_starting_params(const gk_linker *linker, const gk_linked_application *use) {
    const gk_effect_rule *effect =
        (const gk_effect_rule *)gk_program_find(linker->program, GK_KIND_EFFECT, use->effect);
    const char *name = gk_names_text(linker->names, use->effect), *reported = "";
    for (size_t i = 0; i < effect->required_params.count; i++) {
        const char *key = effect->required_params.items[i]->param;
        if (use_gives_param(use, key) || strcmp(key, reported) == 0)
            continue;
        gk_mistake(linker, GK_ERROR_ARGUMENT,
                   "effect \"%s\" needs the param \"%s\"; write { \"%s\", params = { %s = ... } }",
                   name, key, name, key);
        reported = key;
    }
}

gk_named_values gk_merge_named_values(const gk_linker *linker, gk_named_value *items,
                                      size_t count) {
    size_t kept = 0;
    gk_sort_by_name(linker, items, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && items[kept - 1].name == items[i].name) {
            if (items[i].value.type != GK_TYPE_NIL)
                items[kept - 1].value = items[i].value;
        } else if (items[i].name) {
            items[kept++] = items[i];
        }
    }
    gk_named_values merged = {items, kept};
    return merged;
}

static gk_value link_starting_base(const gk_linker *linker, const gk_attribute_rule *attribute,
                                   const gk_param *given) {
    gk_value base = given->value;
    if (base.type == GK_TYPE_NIL)
        return base;
    if (attribute->derived || attribute->get.fn || (attribute->meta && gk_to_number(base) != 0)) {
        gk_mistake(linker, GK_ERROR_ARGUMENT,
                   "\"%s\" is %s, so it takes no base; list its bare name", given->key,
                   attribute->derived ? "derived"
                   : attribute->meta  ? "a meta attribute"
                                      : "bound to a field");
        return gk_nil();
    }
    if (base.type != GK_TYPE_STRING &&
        gk_convert(&base, attribute->type, attribute->round) == GK_OK &&
        gk_values_equal(base, given->value))
        return base;
    char what[GK_MAX_NAME_LENGTH + 32];
    (void)snprintf(what, sizeof what, "the base of \"%s\"", given->key);
    return gk_link_base(linker, what, given->value, attribute->type);
}

static gk_named_values link_starting_attributes(const gk_linker *linker, gk_params attributes) {
    size_t count = GK_CHECKED_COUNT(linker, attributes);
    gk_named_value *items = GK_LINK_TAKE(linker, gk_named_value, count);
    for (size_t i = 0; i < count; i++) {
        const gk_attribute_rule *attribute = gk_link_attribute(linker, attributes.items[i].key);
        if (!attribute)
            continue;
        items[i].name = attribute->label.name;
        items[i].value = link_starting_base(linker, attribute, &attributes.items[i]);
    }
    return gk_merge_named_values(linker, items, count);
}

static gk_named_values link_starting_abilities(const gk_linker *linker, gk_grants grants) {
    size_t count = GK_CHECKED_COUNT(linker, grants);
    gk_named_value *items = GK_LINK_TAKE(linker, gk_named_value, count);
    for (size_t i = 0; i < count; i++) {
        const gk_label *ability =
            gk_link_lookup_text(linker, GK_KIND_ABILITY, grants.items[i].ability);
        items[i].name = ability ? ability->name : 0;
        items[i].value = link_starting_level(linker, grants.items[i].level);
    }
    return gk_merge_named_values(linker, items, count);
}

static gk_linked_applications link_starting_effects(const gk_linker *linker,
                                                    gk_applications applications) {
    gk_linked_applications uses = gk_link_uses(linker, applications);
    for (size_t i = 0; i < uses.count; i++)
        check_starting_params(linker, &uses.items[i]);
    return uses;
}

static gk_value link_own_level(const gk_linker *linker, gk_value level) {
    return link_starting_level(gk_in_field(linker, NULL), level);
}

static gk_name link_team(const gk_linker *linker, const char *team) {
    return team ? gk_link_name(linker, "team", team) : 0;
}

static gk_value link_radius(const gk_linker *linker, gk_value radius) {
    if (radius.type == GK_TYPE_NIL)
        return radius;
    double size =
        gk_to_number(gk_link_value(linker, "a radius", radius, GK_TYPE_NUMBER, GK_ROUND_NEAREST));
    if (size < 0 || size > GK_MAX_COORDINATE)
        gk_mistake(linker, GK_ERROR_ARGUMENT, "a radius must be from 0 to %.0f", GK_MAX_COORDINATE);
    return gk_number(size + 0.0);
}

static gk_name link_radius_attribute(const gk_linker *linker, const char *name) {
    const gk_attribute_rule *attribute = name ? gk_link_attribute(linker, name) : NULL;
    if (attribute && attribute->type != GK_TYPE_NUMBER && attribute->type != GK_TYPE_INTEGER)
        gk_mistake(linker, GK_ERROR_TYPE, "the attribute \"%s\" is not a number", name);
    return attribute ? attribute->label.name : 0;
}

gk_linked_loadout gk_link_loadout(const gk_linker *linker, const gk_loadout *def) {
    gk_linked_loadout loadout, *rule = &loadout;
    GK_ZERO(loadout);
    if (def) {
        GK_LINK_ROWS(GK_LOADOUT_FIELDS);
    }
    return loadout;
}
