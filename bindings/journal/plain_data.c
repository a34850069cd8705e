/* Lua values as a journal's values, the same on every VM.
 *
 * A boolean, string, entity, finite number or table in params stands for itself. Anything else is a
 * nil, a mark, and what that mark calls for. Saves hold these, so the marks can never change. */
#include "journal/journal.h"

#include <string.h>

typedef enum gkl_mark {
    GKL_MARK_NIL,
    GKL_MARK_FLOAT,                      /* a whole number that is a float */
    GKL_MARK_NOT_FINITE,                 /* 1, -1, or 0 for NaN */
    GKL_MARK_TABLE,                      /* a count, then that many keys and values */
    GKL_MARK_PRINTABLE,                  /* the same */
    GKL_MARK_EFFECT = GK_JOURNAL_EFFECT, /* its target and id, or nil and 0 */
    GKL_MARK_CAST = GK_JOURNAL_CAST,     /* its owner, id, name, source, target and level */
    GKL_MARK_WORLD,
    GKL_MARK_PARAMS,                    /* their owner */
    GKL_MARK_OBJECT,                    /* the entity whose object it is */
    GKL_MARK_HOST_VALUE,                /* its serial */
    GKL_MARK_LONG_STRING,               /* a count, then that many pieces */
    GKL_MARK_HIT = GK_JOURNAL_ENTITY_ID /* the id of its source, then the table of its fields */
} gkl_mark;

enum {
    GKL_DEEPEST_DATA = 32,
    GKL_CAST_VALUES = 6,
    GKL_MOST_VALUES = 10000000 /* in one result, where a table counts each time that it is met */
};

static void gkl_append(gkl_run *run, const gk_value *values, size_t count) {
    if (run->is_trial) {
        run->values_tried += count;
        return;
    }
    run->frame.grown +=
        (int64_t)sizeof values->as + (values->type == GK_TYPE_STRING ? values->length : 0);
    gk_journal_append(run->frame.world->core, run->cast, values, count);
}

static void gkl_append_marked(gkl_run *run, gkl_mark mark, const gk_value *values, size_t count) {
    gk_value marked[2 + GKL_CAST_VALUES];
    memset(marked, 0, sizeof marked[0]);
    marked[1] = gk_integer(mark);
    for (size_t i = 0; i < count; i++)
        marked[2 + i] = values[i];
    gkl_append(run, marked, 2 + count);
}

static void gkl_write_scalar(gkl_run *run, gk_value value, bool is_float) {
    if (value.type == GK_TYPE_NIL) {
        gkl_append_marked(run, GKL_MARK_NIL, NULL, 0);
    } else if (value.type == GK_TYPE_INTEGER && is_float) {
        gkl_append_marked(run, GKL_MARK_FLOAT, &value, 1);
    } else if (value.type == GK_TYPE_NUMBER && !isfinite(value.as.number)) {
        value = gk_integer((value.as.number > 0) - (value.as.number < 0));
        gkl_append_marked(run, GKL_MARK_NOT_FINITE, &value, 1);
    } else {
        gkl_append(run, &value, 1);
    }
}

static void gkl_write_effect(gkl_run *run, gk_effect effect) {
    gk_world *core = run->frame.world->core;
    gk_effect_info info;
    if (!gk_effect_valid(core, effect) || gk_describe_effect(core, effect, &info) != GK_OK)
        memset(&info, 0, sizeof info);
    gk_value values[2] = {gk_entity_value(core, info.target), gk_integer((int64_t)info.id)};
    gkl_append_marked(run, GKL_MARK_EFFECT, values, 2);
}

static bool gkl_write_cast(gkl_run *run, gkl_cast *cast) {
    gkl_remember_cast(cast);
    if (!cast->name)
        return false;
    gk_value values[GKL_CAST_VALUES] = {cast->owner,
                                        gk_integer((int64_t)cast->handle.id),
                                        gk_string(gk_name_text(run->frame.world->core, cast->name)),
                                        cast->source,
                                        cast->target,
                                        gk_number(cast->level)};
    gkl_append_marked(run, GKL_MARK_CAST, values, GKL_CAST_VALUES);
    return true;
}

