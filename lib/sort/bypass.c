#include "sort/bypass.h"

#include "base/scratch.h"
#include "codec/packed.h"
#include "codec/readers.h"
#include "sort/records.h"
#include "sort/spill.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    HELD = WEIR_BATCH / 16, /* events that a later one may still overtake */
    PIECE = 256 * 1024,
    PATIENCE = 4 * WEIR_BATCH /* stragglers before their share is judged */
};

struct weir_bypass {
    weir_stream *stream;
    weir_event *window; /* in order; it is packed when it is full, but for the last HELD */
    size_t count;
    uint64_t least_start; /* that is after all that is packed */
    uint64_t kept, stragglers;

    weir_packing layout;
    weir_buffer packed; /* what follows the file */
    size_t memory, preamble;
    int descriptor; /* -1 until memory runs out */
    uint64_t file_size, replayed;
    bool failed;
};

weir_bypass *weir_bypass_new(weir_stream *stream, size_t memory) {
    weir_bypass *bypass = weir_allocate(1, sizeof *bypass);
    *bypass = (weir_bypass){
        .stream = stream, .window = weir_new_batch(), .memory = memory, .descriptor = -1};
    weir_packing_init(&bypass->layout, WEIR_PACKED_VERSION);
    weir_append_text(&bypass->packed, WEIR_PACKED_MAGIC);
    weir_append_char(&bypass->packed, WEIR_PACKED_VERSION);
    weir_packing_write(&bypass->packed, &bypass->layout);
    bypass->preamble = bypass->packed.length;
    return bypass;
}

static void fail(weir_bypass *bypass) {
    bypass->failed = true;
    weir_fail_to_spill(bypass->stream);
}

static void write_out(weir_bypass *bypass) {
    if (bypass->descriptor < 0 && !bypass->failed) {
        bypass->descriptor = weir_scratch_file();
    }
    if (!bypass->failed &&
        (bypass->descriptor < 0 ||
         !weir_write_all(bypass->descriptor, bypass->packed.data, bypass->packed.length))) {
        fail(bypass);
    }
    bypass->file_size += bypass->packed.length;
    bypass->memory = weir_min(bypass->memory, PIECE);
    weir_buffer_clear(&bypass->packed);
}

static void pack(weir_bypass *bypass, size_t count) {
    weir_event *window = bypass->window;
    weir_block_write(&bypass->packed, &bypass->layout, window, count);
    bypass->least_start = window[count - 1].start + 1;
    bypass->count -= count;
    for (size_t i = 0; i < bypass->count; i++) {
        weir_event_copy(&window[i], &window[count + i]);
    }
    if (bypass->packed.length > bypass->memory && bypass->count > 0) {
        write_out(bypass);
    }
}

static inline bool is_before(const weir_event *left, const weir_event *right) {
    return left->start != right->start         ? left->start < right->start
           : left->duration != right->duration ? left->duration > right->duration
                                               : weir_event_compare(left, right) < 0;
}

/* Extras would need a home of their own while they wait, and the sorter has one. */
static inline bool keep(weir_bypass *bypass, const weir_event *event) {
    if (WEIR_UNLIKELY(event->start < bypass->least_start || event->present >= WEIR_EXTRAS)) {
        return false;
    }
    weir_event *const window = bypass->window;
    weir_event *hole = window + bypass->count;
    if (hole > window && is_before(event, hole - 1)) {
        if (bypass->count > HELD && is_before(event, hole - HELD - 1)) {
            return false;
        }
        do {
            weir_event_copy(hole, hole - 1);
        } while (--hole > window && is_before(event, hole - 1));
    }
    weir_event_copy(hole, event);
    if (++bypass->count == WEIR_BATCH) {
        pack(bypass, WEIR_BATCH - HELD);
    }
    return true;
}

/* Most events start after the one before, and have only common fields. Keeps those up to the first
 * that is otherwise, or that would fill the window, and returns that one. */
static const weir_event *keep_plain(weir_bypass *bypass, const weir_event *event,
                                    const weir_event *end) {
    if (bypass->count == 0) {
        return event;
    }
    weir_event *hole = bypass->window + bypass->count;
    const weir_event *const first = event;
    end = event + weir_min((size_t)(end - event), WEIR_BATCH - 1 - bypass->count);
    for (uint64_t last = weir_max(hole[-1].start, bypass->least_start);
         event < end && event->start > last &&
         (event->present | hole->present) <= WEIR_COMMON_FIELDS;
         last = event++->start) {
        memcpy(hole++, event, WEIR_COMMON_BYTES);
    }
    bypass->count += (size_t)(event - first);
    return event;
}

void weir_bypass_add(weir_bypass *bypass, const weir_event *events, size_t count,
                     weir_event_sorter *stragglers) {
    const uint64_t before = bypass->stragglers;
    if (before > PATIENCE && before > bypass->kept / 4) {
        weir_event_sorter_add(stragglers, events, count);
        return;
    }
    const weir_event *const end = events + count;
    for (const weir_event *event = events; (event = keep_plain(bypass, event, end)) < end;
         event++) {
        if (WEIR_UNLIKELY(!keep(bypass, event))) {
            weir_event_sorter_add(stragglers, event, 1);
            bypass->stragglers++;
        }
    }
    bypass->kept += count - (bypass->stragglers - before);
}

bool weir_bypass_is_whole(const weir_bypass *bypass) {
    return bypass->stragglers == 0;
}

static size_t read_back(void *context, void *bytes, size_t room) {
    weir_bypass *bypass = context;
    if (bypass->count > 0) {
        pack(bypass, bypass->count);
    }
    const uint64_t at = bypass->replayed;
    ssize_t length = 0;
    if (bypass->failed) {
        return 0;
    }
    if (at < bypass->file_size) {
        length = pread(bypass->descriptor, bytes, room, (off_t)at);
    } else {
        length = (ssize_t)weir_min(room, bypass->file_size + bypass->packed.length - at);
        memcpy(bytes, bypass->packed.data + (at - bypass->file_size), (size_t)length);
    }
    if (length <= 0 && at < bypass->file_size) {
        fail(bypass);
        return 0;
    }
    bypass->replayed += (uint64_t)length;
    return (size_t)length;
}

void weir_bypass_replay(weir_bypass *bypass, weir_sink *sink) {
    weir_source source;
    weir_source_open_memory(&source, "", 0, 0, &(weir_source_options){0}, sink);
    weir_input_close(&source.input);
    weir_input_open_decoder(&source.input, read_back, bypass);
    source.input.outlasts_signals = true;
    weir_read_packed(&source);
    weir_source_free(&source);
}

void weir_bypass_copy(weir_bypass *bypass,
                      void (*take)(weir_stream *stream, const char *bytes, size_t length)) {
    char *piece = weir_allocate(PIECE, 1);
    bypass->replayed = bypass->preamble;
    for (size_t length = 0; (length = read_back(bypass, piece, PIECE)) > 0;) {
        take(bypass->stream, piece, length);
    }
    free(piece);
}

void weir_bypass_free(weir_bypass *bypass) {
    if (bypass == NULL) {
        return;
    }
    if (bypass->descriptor >= 0) {
        close(bypass->descriptor);
    }
    weir_packing_free(&bypass->layout);
    weir_buffer_free(&bypass->packed);
    free(bypass->window);
    free(bypass);
}
