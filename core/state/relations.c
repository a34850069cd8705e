#include "state/relations.h"

static uint64_t key_of_teams(gk_name team, gk_name other) {
    return team < other ? (uint64_t)team << 32 | other : (uint64_t)other << 32 | team;
}

static uint64_t key_of_pair(const gk_team_pair *pair) {
    return key_of_teams(pair->teams[0], pair->teams[1]);
}

static gk_relation default_relation(gk_name team, gk_name other) {
    return !team || !other ? GK_NEUTRAL : team == other ? GK_ALLY : GK_ENEMY;
}

gk_team_pairs gk_list_relations(const gk_world *world) {
    gk_blob blob = world->store.totals.relations;
    gk_team_pairs pairs = {(const gk_team_pair *)(const void *)gk_arena_bytes(world, blob.offset),
                           blob.size / sizeof(gk_team_pair)};
    return pairs;
}

gk_relation gk_relation_of_teams(const gk_world *world, gk_name team, gk_name other) {
    gk_team_pairs pairs = gk_list_relations(world);
    uint64_t key = key_of_teams(team, other);
    for (size_t low = 0, high = pairs.count; low < high;) {
        const gk_team_pair *middle = &pairs.items[(low + high) / 2];
        if (key_of_pair(middle) == key)
            return (gk_relation)middle->relation;
        if (key_of_pair(middle) < key)
            low = (size_t)(middle - pairs.items) + 1;
        else
            high = (size_t)(middle - pairs.items);
    }
    return default_relation(team, other);
}

gk_relation gk_relation_now(const gk_world *world, gk_index entity, gk_index other) {
    return gk_are_kin(world, entity, other)
               ? GK_ALLY
               : gk_relation_of_teams(world, gk_body_of(world, entity)->team,
                                      gk_body_of(world, other)->team);
}

gk_relation gk_relation_between(gk_world *world, gk_index entity, gk_index other) {
    if (entity == other)
        return GK_ALLY;
    gk_track(world, entity, GK_SIGNAL_PART, GK_PART_TEAM);
    gk_track(world, other, GK_SIGNAL_PART, GK_PART_TEAM);
    gk_track(world, 0, GK_SIGNAL_PART, GK_PART_TEAM);
    return gk_relation_now(world, entity, other);
}

static bool team_pair_before(const void *unused, const void *left, const void *right) {
    (void)unused;
    return key_of_pair((const gk_team_pair *)left) < key_of_pair((const gk_team_pair *)right);
}

static void store_relations(gk_world *world, const gk_team_pair *pairs, size_t count) {
    if (count > GK_MAX_RELATIONS)
        GK_RAISE(world, GK_ERROR_LIMIT, "more than %d pairs of teams have a relation of their own",
                 GK_MAX_RELATIONS);
    GK_KEEP(world, totals.relations);
    gk_blob_free(world, world->store.totals.relations);
    world->store.totals.relations = gk_blob_new(world, pairs, count * sizeof *pairs);
    gk_note_change(world, 0);
    gk_signal(world, 0, GK_SIGNAL_PART, GK_PART_TEAM);
}

void gk_replace_relations(gk_world *world, gk_team_pair *pairs, size_t count) {
    size_t kept = 0;
    GK_SORT(world, pairs, count, team_pair_before, NULL);
    for (size_t i = 0; i < count; i++) {
        bool is_last = i + 1 == count || key_of_pair(&pairs[i]) != key_of_pair(&pairs[i + 1]);
        if (is_last && pairs[i].relation != default_relation(pairs[i].teams[0], pairs[i].teams[1]))
            pairs[kept++] = pairs[i];
    }
    if (kept || world->store.totals.relations.size)
        store_relations(world, pairs, kept);
}

void gk_relate_teams(gk_world *world, gk_name team, gk_name other, gk_relation relation) {
    if (gk_relation_of_teams(world, team, other) == relation)
        return;
    gk_team_pairs old = gk_list_relations(world);
    gk_team_pair *pairs = GK_SCRATCH(world, gk_team_pair, old.count + 1);
    gk_team_pair added = {{team, other}, (uint32_t)relation};
    memcpy(pairs, old.items, old.count * sizeof *pairs);
    pairs[old.count] = added;
    gk_replace_relations(world, pairs, old.count + 1);
}
