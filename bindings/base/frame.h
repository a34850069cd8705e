/* What is running: a call into Lua, and the script that it may be. */
#ifndef GKL_FRAME_H
#define GKL_FRAME_H

#include "base/state.h"

enum {
    GKL_PLACE_SIZE = LUA_IDSIZE + 24,
    GKL_LEVELS_SEARCHED = 200
};
/* Why the code in a frame may not go on, whatever catches its errors. */
typedef enum gkl_stop {
    GKL_RUNNING,
    GKL_STOP_BUDGET,
    GKL_STOP_MEMORY,
    GKL_STOP_MISUSE,
    GKL_STOP_ENDED,
    GKL_STOP_MISMATCH,
    GKL_STOP_MENDED /* in part, so that mending starts again */
} gkl_stop;

/* One call into Lua. Nothing between gkl_enter_frame and gkl_leave_frame may raise. */
typedef struct gkl_frame {
    struct gkl_frame *outer;
    struct gkl_run *outer_run;
    gkl_world *world;
    gkl_world *outer_world; /* of its world's stand-in */
    lua_State *thread, *outer_thread;
    int64_t fiber;
    int64_t budget; /* 0 when unguarded */
    int64_t spent, allowed, outer_steps;
    int64_t grown, memory_seen, longest; /* bytes */
    int hook_step;                       /* 0 unless a debug hook counts its instructions */
    bool outer_in_c_locale;
    bool hit_lacks_source; /* it is an interceptor, and whoever dealt the hit is gone */
    gkl_stop stop;
    char place[GKL_PLACE_SIZE]; /* where it was stopped */
    const char *cause;          /* of a misuse or a mismatch */
    struct {
        struct gkl_frame *next;
        struct gkl_run *run;
        gkl_world *world; /* of the stand-in */
        int64_t steps;
        bool in_c_locale;
    } parked; /* what it had when its fiber gave way to another */
} gkl_frame;

typedef enum gkl_waiting {
    GKL_NO_WAIT,
    GKL_WAITS_FOR_TIME,
    GKL_WAITS_FOR_RESULT
} gkl_waiting;

/* One stretch of a script, from its start or a wake to its next wait. */
typedef struct gkl_run {
    gkl_frame frame;
    gk_cast cast;
    bool replaying;
    bool goes_on; /* a replay that plays on where its journal ends */
    bool mends;   /* it is still fitting the entries from `mends_from` to an edited script */
    size_t mends_from;
    gkl_waiting opening; /* what the call that is being opened is */
    size_t cursor;       /* in the journal, when replaying */
    int64_t waits;       /* differs after each wait: the cast's step, or below 0 in a replay */
    bool calling;        /* a call is open, and its entry not yet written */
    uint32_t call;
    uint64_t floats; /* a bit for each stack index that holds one of the open call's floats */
    bool noted_floats, revived_any; /* GKL_FLOATS and GKL_REVIVED are this call's and this run's */
    bool is_trial;                  /* values are being counted, and not written */
    size_t values_tried;
    bool waiting, paused; /* it has yielded; and that was in a call, not in a wait */
    int batches;
} gkl_run;

/* The run whose journal takes this world's calls, or NULL. */
static inline gkl_run *gkl_current_run(const gkl_world *world) {
    gkl_run *run = world->module->run;
    return run && run->frame.world == world ? run : NULL;
}

/* Whether the host itself is calling, outside any batch or load. */
static inline bool gkl_is_idle(const gkl_world *world) {
    return gk_current_caller(world->core) == GK_CALLER_HOST && !world->loading && !world->batches &&
           !gkl_current_run(world) && !world->parked_frames;
}

/* Tells rule files' code whose script is running, if any. */
static inline void gkl_announce_run(gkl_world *world, const gkl_run *run) {
    if (run)
        gkl_push_integer(world->store, run->cast.stamp);
    else
        lua_pushboolean(world->store, 0);
    lua_rawseti(world->store, GKL_RUNTIME, GKL_RUNTIME_CAST);
}

#endif
