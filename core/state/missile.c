#include "state/missile.h"

#include "state/clock.h"
#include "state/pool.h"

gk_index gk_missile_new(gk_world *world, gk_index entity, gk_name name) {
    gk_index body = gk_need_body(world, entity), missile = gk_record_new(world, GK_MISSILES);
    gk_missile_record *record = GK_RAW(world, gk_missile_record, GK_MISSILES, missile);
    record->body = body;
    record->name = name;
    gk_edit_body(world, body)->missile = missile;
    gk_edit_body(world, body)->is_missile = true;
    GK_KEEP(world, totals.missiles);
    world->store.totals.missiles++;
    return missile;
}

static void free_cargo(gk_world *world, gk_index missile) {
    for (size_t i = 0; i < gk_cargo_count(gk_missile_at(world, missile)); i++)
        gk_blob_free(world, gk_cargo_at(world, missile, i).values);
    gk_blob_free(world, gk_missile_at(world, missile)->cargo);
}

void gk_missile_free(gk_world *world, gk_index missile) {
    free_cargo(world, missile);
    gk_blob_free(world, gk_missile_at(world, missile)->passed);
    gk_record_free(world, GK_MISSILES, missile);
    GK_KEEP(world, totals.missiles);
    world->store.totals.missiles--;
}

void gk_replace_cargo(gk_world *world, gk_index missile, const gk_cargo *items, size_t count) {
    gk_blob fresh = gk_blob_new(world, items, count * sizeof *items);
    free_cargo(world, missile);
    gk_edit_missile(world, missile)->cargo = fresh;
}

/* They are in rising order. */
static size_t place_among_passed(const gk_world *world, const gk_missile_record *missile,
                                 uint64_t id) {
    const uint64_t *ids = gk_passed_ids(world, missile);
    size_t low = 0, high = missile->passed.size / sizeof id;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool gk_has_passed(const gk_world *world, const gk_missile_record *missile, uint64_t id) {
    size_t place = place_among_passed(world, missile, id);
    return place < missile->passed.size / sizeof id && gk_passed_ids(world, missile)[place] == id;
}

static bool passed_id_before(const void *unused, const void *a, const void *b) {
    (void)unused;
    return *(const uint64_t *)a < *(const uint64_t *)b;
}

void gk_add_passed(gk_world *world, gk_index missile, uint64_t *ids, size_t count) {
    if (!count)
        return;
    GK_SORT(world, ids, count, passed_id_before, NULL);
    const gk_missile_record *record = gk_missile_at(world, missile);
    gk_blob old = record->passed;
    const uint64_t *had = gk_passed_ids(world, record);
    size_t had_count = old.size / sizeof *ids, taken = 0, total = 0;
    uint64_t *all = GK_SCRATCH(world, uint64_t, had_count + count);
    for (size_t i = 0; i < count; i++) {
        while (taken < had_count && had[taken] <= ids[i])
            all[total++] = had[taken++];
        if (!total || all[total - 1] != ids[i])
            all[total++] = ids[i];
    }
    while (taken < had_count)
        all[total++] = had[taken++];
    gk_blob fresh = gk_blob_new(world, all, total * sizeof *ids);
    gk_blob_free(world, old);
    gk_edit_missile(world, missile)->passed = fresh;
}

double gk_glided_by(const gk_world *world, gk_index body, gk_ticks time) {
    const gk_body_record *record = gk_body_at(world, body);
    const gk_timer_record *timer = gk_timer_at(world, record->glide);
    return (double)(gk_clock_at(world, record->entity, time) - timer->deadline + timer->span);
}

double gk_swept_so_far(const gk_world *world, gk_index missile) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    gk_ticks now = world->store.totals.now;
    return record->has_swept
               ? record->swept
               : gk_greater(0, gk_glided_by(world, record->body, now - now % GK_MOTION_STEP));
}

void gk_pin_sweep(gk_world *world, gk_index missile) {
    double swept = gk_swept_so_far(world, missile);
    gk_missile_record *record = gk_edit_missile(world, missile);
    record->swept = swept;
    record->has_swept = true;
}
