/* An engine that owns its lua_State. Lua makes the world and plays a rogue; C plays a golem in the
 * same world, logs the hits, runs the clock, and has the rules reloaded in mid-fight.
 *
 *   c-host [folder of game.lua]
 */
#include <gasket_lua.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

enum {
    FRAMES_PER_SECOND = 60,
    RELOAD_FRAME = 150,
    LAST_FRAME = 7 * FRAMES_PER_SECOND
};

/* What stays on the Lua stack during play, which also keeps the world alive. */
enum {
    FOLDER = 1,
    GAME,
    WORLD
};

static int engine_log(lua_State *L) {
    printf("        %s\n", luaL_checkstring(L, 1));
    return 0;
}

static int engine_play_sound(lua_State *L) {
    printf("        *%s*\n", luaL_checkstring(L, 1));
    return 0;
}

static gk_status log_hit(gk_world *world, void *context, gk_call *call) {
    (void)context;
    gk_entity_info target;
    gk_status status = gk_describe_entity(world, call->hit->target, &target);
    if (status == GK_OK)
        printf("%5.2f s %s takes %g from %s\n", gk_time(world), target.name,
               -gk_to_number(call->hit->amount), gk_name_text(world, call->hit->effect_name));
    return status;
}

/* A refusal, such as a cooldown, is part of the game. Anything else is a mistake. */
static void check(lua_State *L, gk_world *world, gk_status status) {
    if (status != GK_OK && !gk_is_refusal(status))
        luaL_error(L, "%s", gk_error_message(world));
}

static void register_gasket(lua_State *L) {
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "preload");
    lua_pushcfunction(L, luaopen_gasket);
    lua_setfield(L, -2, "gasket");
    lua_pop(L, 2);
}

/* Runs game.lua, and leaves its table and its world on the stack. */
static void load_game(lua_State *L) {
    const char *path = lua_pushfstring(L, "%s/game.lua", lua_tostring(L, FOLDER));
    if (luaL_loadfile(L, path) != 0)
        lua_error(L);
    lua_remove(L, -2);

    lua_newtable(L);
    lua_pushcfunction(L, engine_log);
    lua_setfield(L, -2, "log");
    lua_pushcfunction(L, engine_play_sound);
    lua_setfield(L, -2, "play_sound");
    lua_pushvalue(L, FOLDER);
    lua_call(L, 2, 1);
    lua_getfield(L, GAME, "world");
}

static void print_health(lua_State *L, gk_world *world, const char *name) {
    double health = 0;
    gk_entity entity = gk_entity_by_name(world, name);
    check(L, world, gk_get_number(world, entity, gk_intern(world, "health"), &health));
    printf("%s has %g health\n", name, health);
}

static int play(lua_State *L) {
    register_gasket(L);
    load_game(L);
    gk_world *world = gk_lua_check_world(L, WORLD);

    gk_listener listener = {.notice = GK_ON_HIT, .hook = {log_hit, NULL}};
    check(L, world, gk_listen(world, &listener, NULL));

    gk_entity golem;
    gk_spawn_options spawn = {.name = "golem"};
    check(L, world, gk_spawn(world, gk_intern(world, "Golem"), &spawn, &golem));

    lua_getfield(L, GAME, "rogue");
    gk_activate_options at_rogue = {.target = gk_lua_check_entity(L, -1, NULL)};
    lua_pop(L, 1);
    gk_name slam = gk_intern(world, "Slam");

    for (int frame = 0; frame < LAST_FRAME; frame++) {
        if (frame == RELOAD_FRAME) {
            lua_getfield(L, GAME, "rebalance");
            lua_pushinteger(L, 12);
            lua_call(L, 1, 0);
        }
        lua_getfield(L, GAME, "think");
        gk_lua_push_entity(L, WORLD, golem);
        lua_call(L, 1, 0);

        check(L, world, gk_activate(world, golem, slam, &at_rogue, NULL));
        check(L, world, gk_update(world, 1.0 / FRAMES_PER_SECOND));
    }
    print_health(L, world, "rogue");
    print_health(L, world, "golem");
    return 0;
}

int main(int argc, char **argv) {
    lua_State *L = luaL_newstate();
    if (!L)
        return 1;
    luaL_openlibs(L);
    lua_pushcfunction(L, play);
    lua_pushstring(L, argc > 1 ? argv[1] : "examples/c-host");
    int failed = lua_pcall(L, 1, 0, 0) != 0;
    if (failed)
        fprintf(stderr, "c-host: %s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed;
}
