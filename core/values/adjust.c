#include "values/adjust.h"

#include "state/hook.h"
#include "values/magnitude.h"

gk_value gk_adjusted(gk_world *world, gk_adjust what, gk_value value, const gk_subject *subject) {
    for (size_t i = 0; i < world->program.adjusters[what].count; i++) {
        const gk_adjuster *adjuster = &world->program.adjusters[what].items[i];
        gk_call call;
        gk_call_init(&call, GK_CALL_ADJUST, subject->target);
        call.name = subject->name;
        call.value = value;
        call.subject = subject;
        if (!gk_run_hook_for(world, adjuster->hook, &call, adjuster->title,
                             gk_text_of(world, subject->name), GK_TYPE_NIL, GK_ROUND_NEAREST))
            gk_raise_hook_failure(world);
        value = call.result;
    }
    return value;
}

gk_ticks gk_adjusted_ticks(gk_world *world, gk_adjust what, gk_ticks ticks,
                           const gk_subject *subject) {
    if (ticks == GK_NEVER || world->program.adjusters[what].count == 0)
        return ticks;
    gk_value seconds = gk_adjusted(world, what, gk_number(gk_to_seconds(ticks)), subject);
    return gk_computed_ticks(world, gk_to_number(seconds), gk_text_of(world, subject->name),
                             "the adjusted time");
}
