#include "replicate/echo.h"

#include "base/random.h"

/* How much later than predicted the server may come to the same thing. */
#define GK_ECHO_PATIENCE GK_TICKS_PER_SECOND
#define GK_MOST_ECHOES 65536

uint64_t gk_echo_source(const gk_news *news) {
    bool of_effect = news->notice >= GK_ON_EFFECT_APPLIED && news->notice <= GK_ON_EFFECT_REMOVED;
    return of_effect ? news->actor.source : news->source;
}

uint64_t gk_echo_key(const gk_news *news, uint64_t source) {
    uint64_t key = gk_mix_bits((uint64_t)news->notice << 8 | news->detail);
    key = gk_mix_bits(key ^ ((uint64_t)news->name << 32 | news->actor.name));
    return gk_mix_bits(gk_mix_bits(key ^ news->entity) ^ source);
}

static void put_echo_in_bucket(gk_echoes *echoes, gk_echo echo) {
    uint32_t *bucket = &echoes->buckets[echo.key % GK_ECHO_BUCKETS];
    echo.next = *bucket;
    echoes->list.items[echoes->list.count++] = echo;
    *bucket = (uint32_t)echoes->list.count;
}

void gk_echo_add(gk_world *world, gk_echoes *echoes, uint64_t key, uint64_t input) {
    gk_echo echo = {key, input, world->store.totals.now, 0, true, false};
    if (echoes->list.count < GK_MOST_ECHOES &&
        GK_TRY_RESERVE(&world->context, echoes->list, echoes->list.count + 1))
        put_echo_in_bucket(echoes, echo);
}

static gk_echo *oldest_echo(gk_echoes *echoes, uint64_t key, bool unclaimed) {
    gk_echo *oldest = NULL;
    for (uint32_t at = echoes->buckets[key % GK_ECHO_BUCKETS]; at;) {
        gk_echo *echo = &echoes->list.items[at - 1];
        if (echo->key == key && !echo->confirmed && !(unclaimed && echo->claimed))
            oldest = echo;
        at = echo->next;
    }
    return oldest;
}

bool gk_echo_claim(gk_world *world, gk_echoes *echoes, uint64_t key) {
    gk_echo *echo = oldest_echo(echoes, key, true);
    if (echo) {
        echo->claimed = true;
        echo->time = world->store.totals.now;
    }
    return echo != NULL;
}

bool gk_echo_confirm(gk_echoes *echoes, uint64_t key) {
    gk_echo *echo = oldest_echo(echoes, key, false);
    if (echo)
        echo->confirmed = true;
    return echo != NULL;
}

void gk_echoes_renew(gk_echoes *echoes, gk_ticks server_time, uint64_t confirmed_input) {
    size_t count = echoes->list.count;
    echoes->list.count = 0;
    GK_ZERO(echoes->buckets);
    for (size_t i = 0; i < count; i++) {
        gk_echo echo = echoes->list.items[i];
        bool awaited =
            echo.input ? echo.input > confirmed_input : echo.time + GK_ECHO_PATIENCE >= server_time;
        echo.claimed = false;
        if (awaited && !echo.confirmed)
            put_echo_in_bucket(echoes, echo);
    }
}
