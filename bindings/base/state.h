/* What the bindings keep for a Lua state, for a world and in a handle. */
#ifndef GKL_STATE_H
#define GKL_STATE_H

#include "base/compat.h"

/* The kinds of userdata. The first three are cached by slot, in the order of their store tables. */
typedef enum gkl_type {
    GKL_ENTITY,
    GKL_EFFECT,
    GKL_CAST,
    GKL_WORLD,
    GKL_PARAMS,
    GKL_TABLE,
    GKL_SUBSCRIPTION,
    GKL_SNAPSHOT,
    GKL_FEED,
    GKL_MIRROR,
    GKL_PROGRAM,
    GKL_BOOKMARK,
    GKL_TYPE_COUNT
} gkl_type;

typedef struct gkl_class {
    const char *name;
    const void *identity;   /* of the metatable */
    int metatable, methods; /* registry references */
} gkl_class;

/* What a Lua state's worlds share. */
typedef struct gkl_module {
    gkl_class classes[GKL_TYPE_COUNT];
    int printable; /* registry reference to the metatable of tables that print as text */
    const void *printable_identity;
    int stored; /* the same for empty tables that have been copied into params */
    const void *stored_identity;
    int jit_off, getinfo;       /* registry references to LuaJIT's own, or 0 */
    const void *pcall, *xpcall; /* the identities of Lua's own */
    bool is_luajit;             /* where one debug hook covers every thread */
    int do_nothing;             /* registry reference to a function, for gkl_reclaim_thread */
    bool ran_elsewhere;         /* on LuaJIT, since gkl_reclaim_thread */
    lua_CFunction dispatch;     /* behind every method, whose name is its second upvalue */
    struct gkl_frame *frame;    /* the innermost call into Lua, or NULL */
    struct gkl_run *run;        /* the cast whose calls are being journaled, or NULL */
    void (*record_error)(lua_State *L, struct gkl_run *run); /* in the call that is open */
    /* See frames/threads.c. */
    lua_State *thread; /* one that may call, in `fiber`, with no more checks; or NULL */
    bool (*follow_thread)(lua_State *L, struct gkl_module *module); /* false for a stray script */
    int script_threads;       /* registry reference to a weak set */
    int fiber_id;             /* the same to Tarantool's fiber.id, or 0 */
    int64_t fiber;            /* whose `frame` and `run` are */
    struct gkl_frame *parked; /* the innermost frames of the other fibers */
    int parked_hooks;         /* those of their frames that a debug hook counts */

    bool interrupted; /* on LuaJIT, Ctrl-C has landed in rule code */
    /* The worlds' own memory: now, as the collector was last told, and after it last ran whole. */
    size_t core_bytes, core_bytes_told, core_bytes_kept;
    int open_calls; /* between gkl_begin and gkl_end */

    bool uses_hooks; /* a debugger has been seen, or a function that only a hook can count */
    int gethook, hook_function; /* registry references to debug.gethook, or 0, and to its answer */
    lua_Hook host_hook;
    int host_hook_mask, host_hook_count;

    bool in_c_locale;
    void *c_locale, *host_locale;
    int host_locale_scope; /* on Windows */
} gkl_module;

/* Every userdata starts with this, and its uservalue keeps its world alive. */
typedef struct gkl_handle {
    struct gkl_world *world;
    union {
        gk_entity entity;
        gk_effect effect;
        gk_cast cast;
        gk_table table;
        gk_subscription subscription;
    } as;
    uint64_t id; /* of an entity or a cast */
} gkl_handle;

/* A world's Lua values sit on the stack of a thread that never runs, where C can reach them
 * without allocating and without the registry, which would keep the world alive. */
