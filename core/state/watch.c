#include "state/watch.h"

/* A size is a power of two: how many times this wide its cubes are. */
#define GK_SMALLEST_CUBE (1.0 / 256)
/* Past any coordinate, so that dropping a fraction rounds down. The half centres the cubes on 0,
 * so that a flat game lies inside one layer of them. */
#define GK_FIRST_CUBE (1125899906842624.0 + 0.5)

static double width_of_cube(int64_t size) {
    return GK_SMALLEST_CUBE * (double)size;
}

/* The world has no tags, so there those signals stand for cubes. The cube at 0, 0, 0 is out of
 * reach, and stands for bodies too large for its size. Two cubes with one key only cost time. */
GK_INLINE uint32_t key_of_cube(int64_t size, int64_t x, int64_t y, int64_t z) {
    uint64_t mixed =
        (uint64_t)x * UINT64_C(0xc13fa9a902a6328f) + (uint64_t)y * UINT64_C(0x91e10da5c79e7b1d) +
        (uint64_t)z * UINT64_C(0x165667b19e3779f9) + (uint64_t)size * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(mixed >> (64 - GK_KEY_BITS));
}

typedef void cube_visitor(gk_world *world, uint32_t key, gk_signalled *signalled);

GK_INLINE void visit_cubes(gk_world *world, const gk_box *box, int64_t size, cube_visitor *visit,
                           gk_signalled *signalled) {
    double per_unit = 1 / width_of_cube(size);
    int64_t low_x = (int64_t)(box->low[0] * per_unit + GK_FIRST_CUBE),
            low_y = (int64_t)(box->low[1] * per_unit + GK_FIRST_CUBE),
            low_z = (int64_t)(box->low[2] * per_unit + GK_FIRST_CUBE),
            high_x = (int64_t)(box->high[0] * per_unit + GK_FIRST_CUBE),
            high_y = (int64_t)(box->high[1] * per_unit + GK_FIRST_CUBE),
            high_z = (int64_t)(box->high[2] * per_unit + GK_FIRST_CUBE);
    if (low_x == high_x && low_y == high_y && low_z == high_z) {
        visit(world, key_of_cube(size, low_x, low_y, low_z), signalled);
        return;
    }
    for (int64_t x = low_x; x <= high_x; x++)
        for (int64_t y = low_y; y <= high_y; y++)
            for (int64_t z = low_z; z <= high_z; z++)
                visit(world, key_of_cube(size, x, y, z), signalled);
}

static void track_cube(gk_world *world, uint32_t key, gk_signalled *unused) {
    (void)unused;
    gk_track(world, 0, GK_SIGNAL_TAG, key);
}

void gk_track_box(gk_world *world, const gk_box *box) {
    double width = gk_greater(box->high[0] - box->low[0],
                              gk_greater(box->high[1] - box->low[1], box->high[2] - box->low[2]));
    int64_t size = 1;
    while (width_of_cube(size) < width)
        size *= width_of_cube(size) * 16 < width ? 16 : 2;
    world->store.totals.watched_sizes |= (uint64_t)size;
    track_cube(world, key_of_cube(size, 0, 0, 0), NULL);
    visit_cubes(world, box, size, track_cube, NULL);
}

gk_signalled gk_start_signalling(gk_world *world, size_t bodies) {
    gk_signalled signalled = {NULL, GK_KEY_BITS};
    size_t count = 1;
    for (; gk_space_is_watched(world) && count < bodies && count < 1U << 24; count *= 2)
        signalled.shift--;
    signalled.keys = GK_SCRATCH(world, uint32_t, count);
    return signalled;
}

static inline void signal_cube(gk_world *world, uint32_t key, gk_signalled *signalled) {
    if (signalled && signalled->keys[key >> signalled->shift] == key + 1)
        return;
    if (signalled)
        signalled->keys[key >> signalled->shift] = key + 1;
    gk_signal(world, 0, GK_SIGNAL_TAG, key);
}

GK_INLINE void signal_ball(gk_world *world, gk_point centre, double radius, int64_t size,
                           gk_signalled *signalled) {
    gk_box box = gk_box_of_ball(centre, radius);
    if (radius > 2 * width_of_cube(size))
        signal_cube(world, key_of_cube(size, 0, 0, 0), signalled);
    else
        visit_cubes(world, &box, size, signal_cube, signalled);
}

static GK_NOINLINE void signal_far_ball(gk_world *world, const gk_point *centre, double radius,
                                        int64_t size, gk_signalled *signalled) {
    signal_ball(world, *centre, radius, size, signalled);
}

void gk_signal_move(gk_world *world, const gk_point *from, const gk_point *to, double radius,
                    gk_signalled *signalled) {
    double step = fabs(to->x - from->x) + fabs(to->y - from->y) + fabs(to->z - from->z);
    for (uint64_t sizes = world->store.totals.watched_sizes; sizes; sizes &= sizes - 1) {
        int64_t size = (int64_t)(sizes & (0 - sizes));
        /* One ball covers both ends of a short step. */
        bool is_short = 8 * step < width_of_cube(size);
        signal_ball(world, *to, is_short ? radius + step : radius, size, signalled);
        if (!is_short)
            signal_far_ball(world, from, radius, size, signalled);
    }
}