static bool gkl_write_params(lua_State *L, gkl_run *run, int index) {
    gkl_world *world = run->frame.world;
    gk_value table;
    if (gkl_to_table(L, world, index, &table)) {
        gkl_append(run, &table, 1);
        return true;
    }
    if (gkl_type_of(L, world->module, index) != GKL_PARAMS || !lua_checkstack(L, 8))
        return false;
    gkl_append_marked(run, GKL_MARK_PARAMS, NULL, 0);
    lua_pushvalue(L, index);
    gkl_swap_for_owner(L, world);
    bool plain = gkl_write_plain(L, run, lua_gettop(L), false);
    lua_pop(L, 1);
    return plain;
}

/* A hit's fields, on top of the stack, are written without their `source_id`. That is taken from
 * the mark, whose id follows a move to another world. */
static void gkl_set_source_id(lua_State *L, uint64_t source) {
    if (source == GK_UNKNOWN_SOURCE)
        lua_pushnil(L);
    else
        gkl_push_integer(L, (int64_t)source);
    lua_setfield(L, -2, "source_id");
}

static bool gkl_write_hit(lua_State *L, gkl_run *run, int index) {
    uint64_t source;
    if (!lua_checkstack(L, 8) || !gkl_push_hit_fields(L, run->frame.world, index, &source))
        return false;
    gkl_set_source_id(L, GK_UNKNOWN_SOURCE);
    gk_value id = gk_integer((int64_t)source);
    gkl_append_marked(run, GKL_MARK_HIT, &id, 1);
    bool plain = gkl_write_plain(L, run, lua_gettop(L), false);
    gkl_set_source_id(L, source);
    lua_pop(L, 1);
    return plain;
}

static bool gkl_write_handle(lua_State *L, gkl_run *run, int index) {
    gkl_handle *handle = (gkl_handle *)lua_touserdata(L, index);
    gkl_type type = gkl_type_of(L, run->frame.world->module, index);
    if (type == GKL_TYPE_COUNT)
        return gkl_write_hit(L, run, index);
    if (handle->world != run->frame.world)
        return false;
    if (type == GKL_TABLE || type == GKL_PARAMS)
        return gkl_write_params(L, run, index);
    if (type == GKL_EFFECT)
        gkl_write_effect(run, handle->as.effect);
    else if (type == GKL_WORLD)
        gkl_append_marked(run, GKL_MARK_WORLD, NULL, 0);
    else
        return type == GKL_CAST && gkl_write_cast(run, (gkl_cast *)handle);
    return true;
}

/* Whether the open call put a float in the table under the key on top. */
static bool gkl_holds_float(lua_State *L, const gkl_run *run, int table) {
    if (!run->noted_floats)
        return false;
    int key = lua_gettop(L);
    gkl_push_stored(L, run->frame.world, GKL_FLOATS);
    lua_pushvalue(L, table);
    lua_rawget(L, -2);
    if (lua_istable(L, -1)) {
        lua_pushvalue(L, key);
        lua_rawget(L, -2);
    }
    bool holds = lua_toboolean(L, -1) != 0;
    lua_settop(L, key);
    return holds;
}

static bool gkl_write_nested(lua_State *L, gkl_run *run, int index, bool is_float, int depth);

static bool gkl_write_table(lua_State *L, gkl_run *run, int index, int depth) {
    gkl_world *world = run->frame.world;
    size_t count;
    if (depth == GKL_DEEPEST_DATA || !lua_checkstack(L, 12))
        return false;
    bool printable = lua_getmetatable(L, index) != 0;
    if (printable && lua_topointer(L, -1) != world->module->printable_identity)
        return false;
    const gk_value *keys = gkl_sort_keys(L, world, index, &count);
    if (!keys)
        return false;
    gk_value size = gk_integer((int64_t)count);
    gkl_append_marked(run, printable ? GKL_MARK_PRINTABLE : GKL_MARK_TABLE, &size, 1);
    if (run->is_trial && run->values_tried > GKL_MOST_VALUES)
        return false;
    if (!run->is_trial)
        gkl_mark_made(L, run, index);
    for (size_t i = 0; i < count; i++) {
        gkl_write_scalar(run, keys[i], false);
        gkl_push_value(L, world, keys[i]);
        bool is_float = gkl_holds_float(L, run, index);
        lua_rawget(L, index);
        if (!gkl_write_nested(L, run, lua_gettop(L), is_float, depth + 1))
            return false;
        lua_pop(L, 1);
    }
    return true;
}

