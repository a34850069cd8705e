/* Making and freeing records. */
#ifndef GK_STATE_POOL_H
#define GK_STATE_POOL_H

#include "state/undo.h"

/* A zeroed record. The pool may move. */
gk_index gk_record_new(gk_world *world, gk_pool_id id);
void gk_record_free(gk_world *world, gk_pool_id id, gk_index index);

/* Grows a pool into new memory, and keeps the old readable until gk_drop_retired. */
void gk_pool_grow_beside(gk_world *world, gk_pool *pool, size_t count);
void gk_drop_retired(gk_world *world);

static inline bool gk_pool_has_room(const gk_pool *pool) {
    return pool->free || pool->count < pool->capacity;
}

/* The same with no undo, for a pool that has room. `size` is the pool's record_size. */
GK_INLINE gk_index gk_pool_take(gk_pool *pool, size_t size) {
    gk_index index = pool->free;
    if (index) {
        memcpy(&pool->free, pool->bytes + index * size, sizeof index);
        memset(pool->bytes + index * size, 0, sizeof index);
    } else {
        index = pool->count++;
        gk_clear(pool->bytes + index * size, size);
    }
    return index;
}

GK_INLINE void gk_pool_give(gk_pool *pool, size_t size, gk_index index) {
    gk_clear(pool->bytes + index * size, size);
    memcpy(pool->bytes + index * size, &pool->free, sizeof index);
    pool->free = index;
}

/* The effect's extra record for writing, made if it has none. */
gk_effect_extra *gk_edit_extra_of(gk_world *world, gk_index effect);

#endif
