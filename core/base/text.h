/* A string that is built piece by piece. */
#ifndef GK_BASE_TEXT_H
#define GK_BASE_TEXT_H

#include "base/memory.h"

typedef GK_VECTOR(char) gk_text;

void gk_text_add(gk_context *context, gk_text *text, const char *format, ...) GK_FORMAT(3);
/* Adds a value as a designer would write it: 90, 0.25, true, "fire". */
void gk_text_add_value(gk_context *context, gk_text *text, gk_value value);

static inline const char *gk_text_string(const gk_text *text) {
    return text->count ? text->items : "";
}

#endif
