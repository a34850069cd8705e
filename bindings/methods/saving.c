/* save, restore, hash, export, withdraw, import, snapshot and rollback. */
#include "methods/methods.h"

#include <stdio.h>
#include <string.h>

static const char *const gkl_missing_words[] = {"error", "drop", NULL};

gk_bytes gkl_check_bytes(lua_State *L, int index, const char *what) {
    gk_bytes bytes;
    if (lua_type(L, index) != LUA_TSTRING)
        gkl_type_error(L, index, what, "a string");
    bytes.data = lua_tolstring(L, index, &bytes.size);
    return bytes;
}

int gkl_return_bytes(lua_State *L, gkl_world *world, gk_status status, gk_bytes bytes) {
    gkl_end(L, world, status);
    lua_pushlstring(L, (const char *)bytes.data, bytes.size);
    return 1;
}

typedef struct gkl_object_request {
    const gkl_callback *callback;
    gk_entity entity;
    const gk_arrival *arrival; /* NULL unless it is imported */
} gkl_object_request;

static int gkl_fetch_object(lua_State *L, gkl_world *world, void *data) {
    const gkl_object_request *request = (const gkl_object_request *)data;
    gk_entity_info info;
    gkl_check(L, world, gk_describe_entity(world->core, request->entity, &info));
    gkl_push_entity(L, world, request->entity);
    int entity = lua_gettop(L);
    gkl_push_callback(L, request->callback);
    gkl_push_value(L, world, gk_integer((int64_t)info.id));
    lua_pushstring(L, info.name);
    if (request->arrival)
        gkl_push_integer(L, (int64_t)request->arrival->former_id);
    lua_call(L, request->arrival ? 3 : 2, 1);
    gkl_set_extra(L, world, entity, GKL_EXTRA_OBJECT);
    return 0;
}

static gk_status gkl_on_loaded_entity(gk_world *core, void *context, gk_entity entity) {
    gkl_object_request request = {(const gkl_callback *)context, entity, NULL};
    (void)core;
    return gkl_protect_own(request.callback->world, gkl_fetch_object, &request);
}

typedef struct gkl_import {
    gk_load_report report;
    gk_load_options objects; /* as gkl_ask_for_objects left them */
    size_t asked;
} gkl_import;

/* They come in the order of the report's arrivals. */
static gk_status gkl_on_imported_entity(gk_world *core, void *context, gk_entity entity) {
    gkl_import *job = (gkl_import *)context;
    gkl_object_request request = {(const gkl_callback *)job->objects.context, entity,
                                  &job->report.arrivals.items[job->asked++]};
    (void)core;
    return gkl_protect_own(request.callback->world, gkl_fetch_object, &request);
}

void gkl_ask_for_objects(lua_State *L, gkl_world *world, int index, gk_load_options *options) {
    if (lua_isnil(L, index))
        return;
    gkl_check_function(L, index, "\"object\"");
    options->context = gkl_new_callback(L, world, index, false);
    options->on_entity = gkl_on_loaded_entity;
}

void gkl_forget_objects(gk_load_options *options) {
    if (options->context)
        gkl_free_callback(options->context);
    options->context = NULL;
}

static bool gkl_check_load(lua_State *L, gkl_world *world, gk_status status) {
    if (status == GK_ERROR_NOT_ALLOWED || status == GK_ERROR_ARGUMENT ||
        status == GK_ERROR_NOT_FINITE)
        gkl_check(L, world, status);
    if (status != GK_OK) {
        lua_pushnil(L);
        lua_pushstring(L, gk_error_message(world->core));
    }
    return status == GK_OK;
}

bool gkl_end_load(lua_State *L, gkl_world *world, gk_status status) {
    gkl_end(L, world, GK_OK);
    return gkl_check_load(L, world, status);
}

static void gkl_push_load_report(lua_State *L, gkl_world *world, const gk_load_report *report) {
    lua_createtable(L, 0, 2);
    gkl_push_strings(L, report->warnings);
    lua_setfield(L, -2, "warnings");
    gkl_push_casts(L, world, report->lost);
    lua_setfield(L, -2, "lost");
    gkl_make_printable(L, world->module);
}

/* Pushes the option `object`, or nil, and returns its index. */
static int gkl_push_object_option(lua_State *L, int options_index) {
    if (!lua_isnil(L, options_index))
        return gkl_push_field(L, options_index, "object");
    lua_pushnil(L);
    return lua_gettop(L);
}

static int gkl_world_save(lua_State *L, gkl_handle *self) {
    gk_bytes bytes = {NULL, 0};
    gk_status status = gk_save(gkl_begin(L, self->world), &bytes);
    return gkl_return_bytes(L, self->world, status, bytes);
}

static int gkl_world_hash(lua_State *L, gkl_handle *self) {
    uint64_t hash = 0;
    char text[17];
    gkl_end(L, self->world, gk_hash(gkl_begin(L, self->world), &hash));
    snprintf(text, sizeof text, "%08lx%08lx", (unsigned long)(hash >> 32),
             (unsigned long)(hash & UINT32_MAX));
    lua_pushstring(L, text);
    return 1;
}

