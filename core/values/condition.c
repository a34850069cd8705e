#include "values/condition.h"

#include "values/tag.h"

gk_verdict gk_judge(gk_world *world, const gk_gate *gate, gk_index entity, gk_index effect,
                    const char *title, const char *field) {
    if (!gate->hook.fn)
        return gk_entity_passes(world, entity, gate->test) ? GK_YES : GK_NO;
    if (!entity)
        return GK_NO;
    gk_call call;
    gk_call_init(&call, GK_CALL_CONDITION, gk_entity_handle(world, entity));
    call.effect = gk_effect_handle(world, effect);
    call.name = gate->name;
    call.params = gate->params;
    if (!gk_run_hook(world, gate->hook, &call, title, field))
        return GK_FAILED;
    return gk_is_true(call.result) ? GK_YES : GK_NO;
}

bool gk_holds(gk_world *world, const gk_gate *gate, gk_index entity, gk_index effect,
              const char *title, const char *field) {
    gk_verdict verdict = gk_judge(world, gate, entity, effect, title, field);
    if (verdict == GK_FAILED)
        gk_raise_hook_failure(world);
    return verdict == GK_YES;
}
