#include "state/birth.h"

#include "base/random.h"
#include "state/body.h"
#include "state/clock.h"
#include "state/entity_list.h"

/* A step of SplitMix64. */
static uint64_t stir_into_digest(uint64_t digest, uint64_t word) {
    return gk_mix_bits((digest ^ word) + UINT64_C(0x9e3779b97f4a7c15));
}

void gk_give_birth_digest(gk_world *world, gk_index summon) {
    const gk_body_record *body = gk_body_of(world, summon);
    uint64_t digest = body->owner_name ? body->owner_name : body->credit_name;
    /* Packets have no digests, so a mirror makes none. */
    if (!digest || gk_entity_at(world, summon)->name_digest || world->list_predicted)
        return;
    digest = stir_into_digest(digest, (uint64_t)world->store.totals.now);
    /* Ids and the world's time start again in each world, but its owner's time goes on. */
    gk_index owner = gk_roster_living(world, body->owner);
    if (owner)
        digest = stir_into_digest(digest, (uint64_t)gk_entity_at(world, owner)->lead +
                                              (uint64_t)gk_clock_now(world, owner));
    do
        digest = stir_into_digest(digest, gk_entity_at(world, summon)->id) >> 1;
    while (!digest || gk_find_by_digest(world, digest));
    gk_give_digest(world, summon, digest);
}
