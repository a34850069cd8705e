/* Landing one change on a base. */
#ifndef GK_GAMEPLAY_HIT_H
#define GK_GAMEPLAY_HIT_H

#include "gameplay/intercept.h"
#include "gameplay/landing.h"
#include "gameplay/pending_effect.h"

/* What one line of a list, or one fx:change, asks for. */
typedef struct gk_pending_hit {
    gk_index attribute;
    gk_value amount; /* in the attribute's type; for a boolean or string, its new base */
    gk_value base;   /* the base that the whole amount leads to, or nil to add it */
    bool carries;    /* a tick's on an integer, whose amount may still have a fraction */
    const gk_hit_extras *extras; /* or NULL */
} gk_pending_hit;

/* Whether a hit, if it is the only one of its application, can move nothing but that attribute. */
bool gk_can_land_alone(gk_world *world, const gk_acting *acting, gk_index attribute);

/* Runs the interceptors, writes the base and records the hit. */
void gk_land(gk_world *world, gk_index effect, gk_pending_hit pending, gk_landing *landing);
/* The same for a change that an interceptor of `first` has asked for. */
void gk_pass_on_hit(gk_world *world, const gk_hit *first, gk_request request, gk_landing *landing,
                    const gk_detour *detour);
/* The same for one that can land alone, with a finite amount of the attribute's type. */
void gk_land_alone(gk_world *world, gk_acting *acting, gk_index attribute,
                   const gk_attribute_rule *rule, gk_value amount);

/* Whether rules react to it: something landed, or was soaked up whole. */
static inline bool gk_hit_is_felt(const gk_hit *hit) {
    return gk_to_number(hit->amount) != 0 ||
           (gk_to_number(hit->absorbed) > 0 && gk_to_number(hit->overkill) == 0);
}

#endif
