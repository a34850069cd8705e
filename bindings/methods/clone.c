/* Cloning an entity. */
#include "methods/methods.h"

#include <string.h>

static int gkl_entity_clone(lua_State *L, gkl_handle *self) {
    static const gkl_field fields[] = {
        GKL_READ("name", gk_clone_options, name, gkl_read_text),
        GKL_READ("effects", gk_clone_options, effects, gkl_read_filter_pointer),
        GKL_READ("owner", gk_clone_options, owner, gkl_read_entity),
        GKL_READ("duration", gk_clone_options, duration, gkl_read_number_value),
        GKL_READ_WHOLE("object", NULL),
        GKL_END_OF_FIELDS,
    };
    gkl_world *world = self->world;
    gkl_reader reader;
    gk_clone_options options;
    memset(&options, 0, sizeof options);
    gkl_start_reader(&reader, L, world, 2);
    gkl_read_options(&reader, 2, fields, &options);

    /* The handle comes first, so that a bound attribute's `get` finds its object. */
    gkl_handle *clone = gkl_expect_handle(L, world, GKL_ENTITY);
    int clone_index = lua_gettop(L);
    if (!lua_isnil(L, 2) && !lua_isnil(L, gkl_push_field(L, 2, "object")))
        gkl_set_extra(L, world, clone_index, GKL_EXTRA_OBJECT);
    lua_settop(L, clone_index);
    gk_status status = gk_clone(gkl_begin(L, world), self->as.entity, &options, &clone->as.entity);
    return gkl_finish_spawn(L, world, status);
}

void gkl_open_clone(lua_State *L, gkl_module *module) {
    static const gkl_member members[] = {{"clone", gkl_entity_clone, GKL_METHOD},
                                         GKL_END_OF_MEMBERS};
    gkl_add_members(L, module, GKL_ENTITY, members);
}
