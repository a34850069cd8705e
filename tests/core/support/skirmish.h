/* A small seeded fight in the scene's world, for the tests of saving and replication. */
#ifndef TESTS_SKIRMISH_H
#define TESTS_SKIRMISH_H

#include "support/scene.h"

/* Gives a world the fight's rules. */
void teach_skirmish(gk_world *pupil);
/* Loads them into the scene's world, and spawns "red" and "blue". */
void start_skirmish(void);
/* Each step is chosen by the world's own generator. */
void play_skirmish(int steps);
uint64_t hash_of(gk_world *hashed);
/* A copy that outlasts the world's next output. Free its data. */
gk_bytes copy_of(gk_bytes bytes);
gk_bytes save_of(gk_world *saved);

#endif
