/* Lua functions as the core's hooks: keeping them, calling them, and taking their results. */
#include "calls/calls.h"

static void gkl_grow_callbacks(lua_State *L, gkl_world *world) {
    int number = world->callback_count + 1;
    gkl_push_stored(L, world, GKL_FUNCTIONS);
    lua_pushboolean(L, 0);
    lua_rawseti(L, -2, number);
    gkl_push_stored(L, world, GKL_CALLBACKS);
    gkl_callback *callback = (gkl_callback *)lua_newuserdata(L, sizeof *callback);
    lua_rawseti(L, -2, number);
    lua_pop(L, 2);
    callback->world = world;
    callback->number = world->callback_count = number;
    callback->next = world->free_callbacks;
    world->free_callbacks = callback;
}

/* Arguments that a function cannot see are not built. LuaJIT tells only through its debug library.
 */
static int gkl_parameters_of(lua_State *L, const gkl_module *module, int index) {
    int top = lua_gettop(L);
    lua_pushvalue(L, index);
    int count = gkl_count_parameters(L);
    if (module->getinfo) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, module->getinfo);
        lua_pushvalue(L, index);
        lua_pushliteral(L, "u");
        lua_call(L, 2, 1);
        lua_getfield(L, top + 2, "isvararg");
        lua_getfield(L, top + 2, "nparams");
        if (lua_isnumber(L, -1) && !lua_toboolean(L, -2))
            count = (int)lua_tonumber(L, -1);
    }
    lua_settop(L, top);
    return count;
}

gkl_callback *gkl_new_callback(lua_State *L, gkl_world *world, int index, bool guarded) {
    luaL_checkstack(L, 4, NULL);
    int parameters = gkl_parameters_of(L, world->module, index);
    bool hooked = guarded && gkl_prepare_hook(L, world, index);
    if (!world->free_callbacks)
        gkl_grow_callbacks(L, world);
    gkl_callback *callback = world->free_callbacks;
    world->free_callbacks = callback->next;
    callback->next = NULL;
    callback->guarded = guarded;
    callback->hooked = hooked;
    callback->is_listener = callback->is_named = false;
    callback->parameters = parameters;
    lua_pushvalue(L, index);
    lua_xmove(L, world->store, 1);
    lua_rawseti(world->store, GKL_FUNCTIONS, callback->number);
    return callback;
}

void gkl_free_callback(void *callback) {
    gkl_callback *freed = (gkl_callback *)callback;
    gkl_world *world = freed->world;
    lua_pushboolean(world->store, 0);
    lua_rawseti(world->store, GKL_FUNCTIONS, freed->number);
    freed->next = world->free_callbacks;
    world->free_callbacks = freed;
}

typedef struct gkl_invocation {
    const gkl_callback *callback;
    gk_call *call;
} gkl_invocation;

/* The function has returned, so only its definition can say where the mistake is. */
GKL_NORETURN static void gkl_wrong_result(lua_State *L, const gkl_callback *callback, int index,
                                          const char *expected) {
    char place[GKL_PLACE_SIZE] = "";
    gkl_find_callback_place(callback, place);
    gkl_type_error(L, index, lua_pushfstring(L, "%sthe function's result", place), expected);
}

/* Whether the table at 1 has an entity anywhere but among its first `count` items. */
static bool gkl_has_unlisted_entities(lua_State *L, const gkl_world *world, int count) {
    int top = lua_gettop(L), entities = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
        entities += gkl_type_of(L, world->module, top + 1) == GKL_ENTITY ||
                    gkl_type_of(L, world->module, top + 2) == GKL_ENTITY;
    return entities > count;
}

static void gkl_include_targets(lua_State *L, gkl_world *world, const gkl_callback *callback) {
    if (gkl_push_contents(L, world, 1, "the function's result"))
        lua_replace(L, 1);
    if (!lua_isnil(L, 1) && !lua_istable(L, 1))
        gkl_wrong_result(L, callback, 1, "a list of entities");
    int count = lua_isnil(L, 1) ? 0 : (int)gkl_raw_length(L, 1);
    if (!lua_isnil(L, 1) && gkl_has_unlisted_entities(L, world, count))
        gkl_error(L,
                  "an aura's targets must be a list, with no gaps and not keyed by entity or id");
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, 1, i);
        if (gkl_type_of(L, world->module, 3) != GKL_ENTITY)
            gkl_wrong_result(L, callback, 3, "a list of entities");
        gk_entity entity = gkl_check_entity(L, world, 3, "an aura's target");
        if (gk_entity_valid(world->core, entity))
            gkl_check(L, world, gk_aura_include(world->core, entity));
        lua_pop(L, 1);
    }
}

