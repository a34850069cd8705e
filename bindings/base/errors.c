/* Errors that name the user's line and the cause. */
#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    GKL_LEVELS_SHOWN = 20
};

bool gkl_is_embedded(const lua_Debug *info) {
    static const char embedded[] = "=[gasket]";
    return strncmp(info->source, embedded, sizeof embedded - 1) == 0;
}

static bool gkl_is_users_code(const lua_Debug *info) {
    return info->currentline > 0 && !gkl_is_embedded(info);
}

void gkl_find_place(lua_State *thread, char place[GKL_PLACE_SIZE]) {
    lua_Debug info;
    place[0] = '\0';
    for (int level = 0; level < GKL_LEVELS_SEARCHED && lua_getstack(thread, level, &info);
         level++) {
        lua_getinfo(thread, "Sl", &info);
        if (gkl_is_users_code(&info)) {
            snprintf(place, GKL_PLACE_SIZE, "%s:%d: ", info.short_src, info.currentline);
            return;
        }
    }
}

static void gkl_error_to_text(lua_State *L) {
    if (lua_isstring(L, -1))
        return;
    if (!luaL_callmeta(L, -1, "__tostring") || !lua_isstring(L, -1))
        lua_pushfstring(L, "a %s was raised as an error", luaL_typename(L, -1));
}

/* The interpreter turns Ctrl-C into an error in whatever runs next, which on LuaJIT may be rule
 * code.
 */
static void gkl_note_interruption(lua_State *L) {
    static const char ending[] = GKL_INTERRUPTED;
    gkl_module *module = gkl_find_module(L);
    size_t length, size = sizeof ending - 1;
    const char *text = lua_tolstring(L, -1, &length);
    if (module->is_luajit && length >= size && memcmp(text + length - size, ending, size) == 0)
        module->interrupted = true;
}

static void gkl_explain_yield(lua_State *L) {
    static const char advice[] =
        " (a world runs its handlers to their end, so a host function or a listener cannot yield a "
        "coroutine: queue the work, and do it once the world's call has returned)";
    const char *text = lua_tostring(L, -1);
    if (strstr(text, "attempt to yield across") && !strstr(text, advice)) {
        lua_pushstring(L, advice);
        lua_concat(L, 2);
    }
}

void gkl_add_traceback(lua_State *L, lua_State *thread) {
    lua_Debug info;
    int shown = 0;
    gkl_error_to_text(L);
    gkl_note_interruption(L);
    gkl_explain_yield(L);
    for (int level = 0; level < GKL_LEVELS_SEARCHED && lua_getstack(thread, level, &info);
         level++) {
        lua_getinfo(thread, "Sln", &info);
        if (!gkl_is_users_code(&info))
            continue;
        if (shown == GKL_LEVELS_SHOWN) {
            lua_pushliteral(L, "\n\t...");
            lua_concat(L, 2);
            return;
        }
        lua_pushstring(L, shown++ == 0 ? "\nstack traceback:" : "");
        lua_pushfstring(L, "\n\t%s:%d: ", info.short_src, info.currentline);
        if (info.name)
            lua_pushfstring(L, "in function '%s'", info.name);
        else
            lua_pushfstring(L, "in the function at line %d", info.linedefined);
        lua_concat(L, 4);
    }
}

void gkl_throw(lua_State *L) {
    gkl_module *module = gkl_find_module(L);
    if (module)
        gkl_reclaim_thread(L, module);
    for (;;)
        lua_error(L);
}

const char *gkl_running_method(lua_State *L) {
    lua_Debug info;
    if (!lua_checkstack(L, 1) || !lua_getstack(L, 0, &info) || !lua_getinfo(L, "f", &info))
        return NULL;
    lua_CFunction running = lua_tocfunction(L, -1);
    lua_pop(L, 1);
    const gkl_module *module = gkl_find_module(L);
    return module && running && running == module->dispatch ? lua_tostring(L, lua_upvalueindex(2))
                                                            : NULL;
}

void gkl_error(lua_State *L, const char *format, ...) {
    char place[GKL_PLACE_SIZE];
    va_list arguments;
    const char *method = gkl_running_method(L);
    gkl_module *module = gkl_find_module(L);

    if (module && module->fiber_id)
        (void)module->follow_thread(L, module);
    luaL_checkstack(L, 8, NULL);
    lua_pushstring(L, method ? method : "");
    lua_pushstring(L, method ? ": " : "");
    va_start(arguments, format);
    lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    lua_concat(L, 3);
    if (module && module->run && module->run->calling)
        module->record_error(L, module->run);

    gkl_find_place(L, place);
    lua_pushstring(L, place);
    lua_insert(L, -2);
    lua_concat(L, 2);
    gkl_throw(L);
}

void gkl_type_error(lua_State *L, int index, const char *what, const char *expected) {
    gkl_module *module = gkl_find_module(L);
    gkl_type type = module ? gkl_type_of(L, module, index) : GKL_TYPE_COUNT;
    const char *found =
        type == GKL_TYPE_COUNT ? luaL_typename(L, index) : module->classes[type].name;
    if (lua_isnoneornil(L, index))
        gkl_error(L, "%s must be %s, not nil", what, expected);
    gkl_error(L, "%s must be %s, not %s %s", what, expected, found[0] == 'e' ? "an" : "a", found);
}

void gkl_raise_core_error(lua_State *L, gkl_world *world) {
    gkl_error(L, "%s", gk_error_message(world->core));
}

int gkl_push_refusal(lua_State *L, gk_status status) {
    lua_pushnil(L);
    lua_pushstring(L, gk_status_name(status));
    return 2;
}

void gkl_unknown_error(lua_State *L, const char *what, const gk_nearest *nearest) {
    if (nearest->best)
        gkl_error(L, "unknown %s \"%s\" (did you mean \"%s\"?)", what, nearest->wanted,
                  nearest->best);
    gkl_error(L, "unknown %s \"%s\"", what, nearest->wanted);
}

gk_world *gkl_begin(lua_State *L, gkl_world *world) {
    if (world->loading)
        gkl_error(L,
                  "top-level code only defines: change the world from a handler, or from the host");
    return world->core;
}

bool gkl_end(lua_State *L, gkl_world *world, gk_status status) {
    gkl_module *module = world->module;
    if (module->interrupted && !module->frame) {
        module->interrupted = false;
        lua_pushliteral(L, GKL_INTERRUPTED);
        gkl_throw(L);
    }
    return gkl_allowed(L, world, status);
}