static void gkl_write_long_string(lua_State *L, gkl_run *run, int index) {
    size_t length, most = GK_MAX_STRING_LENGTH;
    const char *text = lua_tolstring(L, index, &length);
    gk_value value = gk_integer((int64_t)((length + most - 1) / most));
    gkl_append_marked(run, GKL_MARK_LONG_STRING, &value, 1);
    for (size_t at = 0; at < length; at += most) {
        value = gkl_piece_of(text + at, length - at < most ? length - at : most);
        gkl_append(run, &value, 1);
    }
}

/* Anything that needs no copy. */
static bool gkl_write_single(lua_State *L, gkl_run *run, int index, bool is_float) {
    gk_value value;
    if (gkl_to_value(L, run->frame.world, index, &value))
        gkl_write_scalar(run, value, is_float);
    else if (lua_type(L, index) == LUA_TSTRING)
        gkl_write_long_string(L, run, index);
    else if (gkl_find_owner(L, run->frame.world, index, &value))
        gkl_append_marked(run, GKL_MARK_OBJECT, &value, 1);
    else
        return gkl_write_handle(L, run, index);
    return true;
}

static bool gkl_write_nested(lua_State *L, gkl_run *run, int index, bool is_float, int depth) {
    if (gkl_write_single(L, run, index, is_float))
        return true;
    if (!lua_istable(L, index))
        return false;
    int top = lua_gettop(L);
    bool plain = gkl_write_table(L, run, index, depth);
    lua_settop(L, top);
    return plain;
}

bool gkl_write_plain(lua_State *L, gkl_run *run, int index, bool is_float) {
    return gkl_write_nested(L, run, index, is_float, 0);
}

static void gkl_push_plain_copy(lua_State *L, gkl_world *world, int index) {
    gk_value owner;
    luaL_checkstack(L, 6, NULL);
    if (!lua_istable(L, index) || gkl_find_owner(L, world, index, &owner)) {
        lua_pushvalue(L, index);
        return;
    }
    lua_newtable(L);
    int copy = lua_gettop(L), value = copy + 2;
    for (lua_pushnil(L); lua_next(L, index); lua_settop(L, value - 1)) {
        gkl_make_whole(L, value);
        lua_pushvalue(L, value - 1);
        gkl_push_plain_copy(L, world, value);
        lua_rawset(L, copy);
    }
    if (lua_getmetatable(L, index))
        lua_setmetatable(L, copy);
}

/* Whether a value could be written. Nothing is, so that a failure leaves no half of it. */
static bool gkl_try_writing(lua_State *L, gkl_run *run, int index, bool may_copy) {
    gkl_run trial = *run;
    trial.is_trial = true;
    trial.values_tried = 0;
    return may_copy ? gkl_write_plain(L, &trial, index, false)
                    : gkl_write_single(L, &trial, index, false);
}

static void gkl_write_host_value(lua_State *L, gkl_run *run, int index, bool is_new) {
    gk_value serial = gk_integer(gkl_remember_value(L, run, index, is_new));
    gkl_append_marked(run, GKL_MARK_HOST_VALUE, &serial, 1);
}

static bool gkl_is_lua_scalar(lua_State *L, int index) {
    return lua_type(L, index) < LUA_TTABLE && !lua_islightuserdata(L, index);
}

