/* A C host that owns its lua_State, and drives one world from both languages. */
#include "rationed_lua.h"

#include <stdio.h>
#include <string.h>

static const char setup_code[] =
    "gasket = require 'gasket'\n"
    "world = gasket.world { host = { roll = function() return { 3 } end } }\n"
    "rules = [[\n"
    "attribute 'health' { pool = true, min = 0, max = 100,\n"
    "  on_change = function(e, new, old, cause) if new < 50 then e:add_tag('Hurt') end end }\n"
    "effect 'Dot' { duration = 9, period = 1, tick = function(fx) fx:change('health', -1) end }\n"
    "effect 'Broken' { instant = function() error('broken') end }\n"
    "effect 'Endless' { instant = function() while true do end end }\n"
    "ability 'Jab' { activate = function(cast)\n"
    "  local roll = host.roll()[1]\n"
    "  for _ = 1, 2 do cast:wait(1) cast.owner:add_base('health', -roll) end\n"
    "end }\n"
    "]]\n"
    "assert(world:load_rules('rules.lua', rules))\n"
    "hero = world:spawn(nil, { abilities = { 'Jab' } })\n";

typedef struct host {
    lua_State *L;
    gk_world *world;
    gk_entity hero;
    ration memory;
    int errors;
    char last_error[512];
} host;

static gk_status count_error(gk_world *world, void *context, gk_call *call) {
    host *h = context;
    (void)world;
    h->errors++;
    snprintf(h->last_error, sizeof h->last_error, "%s", call->message);
    return GK_OK;
}

static int open_host(void **state) {
    host *h = *state = calloc(1, sizeof *h);
    lua_State *L = h->L = open_rationed_lua(&h->memory);
    run(L, setup_code);
    lua_settop(L, 0);
    lua_getglobal(L, "world");
    lua_getglobal(L, "hero");
    h->hero = gk_lua_check_entity(L, 2, &h->world);
    gk_listener listener = {.notice = GK_ON_ERROR, .hook = {count_error, h}};
    return gk_listen(h->world, &listener, NULL) != GK_OK;
}

static int close_host(void **state) {
    host *h = *state;
    lua_close(h->L);
    free(h);
    return 0;
}

static double health(const host *h) {
    double value = 0;
    assert_int_equal(gk_get_number(h->world, h->hero, gk_intern(h->world, "health"), &value),
                     GK_OK);
    return value;
}

static gk_status apply(const host *h, const char *effect) {
    return gk_apply(h->world, h->hero, gk_intern(h->world, effect), NULL, NULL);
}

static void worlds_and_entities_pass_both_ways(void **state) {
    host *h = *state;
    gk_entity spawned;
    assert_ptr_equal(gk_lua_check_world(h->L, 1), h->world);
    assert_null(gk_lua_to_world(h->L, 2));
    assert_int_equal(gk_lua_to_entity(h->L, 1, NULL).stamp, 0);

    gk_lua_push_entity(h->L, -2, h->hero);
    assert_true(lua_rawequal(h->L, -1, 2));
    assert_int_equal(gk_spawn(h->world, 0, NULL, &spawned), GK_OK);
    gk_lua_push_entity(h->L, 1, spawned);
    lua_setglobal(h->L, "spawned");
    run(h->L, "assert(world:entities()[2] == spawned) spawned:destroy()");
    gk_lua_push_entity(h->L, 1, spawned);
    assert_true(lua_isnil(h->L, -1));
}

static void lua_rules_run_when_c_drives(void **state) {
    host *h = *state;
    assert_int_equal(apply(h, "Dot"), GK_OK);
    assert_int_equal(gk_activate(h->world, h->hero, gk_intern(h->world, "Jab"), NULL, NULL), GK_OK);
    assert_int_equal(gk_update(h->world, 2), GK_OK);
    assert_true(health(h) == 92);
}

static void failing_hooks_leave_the_host_as_it_was(void **state) {
    host *h = *state;
    void *data = NULL;
    for (int i = 0; i < 1000; i++)
        assert_int_equal(apply(h, "Broken"), GK_REFUSED_ERROR);
    assert_int_equal(apply(h, "Endless"), GK_REFUSED_ERROR);
    assert_int_equal(lua_gettop(h->L), 2);
    assert_true(lua_gethook(h->L) == NULL);
    assert_true(lua_getallocf(h->L, &data) == rationed);
    assert_ptr_equal(data, &h->memory);
    assert_int_equal(h->errors, 1001);
    assert_non_null(strstr(h->last_error, "rules.lua:5:"));
}

/* Fails each of Lua's allocations in turn. With no protected call below, an error that crossed a
 * core frame would abort the program. */
static void running_out_of_lua_memory_never_crosses_the_core(void **state) {
    host *h = *state;
    long ration_size = 0;
    skip_unless_the_vm_survives_failure();
    do {
        run(h->L, "hero:destroy() hero = world:spawn(nil, { abilities = { 'Jab' } })\n"
                  "world:_always_replay() collectgarbage() return hero");
        h->hero = gk_lua_check_entity(h->L, -1, NULL);
        lua_settop(h->L, 2);
        set_ration(&h->memory, ration_size++);
        apply(h, "Dot");
        apply(h, "Broken");
        gk_activate(h->world, h->hero, gk_intern(h->world, "Jab"), NULL, NULL);
        assert_int_equal(gk_update(h->world, 3), GK_OK);
        h->memory.left = -1;
        assert_int_equal(gk_current_caller(h->world), GK_CALLER_HOST);
    } while (h->memory.ran_out);
    assert_true(ration_size > 10);
    assert_true(health(h) == 91);
}

#define HOSTED(test) cmocka_unit_test_setup_teardown(test, open_host, close_host)

int main(void) {
    const struct CMUnitTest tests[] = {
        HOSTED(worlds_and_entities_pass_both_ways),
        HOSTED(lua_rules_run_when_c_drives),
        HOSTED(failing_hooks_leave_the_host_as_it_was),
        HOSTED(running_out_of_lua_memory_never_crosses_the_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
