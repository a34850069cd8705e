#include "base/sort.h"

typedef struct sort_job {
    size_t size;
    gk_before_fn before;
    const void *context;
    char *spare;
} sort_job;

static void merge_sort(const sort_job *job, char *items, size_t count) {
    if (count < 2)
        return;
    size_t size = job->size;
    char *right = items + count / 2 * size, *end = items + count * size;
    merge_sort(job, items, count / 2);
    merge_sort(job, right, count - count / 2);
    if (!job->before(job->context, right, right - size))
        return;
    char *left = job->spare, *left_end = left + (right - items);
    memcpy(left, items, (size_t)(right - items));
    for (; left < left_end; items += size) {
        char **from = right < end && job->before(job->context, right, left) ? &right : &left;
        memcpy(items, *from, size);
        *from += size;
    }
}

void gk_sort_many(gk_context *context, gk_scratch *scratch, void *items, size_t count, size_t size,
                  gk_before_fn before, const void *before_context) {
    char *bytes = (char *)items;
    size_t ordered = 1;
    while (ordered < count &&
           !before(before_context, bytes + ordered * size, bytes + (ordered - 1) * size))
        ordered++;
    if (ordered >= count)
        return;
    sort_job job = {size, before, before_context,
                    (char *)gk_scratch_take(context, scratch, count / 2, size)};
    merge_sort(&job, bytes, count);
}
