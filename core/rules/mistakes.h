/* Reporting what is wrong with a definition or an argument. */
#ifndef GK_RULES_MISTAKES_H
#define GK_RULES_MISTAKES_H

#include "rules/link.h"

/* What linking a whole rule set keeps between definitions. */
typedef struct gk_mistakes {
    gk_text lines;
    const char *title, *field; /* what is being linked; `field` may be NULL */
    size_t suggestion_effort;
    gk_program *program; /* the one being built */
    gk_scratch work;     /* memory that the program does not keep */
} gk_mistakes;

/* Raises with `status` for a call's argument. For a rule set it adds a line and returns, and the
 * caller goes on with something harmless in place of what was wrong. */
void gk_mistake(const gk_linker *linker, gk_status status, const char *format, ...) GK_FORMAT(3);
/* Reports the message as it is when `wrong`, which it returns. */
bool gk_mistake_if(const gk_linker *linker, bool wrong, const char *message);
/* Names the field that the next mistakes are in, or none with NULL. Returns the linker. */
const gk_linker *gk_in_field(const gk_linker *linker, const char *field);
/* Whether `value` is a member of an enumeration that runs from 0 to `last`. */
bool gk_check_choice(const gk_linker *linker, const char *type, int value, int last);
/* The count of a list, or 0 if its items are missing. */
size_t gk_checked_count(const gk_linker *linker, const void *items, size_t count);
#define GK_CHECKED_COUNT(linker, list)                                                             \
    gk_checked_count(linker, (const void *)(list).items, (list).count)

void gk_mistake_unknown(const gk_linker *linker, gk_kind kind, const char *name);
void gk_mistake_undeclared(const gk_linker *linker, const char *tag);

/* Memory for the linker's own use while it works. */
static inline gk_scratch *gk_link_workspace(const gk_linker *linker) {
    return linker->mistakes ? &linker->mistakes->work : linker->memory;
}

#endif
