/* What each kind of hook, handler and listener is given. */
#include "calls/calls.h"

/* A signature has a letter for each argument; gkl_push_argument says what they mean. */
static const char *gkl_notice_signature(const gkl_callback *callback, const gk_call *call) {
    switch (call->notice) {
    case GK_ON_ATTRIBUTE:
        return callback->is_listener ? "envoh" : "evoh";
    case GK_ON_TAG:
        return "env";
    case GK_ON_SPAWNED:
        return "e";
    case GK_ON_DESTROYED:
        return call->value.type == GK_TYPE_NIL ? "e" : "ev";
    case GK_ON_HIT:
        return "h";
    case GK_ON_EFFECT_REMOVED:
        return "fr";
    case GK_ON_ABILITY_ACTIVATED:
        return "c";
    case GK_ON_ABILITY_ENDED:
        return "cr";
    case GK_ON_EFFECT_REFUSED:
    case GK_ON_ABILITY_REFUSED:
        return "ens";
    case GK_ON_EVENT:
        return "enp";
    case GK_ON_CUE:
        return "enu";
    case GK_ON_ERROR:
        return "m";
    default:
        return "f";
    }
}

static const char *gkl_signature(const gkl_callback *callback, const gk_call *call) {
    switch (call->kind) {
    case GK_CALL_NOTICE:
        return gkl_notice_signature(callback, call);
    case GK_CALL_DERIVE:
    case GK_CALL_GET:
        return "e";
    case GK_CALL_CALCULATE:
        return "vle";
    case GK_CALL_BEFORE_CHANGE:
        return "evo";
    case GK_CALL_SET:
        return "ev";
    case GK_CALL_CONDITION:
        return callback->is_named ? "efa" : "ef";
    case GK_CALL_INTERCEPT:
        return "fvh";
    case GK_CALL_ADJUST:
        return "vj";
    case GK_CALL_CAN_ACTIVATE:
        return "eta1";
    case GK_CALL_SIGHT:
        return "12et";
    case GK_CALL_MISSILE_HIT:
        return "et";
    case GK_CALL_MISSILE_END:
        return "er";
    case GK_CALL_DEALT:
        return "fh";
    case GK_CALL_BLOCK:
        return "fnb";
    case GK_CALL_EVENT:
        return "fp";
    default:
        return "f";
    }
}

static void gkl_push_cue(lua_State *L, gkl_world *world, const gk_call *call) {
    static const char *const phases[] = {"added", "fired", "changed", "ended"};
    gkl_push_payload(L, world, call->payload, call->name);
    lua_pushstring(L, phases[call->phase]);
    lua_setfield(L, -2, "phase");
    gkl_push_effect(L, world, call->effect);
    lua_setfield(L, -2, "effect");
    gkl_push_cast(L, world, call->cast);
    lua_setfield(L, -2, "cast");
}

static void gkl_push_argument(lua_State *L, gkl_world *world, const gk_call *call, char letter) {
    switch (letter) {
    case '1':
    case '2':
        gkl_push_point(L, call->points ? &call->points[letter - '1'] : NULL);
        break;
    case 'e':
        gkl_push_entity(L, world, call->entity);
        break;
    case 't':
        gkl_push_entity(L, world, call->target);
        break;
    case 'f':
        gkl_push_effect(L, world, call->effect);
        break;
    case 'c':
        gkl_push_cast(L, world, call->cast);
        break;
    case 'n':
        gkl_push_name(L, world, call->name);
        break;
    case 'v':
        gkl_push_value(L, world, call->value);
        break;
    case 'o':
        gkl_push_value(L, world, call->old_value);
        break;
    case 'h':
        gkl_push_hit(L, world, call->hit);
        break;
    case 'p':
        gkl_push_payload(L, world, call->payload, call->name);
        break;
    case 'b': {
        gkl_push_payload(L, world, call->payload, 0);
        gkl_push_level(L, gk_to_number(call->value));
        lua_setfield(L, -2, "level");
        gk_tags tags = ((const gk_blocked *)(const void *)call->payload)->tags;
        gkl_push_names(L, world, tags.items, tags.count);
        lua_setfield(L, -2, "tags");
        break;
    }
    case 'u':
        gkl_push_cue(L, world, call);
        break;
    case 'j':
        gkl_push_subject(L, world, call->subject);
        break;
    case 'l':
        gkl_push_contributions(L, world, call->contributions);
        break;
    case 'a':
        gkl_push_params(L, world, call->params);
        break;
    case 'r':
        lua_pushstring(L, gk_end_name(call->end));
        break;
    case 's':
        lua_pushstring(L, gk_status_name(call->status));
        break;
    default:
        lua_pushstring(L, call->message);
    }
}

/* Arguments that the function has no parameter for are left out: a hit is costly to make. */
int gkl_push_arguments(lua_State *L, gkl_world *world, const gkl_callback *callback,
                       const gk_call *call) {
    const char *signature = gkl_signature(callback, call);
    int count = 0;
    while (signature[count] && count < callback->parameters)
        gkl_push_argument(L, world, call, signature[count++]);
    return count;
}

static bool gkl_push_if_ready(lua_State *L, gkl_world *world, const gk_call *call, char letter) {
    if (letter == 'f')
        return gkl_push_cached(L, world, GKL_EFFECT, call->effect.slot, call->effect.stamp);
    if (letter == 'e')
        return gk_entity_id(world->core, call->entity) &&
               gkl_push_cached(L, world, GKL_ENTITY, call->entity.slot, call->entity.stamp);
    gk_value value = letter == 'v' ? call->value : call->old_value;
    if (value.type == GK_TYPE_NUMBER)
        lua_pushnumber(L, (lua_Number)value.as.number);
    else if (value.type == GK_TYPE_INTEGER)
        gkl_push_integer(L, value.as.integer);
    return value.type == GK_TYPE_NUMBER || value.type == GK_TYPE_INTEGER;
}

int gkl_push_ready_arguments(lua_State *L, gkl_world *world, const gkl_callback *callback,
                             const gk_call *call) {
    const char *signature = gkl_signature(callback, call);
    int count = 0;
    for (; signature[count] && count < callback->parameters; count++) {
        char letter = signature[count];
        if (letter != 'f' && letter != 'e' && letter != 'v' && letter != 'o')
            return -1;
    }
    for (int i = 0; i < count; i++)
        if (!gkl_push_if_ready(L, world, call, signature[i]))
            return -1;
    return count;
}
