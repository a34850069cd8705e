/* Telling a mirror's listeners what a packet has brought. */
#ifndef GK_REPLICATE_RELAY_H
#define GK_REPLICATE_RELAY_H

#include "replicate/echo.h"
#include "replicate/sight.h"

typedef struct gk_relay {
    gk_world *world;
    gk_sight before, after;
    const gk_news *news;
    gk_echoes *echoes;
    /* Those whose start is in the news, and which have gone already. The caller makes the room. */
    gk_seen_actor *fleeting;
    size_t fleeting_count;
} gk_relay;

/* Posts the news, and then whatever else it takes for the listeners to know the later sight. */
void gk_post_relay(gk_relay *relay);

#endif
