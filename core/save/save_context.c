#include "save/save_context.h"

#include "runtime/dispatch.h"

static void detach_from_world(gk_attachment *attachment) {
    *attachment->link = attachment->next;
    if (attachment->next)
        attachment->next->link = attachment->link;
    attachment->empty(attachment);
    /* It may outlast the count, as it may the world. */
    if (attachment->world->context.bytes_used)
        *attachment->world->context.bytes_used -= attachment->size;
    attachment->world = NULL;
}

static void free_save_context(gk_world *world) {
    gk_save_context *save_context = world->save_context;
    while (save_context->snapshots)
        detach_from_world(save_context->snapshots);
    while (save_context->feeds)
        detach_from_world(save_context->feeds);
    if (save_context->mirror)
        detach_from_world(save_context->mirror);
    gk_encodings_free(world);
    gk_running_hash_free(&world->context, &save_context->hash);
    GK_VECTOR_FREE(&world->context, save_context->output);
    GK_VECTOR_FREE(&world->context, save_context->members.former);
    gk_scratch_free(&world->context, &save_context->report);
    gk_free(&world->context, save_context, sizeof *save_context);
}

gk_save_context *gk_save_context_of(gk_world *world) {
    if (!world->save_context) {
        world->save_context =
            (gk_save_context *)gk_allocate(&world->context, sizeof(gk_save_context));
        world->free_save_context = free_save_context;
    }
    return world->save_context;
}

static void only_settle(gk_world *world, void *unused) {
    (void)world;
    (void)unused;
}

gk_status gk_check_at_rest(gk_world *world, const char *call) {
    gk_status status = gk_check_access(world, GK_TO_DRIVE, call);
    /* A batch that ran out of memory as it ended has left its changes to report. */
    if (status == GK_OK && (world->used.changes || world->used.tag_changes))
        status = gk_dispatch(world, gk_operate(world, only_settle, NULL));
    return status;
}

gk_status gk_check_may_replace(gk_world *world, const char *call) {
    gk_status status = gk_check_at_rest(world, call);
    if (status == GK_OK && world->save_context && world->save_context->mirroring)
        return gk_set_error(&world->context, GK_ERROR_NOT_ALLOWED,
                            "%s is not allowed in a predicted input", call);
    return status;
}

void *gk_attach(gk_world *world, gk_attachment **list, size_t size,
                void (*empty)(gk_attachment *)) {
    gk_attachment *attachment = (gk_attachment *)gk_allocate(&world->context, size);
    attachment->next = *list;
    attachment->link = list;
    attachment->world = world;
    attachment->allocator = world->context.allocator;
    attachment->size = size;
    attachment->empty = empty;
    if (*list)
        (*list)->link = &attachment->next;
    *list = attachment;
    return attachment;
}

void gk_attachment_free(gk_attachment *attachment) {
    if (!attachment)
        return;
    if (attachment->world)
        detach_from_world(attachment);
    gk_allocator allocator = attachment->allocator;
    (void)allocator.resize(allocator.context, attachment, attachment->size, 0);
}