typedef enum gkl_stored {
    GKL_ENTITIES = 1, /* slot -> handle, and likewise the next two */
    GKL_EFFECTS,
    GKL_CASTS,
    GKL_NAMES,           /* the strings of the name cache */
    GKL_FUNCTIONS,       /* callback number -> function */
    GKL_CALLBACKS,       /* callback number -> its gkl_callback */
    GKL_SCRIPTS,         /* ability's name -> its activate function */
    GKL_COROUTINES,      /* cast slot -> its waiting coroutine, or a boolean */
    GKL_IDLE_COROUTINES, /* coroutines to use again */
    GKL_CALL_THREADS,
    GKL_PRIVATE,
    GKL_DISPLACED,     /* weak: handles that a rollback may revive */
    GKL_ENDED,         /* weak: id -> entity that has ended */
    GKL_TABLES,        /* weak: stamp -> table in params */
    GKL_SEALED,        /* weak keys: table that rule files may not write -> true, or the message */
    GKL_MAKERS,        /* weak keys: table -> the stamp of the cast whose script made it */
    GKL_SCRIPT_STATES, /* weak keys: coroutine -> what casts/scripts.lua keeps for it */
    GKL_OWNERS,        /* weak both ways: object -> its entity */
    GKL_BOUND,         /* weak both ways: function of shared rules -> what the host got for it */
    GKL_RUNTIME,       /* what rule files know as `_gk` */
    GKL_USERVALUE,     /* the uservalue that handles share */
    GKL_TAGGED,        /* the metatable of hits and adjust subjects */
    GKL_KEPT_ENTITIES, /* from here on they start as nil */
    GKL_WORLD_PARAMS,
    GKL_ERROR_HANDLER, /* these two are for calls/gateway.c */
    GKL_JOB_RUNNER,
    GKL_PENDING,
    GKL_FORMER_THREAD, /* the one that a replay is to replace */
    GKL_STARTING,      /* the coroutine being started or rebuilt */
    GKL_REVIVED,       /* stand-ins for what a replay finds ended */
    GKL_STAGED,        /* what an install is working on */
    GKL_QUESTIONS, /* in a preview: the host's functions that may be called, as a set, or true */
    GKL_SKIPPED,   /* those that were not, as a list and as a set */
    GKL_RESULT,    /* the string that the last hook returned */
    GKL_MOVES,     /* room for the moves of move_all */
    GKL_FLOATS,    /* table -> its keys that hold floats, during a journaled call */
    GKL_STORED_COUNT = GKL_FLOATS
} gkl_stored;

enum {
    GKL_NAME_CACHE_SIZE = 256,
    GKL_MAX_NESTING = 100, /* hooks inside one another */
    GKL_MAX_IDLE_COROUTINES = 64
};

typedef struct gkl_world {
    gkl_handle handle;
    gk_world *core; /* NULL once collected */
    gkl_module *module;
    lua_State *store;
    int64_t budget; /* 0 for no watchdog */
    int loading, batches;
    int parked_frames; /* of a fiber that sleeps in the middle of a call */
    bool always_replay;
    bool closes_scripts; /* one may have `<close>` variables */
    bool binds_fields;   /* an attribute has had a `get`, so a read may run Lua */
    bool is_taped;       /* it has been recorded, or is a replay: see lua/gasket/outside */
    gk_player *player;   /* of a replay */
    bool rewindable;     /* a snapshot has been taken */

    struct gkl_stand_in *stand_in; /* NULL unless it shares rules; see frames/sharing.c */

    const struct gkl_run *running; /* its innermost script, also while that calls out */
    lua_State *predicting;         /* the thread that waits for an input's results */
    gkl_handle *pending;           /* see gkl_expect_handle */
    gkl_type pending_type;
    struct gkl_callback *rule_callbacks, *free_callbacks;
    int callback_count, idle_coroutines;

    const struct gkl_job *job;
    int depth;
    lua_State *call_threads[GKL_MAX_NESTING + 1];
    struct {
        const void *identity;
        gk_name name;
    } names[GKL_NAME_CACHE_SIZE];
} gkl_world;

/* What shared rule files know as `world`. Its handle points at the world whose code is running, and
 * otherwise at itself, which passes for a closed one. */
typedef struct gkl_stand_in {
    gkl_world nowhere;
    gkl_world *home;    /* the world that loads the rules */
    gkl_handle *params; /* what top-level code got as world.params, or NULL */
} gkl_stand_in;

/* Where the name cache keeps a Lua string. */
static inline size_t gkl_name_line(const void *identity) {
    uintptr_t address = (uintptr_t)identity;
    return ((address >> 4) ^ (address >> 12)) % GKL_NAME_CACHE_SIZE;
}

/* 0 if it is not cached. The cache holds on to its strings, so an address keeps its meaning. */
static inline gk_name gkl_name_at(const gkl_world *world, const void *identity) {
    size_t line = gkl_name_line(identity);
    return world->names[line].identity == identity ? world->names[line].name : 0;
}

static inline void gkl_push_stored(lua_State *L, gkl_world *world, gkl_stored what) {
    lua_pushvalue(world->store, (int)what);
    lua_xmove(world->store, L, 1);
}

/* Pops a value into the store. */
static inline void gkl_store(lua_State *L, gkl_world *world, gkl_stored what) {
    lua_xmove(L, world->store, 1);
    lua_replace(world->store, (int)what);
}

static inline void gkl_clear_stored(gkl_world *world, gkl_stored what) {
    lua_pushnil(world->store);
    lua_replace(world->store, (int)what);
}

/* The items of GKL_RUNTIME that rule files' code reads all the time. */
enum {
    GKL_RUNTIME_STEPS = 1,
    GKL_RUNTIME_CAST
};

static inline void gkl_push_runtime_field(lua_State *L, gkl_world *world, const char *name) {
    gkl_push_stored(L, world, GKL_RUNTIME);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

static inline void gkl_push_world(lua_State *L, gkl_world *world) {
    lua_rawgeti(world->store, GKL_USERVALUE, 1);
    lua_xmove(world->store, L, 1);
}

#endif