void gkl_write_outside(lua_State *L, gkl_run *run, int index) {
    luaL_checkstack(L, 8, NULL);
    if (run->frame.world->is_taped && !gkl_is_lua_scalar(L, index)) {
        gkl_push_stored(L, run->frame.world, GKL_PRIVATE);
        lua_getfield(L, -1, "tape");
        lua_getfield(L, -1, "with_data");
        lua_insert(L, -2);
        lua_pushvalue(L, index);
        lua_call(L, 2, 1);
        lua_replace(L, index);
        lua_pop(L, 1);
    }
    if (!gkl_is_lua_scalar(L, index) && !gkl_try_writing(L, run, index, true)) {
        gkl_write_host_value(L, run, index, true);
        return;
    }
    if (lua_istable(L, index)) {
        gkl_push_plain_copy(L, run->frame.world, index);
        lua_replace(L, index);
    }
    gkl_write_plain(L, run, index, false);
}

bool gkl_is_handle(lua_State *L, gkl_run *run, int index) {
    return gkl_try_writing(L, run, index, false);
}

void gkl_write_variable(lua_State *L, gkl_run *run, int index) {
    if (gkl_is_lua_scalar(L, index) || gkl_is_handle(L, run, index))
        gkl_write_single(L, run, index, false);
    else
        gkl_write_host_value(L, run, index, false);
}

static bool gkl_take(gkl_run *run, gk_value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!gk_journal_next(run->frame.world->core, run->cast, &run->cursor, &values[i]))
            return false;
    }
    return true;
}

static bool gkl_take_integer(gkl_run *run, int64_t *integer) {
    gk_value value;
    if (!gkl_take(run, &value, 1) || value.type != GK_TYPE_INTEGER)
        return false;
    *integer = value.as.integer;
    return true;
}

static gk_entity gkl_entity_named_by(gk_world *core, gk_value value) {
    return gk_entity_by_id(core, value.type == GK_TYPE_ENTITY ? value.as.entity : 0);
}

