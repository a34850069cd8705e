/* gasket.exe: runs share/gasket/start.lua from the prefix that it is in. A plain lua.exe would lose
   the letters of a path that its code page lacks; this program's manifest makes that page UTF-8. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

static lua_State *running;
static UINT input_page, output_page;

static void raise_interrupt(lua_State *L, lua_Debug *where) {
    (void)where;
    lua_sethook(L, NULL, 0, 0);
    luaL_error(L, "interrupted!");
}

/* The command expects Ctrl-C as the error that Lua's own interpreter makes of it. A second one
   ends the process. */
static BOOL WINAPI on_console_event(DWORD event) {
    static LONG presses;
    if (event != CTRL_C_EVENT || InterlockedIncrement(&presses) > 1)
        return FALSE;
    lua_sethook(running, raise_interrupt, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
    return TRUE;
}

static void restore_console(void) {
    (void)fflush(NULL);
    SetConsoleCP(input_page);
    SetConsoleOutputCP(output_page);
}

/* Gives a stream the bytes that it has on other systems, and lets a console show their colours. */
static void prepare_stream(FILE *stream, DWORD name) {
    DWORD mode;
    (void)_setmode(_fileno(stream), _O_BINARY);
    if (GetConsoleMode(GetStdHandle(name), &mode))
        SetConsoleMode(GetStdHandle(name), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static void prepare_console(void) {
    input_page = GetConsoleCP();
    output_page = GetConsoleOutputCP();
    (void)atexit(restore_console);
    SetConsoleCP(CP_UTF8);
    SetConsoleOutputCP(CP_UTF8);
    prepare_stream(stdout, STD_OUTPUT_HANDLE);
    prepare_stream(stderr, STD_ERROR_HANDLE);
    /* Windows holds it back when it goes to a file or a pipe. */
    (void)setvbuf(stderr, NULL, _IONBF, 0);
}

static const char *push_start_path(lua_State *L) {
    char path[4 * MAX_PATH];
    DWORD length = GetModuleFileNameA(NULL, path, sizeof path);
    for (int steps = 0; length > 0 && steps < 2;) /* bin\gasket.exe */
        steps += path[--length] == '\\';
    path[length] = '\0';
    return lua_pushfstring(L, "%s/share/gasket/start.lua", luaL_gsub(L, path, "\\", "/"));
}

int main(int count, char **arguments) {
    lua_State *L = running = luaL_newstate();
    if (!L)
        return EXIT_FAILURE;
    prepare_console();
    SetConsoleCtrlHandler(on_console_event, TRUE);
    luaL_openlibs(L);
    lua_newtable(L);
    for (int index = 0; index < count; index++) {
        lua_pushstring(L, arguments[index]);
        lua_rawseti(L, -2, index);
    }
    lua_setglobal(L, "arg");
    const char *start = push_start_path(L);
    if (!luaL_dofile(L, start))
        return EXIT_SUCCESS;
    (void)fprintf(stderr, "gasket: %s\n", lua_tostring(L, -1));
    return EXIT_FAILURE;
}
