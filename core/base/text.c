#include "base/text.h"

#include "base/decimal.h"

#include <stdio.h>

void gk_text_add(gk_context *context, gk_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t room = text->capacity - text->count;
    int length = vsnprintf(room ? text->items + text->count : NULL, room, format, arguments);
    va_end(arguments);
    if (length <= 0)
        return;
    if ((size_t)length >= room) {
        if (room)
            text->items[text->count] = '\0';
        GK_RESERVE(context, *text, text->count + (size_t)length + 1);
        va_start(arguments, format);
        (void)vsnprintf(text->items + text->count, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    text->count += (size_t)length;
}

void gk_text_add_value(gk_context *context, gk_text *text, gk_value value) {
    switch (value.type) {
    case GK_TYPE_NUMBER:
        gk_text_add(context, text, "%s", GK_DECIMAL(value.as.number));
        break;
    case GK_TYPE_INTEGER:
        gk_text_add(context, text, "%lld", (long long)value.as.integer);
        break;
    case GK_TYPE_BOOLEAN:
        gk_text_add(context, text, "%s", value.as.boolean ? "true" : "false");
        break;
    case GK_TYPE_STRING:
        gk_text_add(context, text, "\"%.*s\"", (int)value.length, value.as.string);
        break;
    case GK_TYPE_ENTITY:
        gk_text_add(context, text, "entity %llu", (unsigned long long)value.as.entity);
        break;
    case GK_TYPE_TABLE:
    case GK_TYPE_NEW_TABLE:
        gk_text_add(context, text, "a table");
        break;
    case GK_TYPE_NIL:
        gk_text_add(context, text, "nil");
        break;
    }
}
