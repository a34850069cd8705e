/* Runs rule code in the C locale, whatever the host's is.
 *
 * PUC Lua's `..`, `<`, tonumber, patterns and string.format all follow the locale, and what they
 * give ends up in the state. Only the running thread is switched, and only while such code runs. */
#include "frames/frames.h"

#include <locale.h>

#if defined(_WIN32)

#include <stdlib.h>
#include <string.h>

static void gkl_leave_host_locale(gkl_module *module) {
    const char *name = setlocale(LC_ALL, NULL);
    module->host_locale = strcmp(name, "C") == 0 ? NULL : _strdup(name);
    if (module->host_locale) {
        module->host_locale_scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
        setlocale(LC_ALL, "C");
    }
}

static void gkl_return_to_host_locale(gkl_module *module) {
    if (module->host_locale) {
        setlocale(LC_ALL, (const char *)module->host_locale);
        _configthreadlocale(module->host_locale_scope);
        free(module->host_locale);
    }
}

void gkl_open_locale(lua_State *L, gkl_module *module) {
    (void)L, (void)module;
}

#else

#if defined(__APPLE__)
#include <xlocale.h>
#endif

static void gkl_leave_host_locale(gkl_module *module) {
    module->host_locale = uselocale((locale_t)module->c_locale);
}

static void gkl_return_to_host_locale(gkl_module *module) {
    uselocale((locale_t)module->host_locale);
}

static int gkl_free_locale(lua_State *L) {
    gkl_module *module = (gkl_module *)lua_touserdata(L, 1);
    if (module->c_locale)
        freelocale((locale_t)module->c_locale);
    module->c_locale = NULL;
    return 0;
}

void gkl_open_locale(lua_State *L, gkl_module *module) {
    lua_newtable(L);
    lua_pushcfunction(L, gkl_free_locale);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    module->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!module->c_locale)
        gkl_error(L, "not enough memory");
}

#endif

bool gkl_use_c_locale(gkl_module *module, bool wanted) {
    bool was = module->in_c_locale;
    if (wanted && !was)
        gkl_leave_host_locale(module);
    else if (was && !wanted)
        gkl_return_to_host_locale(module);
    module->in_c_locale = wanted;
    return was;
}

static int gkl_call_in_locale(lua_State *L, bool is_c) {
    gkl_module *module = gkl_find_module(L);
    luaL_checkany(L, 1);
    gkl_notice_thread(L, module);
    int64_t fiber = module->fiber;
    if (gkl_use_c_locale(module, is_c) == is_c) {
        lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
        return lua_gettop(L);
    }
    int outcome = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    gkl_return_to_fiber(module, fiber);
    gkl_use_c_locale(module, !is_c);
    if (outcome != 0)
        gkl_throw(L);
    return lua_gettop(L);
}

int gkl_native_in_c_locale(lua_State *L) {
    return gkl_call_in_locale(L, true);
}

int gkl_native_in_host_locale(lua_State *L) {
    return gkl_call_in_locale(L, false);
}
