/* The rules that have no name: declared tags, redirects, adjusts and listeners. */
#include "rules/addition.h"
#include "rules/link_parts.h"

static const gk_linker *about_clause(gk_addition *addition, const gk_clause *clause,
                                     const char *what, const char *name) {
    return gk_addition_about(addition, gk_addition_title(addition, clause->where, what, name));
}

static void declare_clause_tags(gk_addition *addition, const gk_clause *clause) {
    const gk_linker *linker = about_clause(addition, clause, "tags", NULL);
    for (size_t i = 0; i < clause->tags.count; i++) {
        gk_name tag = gk_link_raw_tag(linker, clause->tags.items[i]);
        for (; tag; tag = gk_names_parent(linker->names, tag))
            gk_addition_symbol(addition, tag)->declared = true;
        addition->mistakes.program->declares_tags = true;
    }
}

/* Definitions that were linked while any tag would do must now keep to the list. */
static void check_earlier_tags(gk_addition *addition, const gk_clause *clause) {
    const gk_program *program = addition->linker.program;
    size_t count = program->undeclared_tags.count;
    if (addition->before.declares_tags || !program->declares_tags || count == 0)
        return;
    const gk_linker *linker = about_clause(addition, clause, "tags", NULL);
    gk_name *tags = GK_TAKE(linker->context, &addition->mistakes.work, gk_name, count);
    memcpy(tags, program->undeclared_tags.items, count * sizeof *tags);
    count = gk_drop_repeats(linker, tags, count);
    for (size_t i = 0; i < count; i++) {
        const gk_symbol *symbol = gk_program_symbol(program, tags[i]);
        if (!symbol || !symbol->declared)
            gk_mistake(linker, GK_ERROR_RULES, "the rules already use \"%s\"; declare it too",
                       gk_names_text(linker->names, tags[i]));
    }
}

static gk_name redirect_of(const gk_program *program, gk_name tag) {
    const gk_symbol *symbol = gk_program_symbol(program, tag);
    return symbol ? symbol->redirect : 0;
}

/* Where a tag's redirects end. It shortens the way for next time, so that chains stay cheap. */
static gk_name follow_redirects(gk_addition *addition, gk_name tag) {
    const gk_program *program = addition->linker.program;
    gk_name end = tag;
    while (redirect_of(program, end))
        end = redirect_of(program, end);
    while (tag != end) {
        gk_name next = redirect_of(program, tag);
        gk_addition_symbol(addition, tag)->redirect = end;
        tag = next;
    }
    return end;
}

static void record_redirect(gk_addition *addition, const gk_clause *clause) {
    const gk_linker *linker = about_clause(addition, clause, "redirect", clause->old_tag);
    gk_name old_tag = gk_link_raw_tag(linker, clause->old_tag);
    gk_name new_tag = gk_link_raw_tag(linker, clause->new_tag);
    if (!old_tag || !new_tag ||
        gk_mistake_if(linker, addition->before.symbols.count > 0,
                      "cannot be added to running rules; put it in the rules and reload them"))
        return;
    gk_name end = follow_redirects(addition, new_tag);
    if (!redirect_of(linker->program, old_tag) && end == old_tag)
        gk_mistake(linker, GK_ERROR_CYCLE,
                   "is in a cycle, since \"%s\" leads back to it; remove one redirect",
                   clause->new_tag);
    else if (!redirect_of(linker->program, old_tag))
        gk_addition_symbol(addition, old_tag)->redirect = end;
    else if (follow_redirects(addition, old_tag) != end)
        gk_mistake(linker, GK_ERROR_RULES, "already leads to \"%s\"; keep one redirect",
                   gk_names_text(linker->names, redirect_of(linker->program, old_tag)));
}

static void finish_redirect(gk_addition *addition, const gk_clause *clause) {
    gk_name old_tag = gk_names_find(addition->linker.names, clause->old_tag);
    if (redirect_of(addition->linker.program, old_tag))
        gk_link_tag(about_clause(addition, clause, "redirect", clause->old_tag),
                    follow_redirects(addition, old_tag));
}

/* Returns the last clause of the kind, or NULL. */
static const gk_clause *link_clauses(gk_addition *addition, gk_clause_kind kind,
                                     void (*link)(gk_addition *, const gk_clause *)) {
    const gk_clause *last = NULL;
    for (size_t i = 0; i < addition->rules->clauses.count; i++) {
        if (addition->rules->clauses.items[i].kind == kind) {
            last = &addition->rules->clauses.items[i];
            link(addition, last);
        }
    }
    return last;
}

void gk_link_tag_clauses(gk_addition *addition) {
    const gk_clause *declaration = link_clauses(addition, GK_CLAUSE_TAGS, declare_clause_tags);
    if (declaration)
        check_earlier_tags(addition, declaration);
    link_clauses(addition, GK_CLAUSE_REDIRECT, record_redirect);
    link_clauses(addition, GK_CLAUSE_REDIRECT, finish_redirect);
}

static void link_adjust_clause(gk_addition *addition, const gk_clause *clause) {
    static const char *const words[GK_ADJUST_COUNT] = {"cooldown", "cost", "duration"};
    bool known = (unsigned)clause->adjusts < GK_ADJUST_COUNT;
    const gk_linker *linker =
        about_clause(addition, clause, "adjust", known ? words[clause->adjusts] : NULL);
    gk_adjuster adjuster = {clause->listener.hook, addition->mistakes.title};
    gk_mistake_if(linker, !adjuster.hook.fn, "needs a function");
    if (gk_check_choice(linker, "gk_adjust", (int)clause->adjusts, GK_ADJUST_DURATION))
        *GK_PUSH(linker->context, addition->mistakes.program->adjusters[clause->adjusts]) =
            adjuster;
}

static void link_listener_clause(gk_addition *addition, const gk_clause *clause) {
    const gk_listener *given = &clause->listener;
    const gk_linker *linker = about_clause(addition, clause, "listener", NULL);
    gk_mistake_if(linker, !given->hook.fn, "needs a function");
    gk_mistake_if(linker, given->entity.stamp || given->release,
                  "takes no entity or release in rules; use gk_listen");
    gk_rule_listener listener = {
        given->notice, gk_link_listener_name(linker, given->notice, given->name), given->hook};
    *GK_PUSH(linker->context, addition->mistakes.program->listeners) = listener;
}

void gk_link_hook_clauses(gk_addition *addition) {
    link_clauses(addition, GK_CLAUSE_ADJUST, link_adjust_clause);
    link_clauses(addition, GK_CLAUSE_LISTENER, link_listener_clause);
}
