/* What a world keeps for saving: its output, and the snapshots, feeds and mirror that refer to it.
 * Those may outlive it, so it tells them when it goes. */
#ifndef GK_SAVE_SAVE_CONTEXT_H
#define GK_SAVE_SAVE_CONTEXT_H

#include "save/encodings.h"
#include "save/hash.h"
#include "save/renumber.h"

typedef struct gk_attachment {
    struct gk_attachment *next, **link;
    gk_world *world; /* NULL once that has been destroyed */
    gk_allocator allocator;
    size_t size;
    /* Frees what it holds of the world's memory, while the world still stands. */
    void (*empty)(struct gk_attachment *attachment);
    /* For a feed: the state has been replaced, or an entity has changed. The second may raise. */
    void (*follow_new_state)(struct gk_attachment *attachment);
    void (*follow_change)(struct gk_attachment *attachment, uint64_t id);
} gk_attachment;

typedef struct gk_save_context {
    gk_buffer output;
    gk_numbering members; /* of the group that is being written */
    gk_scratch report;
    gk_encodings encodings;
    gk_running_hash hash;
    struct gk_notice_log *log; /* the feeds' */
    gk_attachment *snapshots, *feeds, *mirror;
    bool mirroring; /* a packet or an input is being acted on */
} gk_save_context;

/* Made at its first use, so it may raise. */
gk_save_context *gk_save_context_of(gk_world *world);
/* GK_OK if the host itself is calling, and nothing is half done. */
gk_status gk_check_at_rest(gk_world *world, const char *call);
/* The same, and the state may be replaced. */
gk_status gk_check_may_replace(gk_world *world, const char *call);

/* A zeroed struct that starts with a gk_attachment, put on one of the save context's lists. */
void *gk_attach(gk_world *world, gk_attachment **list, size_t size, void (*empty)(gk_attachment *));
/* Empties and frees it. NULL is fine. */
void gk_attachment_free(gk_attachment *attachment);

#endif
