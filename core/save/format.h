/* The numbers of the save format, which docs/save-format.md describes. None may ever change.
 * A reader skips a section that it does not know if the tag is odd, and refuses it if even. */
#ifndef GK_SAVE_FORMAT_H
#define GK_SAVE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

/* Ids and serials stay exact in a double. */
#define GK_MAX_SERIAL ((UINT64_C(1) << 53) - 1)

/* The parts of an entity, in the order written: the name, the struct that a section is read into,
 * and the section. Each is in part_<name>.c, which part.h describes. */
/* clang-format off */
#define GK_ENTITY_PARTS(X) \
    X(attributes, gk_saved_attribute, GK_SECTION_ATTRIBUTE, 10) \
    X(tags, gk_saved_tag, GK_SECTION_TAG, 12) \
    X(grants, gk_saved_grant, GK_SECTION_GRANT, 14) \
    X(ledger, gk_saved_entry, GK_SECTION_LEDGER, 16) \
    X(effects, gk_saved_effect, GK_SECTION_EFFECT, 18) \
    X(casts, gk_saved_cast, GK_SECTION_CAST, 20) \
    X(input, gk_saved_input, GK_SECTION_INPUT, 122) \
    X(shots, gk_saved_shot, GK_SECTION_SHOT, 96) \
    X(body, gk_saved_body, GK_SECTION_BODY, 140) \
    X(origin, gk_saved_origin, GK_SECTION_ORIGIN, 150) \
    X(missile, gk_saved_missile, GK_SECTION_MISSILE, 152) \
    X(params, gk_saved_params, GK_SECTION_PARAMS, 42)
#define GK_PART_SECTION(part, item, section, number) section = (number),

typedef enum gk_section {
    GK_SECTION_WORLD = 2,
    GK_SECTION_RANDOM = 4,
    GK_SECTION_ARCHETYPE = 6,
    GK_SECTION_ENTITY = 8,

    GK_ENTITY_PARTS(GK_PART_SECTION)

    GK_SECTION_RATIO = 22,
    GK_SECTION_BEFORE_CHANGE = 24,
    GK_SECTION_TIMER = 26,
    GK_SECTION_TICK = 28,
    GK_SECTION_AURA = 30,
    GK_SECTION_AMOUNT = 32,
    GK_SECTION_READ = 34,
    GK_SECTION_WHEN = 36,
    GK_SECTION_CONDITION = 38,
    GK_SECTION_CONTEXT = 40,
    GK_SECTION_CAPTURES = 44,
    GK_SECTION_TAGS = 46,
    GK_SECTION_KEY = 48,
    GK_SECTION_ABILITY = 50,
    GK_SECTION_HOLD = 52,
    GK_SECTION_AWAITED_EVENT = 54,
    GK_SECTION_JOURNAL = 56,

    GK_SECTION_PACKET = 58,
    GK_SECTION_CHANGED = 60,
    GK_SECTION_GONE = 62,
    GK_SECTION_NOTICE = 64,

    GK_SECTION_SETUP = 66,
    GK_SECTION_FIRST_LEVEL = 68,
    GK_SECTION_OWN_LEVEL = 70,
    GK_SECTION_SOURCE_NAME = 72,

    GK_SECTION_PARTIAL = 100,
    GK_SECTION_WITHHELD = 102,
    GK_SECTION_IS_COOLDOWN = 103,
    GK_SECTION_SCRIPT_PRIVACY = 104,
    GK_SECTION_HELD_ON = 106,

    GK_SECTION_ABSORB = 74,
    GK_SECTION_REMAINDER = 76,
    GK_SECTION_DESTROYED_SOURCE = 78,
    GK_SECTION_HIT = 80,
    GK_SECTION_USES = 82,
    GK_SECTION_STACK_OF = 88,

    GK_SECTION_AWAITED = 120,
    GK_SECTION_QUEUED = 124,
    GK_SECTION_GRANT_KEYS = 126,

    GK_SECTION_TIME_SCALE = 110,
    GK_SECTION_LEAD = 111,
    GK_SECTION_CLOCK = 112,
    GK_SECTION_READ_STAGE = 114,
    GK_SECTION_READ_FIXED = 130,
    GK_SECTION_READ_SCALE = 132,
    GK_SECTION_READ_OFFSET = 134,

    GK_SECTION_ABILITY_VALUE = 170,
    GK_SECTION_ABILITY_TAGS = 172,
    GK_SECTION_RECHARGE = 174,
    GK_SECTION_KEPT_MODIFIERS = 176,

    GK_SECTION_FACING = 142,
    GK_SECTION_TEAM = 144,
    GK_SECTION_RADIUS = 146,
    GK_SECTION_GLIDE = 148,
    GK_SECTION_CARGO = 154,
    GK_SECTION_PASSED = 156,
    GK_SECTION_BIRTH = 157,
    GK_SECTION_CREDIT = 158,
    GK_SECTION_CREDIT_NAME = 159,
    GK_SECTION_RELATIONS = 160,
    GK_SECTION_LEADER = 162,
    GK_SECTION_OUTSIDE_HOLD = 164,

    GK_SECTION_POINT = 180,

    GK_SECTION_TABLE = 90,
    GK_SECTION_WORLD_PARAMS = 92,
    GK_SECTION_PARAM_NAMES = 94,

    GK_SECTION_DURATION = 98
} gk_section;
/* clang-format on */

enum {
    GK_SAVED_DEFAULT_BASE = 1, /* of an attribute */

    GK_SAVED_DIRECT = 1, /* of a grant */
    GK_SAVED_STARTED = 2,
    GK_SAVED_RUNNING = 4,
    GK_SAVED_PAID = 8,
    GK_SAVED_UNSTARTED = 16,
    GK_SAVED_INTERRUPTED = 32,

    GK_SAVED_ACTIVE = 1, /* of an effect */
    GK_SAVED_COOLDOWN = 2,
    GK_SAVED_HELD = 4,
    GK_SAVED_TIMES_EACH_STACK = 8,
    GK_SAVED_INNATE = 16,
    GK_SAVED_PREPARED = 32,

    GK_SAVED_POSITION = 1, /* of a body */
    GK_SAVED_OWN_TEAM = 2,
    GK_SAVED_OWN_RADIUS = 4,
    GK_SAVED_BARE = 8,

    GK_SAVED_SECRET = 1, /* of a script's privacy */
    GK_SAVED_WITHHELD = 2,

    GK_SAVED_COMMITTED = 1, /* of a cast */
    GK_SAVED_UNREPLAYABLE = 2,
    GK_SAVED_FOLLOWS_TAG = 4,
    GK_SAVED_RETURNED = 8,
    GK_SAVED_SET_UP = 16,
    GK_SAVED_CASTING = 32,
    GK_SAVED_FREE = 64
};

static inline unsigned gk_flag_if(bool condition, unsigned flag) {
    return condition ? flag : 0;
}

#endif
