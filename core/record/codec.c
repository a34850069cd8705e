/* The structs that calls take. */
#include "record/codec.h"

#include "rules/query.h"

static void check_coded_depth(gk_codec *codec, int depth) {
    if (depth > 4 * GK_MAX_QUERY_DEPTH)
        gk_raise(codec->context, codec->reads ? GK_ERROR_DATA : GK_ERROR_ARGUMENT,
                 "the recording is damaged: an argument is nested too deeply");
}

static void code_count(gk_codec *codec, uint32_t *count) {
    uint32_t coded = (uint32_t)gk_code_uint(codec, *count, UINT32_MAX);
    if (codec->reads)
        *count = coded;
}

static void code_word(gk_codec *codec, uint64_t *word) {
    uint64_t coded = gk_code_uint(codec, *word, UINT64_MAX);
    if (codec->reads)
        *word = coded;
}

static void code_point(gk_codec *codec, gk_point *point) {
    gk_code_double(codec, &point->x);
    gk_code_double(codec, &point->y);
    gk_code_double(codec, &point->z);
}

static void code_optional_point(gk_codec *codec, const gk_point **pointer) {
    gk_point *point = (gk_point *)gk_code_pointer(codec, (void *)pointer, sizeof *point);
    if (point)
        code_point(codec, point);
}

static void code_spot(gk_codec *codec, gk_spot *spot) {
    gk_code_entity(codec, &spot->entity);
    code_point(codec, &spot->point);
}

static void code_strings(gk_codec *codec, gk_strings *strings) {
    size_t count;
    const char **items = (const char **)gk_code_list(codec, strings, sizeof *items, &count);
    for (size_t i = 0; i < count; i++)
        gk_code_text(codec, &items[i]);
}

static void code_query(gk_codec *codec, gk_query *query, int depth) {
    gk_queries *lists[] = {&query->all, &query->any, &query->none};
    check_coded_depth(codec, depth);
    gk_code_text(codec, &query->tag);
    for (size_t list = 0, count; list < GK_COUNT_OF(lists); list++) {
        gk_query *items = (gk_query *)gk_code_list(codec, lists[list], sizeof *items, &count);
        for (size_t i = 0; i < count; i++)
            code_query(codec, &items[i], depth + 1);
    }
}

static void code_optional_query(gk_codec *codec, const gk_query **pointer) {
    if (!codec->reads && *pointer && gk_measure_query(*pointer).status != GK_OK)
        gk_raise(codec->context, GK_ERROR_ARGUMENT, "a query is too large");
    gk_query *query = (gk_query *)gk_code_pointer(codec, (void *)pointer, sizeof *query);
    if (query)
        code_query(codec, query, 0);
}

static void code_curve_points(gk_codec *codec, gk_curve_points *curve) {
    size_t count;
    gk_curve_point *items = (gk_curve_point *)gk_code_list(codec, curve, sizeof *items, &count);
    for (size_t i = 0; i < count; i++) {
        gk_code_double(codec, &items[i].level);
        gk_code_double(codec, &items[i].value);
    }
}

static void code_shaped(gk_codec *codec, const gk_shape *shape, void *at, int depth);

static void code_field(gk_codec *codec, const gk_shape *owner, const gk_field *field, char *record,
                       int depth) {
    gk_form form = field->shape->form;
    if (form <= GK_FORM_CHOICE) {
        double number = gk_get_field(field, record);
        gk_code_double(codec, &number);
        double least = form == GK_FORM_RANK ? INT32_MIN : 0;
        double most = form == GK_FORM_RANK    ? INT32_MAX
                      : form == GK_FORM_COUNT ? UINT32_MAX
                      : field->size == 1      ? 1
                                              : 15;
        if (form != GK_FORM_NUMBER && !(number >= least && number <= most))
            gk_raise(codec->context, codec->reads ? GK_ERROR_DATA : GK_ERROR_ARGUMENT,
                     "the recording is damaged: a field is out of range");
        if (codec->reads)
            gk_set_field(field, record, number);
    } else if (form == GK_FORM_INNER) {
        void *inner = gk_code_pointer(codec, record + field->offset, owner->size);
        if (inner)
            code_shaped(codec, owner, inner, depth + GK_MAX_QUERY_DEPTH / 4);
    } else {
        code_shaped(codec, field->shape, record + field->offset, depth + 1);
    }
}

static bool field_is_zero(const gk_field *field, const char *record) {
    for (size_t i = 0; i < field->size; i++)
        if (record[field->offset + i])
            return false;
    return true;
}

