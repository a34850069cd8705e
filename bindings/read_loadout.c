/* Reads what an entity starts with, and what an ability applies. */
#include "reader.h"

void gkl_read_bases(gkl_reader *reader, int index, void *out) {
    static const gkl_map_shape shape = {sizeof(gk_param), offsetof(gk_param, value), gkl_read_value,
                                        true};
    gkl_read_map(reader, index, &shape, out);
}

/* An item is a name, or a table that starts with one. Either way its struct starts with the name.
 */
static void gkl_read_named_item(gkl_reader *reader, int index, const gkl_field *fields, void *out) {
    if (lua_istable(reader->L, index))
        gkl_read_fields(reader, index, fields, out);
    else
        gkl_read_text(reader, index, out);
    if (!*(const char **)out)
        gkl_error(reader->L, "each item of %s must start with a name", reader->what);
}

static void gkl_read_grant(gkl_reader *reader, int index, void *out) {
    static const gkl_field fields[] = {
        GKL_READ_FIRST("the ability", gk_grant, ability, gkl_read_text),
        GKL_READ("level", gk_grant, level, gkl_read_number_value),
        GKL_END_OF_FIELDS,
    };
    gkl_read_named_item(reader, index, fields, out);
}

void gkl_read_grants(gkl_reader *reader, int index, void *out) {
    gkl_read_list(reader, index, sizeof(gk_grant), gkl_read_grant, out);
}

static void gkl_read_application(gkl_reader *reader, int index, void *out) {
    static const gkl_field fields[] = {
        GKL_READ_FIRST("the effect", gk_application, effect, gkl_read_text),
        GKL_READ("params", gk_application, params, gkl_read_params),
        GKL_END_OF_FIELDS,
    };
    gkl_read_named_item(reader, index, fields, out);
}

void gkl_read_applications(gkl_reader *reader, int index, void *out) {
    gkl_read_list(reader, index, sizeof(gk_application), gkl_read_application, out);
}