int gkl_read_load_options(gkl_reader *reader, int index, gk_load_options *options) {
    static const gkl_field fields[] = {
        GKL_CHOICE("missing", gk_load_options, drop_missing, gkl_missing_words),
        GKL_READ_WHOLE("object", NULL),
        GKL_END_OF_FIELDS,
    };
    memset(options, 0, sizeof *options);
    gkl_read_options(reader, index, fields, options);
    return gkl_push_object_option(reader->L, index);
}

static int gkl_world_restore(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    gkl_reader reader;
    gk_load_options options;
    gk_load_report report;
    gkl_start_reader(&reader, L, world, 3);
    gk_bytes bytes = gkl_check_bytes(L, 2, "the save");
    int object = gkl_read_load_options(&reader, 3, &options);
    /* Should the restore fail, today's entities must still have their objects. */
    gkl_push_kept_entities(L, world);
    int kept = lua_gettop(L);
    gkl_ask_for_objects(L, world, object, &options);
    gk_status status = gk_restore(gkl_begin(L, world), bytes, &options, &report);
    gkl_forget_objects(&options);
    if (!gkl_end_load(L, world, status)) {
        gkl_revive_entities(L, world, kept);
        return 2;
    }
    gkl_after_restore(L, world);
    gkl_push_load_report(L, world, &report);
    return 1;
}

static void gkl_read_opposite(gkl_reader *reader, int index, void *out) {
    gkl_read_boolean(reader, index, out);
    *(bool *)out = !*(bool *)out;
}

static int gkl_entity_export(lua_State *L, gkl_handle *self) {
    static const gkl_field fields[] = {
        GKL_READ("temporary", gk_export_options, permanent_only, gkl_read_opposite),
        GKL_END_OF_FIELDS,
    };
    gkl_reader reader;
    gk_export_options options = {false};
    gk_bytes bytes = {NULL, 0};
    gkl_start_reader(&reader, L, self->world, 2);
    gkl_read_options(&reader, 2, fields, &options);
    gk_status status = gk_export(gkl_begin(L, self->world), self->as.entity, &options, &bytes);
    return gkl_return_bytes(L, self->world, status, bytes);
}

static int gkl_world_export(lua_State *L, gkl_handle *self) {
    gkl_reader reader;
    gk_entities group = {NULL, 0};
    gk_bytes bytes = {NULL, 0};
    gkl_start_reader(&reader, L, self->world, 2);
    reader.what = "the group";
    gkl_read_entities(&reader, 2, &group);
    gk_status status = gk_export_group(gkl_begin(L, self->world), group, &bytes);
    return gkl_return_bytes(L, self->world, status, bytes);
}

static int gkl_entity_withdraw(lua_State *L, gkl_handle *self) {
    return gkl_finish(L, self->world, gk_withdraw(gkl_begin(L, self->world), self->as.entity));
}

static int gkl_world_withdraw(lua_State *L, gkl_handle *self) {
    gkl_reader reader;
    gk_entities group = {NULL, 0};
    gkl_start_reader(&reader, L, self->world, 2);
    reader.what = "the group";
    gkl_read_entities(&reader, 2, &group);
    return gkl_finish(L, self->world, gk_withdraw_group(gkl_begin(L, self->world), group));
}

static int gkl_entity_group(lua_State *L, gkl_handle *self) {
    gk_entities group;
    gkl_check(L, self->world, gk_list_group(self->world->core, self->as.entity, &group));
    gkl_push_entities(L, self->world, group);
    return 1;
}

static void gkl_push_new_ids(lua_State *L, gk_arrivals arrivals) {
    lua_newtable(L);
    for (size_t i = 0; i < arrivals.count; i++) {
        gkl_push_integer(L, (int64_t)arrivals.items[i].former_id);
        gkl_push_integer(L, (int64_t)arrivals.items[i].id);
        lua_rawset(L, -3);
    }
}

