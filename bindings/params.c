/* fx.params and cast.params: objects whose fields live in the core, where they are saved. */
#include "replay.h"
#include "values.h"

typedef struct gkl_params {
    gkl_handle handle; /* its owner's */
    bool of_cast;
} gkl_params;

/* The object shares its owner's uservalue, and so finds the params that a cast ended with. */
static int gkl_params_field(lua_State *L, const gkl_handle *owner, bool of_cast) {
    gkl_get_extra(L, 1, GKL_EXTRA_OBJECT);
    if (!lua_isnil(L, -1))
        return 1;
    gkl_params *params = (gkl_params *)gkl_new_handle(L, owner->world, GKL_PARAMS, sizeof *params);
    params->handle = *owner;
    params->of_cast = of_cast;
    lua_pushvalue(L, -1);
    gkl_set_extra(L, owner->world, 1, GKL_EXTRA_OBJECT);
    gkl_get_uservalue(L, 1);
    gkl_set_uservalue(L, -2);
    return 1;
}

/* In a cast it is the reads that are journaled, so the error for a stale handle waits for one. */
int gkl_effect_params_field(lua_State *L, gkl_handle *self) {
    gk_value unused;
    gk_world *core = self->world->core;
    if (!gkl_current_run(self->world) &&
        gk_effect_param(core, self->as.effect, "_", &unused) == GK_ERROR_STALE)
        gkl_raise_core_error(L, self->world);
    return gkl_params_field(L, self, false);
}

int gkl_cast_params_field(lua_State *L, gkl_handle *self) {
    return gkl_params_field(L, self, true);
}

/* Pushes the table of a cast that can no longer be read. */
static void gkl_push_final_params(lua_State *L, int index) {
    gkl_get_extra(L, index, GKL_EXTRA_FINAL_PARAMS);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        lua_newtable(L);
    }
}

static int gkl_params_get(lua_State *L, gkl_handle *self) {
    const char *key = gkl_check_text(L, 2, "a param's name");
    bool of_cast = ((gkl_params *)self)->of_cast;
    gk_value value;
    gk_status status = of_cast ? gk_cast_param(self->world->core, self->as.cast, key, &value)
                               : gk_effect_param(self->world->core, self->as.effect, key, &value);
    if (of_cast && status == GK_ERROR_STALE) {
        gkl_push_final_params(L, 1);
        lua_getfield(L, -1, key);
        return 1;
    }
    gkl_check(L, self->world, status);
    gkl_push_value(L, self->world, value);
    return 1;
}

static int gkl_params_set(lua_State *L, gkl_handle *self) {
    const char *key = gkl_check_text(L, 2, "a param's name");
    gk_value value = gkl_check_param(L, self->world, 3, key);
    gk_world *core = gkl_begin(L, self->world);
    gk_status status = ((gkl_params *)self)->of_cast
                           ? gk_cast_set_param(core, self->as.cast, key, value)
                           : gk_effect_set_param(core, self->as.effect, key, value);
    /* An assignment has no way to return a refusal. */
    if (!gkl_end(L, self->world, status))
        gkl_raise_core_error(L, self->world);
    return 0;
}

void gkl_copy_params(lua_State *L, int index) {
    const gkl_params *self = (const gkl_params *)lua_touserdata(L, index);
    gkl_world *world = self->handle.world;
    gk_params params;
    gk_status status = self->of_cast
                           ? gk_cast_params(world->core, self->handle.as.cast, &params)
                           : gk_effect_params(world->core, self->handle.as.effect, &params);
    if (!self->of_cast || status != GK_ERROR_STALE) {
        gkl_check(L, world, status);
        gkl_push_params(L, world, params);
        return;
    }
    lua_newtable(L);
    gkl_push_final_params(L, index);
    for (lua_pushnil(L); lua_next(L, -2);)
        lua_setfield(L, -4, lua_tostring(L, -2));
    lua_pop(L, 1);
}

static int gkl_params_copy(lua_State *L, gkl_handle *self) {
    (void)self;
    gkl_copy_params(L, 1);
    return 1;
}

static int gkl_params_pairs(lua_State *L, gkl_handle *self) {
    lua_pushvalue(L, 1);
    lua_call(L, 0, 1);
    gkl_iterate_sorted(L, self->world);
    return 1;
}

void gkl_open_params(lua_State *L, gkl_module *module) {
    static const gkl_member members[] = {
        {"__index", gkl_params_get, GKL_METAMETHOD},
        {"__newindex", gkl_params_set, GKL_METAMETHOD},
        {"__call", gkl_params_copy, GKL_METAMETHOD},
        {"__pairs", gkl_params_pairs, GKL_BARE_METAMETHOD},
        GKL_END_OF_MEMBERS,
    };
    gkl_define_class(L, module, GKL_PARAMS, "params", false, NULL);
    gkl_add_members(L, module, GKL_PARAMS, members);
}