/* Each field that is not zero, after how many it has passed over; then a 0. */
static void code_fields(gk_codec *codec, const gk_shape *shape, char *record, int depth) {
    size_t count = 0;
    while (shape->fields[count].shape)
        count++;
    for (size_t next = 0;; next++) {
        size_t place = next;
        const gk_field *field = &shape->fields[place];
        /* Neighbours may share a member, as the forms of a magnitude share its name. */
        for (; !codec->reads && place < count &&
               (field_is_zero(field, record) ||
                (field->offset == field[1].offset && field->shape == field[1].shape));
             field++)
            place++;
        size_t step =
            (size_t)gk_code_uint(codec, place < count ? place - next + 1 : 0, count - next);
        if (step == 0)
            return;
        next += step - 1;
        code_field(codec, shape, &shape->fields[next], record, depth);
    }
}

static void code_shaped(gk_codec *codec, const gk_shape *shape, void *at, int depth) {
    size_t count;
    check_coded_depth(codec, depth);
    if (shape->form == GK_FORM_NAME) {
        gk_code_text(codec, (const char **)at);
    } else if (shape->form == GK_FORM_VALUE || shape->form == GK_FORM_NUMBER_VALUE) {
        gk_code_value(codec, (gk_value *)at, 0);
    } else if (shape->form == GK_FORM_ENTITY) {
        gk_code_entity(codec, (gk_entity *)at);
    } else if (shape->form == GK_FORM_QUERY) {
        code_optional_query(codec, (const gk_query **)at);
    } else if (shape->form == GK_FORM_PARAMS) {
        gk_code_params(codec, (gk_params *)at);
    } else if (shape->form == GK_FORM_POINTS) {
        code_curve_points(codec, (gk_curve_points *)at);
    } else if (shape->item) {
        char *items = (char *)gk_code_list(codec, at, shape->item->size, &count);
        for (size_t i = 0; i < count; i++)
            code_shaped(codec, shape->item, items + i * shape->item->size, depth + 1);
    } else if (shape->fields) {
        code_fields(codec, shape, (char *)at, depth);
    } else if (codec->reads || ((gk_hook *)at)->fn) {
        /* No call takes one. */
        gk_raise(codec->context, codec->reads ? GK_ERROR_DATA : GK_ERROR_ARGUMENT,
                 "the recording is damaged: an argument has a function");
    }
}

static void code_filter(gk_codec *codec, void *at) {
    code_shaped(codec, gk_filter_shape(), at, 0);
    gk_code_id(codec, &((gk_filter *)at)->source_id);
}

static void code_spawn_options(gk_codec *codec, void *at) {
    code_shaped(codec, gk_spawn_shape(), at, 0);
    code_optional_point(codec, &((gk_spawn_options *)at)->position);
}

static void code_clone_options(gk_codec *codec, void *at) {
    gk_clone_options *options = (gk_clone_options *)at;
    gk_code_text(codec, &options->name);
    void *filter = gk_code_pointer(codec, (void *)&options->effects, sizeof(gk_filter));
    if (filter)
        code_filter(codec, filter);
    gk_code_entity(codec, &options->owner);
    gk_code_value(codec, &options->duration, 0);
}

static void code_payload(gk_codec *codec, void *at) {
    gk_payload *payload = (gk_payload *)at;
    gk_code_entity(codec, &payload->source);
    gk_code_entity(codec, &payload->target);
    gk_code_params(codec, &payload->params);
}

static void code_modifier(gk_codec *codec, void *at) {
    code_shaped(codec, gk_modifiers_shape()->item, at, 0);
}

static void code_apply_options(gk_codec *codec, void *at) {
    gk_apply_options *options = (gk_apply_options *)at;
    gk_code_entity(codec, &options->source);
    gk_code_value(codec, &options->level, 0);
    gk_code_value(codec, &options->duration, 0);
    code_count(codec, &options->stacks);
    gk_code_params(codec, &options->params);
    code_strings(codec, &options->tags);
    gk_code_text(codec, &options->key);
    gk_code_double(codec, &options->delay);
    gk_code_flag(codec, &options->prepared);
    gk_code_params(codec, &options->snapshots);
    gk_code_id(codec, &options->source_id);
    code_word(codec, &options->source_digest);
    gk_code_name(codec, &options->ability);
    gk_code_effect(codec, &options->source_of);
}

static void code_activate_options(gk_codec *codec, void *at) {
    gk_activate_options *options = (gk_activate_options *)at;
    gk_code_entity(codec, &options->target);
    gk_code_entity(codec, &options->source);
    gk_code_value(codec, &options->level, 0);
    gk_code_params(codec, &options->params);
    gk_code_flag(codec, &options->is_free);
    code_optional_point(codec, &options->point);
}

static void code_launch_options(gk_codec *codec, void *at) {
    gk_launch_options *options = (gk_launch_options *)at;
    gk_spot *from = (gk_spot *)gk_code_pointer(codec, (void *)&options->from, sizeof *from);
    size_t count;
    if (from)
        code_spot(codec, from);
    gk_code_value(codec, &options->level, 0);
    gk_code_params(codec, &options->params);
    gk_entity *except = (gk_entity *)gk_code_list(codec, &options->except, sizeof *except, &count);
    for (size_t i = 0; i < count; i++)
        gk_code_entity(codec, &except[i]);
    gk_code_flag(codec, &options->again);
}

