/* From a base and its modifiers to a value, before bounds. */
#ifndef GK_VALUES_FORMULA_H
#define GK_VALUES_FORMULA_H

#include "values/contribution.h"
#include "values/stage.h"

/* The archetype's or the attribute's calculator, or an absent hook. */
gk_hook gk_calculator_of(const gk_world *world, gk_index attribute);

/* `base` goes in as the value of its `from`, if it has one. A failure is recorded and returned. */
gk_status gk_derive(gk_world *world, gk_index attribute, gk_tags context, gk_value *base);

/* `value` goes in as the base and comes out in the attribute's type. A failure is recorded and
 * returned: GK_ERROR_HOOK for a calculator's, or else the arithmetic's. */
gk_status gk_fold(gk_world *world, gk_index attribute, gk_tags context, gk_value *value);
/* The same with only the modifiers up to a stage, and with no rounding. */
gk_status gk_fold_up_to(gk_world *world, gk_index attribute, gk_tags context, int32_t last_stage,
                        gk_value *value);

/* Gathers the stage that starts at a place in a list, and returns where the next does. */
size_t gk_gather_stage(gk_contribution_list list, size_t at, gk_stage *stage);
/* Runs the stages of a list, and notes each one's result if `results` has room for one an item.
 * False if an integer overflowed. */
bool gk_run_stages(gk_contribution_list list, gk_value *value, gk_stage_result *results,
                   size_t *result_count);

#endif
