#include "harness.h"

#include "gasket_lua.h"
#include "replicate/packet.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

static lua_State *L; /* its first slot holds the targets */
static gk_context context;
static gk_buffer sealed;
static gk_view first_view;

static void call_or_abort(int arguments) {
    if (lua_pcall(L, arguments, 1, 0) != 0) {
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
        abort();
    }
}

static void read_first_packet(void *bytes) {
    gk_packet packet = {0};
    gk_open_packet(&packet, &context, *(gk_bytes *)bytes);
    (void)gk_read_changes(&packet, &first_view);
    gk_accept_packet(&packet, &first_view);
    gk_packet_free(&packet, &context, &first_view);
}

static void start(void) {
    if (L)
        return;
    gk_context_init(&context, NULL);
    L = luaL_newstate();
    luaL_openlibs(L);
    luaL_loadstring(L, "package.preload.gasket = ... "
                       "package.path = './?.lua' "
                       "return require 'tests.fuzz.targets'");
    lua_pushcfunction(L, luaopen_gasket);
    call_or_abort(1);
    lua_getfield(L, 1, "first_packet");
    gk_bytes bytes;
    bytes.data = lua_tolstring(L, -1, &bytes.size);
    if (gk_protect(&context, read_first_packet, &bytes) != GK_OK)
        abort();
    lua_settop(L, 1);
}

typedef struct sealing {
    gk_envelope kind;
    gk_bytes input;
    gk_packet packet;
} sealing;

/* A packet also carries a digest of the view that it leads to, as the last word of its head. */
static void seal(void *argument) {
    sealing *job = argument;
    gk_writer out = {&context, &sealed};
    gk_begin_envelope(&out, job->kind);
    gk_put_raw(&out, job->input.data, job->input.size);
    gk_bytes bytes = gk_seal_envelope(&out);
    if (job->kind != GK_ENVELOPE_PACKET)
        return;
    gk_open_packet(&job->packet, &context, bytes);
    uint64_t digest = gk_read_changes(&job->packet, &first_view);
    size_t checksum_at = sealed.count - 8;
    sealed.count = (size_t)(job->packet.rest.at - sealed.items) - 8;
    gk_put_word(&out, digest);
    sealed.count = checksum_at;
    gk_seal_envelope(&out);
}

static void push_sealed(gk_envelope kind, const uint8_t *input, size_t size) {
    sealing job = {.kind = kind, .input = {input, size}};
    /* A packet that is too broken to have a view goes on as it is. */
    (void)gk_protect(&context, seal, &job);
    gk_packet_free(&job.packet, &context, &first_view);
    lua_pushlstring(L, (const char *)sealed.items, sealed.count);
}

bool run_target(const char *target, const uint8_t *input, size_t size) {
    start();
    lua_getfield(L, 1, target);
    if (strcmp(target, "save") == 0)
        push_sealed(GK_ENVELOPE_SAVE, input, size);
    else if (strcmp(target, "record") == 0)
        push_sealed(GK_ENVELOPE_RECORD, input, size);
    else if (strcmp(target, "group") == 0)
        push_sealed(GK_ENVELOPE_GROUP, input, size);
    else if (strcmp(target, "packet") == 0)
        push_sealed(GK_ENVELOPE_PACKET, input, size);
    else
        lua_pushlstring(L, (const char *)input, size);
    call_or_abort(1);
    bool accepted = lua_toboolean(L, -1);
    lua_settop(L, 1);
    return accepted;
}

static void (*on_line)(unsigned line);

static void line_hook(lua_State *thread, lua_Debug *place) {
    lua_getinfo(thread, "S", place);
    on_line((unsigned)(place->currentline + 251 * place->linedefined +
                       7919 * (place->lastlinedefined + (int)strlen(place->short_src))));
}

void watch_lua_lines(void (*reached)(unsigned line)) {
    start();
    on_line = reached;
    lua_sethook(L, line_hook, LUA_MASKLINE, 0);
}
