/* Separate Lua states share nothing in the binding. ThreadSanitizer runs this too. */
#include <gasket_lua.h>
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum {
    THREAD_COUNT = 4
};

typedef struct outcome {
    int status;
    char text[512];
} outcome;

static const char fight[] = "package.preload.gasket = ...\n"
                            "local result\n"
                            "print = function(line) result = line end\n"
                            "for _ = 1, 3 do\n"
                            "  dofile([[" GASKET_TESTS_DIR "/packaging/fight.lua]])\n"
                            "end\n"
                            "return result";

static void *fight_in_a_new_state(void *argument) {
    outcome *result = argument;
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    result->status = luaL_loadstring(L, fight);
    if (result->status == 0) {
        lua_pushcfunction(L, luaopen_gasket);
        result->status = lua_pcall(L, 1, 1, 0);
    }
    snprintf(result->text, sizeof result->text, "%s", lua_tostring(L, -1));
    lua_close(L);
    return NULL;
}

static void states_on_separate_threads_play_as_one_alone_does(void **state) {
    (void)state;
    pthread_t threads[THREAD_COUNT];
    outcome together[THREAD_COUNT], alone;
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(0, pthread_create(&threads[i], NULL, fight_in_a_new_state, &together[i]));
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(0, pthread_join(threads[i], NULL));

    fight_in_a_new_state(&alone);
    if (alone.status != 0)
        fail_msg("%s", alone.text);
    assert_memory_equal("ogre 142,", alone.text, 9);
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_string_equal(alone.text, together[i].text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_on_separate_threads_play_as_one_alone_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