static void code_summon_options(gk_codec *codec, void *at) {
    code_spawn_options(codec, &((gk_summon_options *)at)->spawn);
    gk_code_value(codec, &((gk_summon_options *)at)->duration, 0);
}

static void code_load_options(gk_codec *codec, void *at) {
    gk_code_flag(codec, &((gk_load_options *)at)->drop_missing);
}

static void code_import_options(gk_codec *codec, void *at) {
    code_load_options(codec, &((gk_import_options *)at)->load);
    gk_code_double(codec, &((gk_import_options *)at)->elapsed);
    code_optional_point(codec, &((gk_import_options *)at)->position);
    code_optional_point(codec, &((gk_import_options *)at)->offset);
}

/* The call passes over those that are gone, so it is made without them. */
static void code_group(gk_codec *codec, gk_entities *group) {
    size_t count;
    gk_entity *items = (gk_entity *)gk_code_list(codec, group, sizeof *items, &count);
    for (size_t i = 0; i < count; i++)
        gk_code_entity(codec, &items[i]);
    codec->lacks = false;
}

/* In reading, the moves of those that are gone are left out, and the rest are made. */
static void code_moves(gk_codec *codec, gk_any_list *list) {
    size_t count, kept = 0;
    gk_move *moves = (gk_move *)gk_code_list(codec, list, sizeof *moves, &count);
    for (size_t i = 0; i < count; i++) {
        codec->lacks = false;
        gk_code_entity(codec, &moves[i].entity);
        code_point(codec, &moves[i].to);
        if (codec->reads && !codec->lacks)
            moves[kept++] = moves[i];
    }
    codec->lacks = false;
    codec->left_out += codec->reads ? count - kept : 0;
    list->count = codec->reads ? kept : count;
}

static void code_struct(gk_codec *codec, char letter, gk_argument *argument) {
    static const struct {
        char letter;
        size_t size;
        void (*code)(gk_codec *, void *);
    } structs[] = {{'a', sizeof(gk_activate_options), code_activate_options},
                   {'A', sizeof(gk_apply_options), code_apply_options},
                   {'Y', sizeof(gk_payload), code_payload},
                   {'S', sizeof(gk_spawn_options), code_spawn_options},
                   {'C', sizeof(gk_clone_options), code_clone_options},
                   {'M', sizeof(gk_modifier), code_modifier},
                   {'F', sizeof(gk_filter), code_filter},
                   {'L', sizeof(gk_launch_options), code_launch_options},
                   {'U', sizeof(gk_summon_options), code_summon_options},
                   {'l', sizeof(gk_load_options), code_load_options},
                   {'I', sizeof(gk_import_options), code_import_options}};
    for (size_t i = 0; i < GK_COUNT_OF(structs); i++) {
        if (structs[i].letter != letter)
            continue;
        void *at = gk_code_pointer(codec, (void *)&argument->pointer, structs[i].size);
        if (at)
            structs[i].code(codec, at);
    }
}

static void code_argument(gk_codec *codec, char letter, gk_argument *argument) {
    switch (letter) {
    case 'e':
        gk_code_entity(codec, &argument->e);
        break;
    case 'f':
        gk_code_effect(codec, &argument->f);
        break;
    case 'c':
        gk_code_cast(codec, &argument->c);
        break;
    case 't':
        gk_code_table(codec, &argument->t);
        break;
    case 'n':
        gk_code_name(codec, &argument->u);
        break;
    case 'u':
        code_count(codec, &argument->u);
        break;
    case 'i':
        argument->i = (int64_t)gk_code_uint(codec, (uint64_t)argument->i, UINT64_MAX);
        break;
    case 'd':
        gk_code_double(codec, &argument->d);
        break;
    case 'v':
        gk_code_value(codec, &argument->v, 0);
        break;
    case 's':
        gk_code_text(codec, &argument->s);
        break;
    case 'b':
        gk_code_bytes(codec, &argument->bytes);
        break;
    case 'p':
        gk_code_params(codec, &argument->params);
        break;
    case 'P':
        code_point(codec, &argument->point);
        break;
    case 'x':
        code_spot(codec, &argument->spot);
        break;
    case 'w':
        code_moves(codec, &argument->list);
        break;
    case 'E':
        code_group(codec, &argument->entities);
        break;
    case 'm':
        code_shaped(codec, gk_modifiers_shape(), &argument->modifiers, 0);
        break;
    case 'Q':
        code_optional_query(codec, &argument->query);
        break;
    default:
        code_struct(codec, letter, argument);
    }
}

void gk_code_arguments(gk_codec *codec, const char *letters, gk_argument *arguments) {
    for (; *letters; letters++)
        code_argument(codec, *letters, arguments++);
}
