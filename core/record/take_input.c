/* Recording one of the host's calls, around making it. */
#include "record/recorder.h"

#include "save/snapshot.h"

#include <stdarg.h>

typedef struct taken_input {
    gk_recorder *recorder;
    int input;
    gk_argument arguments[GK_MOST_ARGUMENTS];
    uint32_t label; /* of a snapshot */
    bool is_open;
} taken_input;

#define TAKE_AS(letter, member, type)                                                              \
    case (letter):                                                                                 \
        argument->member = va_arg(given, type);                                                    \
        break

static void take_arguments(taken_input *taken, va_list given) {
    gk_argument *argument = taken->arguments;
    for (const char *letter = gk_row_of_input(taken->input)->letters; *letter;
         letter++, argument++) {
        switch (*letter) {
            TAKE_AS('e', e, gk_entity);
            TAKE_AS('f', f, gk_effect);
            TAKE_AS('c', c, gk_cast);
            TAKE_AS('t', t, gk_table);
            TAKE_AS('v', v, gk_value);
            TAKE_AS('d', d, double);
            TAKE_AS('i', i, int64_t);
            TAKE_AS('P', point, gk_point);
            TAKE_AS('x', spot, gk_spot);
            TAKE_AS('p', params, gk_params);
            TAKE_AS('m', modifiers, gk_modifiers);
            TAKE_AS('b', bytes, gk_bytes);
            TAKE_AS('E', entities, gk_entities);
        case 'n':
            TAKE_AS('u', u, uint32_t);
        case 'w':
            argument->list.items = va_arg(given, const gk_move *);
            argument->list.count = va_arg(given, size_t);
            break;
        default:
            argument->pointer = va_arg(given, const void *);
        }
    }
}

static uint32_t label_of_snapshot(const gk_recorder *recorder, const gk_snapshot *snapshot) {
    bool is_known = snapshot && snapshot->attachment.world == recorder->world &&
                    snapshot->recording == recorder->epoch;
    return is_known ? snapshot->label : 0;
}

/* The lowest that none has, so that a player keeps no more than the game did; 0 past the limit. */
static uint32_t unused_snapshot_label(const gk_recorder *recorder) {
    bool used[GK_MOST_RECORDED_SNAPSHOTS + 1] = {false};
    for (const gk_attachment *at = recorder->world->save_context->snapshots; at; at = at->next)
        used[label_of_snapshot(recorder, (const gk_snapshot *)at)] = true;
    for (uint32_t label = 1; label <= GK_MOST_RECORDED_SNAPSHOTS; label++)
        if (!used[label])
            return label;
    return 0;
}

static void write_arguments(void *context) {
    taken_input *taken = (taken_input *)context;
    gk_recorder *recorder = taken->recorder;
    const gk_input_row *row = gk_row_of_input(taken->input);
    gk_codec codec = gk_writing_codec(recorder, &recorder->work);
    if (row->spawns)
        (void)gk_code_uint(&codec, recorder->world->store.totals.last_id, UINT64_MAX);
    if (taken->label)
        (void)gk_code_uint(&codec, taken->label, UINT64_MAX);
    gk_code_arguments(&codec, row->letters, taken->arguments);
    recorder->last_named = codec.last_named;
}

static void open_input(void *context) {
    taken_input *taken = (taken_input *)context;
    gk_recorder *recorder = taken->recorder;
    gk_status status = gk_protect(&recorder->context, write_arguments, taken);
    /* The call will refuse those arguments too, and change nothing. */
    if (status == GK_ERROR_ARGUMENT)
        return;
    if (status != GK_OK)
        gk_reraise(&recorder->context);
    gk_open_call(recorder, taken->input, &recorder->work);
    taken->is_open = true;
}

static gk_status make_unrecorded(gk_world *world, const taken_input *taken) {
    world->take_input = NULL;
    gk_status status = gk_make_input(world, taken->input, taken->arguments);
    if (gk_recorder_of(world))
        gk_follow_levels(gk_recorder_of(world));
    return status;
}

