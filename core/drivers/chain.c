#include "drivers/chain.h"

#include "state/queue.h"

const char *gk_posting_word(int kind) {
    static const char *const words[] = {"attribute",
                                        "tag",
                                        "spawned",
                                        "destroyed",
                                        "hit",
                                        "effect_applied",
                                        "effect_ticked",
                                        "effect_stacked",
                                        "effect_removed",
                                        "effect_refused",
                                        "ability_activated",
                                        "ability_ended",
                                        "ability_refused",
                                        "event",
                                        "cue",
                                        "error",
                                        "cast",
                                        "trigger",
                                        "overflow",
                                        "block"};
    return words[kind];
}

static void describe_links(gk_world *world, uint32_t place) {
    const gk_posting *posting = &world->queue.items[place - 1];
    if (posting->cause)
        describe_links(world, posting->cause);
    gk_text_add(&world->context, &world->text, "\n  %s", gk_posting_word(posting->kind));
    if (posting->name)
        gk_text_add(&world->context, &world->text, " \"%s\"", gk_text_of(world, posting->name));
    if (posting->kind == GK_ON_HIT)
        gk_text_add(&world->context, &world->text, " by \"%s\"",
                    gk_text_of(world, world->hits.items[posting->hit - 1].hit.effect_name));
    if (posting->entity.stamp)
        gk_text_add(&world->context, &world->text, " on entity %llu",
                    (unsigned long long)gk_entity_at(world, posting->entity.slot)->id);
    if (posting->poster)
        gk_text_add(&world->context, &world->text, ", from %s", posting->poster);
}

static void post_chain_error(void *context) {
    gk_world *world = (gk_world *)context;
    world->text.count = 0;
    describe_links(world, world->delivering);
    if (world->handler_title)
        gk_text_add(&world->context, &world->text, "\n  refused for %s", world->handler_title);
    if (world->chain_changes > GK_MAX_CHAIN_CHANGES)
        gk_set_error(&world->context, GK_ERROR_CHAIN,
                     "a chain of handlers made more than %d changes, and was cut:%s",
                     GK_MAX_CHAIN_CHANGES, gk_text_string(&world->text));
    else
        gk_set_error(&world->context, GK_ERROR_CHAIN,
                     "a chain of handlers went more than %d deep, and was cut:%s",
                     GK_MAX_CHAIN_DEPTH, gk_text_string(&world->text));
    gk_post_error(world);
}

gk_status gk_chain_allow_change(gk_world *world) {
    if (!world->chain_cut) {
        if (world->queue.items[world->delivering - 1].depth <= GK_MAX_CHAIN_DEPTH &&
            ++world->chain_changes <= GK_MAX_CHAIN_CHANGES)
            return GK_OK;
        world->chain_cut = true;
        world->ran_dry |= gk_protect(&world->context, post_chain_error, world) != GK_OK;
    }
    return gk_set_error(&world->context, GK_ERROR_CHAIN, "%s", gk_status_text(GK_ERROR_CHAIN));
}
