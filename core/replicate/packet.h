/* Reading a feed's packet. Every failure raises. */
#ifndef GK_REPLICATE_PACKET_H
#define GK_REPLICATE_PACKET_H

#include "replicate/news.h"
#include "replicate/view.h"
#include "save/load.h"

/* Start from zero, and end with gk_packet_free. */
typedef struct gk_packet {
    uint64_t number, baseline, confirmed, digest;
    gk_reader rest;
    gk_view view;
    gk_buffer work;
    gk_news *news, **end_of_news; /* in the load's image */
    size_t news_count;
} gk_packet;

/* Checks the envelope and reads the numbers. */
void gk_open_packet(gk_packet *packet, gk_context *context, gk_bytes bytes);
/* Makes its view, and decodes that into the load's image. News is left out if it came in a packet
 * that the history has had. */
void gk_decode_packet(gk_packet *packet, const gk_history *history, gk_load *load);
void gk_packet_free(gk_packet *packet, gk_context *context);

#endif