static int gkl_world_import(lua_State *L, gkl_handle *self) {
    static const gkl_field fields[] = {
        GKL_CHOICE("missing", gk_import_options, load.drop_missing, gkl_missing_words),
        GKL_READ("elapsed", gk_import_options, elapsed, gkl_read_double),
        GKL_READ("position", gk_import_options, position, gkl_read_point_pointer),
        GKL_READ("offset", gk_import_options, offset, gkl_read_point_pointer),
        GKL_READ_WHOLE("object", NULL),
        GKL_END_OF_FIELDS,
    };
    gkl_world *world = self->world;
    gkl_reader reader;
    gk_import_options options;
    gkl_import job;
    memset(&job, 0, sizeof job);
    memset(&options, 0, sizeof options);
    gkl_start_reader(&reader, L, world, 3);
    gk_bytes bytes = gkl_check_bytes(L, 2, "the record");
    gkl_read_options(&reader, 3, fields, &options);
    int object = gkl_push_object_option(L, 3);
    gkl_handle *entity = gkl_expect_handle(L, world, GKL_ENTITY);
    if (lua_isfunction(L, object)) {
        gkl_ask_for_objects(L, world, object, &job.objects);
        options.load.on_entity = gkl_on_imported_entity;
        options.load.context = &job;
    } else if (!lua_isnil(L, object)) {
        lua_pushvalue(L, object);
        gkl_set_extra(L, world, object + 1, GKL_EXTRA_OBJECT);
    }
    gk_status status =
        gk_import(gkl_begin(L, world), bytes, &options, &entity->as.entity, &job.report);
    gkl_forget_objects(&job.objects);
    gkl_end_expecting(L, world, GK_OK);
    if (!gkl_check_load(L, world, status))
        return 2;
    gkl_push_load_report(L, world, &job.report);
    gkl_push_new_ids(L, job.report.arrivals);
    lua_setfield(L, -2, "ids");
    return 2;
}

typedef struct gkl_snapshot {
    gkl_handle handle;
    gk_snapshot *core;
} gkl_snapshot;

static int gkl_world_snapshot(lua_State *L, gkl_handle *self) {
    gkl_world *world = self->world;
    lua_settop(L, 2);
    if (lua_isnil(L, 2)) {
        gkl_new_handle(L, world, GKL_SNAPSHOT, sizeof(gkl_snapshot));
        lua_replace(L, 2);
    }
    gkl_snapshot *snapshot =
        (gkl_snapshot *)gkl_check_handle(L, world, 2, GKL_SNAPSHOT, "the snapshot to overwrite");
    bool is_new = !snapshot->core;
    gkl_push_kept_entities(L, world);
    gkl_end(L, world, gk_snapshot_take(gkl_begin(L, world), &snapshot->core));
    gkl_set_extra(L, world, 2, GKL_EXTRA_OBJECT);
    if (is_new)
        gkl_tell_collector(L, world->module);
    return 1;
}

static int gkl_world_rollback(lua_State *L, gkl_handle *self) {
    static const gkl_field fields[] = {
        GKL_CHOICE("missing", gk_load_options, drop_missing, gkl_missing_words),
        GKL_END_OF_FIELDS,
    };
    gkl_world *world = self->world;
    gkl_reader reader;
    gk_load_options options;
    gk_load_report report;
    memset(&options, 0, sizeof options);
    gkl_start_reader(&reader, L, world, 3);
    const gkl_snapshot *snapshot =
        (const gkl_snapshot *)gkl_check_handle(L, world, 2, GKL_SNAPSHOT, "the snapshot");
    gkl_read_options(&reader, 3, fields, &options);
    /* Across a reload it can fail after hooks have met the snapshot's entities. */
    gkl_push_kept_entities(L, world);
    int kept = lua_gettop(L);
    gk_status status = gk_rollback_with(gkl_begin(L, world), snapshot->core, &options, &report);
    if (!gkl_end_load(L, world, status)) {
        gkl_revive_entities(L, world, kept);
        return 2;
    }
    gkl_get_extra(L, 2, GKL_EXTRA_OBJECT);
    gkl_revive_entities(L, world, lua_gettop(L));
    gkl_push_load_report(L, world, &report);
    return 1;
}

static int gkl_finalize_snapshot(lua_State *L) {
    gkl_snapshot *snapshot = (gkl_snapshot *)lua_touserdata(L, 1);
    gk_snapshot_destroy(snapshot->core);
    snapshot->core = NULL;
    return 0;
}

void gkl_open_saving(lua_State *L, gkl_module *module) {
    static const gkl_member of_world[] = {{"save", gkl_world_save, GKL_METHOD},
                                          {"restore", gkl_world_restore, GKL_METHOD},
                                          {"hash", gkl_world_hash, GKL_METHOD},
                                          {"export", gkl_world_export, GKL_METHOD},
                                          {"import", gkl_world_import, GKL_METHOD},
                                          {"snapshot", gkl_world_snapshot, GKL_METHOD},
                                          {"rollback", gkl_world_rollback, GKL_METHOD},
                                          {"withdraw", gkl_world_withdraw, GKL_METHOD},
                                          GKL_END_OF_MEMBERS};
    static const gkl_member of_entity[] = {{"export", gkl_entity_export, GKL_METHOD},
                                           {"withdraw", gkl_entity_withdraw, GKL_METHOD},
                                           {"group", gkl_entity_group, GKL_METHOD},
                                           GKL_END_OF_MEMBERS};
    gkl_define_class(L, module, GKL_SNAPSHOT, "snapshot", false, gkl_finalize_snapshot, NULL);
    gkl_add_members(L, module, GKL_WORLD, of_world);
    gkl_add_members(L, module, GKL_ENTITY, of_entity);
}
