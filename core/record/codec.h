/* A call's arguments as bytes. Each function both writes and reads, so the two cannot drift apart.
 * In writing nothing is changed. Every failure raises. */
#ifndef GK_RECORD_CODEC_H
#define GK_RECORD_CODEC_H

#include "record/format.h"
#include "record/ids.h"
#include "record/key_map.h"
#include "rules/fields.h"
#include "save/bytes.h"

typedef struct gk_codec {
    gk_world *world;
    gk_context *context;
    bool reads;
    gk_writer out;
    gk_byte_reader in;
    gk_scratch *memory;    /* for what is read */
    const gk_id_map *ids;  /* for what is read, and for keys; NULL in a recorder */
    const gk_call *notice; /* that a listener is hearing, or NULL */
    gk_key_map *holders;   /* in writing: a table's stamp -> the entity where it was last found */
    uint64_t last_named;   /* in writing: the id of an entity */
    bool lacks;            /* in reading: it named something that is not there */
    size_t left_out;       /* in reading: items of a list that did */
} gk_codec;

typedef union gk_argument {
    gk_entity e;
    gk_effect f;
    gk_cast c;
    gk_table t;
    gk_value v;
    double d;
    int64_t i;
    uint32_t u;
    const char *s;
    void *o;
    gk_point point;
    gk_spot spot;
    gk_params params;
    gk_modifiers modifiers;
    gk_bytes bytes;
    gk_entities entities;
    gk_any_list list;
    const void *pointer;
    const gk_spawn_options *spawn;
    const gk_clone_options *clone;
    const gk_payload *payload;
    const gk_modifier *modifier;
    const gk_filter *filter;
    const gk_apply_options *apply;
    const gk_activate_options *activate;
    const gk_query *query;
    const gk_launch_options *launch;
    const gk_summon_options *summon;
    const gk_load_options *load;
    const gk_import_options *import;
    const gk_snapshot *snapshot;
} gk_argument;

enum {
    GK_MOST_ARGUMENTS = 5
};

/* inputs.c */

typedef struct gk_input_row {
    const char *name, *letters;
    bool spawns;
} gk_input_row;

const gk_input_row *gk_row_of_input(int input);
gk_status gk_make_input(gk_world *w, int input, const gk_argument *a);

/* codec.c. Outputs and snapshots are left to the caller. */

void gk_code_arguments(gk_codec *codec, const char *letters, gk_argument *arguments);

/* codec_values.c */

uint64_t gk_code_uint(gk_codec *codec, uint64_t number, uint64_t most);
void gk_code_flag(gk_codec *codec, bool *flag);
void gk_code_double(gk_codec *codec, double *number);
void gk_code_bytes(gk_codec *codec, gk_bytes *bytes);
/* It may be NULL. */
void gk_code_text(gk_codec *codec, const char **text);
void gk_code_name(gk_codec *codec, gk_name *name);
/* For a struct of a pointer and a count. Returns the items, which are zeroed if they are to be
 * read.
 */
void *gk_code_list(gk_codec *codec, void *list, size_t item_size, size_t *count);
/* For a pointer that may be NULL, likewise. */
void *gk_code_pointer(gk_codec *codec, void *pointer, size_t size);
void gk_code_value(gk_codec *codec, gk_value *value, int depth);
void gk_code_params(gk_codec *codec, gk_params *params);
void gk_code_values(gk_codec *codec, gk_values *values);
/* What a question is known by. `of` is its subject's. */
uint64_t gk_key_of_text(const char *text);
uint64_t gk_key_of_values(const gk_id_map *ids, uint64_t of, gk_values values);
uint64_t gk_key_of_notice(gk_world *world, const gk_id_map *ids, const gk_call *call);
/* For the hooks of the host's that answer. */
uint64_t gk_key_of_hook(gk_world *world, const gk_id_map *ids, const gk_call *call);

/* codec_handles.c */

void gk_code_id(gk_codec *codec, uint64_t *id);
void gk_code_entity(gk_codec *codec, gk_entity *entity);
void gk_code_effect(gk_codec *codec, gk_effect *effect);
void gk_code_cast(gk_codec *codec, gk_cast *cast);
void gk_code_table(gk_codec *codec, gk_table *table);

#endif