/* What has ended since is made anew, once for each replay so that it still equals itself. */
static gkl_handle *gkl_push_ended(lua_State *L, gkl_run *run, gkl_type type, int64_t id) {
    gkl_world *world = run->frame.world;
    if (!run->revived_any) {
        lua_newtable(L);
        gkl_store(L, world, GKL_REVIVED);
        run->revived_any = true;
    }
    gkl_push_stored(L, world, GKL_REVIVED);
    lua_Number key = type == GKL_CAST ? -(lua_Number)id - 1 : (lua_Number)id;
    lua_pushnumber(L, key);
    lua_rawget(L, -2);
    if (gkl_type_of(L, world->module, -1) != type || id == 0) {
        lua_pop(L, 1);
        gkl_push_stale(L, world, type)->id = (uint64_t)id;
        lua_pushnumber(L, key);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_remove(L, -2);
    return (gkl_handle *)lua_touserdata(L, -1);
}

static bool gkl_read_effect_mark(lua_State *L, gkl_run *run) {
    gkl_world *world = run->frame.world;
    gk_value target;
    int64_t id;
    if (!gkl_take(run, &target, 1) || !gkl_take_integer(run, &id))
        return false;
    gk_effect effect =
        gk_effect_by_id(world->core, gkl_entity_named_by(world->core, target), (uint64_t)id);
    if (effect.stamp != 0)
        gkl_push_effect(L, world, effect);
    else
        gkl_push_ended(L, run, GKL_EFFECT, id);
    return true;
}

static bool gkl_read_cast_mark(lua_State *L, gkl_run *run) {
    gkl_world *world = run->frame.world;
    gk_value values[GKL_CAST_VALUES];
    if (!gkl_take(run, values, GKL_CAST_VALUES) || values[1].type != GK_TYPE_INTEGER ||
        values[2].type != GK_TYPE_STRING || values[0].type == GK_TYPE_STRING ||
        values[3].type == GK_TYPE_STRING || values[4].type == GK_TYPE_STRING)
        return false;
    gk_entity owner = gkl_entity_named_by(world->core, values[0]);
    gk_cast running = gk_cast_by_id(world->core, owner, (uint64_t)values[1].as.integer);
    if (running.stamp != 0) {
        gkl_push_cast(L, world, running);
        return true;
    }
    gkl_cast *cast = (gkl_cast *)gkl_push_ended(L, run, GKL_CAST, values[1].as.integer);
    cast->owner = values[0];
    cast->name = gk_intern(world->core, values[2].as.string);
    cast->source = values[3];
    cast->target = values[4];
    cast->level = gk_to_number(values[5]);
    return true;
}

static bool gkl_read_long_string(lua_State *L, gkl_run *run) {
    int64_t count;
    gk_value piece;
    luaL_Buffer buffer;
    if (!gkl_take_integer(run, &count))
        return false;
    luaL_buffinit(L, &buffer);
    for (; count > 0 && gkl_take(run, &piece, 1) && piece.type == GK_TYPE_STRING; count--)
        luaL_addlstring(&buffer, piece.as.string, piece.length);
    luaL_pushresult(&buffer);
    return count == 0;
}

static bool gkl_read_nested(lua_State *L, gkl_run *run, int depth);

static bool gkl_read_table_mark(lua_State *L, gkl_run *run, bool printable, int depth) {
    int64_t count;
    if (depth == GKL_DEEPEST_DATA || !gkl_take_integer(run, &count))
        return false;
    lua_newtable(L);
    gkl_mark_made(L, run, lua_gettop(L));
    for (; count > 0; count--) {
        if (!gkl_read_nested(L, run, depth + 1) || lua_isnil(L, -1) ||
            !gkl_read_nested(L, run, depth + 1))
            return false;
        lua_rawset(L, -3);
    }
    if (printable)
        gkl_make_printable(L, run->frame.world->module);
    return true;
}

static bool gkl_read_nested(lua_State *L, gkl_run *run, int depth) {
    gk_value value;
    int64_t mark, number;
    if (!lua_checkstack(L, 10) || !gkl_take(run, &value, 1))
        return false;
    if (value.type != GK_TYPE_NIL) {
        gkl_push_value(L, run->frame.world, value);
        return true;
    }
    if (!gkl_take_integer(run, &mark))
        return false;
    switch (mark) {
    case GKL_MARK_NIL:
        lua_pushnil(L);
        return true;
    case GKL_MARK_HIT:
        if (depth == GKL_DEEPEST_DATA || !gkl_take_integer(run, &number) ||
            !gkl_read_nested(L, run, depth + 1) || !lua_istable(L, -1))
            return false;
        gkl_set_source_id(L, (uint64_t)number);
        gkl_make_hit_of_fields(L, run->frame.world, (uint64_t)number);
        return true;
    case GKL_MARK_FLOAT:
    case GKL_MARK_NOT_FINITE:
        if (!gkl_take_integer(run, &number))
            return false;
        lua_pushnumber(L, (lua_Number)number * (mark == GKL_MARK_FLOAT ? 1.0 : GK_FOREVER));
        return true;
    case GKL_MARK_TABLE:
    case GKL_MARK_PRINTABLE:
        return gkl_read_table_mark(L, run, mark == GKL_MARK_PRINTABLE, depth);
    case GKL_MARK_EFFECT:
        return gkl_read_effect_mark(L, run);
    case GKL_MARK_CAST:
        return gkl_read_cast_mark(L, run);
    case GKL_MARK_WORLD:
        gkl_push_world(L, run->frame.world);
        return true;
    case GKL_MARK_PARAMS:
        return depth <= GKL_DEEPEST_DATA && gkl_read_nested(L, run, depth + 1) &&
               gkl_swap_for_params(L, run->frame.world);
    case GKL_MARK_OBJECT:
        if (!gkl_take(run, &value, 1) || value.type != GK_TYPE_ENTITY)
            return false;
        gkl_push_object(L, run, value);
        return true;
    case GKL_MARK_HOST_VALUE:
        if (!gkl_take_integer(run, &number))
            return false;
        gkl_recall_value(L, run, number);
        return true;
    case GKL_MARK_LONG_STRING:
        return gkl_read_long_string(L, run);
    default:
        return false;
    }
}

bool gkl_read_plain(lua_State *L, gkl_run *run) {
    return gkl_read_nested(L, run, 0);
}
