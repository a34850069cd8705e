/* What each part_ file provides, and what they share. GK_ENTITY_PARTS in format.h lists them. */
#ifndef GK_SAVE_PART_H
#define GK_SAVE_PART_H

#include "save/build.h"
#include "save/decode.h"
#include "save/encode.h"
#include "save/migrate.h"
#include "state/handle.h"
#include "state/list.h"
#include "state/params.h"
#include "state/timer.h"

typedef struct gk_entity_encoder {
    const gk_encoder *base;
    const gk_writer *out;
    gk_world *world;
    const gk_viewer *viewer;
    gk_index entity;
    uint64_t run; /* on the entity's clock since the anchor that was written */
} gk_entity_encoder;

/* Each is done for all of an entity's parts, under the new rules, before the next. */
typedef enum gk_reload_stage {
    GK_RELOAD_NAMES, /* follow renames and redirects, and drop what names nothing */
    GK_RELOAD_VALUES
} gk_reload_stage;

/* encode: writes the part's sections, for a save, an export, a packet or the hash. It asks the
 *   viewer what a client may see.
 * decode: reads one section into an item that starts with its `next`. NULL leaves it out.
 * load: makes and migrates state from the list of those items. It is called at each stage.
 * clear: on a mirror, takes the part away so that a packet's can be loaded. `saved` is NULL for an
 *   entity that is leaving, which listeners may yet read. The last part is cleared first.
 * reload: carries live state over to new rules. It is called at each stage. */
#define GK_PART_FUNCTIONS(part, item, section, number)                                             \
    void gk_encode_##part##_part(const gk_entity_encoder *encoder);                                \
    struct item *gk_decode_##part##_part(gk_decoder *decoder, gk_byte_reader *in);                 \
    void gk_load_##part##_part(const gk_builder *builder, gk_saved_entity *saved,                  \
                               gk_load_stage stage);                                               \
    void gk_clear_##part##_part(const gk_builder *builder, gk_index entity,                        \
                                gk_saved_entity *saved);                                           \
    void gk_reload_##part##_part(gk_world *world, gk_reload *reload, gk_index entity,              \
                                 gk_reload_stage stage);
GK_ENTITY_PARTS(GK_PART_FUNCTIONS)

/* Appends to a list through the address of its last `next`, unless the item is NULL. */
#define GK_APPEND(end, item) ((*(end) = (item)) != NULL ? (void)((end) = &(*(end))->next) : (void)0)

/* pieces.c */
/* 0 for one that is gone, or is not being written. */
uint64_t gk_written_id(const gk_entity_encoder *encoder, gk_index entity);
/* The same for an id that is kept even once its entity is gone. */
uint64_t gk_party_to_write(const gk_entity_encoder *encoder, uint64_t id);
/* For a source that is not written. A client imports nothing, and must not learn who it is. */
void gk_encode_source_name(const gk_entity_encoder *encoder, uint64_t source, uint64_t digest);
uint64_t gk_decode_id(gk_decoder *decoder, gk_byte_reader *in);
/* Ids mean nothing across an import, but names do. */
gk_entity gk_built_source(const gk_builder *builder, uint64_t id, uint64_t name);
uint64_t gk_decode_any_serial(gk_decoder *decoder, gk_byte_reader *in);
/* Serials rise within each of an entity's lists. */
uint64_t gk_decode_serial(gk_decoder *decoder, gk_byte_reader *in, uint64_t *previous);
void gk_note_serial(gk_decoder *decoder, uint64_t serial, gk_saved_effect *effect);
uint64_t gk_built_serial(const gk_builder *builder, uint64_t serial);
void gk_expect_built(const gk_builder *builder, bool sound, const char *fault);
/* Sets the encoder's `run` for the timers on it, and returns the anchor that was written. */
gk_ticks gk_encode_clock(gk_entity_encoder *encoder, const gk_clock *clock);
gk_saved_clock gk_decode_clock(const gk_decoder *decoder, gk_byte_reader *in);
gk_clock gk_built_clock(const gk_builder *builder, gk_saved_clock saved);
void gk_encode_timer(const gk_entity_encoder *encoder, gk_section tag, gk_index timer);
gk_saved_timer *gk_decode_timer(gk_decoder *decoder, gk_byte_reader *in, gk_ticks shortest);
gk_index gk_build_timer(const gk_builder *builder, const gk_saved_timer *saved, gk_index entity,
                        gk_timer_kind kind, gk_index owner, uint64_t serial);
/* One whose owner is the entity's body. */
gk_index gk_build_body_timer(const gk_builder *builder, const gk_saved_timer *saved,
                             gk_index entity, gk_timer_kind kind);
/* `reads` are those of its ledger entry, or NULL. */
void gk_encode_amount(const gk_entity_encoder *encoder, gk_index modifier, gk_name attribute,
                      const gk_ledger_read *reads);
gk_saved_amount *gk_decode_amount(gk_decoder *decoder, gk_byte_reader *in);
/* Makes an amount one that its operation can take, or else nil, which gives false. */
bool gk_fit_saved_amount(gk_world *world, gk_saved_amount *amount, gk_name attribute);
void gk_note_retyped(gk_decoder *decoder, gk_name attribute);
/* Applies the tag redirects to a stored test. */
void gk_reload_test(gk_world *world, gk_blob test);

/* waits.c */
void gk_encode_wait(const gk_entity_encoder *encoder, const gk_cast_record *cast);
gk_saved_awaited *gk_decode_awaited(gk_decoder *decoder, unsigned tag, gk_byte_reader *in);
gk_blob gk_build_wait(const gk_builder *builder, const gk_saved_awaited *first);
void gk_reload_wait(gk_world *world, const gk_cast_record *cast);

/* holds.c */
/* The stacks that a record holds. Of a held effect, that is what the entity's own auras claim. */
uint32_t gk_written_stacks(const gk_entity_encoder *encoder, gk_index effect);
void gk_encode_holds(const gk_entity_encoder *encoder, gk_index first);
/* In a group: the claims on an effect whose holders stay behind. */
void gk_encode_outside_holds(const gk_entity_encoder *encoder, gk_index effect);
gk_saved_hold *gk_decode_hold(gk_decoder *decoder, gk_byte_reader *in);
void gk_release_saved_holds(gk_decoder *decoder, gk_saved_hold *hold);
/* Frees a list, with no consequence for the effects: the packet speaks for those. */
void gk_clear_holds(gk_world *world, gk_index *list);
/* Returns the list. A hold on an effect that was left out goes with it. */
gk_index gk_build_holds(const gk_builder *builder, const gk_saved_hold *saved, gk_index cast,
                        gk_index aura);

/* Puts an effect or a shot, its ability and its added tags under their current names. */
void gk_rename_effect(gk_world *world, gk_index effect);
/* Of attributes renamed into one, keeps the one that a reload does. The rest are missing. */
void gk_drop_merged_attributes(gk_decoder *decoder, gk_saved_entity *entity);
/* Builds the saved entries that are older than a serial and not yet built. */
void gk_build_ledger_before(const gk_builder *builder, gk_saved_entity *saved, uint64_t serial);

#endif