static void gkl_keep_string(lua_State *L, gkl_world *world, int index) {
    lua_pushvalue(L, index);
    gkl_store(L, world, GKL_RESULT);
}

/* The function's two results are at 1 and 2. */
static void gkl_take_result(lua_State *L, gkl_world *world, const gkl_callback *callback,
                            gk_call *call) {
    switch (call->kind) {
    case GK_CALL_CONDITION:
    case GK_CALL_SIGHT:
    case GK_CALL_CAN_ACTIVATE:
        call->result = gk_boolean(lua_toboolean(L, 1) != 0);
        if (call->kind == GK_CALL_CAN_ACTIVATE && lua_type(L, 2) == LUA_TSTRING) {
            call->message = lua_tostring(L, 2);
            gkl_keep_string(L, world, 2);
        }
        break;
    case GK_CALL_AURA:
        gkl_include_targets(L, world, callback);
        break;
    case GK_CALL_DERIVE:
    case GK_CALL_CALCULATE:
    case GK_CALL_BEFORE_CHANGE:
    case GK_CALL_GET:
    case GK_CALL_MAGNITUDE:
    case GK_CALL_INTERCEPT:
    case GK_CALL_ADJUST:
        if (!gkl_to_value(L, world, 1, &call->result))
            gkl_wrong_result(L, callback, 1, "a number, boolean or string");
        if (call->result.type == GK_TYPE_STRING)
            gkl_keep_string(L, world, 1);
        break;
    default:
        break;
    }
}

/* Hands the core what an interceptor wrote to its params. */
static void gkl_close_hit(lua_State *L, gkl_world *world, int index, const gk_hit *hit) {
    gkl_tagged *tagged = (gkl_tagged *)lua_touserdata(L, index);
    gk_params old = hit->params, written;
    gkl_reader reader;
    int top = lua_gettop(L);
    tagged->is_open = false;
    if (!tagged->was_opened)
        return;
    gkl_start_reader(&reader, L, world, top);
    reader.what = "the hit's params";
    gkl_get_uservalue(L, index);
    int params = gkl_push_field(L, lua_gettop(L), "params");
    gkl_read_params(&reader, params, &written);
    for (size_t i = 0; i < old.count; i++)
        if (!gkl_has_field(L, params, old.items[i].key))
            gkl_check(L, world, gk_hit_set_param(world->core, old.items[i].key, gk_string(NULL)));
    for (size_t i = 0; i < written.count; i++)
        gkl_check(L, world,
                  gk_hit_set_param(world->core, written.items[i].key, written.items[i].value));
    lua_settop(L, top);
}

static int gkl_invoke(lua_State *L, gkl_world *world, void *data) {
    const gkl_invocation *invocation = (const gkl_invocation *)data;
    gkl_push_callback(L, invocation->callback);
    int arguments = gkl_push_arguments(L, world, invocation->callback, invocation->call);
    if (invocation->callback->hooked)
        gkl_count_instructions(world->module->frame);
    bool has_open_hit = invocation->call->kind == GK_CALL_INTERCEPT && arguments == 3;
    if (has_open_hit) {
        world->module->frame->hit_lacks_source = !invocation->call->hit->source.stamp;
        lua_pushvalue(L, -1);
        lua_insert(L, 1);
        ((gkl_tagged *)lua_touserdata(L, 1))->is_open = true;
    }
    int64_t fiber = world->module->fiber;
    lua_call(L, arguments, 2);
    gkl_return_to_fiber(world->module, fiber);
    if (has_open_hit) {
        gkl_close_hit(L, world, 1, invocation->call->hit);
        lua_remove(L, 1);
    }
    gkl_take_result(L, world, invocation->callback, invocation->call);
    return 0;
}

gk_status gkl_run_callback(gk_world *core, void *context, gk_call *call) {
    const gkl_callback *callback = (const gkl_callback *)context;
    gk_status status = GK_OK;
    gkl_world *world = (gkl_world *)gk_world_context(core);
    if (call->kind == GK_CALL_SCRIPT)
        return gkl_run_script(world, call, callback->hooked);
    bool gives_nothing = call->kind == GK_CALL_EXECUTE || call->kind == GK_CALL_NOTICE;
    if (gives_nothing && !callback->hooked && gkl_try_direct_call(world, callback, call, &status))
        return status;
    gkl_invocation invocation = {callback, call};
    gkl_job job = {gkl_invoke, &invocation, callback->guarded, false, callback};
    return gkl_protect(world, &job);
}

void gkl_make_hook(gkl_reader *reader, int index, gk_hook *hook) {
    gkl_callback *callback = gkl_new_callback(reader->L, reader->world, index, true);
    callback->next = *reader->callbacks;
    *reader->callbacks = callback;
    hook->fn = gkl_run_callback;
    hook->context = callback;
}
