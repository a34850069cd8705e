#include "whole/image.h"

#include "whole/bytes.h"

void gk_image_free(gk_context *context, gk_image *image) {
    gk_scratch_free(context, &image->memory);
    GK_VECTOR_FREE(context, image->archetypes);
    GK_VECTOR_FREE(context, image->serials);
    GK_VECTOR_FREE(context, image->missing);
    GK_ZERO(*image);
}

static bool saved_serial_before(const void *unused, const void *a, const void *b) {
    (void)unused;
    return ((const gk_saved_serial *)a)->serial < ((const gk_saved_serial *)b)->serial;
}

static bool saved_archetype_before(const void *unused, const void *a, const void *b) {
    (void)unused;
    return ((const gk_saved_archetype *)a)->name < ((const gk_saved_archetype *)b)->name;
}

size_t gk_image_rank(const gk_image *image, uint64_t serial) {
    size_t low = 0, count = image->serials.count;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (image->serials.items[middle].serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && image->serials.items[low].serial == serial ? low : count;
}

gk_saved_effect *gk_image_effect(const gk_image *image, uint64_t serial) {
    size_t rank = gk_image_rank(image, serial);
    return rank < image->serials.count ? image->serials.items[rank].effect : NULL;
}

const gk_kit *gk_image_kit(const gk_image *image, gk_name archetype) {
    for (size_t low = 0, high = image->archetypes.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const gk_saved_archetype *saved = &image->archetypes.items[middle];
        if (saved->name == archetype)
            return &saved->kit;
        if (saved->name < archetype)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void gk_image_index(gk_world *world, gk_image *image, const char *what) {
    gk_reader in = {&world->context, what, NULL, NULL};
    gk_sort(&world->context, &image->memory, image->archetypes.items, image->archetypes.count,
            sizeof *image->archetypes.items, saved_archetype_before, NULL);
    gk_sort(&world->context, &image->memory, image->serials.items, image->serials.count,
            sizeof *image->serials.items, saved_serial_before, NULL);
    for (size_t i = 1; i < image->serials.count; i++)
        gk_expect(&in, image->serials.items[i - 1].serial != image->serials.items[i].serial,
                  "two things have one serial");
}
