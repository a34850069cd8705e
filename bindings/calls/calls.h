/* The one way from the core into Lua: hooks, handlers and scripts. */
#ifndef GKL_CALLS_H
#define GKL_CALLS_H

#include "journal/journal.h"
#include "read/read.h"

/* gateway.c */

/* Returns a count, as a C function does. */
typedef int (*gkl_job_fn)(lua_State *L, gkl_world *world, void *data);

typedef struct gkl_job {
    gkl_job_fn fn;
    void *data;
    bool guarded; /* it runs rule code */
    bool no_traceback;
    const struct gkl_callback *culprit; /* to name when an error has no place, or NULL */
} gkl_job;

/* Runs a job on an idle thread of the world's own, and never raises or yields. On failure the
 * result is gk_fail's. */
gk_status gkl_protect(gkl_world *world, const gkl_job *job);
/* The same, for the binding's own work: unguarded, and with no traceback. */
gk_status gkl_protect_own(gkl_world *world, gkl_job_fn fn, void *data);
/* Calls a callback that returns nothing, if that needs no allocation. */
bool gkl_try_direct_call(gkl_world *world, const struct gkl_callback *callback, const gk_call *call,
                         gk_status *status);
/* Writes where a callback's function is defined. Never raises. */
void gkl_find_callback_place(const struct gkl_callback *callback, char place[GKL_PLACE_SIZE]);
/* Makes the thread for the next level of nesting. */
void gkl_add_call_thread(lua_State *L, gkl_world *world, int depth);

/* callbacks.c: Lua functions as the core's hooks. */

typedef struct gkl_callback {
    gkl_world *world; /* that keeps the function; with shared rules, others call it too */
    struct gkl_callback *next;
    int number;
    bool guarded, hooked;
    bool is_listener, is_named;
    int parameters;
} gkl_callback;

static inline void gkl_push_callback(lua_State *L, const gkl_callback *callback) {
    lua_rawgeti(callback->world->store, GKL_FUNCTIONS, callback->number);
    lua_xmove(callback->world->store, L, 1);
}

/* Keeps the function at an absolute index until gkl_free_callback. */
gkl_callback *gkl_new_callback(lua_State *L, gkl_world *world, int index, bool guarded);
/* Never raises. */
void gkl_free_callback(void *callback);
/* The gk_hook_fn whose context is a gkl_callback. */
gk_status gkl_run_callback(gk_world *core, void *context, gk_call *call);
/* For a reader that takes functions. */
void gkl_make_hook(gkl_reader *reader, int index, gk_hook *hook);

/* arguments.c */

/* Pushes what a callback gets for a call, and returns how many. */
int gkl_push_arguments(lua_State *L, gkl_world *world, const gkl_callback *callback,
                       const gk_call *call);
/* The same, unless that would take memory. It then returns -1, and may have pushed some. */
int gkl_push_ready_arguments(lua_State *L, gkl_world *world, const gkl_callback *callback,
                             const gk_call *call);

/* closing.c */

void gkl_close_variables(gkl_world *world, lua_State *thread);
/* From now on that is done for casts that something else ends. */
void gkl_expect_closing(lua_State *L, gkl_world *world);

/* coroutines.c */

/* Where in its journal a cast that no longer matches its script can be mended from: a loop's head.
 */
typedef struct gkl_mend_point {
    bool found;
    size_t position;
} gkl_mend_point;

/* Handles GK_CALL_SCRIPT. */
gk_status gkl_run_script(gkl_world *world, gk_call *call, bool hooked);
/* Replays a cast on its ability's current script. Only a replay that reaches the wait in progress
 * replaces its coroutine; otherwise gk_error_message says why. With a mend point, the coroutine
 * goes, and the journal is mended from there when the cast wakes. Never raises. */
bool gkl_rebuild_script(gkl_world *world, gk_cast cast, gkl_mend_point *mend_point);
/* Replays a cast as after a restore, and throws that coroutine away. Never raises. */
void gkl_rehearse_script(gkl_world *world, gk_cast cast);
/* Whether its script is waiting, but only in its journal. */
bool gkl_lacks_coroutine(gkl_world *world, gk_cast cast);
/* The cast's waiting coroutine, or NULL. */
lua_State *gkl_find_coroutine(gkl_world *world, gk_cast cast);
void gkl_drop_coroutine(gkl_world *world, gk_cast cast);
void gkl_drop_coroutines(gkl_world *world);

/* release.c */

/* The world's on_release hook. */
gk_status gkl_on_release(gk_world *core, void *context, gk_call *call);

/* Pushes a table that keeps today's entities and their objects alive, for a snapshot to hold.
 * Snapshots share one until an entity comes or goes. */
void gkl_push_kept_entities(lua_State *L, gkl_world *world);
/* Call when the state is back as it was when that table, at an absolute index, was made. */
void gkl_revive_entities(lua_State *L, gkl_world *world, int kept_index);
/* Call after a restore. */
void gkl_after_restore(lua_State *L, gkl_world *world);

#endif
