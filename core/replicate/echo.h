/* What a mirror's listeners have heard ahead of the server. Each such notice comes again, from
 * every replay and at last from the server itself, and must not be heard again. */
#ifndef GK_REPLICATE_ECHO_H
#define GK_REPLICATE_ECHO_H

#include "replicate/news.h"

#define GK_ECHO_BUCKETS 1024

typedef struct gk_echo {
    uint64_t key;
    uint64_t input; /* that caused it at once, or 0 */
    gk_ticks time;
    uint32_t next; /* 1 + an older one in its bucket */
    bool claimed;  /* it has come since the last packet */
    bool confirmed;
} gk_echo;

/* Zeroed, it is empty. */
typedef struct gk_echoes {
    GK_VECTOR(gk_echo) list;
    uint32_t buckets[GK_ECHO_BUCKETS];
} gk_echoes;

/* What makes two notices the same. `source` stands for theirs, which a client may not know. */
uint64_t gk_echo_key(const gk_news *news, uint64_t source);
/* The entity that the key counts as a notice's source. */
uint64_t gk_echo_source(const gk_news *news);

/* Without the memory for it, the notice is only heard twice. */
void gk_echo_add(gk_world *world, gk_echoes *echoes, uint64_t key, uint64_t input);
/* For a notice that the mirror's own world has come to: whether it was heard before. */
bool gk_echo_claim(gk_world *world, gk_echoes *echoes, uint64_t key);
/* The same for one from the server, after which it will not come again. */
bool gk_echo_confirm(gk_echoes *echoes, uint64_t key);
/* Before a replay: forgets what is confirmed or was mispredicted, and lets the rest be claimed. */
void gk_echoes_renew(gk_echoes *echoes, gk_ticks server_time, uint64_t confirmed_input);

#endif
