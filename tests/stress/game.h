/* A game that is played at random, by the host and by its own handlers. */
#ifndef STRESS_GAME_H
#define STRESS_GAME_H

/* Before the scene, whose global `world` the private headers would shadow. */
#include "gameplay/grant.h"
#include "state/collect.h"
#include "state/handle.h"
#include "state/list.h"
#include "state/timer.h"
#include "values/node.h"
#include "values/read_value.h"

#include "support/scene.h"

enum {
    PLAYERS = 5,
    KEPT = 8
};

typedef struct game {
    gk_world *world;
    uint64_t dice;
    int version; /* of the rules */
    gk_entity players[PLAYERS];
    gk_effect effects[KEPT];
    gk_cast casts[KEPT];
    gk_entity missile; /* the last that was launched */
    gk_snapshot *snapshot;
    bool small_steps;   /* it passes time a sixtieth of a second at once */
    size_t moves;       /* by the host and by handlers */
    size_t mischief;    /* moves that handlers may still make in this turn */
    size_t dry_reports; /* times that running out of memory was reported */
    size_t allocations, live_bytes;
    size_t fail_from, fail_until; /* the allocations to refuse, by number */
} game;

/* Each list ends with NULL. */
extern const char *const ATTRIBUTES[], *const EFFECTS[], *const ABILITIES[], *const TAGS[];

/* False if the world or its rules could not be made. Close it either way. */
bool open_game(game *g, uint64_t seed);
void close_game(game *g);
gk_allocator allocator_of(game *g);
gk_status load_version(game *g, int version);

/* A number from the environment, such as GASKET_STRESS_SEEDS. */
unsigned long setting(const char *name, unsigned long usual);
uint64_t state_hash(gk_world *of);

size_t roll(game *g, size_t count);
/* Counts a status that says memory ran out, and returns it. */
gk_status noted(game *g, gk_status status);
/* A call that a handler may make too. */
gk_status make_move(game *g);
/* One of those, which writes to params or a table in them. */
gk_status move_params(game *g, gk_entity player);
/* Another, which moves an entity or changes sides. */
gk_status move_body(game *g, gk_entity player);
gk_point anywhere(game *g);
/* Abilities with a range and an area, and an aura with one. */
void add_areas(gk_rules *set, gk_hook handler, int version);
void check_aura_members(gk_world *checked, gk_index effect);
gk_status count_enemies_near(gk_world *in, void *context, gk_call *call);
/* A move that launches, stops or summons something. */
gk_status move_missile(game *g, gk_entity player);
void add_missiles(gk_rules *set, game *g, int version);
void add_spells(gk_rules *set, gk_hook handler, int version);
void check_missile(gk_world *checked, gk_index entity);
/* Time, a batch, or a call on the whole state. */
gk_status make_host_move(game *g);

void check_invariants(gk_world *checked);
void check_changes_were_noted(gk_world *checked);

#endif
