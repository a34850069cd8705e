#include "save/relocate.h"

#include "gameplay/motion.h"
#include "gameplay/shot.h"
#include "state/list.h"
#include "state/missile.h"
#include "state/params.h"
#include "state/pool.h"
#include "values/effect_origin.h"

/* Two points and not their difference, so that the first entity arrives exactly. */
typedef struct relocation {
    gk_point from, to;
} relocation;

static gk_point relocated(gk_world *world, const relocation *move, gk_point point) {
    gk_point way = gk_way_between(move->from, point);
    return gk_checked_point(world,
                            gk_point_of(move->to.x + way.x, move->to.y + way.y, move->to.z + way.z),
                            "a point that has been moved");
}

static void relocate_body(gk_world *world, const relocation *move, gk_index body) {
    gk_body_record *record = gk_edit_body(world, body);
    record->from = relocated(world, move, record->from);
    if (record->glide)
        record->to = relocated(world, move, record->to);
    if (record->missile) {
        gk_missile_record *missile = gk_edit_missile(world, record->missile);
        missile->aim = relocated(world, move, missile->aim);
    }
    gk_show_body(world, body, NULL);
}

static void relocate_origin(gk_world *world, const relocation *move, gk_index effect) {
    gk_point origin;
    if (!gk_kept_origin(world, effect, &origin))
        return;
    gk_blob old = gk_extra_of(world, effect)->captures;
    gk_blob fresh = gk_params_new(
        world, gk_with_origin(world, gk_params_list(world, old), relocated(world, move, origin)));
    gk_blob_free(world, old);
    gk_edit_extra_of(world, effect)->captures = fresh;
}

static void relocate_entity(gk_world *world, const relocation *move, gk_index entity) {
    const gk_entity_record *record = gk_entity_at(world, entity);
    if (gk_body_at(world, record->body)->has_position)
        relocate_body(world, move, record->body);
    if (gk_input_at(world, record->input)->has_point) {
        gk_input_record *input = gk_edit_input(world, record->input);
        input->point = relocated(world, move, input->point);
    }
    GK_EACH (world, GK_CASTS, cast, record->casts) {
        if (!gk_cast_at(world, cast)->has_point)
            continue;
        gk_cast_record *aimed = gk_edit_cast(world, cast);
        aimed->point = relocated(world, move, aimed->point);
    }
    GK_EACH (world, GK_EFFECTS, effect, record->effects)
        relocate_origin(world, move, effect);
    GK_EACH_SHOT (world, shot, entity)
        relocate_origin(world, move, shot);
}

void gk_relocate_arrivals(gk_load *load) {
    gk_world *world = load->world;
    gk_index first = load->imported->slot;
    if (!load->position && !load->offset)
        return;
    relocation move = {{0, 0, 0}, load->position ? *load->position : *load->offset};
    if (load->position && !gk_locate(world, first, &move.from)) {
        gk_put_entity(world, first, gk_checked_point(world, move.to, "the position"), NULL);
        return;
    }
    for (const gk_saved_entity *saved = load->image.entities; saved; saved = saved->next)
        relocate_entity(world, &move, saved->handle.slot);
}