/* A read looks at bound fields first. Unless it found a change, that is no input. */
static gk_status make_recorded(gk_recorder *recorder, taken_input *taken) {
    bool is_poll =
        taken->input == GK_INPUT_poll_before_read || taken->input == GK_INPUT_poll_before_copy;
    (void)gk_try_recording(recorder, open_input, taken);
    if (!taken->is_open)
        return make_unrecorded(recorder->world, taken);
    gk_recorded_level level = *gk_top_level(recorder);
    gk_status status = gk_make_input(recorder->world, taken->input, taken->arguments);
    bool is_empty = recorder->frames.count == level.contents;
    gk_close_call(recorder, NULL);
    /* A load that the host's `on_entity` has failed changes nothing, and a player would not fail.
     */
    bool is_undone = status == GK_ERROR_HOOK &&
                     (taken->input == GK_INPUT_restore || taken->input == GK_INPUT_import);
    if (is_undone)
        gk_empty_key_map(&recorder->answers);
    if (is_undone || (is_poll && is_empty))
        recorder->frames.count = level.start;
    return status;
}

static gk_status take_snapshot_input(gk_recorder *recorder, taken_input *taken) {
    gk_snapshot **snapshot = (gk_snapshot **)taken->arguments[0].o;
    taken->label = snapshot ? label_of_snapshot(recorder, *snapshot) : 0;
    if (snapshot && !taken->label)
        taken->label = unused_snapshot_label(recorder);
    /* Past the limit, only its look at the bound fields is an input. */
    if (!taken->label) {
        taken_input poll = {recorder, GK_INPUT_poll_before_copy, {{{0, 0}}}, 0, false};
        poll.arguments[0].s = "snapshot";
        (void)make_recorded(recorder, &poll);
    }
    gk_status status =
        taken->label ? make_recorded(recorder, taken) : make_unrecorded(recorder->world, taken);
    if (status == GK_OK && snapshot && *snapshot) {
        (*snapshot)->label = taken->label;
        (*snapshot)->recording = recorder->epoch;
    }
    return status;
}

/* A player does not have a snapshot from before the recording, so it is given the result. */
static gk_status take_rollback_input(gk_recorder *recorder, taken_input *taken) {
    taken->label = label_of_snapshot(recorder, taken->arguments[0].snapshot);
    if (taken->label)
        return make_recorded(recorder, taken);
    recorder->is_writing = true;
    gk_status status = make_unrecorded(recorder->world, taken);
    recorder->is_writing = false;
    if (status == GK_OK)
        gk_record_state(recorder, GK_RECORDED_JUMP);
    return status;
}

gk_status gk_take_input(gk_world *world, int input, ...) {
    gk_recorder *recorder = gk_recorder_of(world);
    taken_input taken;
    va_list given;
    GK_ZERO(taken);
    taken.recorder = recorder;
    taken.input = input;
    va_start(given, input);
    take_arguments(&taken, given);
    va_end(given);
    bool is_frame = !gk_top_level(recorder);
    if (!gk_host_is_calling(recorder) || (is_frame && !gk_begin_frame(recorder)))
        return make_unrecorded(world, &taken);
    gk_status status = input == GK_INPUT_snapshot_take   ? take_snapshot_input(recorder, &taken)
                       : input == GK_INPUT_rollback_with ? take_rollback_input(recorder, &taken)
                                                         : make_recorded(recorder, &taken);
    if (status == GK_OK && (input == GK_INPUT_update || input == GK_INPUT_advance)) {
        recorder->unhashed += taken.arguments[input == GK_INPUT_advance].d;
        recorder->wants_hash |= recorder->unhashed >= recorder->options.hash_every;
        recorder->wants_flush = true;
        recorder->has_updated |= input == GK_INPUT_update;
    }
    /* Writing may run the host's code, which would replace the message of a call that failed. */
    if (is_frame)
        gk_end_frame(recorder, status == GK_OK);
    return status;
}
