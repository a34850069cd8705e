/* Adds one entry of the loader's list to a rule set. The set remembers its own failures, and the
 * core reports them when it is installed. */
#include "reader.h"

static void gkl_read_calculation(gkl_reader *reader, int index, void *out) {
    gk_calculation *calculation = (gk_calculation *)out;
    gkl_read_name_or(reader, index, &calculation->calculator, gkl_read_hook,
                     &calculation->calculate);
}

static void gkl_read_calculations(gkl_reader *reader, int index, void *out) {
    static const gkl_map_shape shape = {sizeof(gk_calculation), 0, gkl_read_calculation, false};
    gkl_read_map(reader, index, &shape, out);
}

static void gkl_add_archetype(gkl_reader *reader, const gkl_entry *entry, gk_rules *rules) {
    static const gkl_field fields[] = {
        GKL_LOADOUT_FIELDS(gk_archetype_def),
        GKL_READ("extends", gk_archetype_def, extends, gkl_read_text),
        GKL_READ("calculate", gk_archetype_def, calculate, gkl_read_calculations),
        GKL_DEFINITION_FIELDS(gk_archetype_def),
        GKL_END_OF_FIELDS,
    };
    gk_archetype_def archetype = gk_default_archetype(entry->name);
    archetype.def.where = entry->where;
    gkl_read_fields(reader, entry->fields, fields, &archetype);
    gk_rules_add_archetype(rules, &archetype);
}

static void gkl_add_curve(gkl_reader *reader, const gkl_entry *entry, gk_rules *rules) {
    gk_curve_def curve = gk_default_curve(entry->name);
    curve.def.where = entry->where;
    gkl_read_curve_points(reader, entry->fields, &curve.points);
    int renamed_from = gkl_push_field(reader->L, entry->fields, "renamed_from");
    if (!lua_isnil(reader->L, renamed_from))
        gkl_read_texts(reader, renamed_from, &curve.def.renamed_from);
    gk_rules_add_curve(rules, &curve);
}

static gk_function_def gkl_function_of(gkl_reader *reader, const gkl_entry *entry) {
    gk_function_def function = gk_default_function(entry->name, NULL, NULL);
    function.def.where = entry->where;
    gkl_read_hook(reader, entry->fields, &function.hook);
    ((gkl_callback *)function.hook.context)->is_named = true;
    return function;
}

static void gkl_add_condition(gkl_reader *reader, const gkl_entry *entry, gk_rules *rules) {
    gk_function_def condition = gkl_function_of(reader, entry);
    gk_rules_add_condition(rules, &condition);
}

static void gkl_add_calculator(gkl_reader *reader, const gkl_entry *entry, gk_rules *rules) {
    gk_function_def calculator = gkl_function_of(reader, entry);
    gk_rules_add_calculator(rules, &calculator);
}

static int gkl_choose_by_name(gkl_reader *reader, const gkl_entry *entry, const char *what,
                              const char *const *choices) {
    lua_pushstring(reader->L, entry->name);
    return gkl_check_choice(reader->L, lua_gettop(reader->L), what, choices);
}

static void gkl_add_adjust(gkl_reader *reader, const gkl_entry *entry, gk_rules *rules) {
    static const char *const subjects[] = {"cooldown", "cost", "duration", NULL};
    gk_adjust what = (gk_adjust)gkl_choose_by_name(reader, entry, "thing to adjust", subjects);
    gk_hook hook;
    gkl_read_hook(reader, entry->fields, &hook);
    gk_rules_add_adjust(rules, what, hook, entry->where);
}

static void gkl_add_tags(gkl_reader *reader, const gkl_entry *entry, gk_rules *rules) {
    gk_strings tags;
    gkl_read_texts(reader, entry->fields, &tags);
    gk_rules_declare_tags(rules, tags, entry->where);
}

static void gkl_add_listener(gkl_reader *reader, const gkl_entry *entry, gk_rules *rules) {
    gk_listener *listener = (gk_listener *)gkl_allocate(reader, 1, sizeof *listener);
    listener->notice =
        (gk_notice)gkl_choose_by_name(reader, entry, "kind of notice", gkl_notice_words);
    listener->name = entry->filter;
    gkl_read_hook(reader, entry->fields, &listener->hook);
    ((gkl_callback *)listener->hook.context)->is_listener = true;
    gk_rules_add_listener(rules, listener, entry->where);
}

static void gkl_add_redirect(gkl_reader *reader, const gkl_entry *entry, gk_rules *rules) {
    const char *new_tag = gkl_check_text(reader->L, entry->fields, "the new tag");
    gk_rules_redirect_tag(rules, entry->name, new_tag, entry->where);
}

void gkl_add_definition(gkl_reader *reader, const gkl_entry *entry, gk_rules *rules) {
    static const char *const kinds[] = {"attribute", "effect",    "ability",    "archetype",
                                        "curve",     "condition", "calculator", "adjust",
                                        "tags",      "on",        "redirect",   NULL};
    static void (*const adders[])(gkl_reader *, const gkl_entry *,
                                  gk_rules *) = {gkl_add_attribute_definition,
                                                 gkl_add_effect_definition,
                                                 gkl_add_ability_definition,
                                                 gkl_add_archetype,
                                                 gkl_add_curve,
                                                 gkl_add_condition,
                                                 gkl_add_calculator,
                                                 gkl_add_adjust,
                                                 gkl_add_tags,
                                                 gkl_add_listener,
                                                 gkl_add_redirect};
    reader->what = "the definition";
    lua_pushstring(reader->L, entry->kind);
    adders[gkl_check_choice(reader->L, lua_gettop(reader->L), "kind", kinds)](reader, entry, rules);
}
