/* Every analyzer starts at once, while the converter is still reading. It then sleeps, unfed, until
 * the stream proves to hold a type or a field that it waits for. The header tells, if the converter
 * has seen it all. Otherwise a block does, and the analyzer gets the stream from its start, out of
 * the spool. One that sleeps to the end gets the records, and a census in place of the blocks. So
 * its report is the one that it would have given anyway. */
#include "feed.h"

#include "base/json.h"
#include "base/program.h"
#include "base/scratch.h"
#include "codec/packed.h"
#include "codec/shared_texts.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { SIGNATURE = sizeof WEIR_PACKED_MAGIC, SHARED_CAPACITY = 256 * 1024, MAX_SPOOL = 256 << 20 };

typedef struct {
    branch_list *branches;
    feeding *fed;
    weir_packing layout;
    weir_stream seen;    /* for its census */
    weir_buffer records; /* the frames so far but for blocks and strings, while any branch sleeps */
    weir_shared_texts texts;
    size_t sleepers;
    bool has_blocks;
    bool spooling;    /* until a header has woken all that will ever wake, unless the run is live */
    weir_pipe shared; /* what is written here once, tee(2) links into each branch's pipe */
    int nowhere;
    uint64_t spooled, sent; /* bytes */
} tee_state;

static void send_bytes(tee_state *state, int *pipe, const char *bytes, size_t length) {
    while (length > 0 && *pipe >= 0 && !state->fed->abandoned) {
        const ssize_t sent = write(*pipe, bytes, length);
        if (sent >= 0) {
            bytes += sent;
            length -= (size_t)sent;
        } else if (errno == EAGAIN) {
            state->fed->abandoned = !gather_until(state->branches, *pipe, POLLOUT);
        } else if (errno != EINTR) {
            close(*pipe);
            *pipe = -1;
        }
    }
}

/* tee(2) cannot resume, so what does not fit in a pipe at once is written the usual way. */
static void send_to_all(tee_state *state, const char *bytes, size_t length) {
    weir_publish_texts(&state->texts);
    state->sent += length;
    branch *const first = state->branches->items;
    branch *const end = first + state->branches->count;
    const ssize_t shared = length > 0 ? write(state->shared.writing, bytes, length) : 0;
    for (branch *one = first; one < end; one++) {
        if (one->awake && one->in >= 0) {
            const ssize_t linked =
                shared > 0 ? tee(state->shared.reading, one->in, (size_t)shared, SPLICE_F_NONBLOCK)
                           : 0;
            one->sent = linked > 0 ? (size_t)linked : 0;
        }
    }
    if (shared > 0 &&
        splice(state->shared.reading, NULL, state->nowhere, NULL, (size_t)shared, 0) != shared) {
        close(state->shared.writing); /* it could not be emptied, so it is of no more use */
        state->shared.writing = -1;
    }
    for (branch *one = first; one < end; one++) {
        send_bytes(state, &one->in, bytes + one->sent, one->awake ? length - one->sent : 0);
        one->sent = 0;
    }
}

static bool is_woken_by(const branch *one, weir_contents held) {
    return !one->awake &&
           ((one->awaited.types & held.types) | (one->awaited.fields & held.fields)) != 0;
}

static bool wakes_any(const tee_state *state, weir_contents held) {
    for (size_t i = 0; state->sleepers > 0 && i < state->branches->count; i++) {
        if (is_woken_by(&state->branches->items[i], held)) {
            return true;
        }
    }
    return false;
}

static void replay(tee_state *state, branch *one) {
    static char piece[SHARED_CAPACITY];
    for (uint64_t at = 0; at < state->sent;) {
        const ssize_t length =
            pread(state->fed->spool, piece, weir_min(sizeof piece, state->sent - at), (off_t)at);
        if (length <= 0) {
            weir_die("cannot read back from %s: %s", weir_scratch_folder(), strerror(errno));
        }
        send_bytes(state, &one->in, piece, (size_t)length);
        at += (uint64_t)length;
    }
}

static void wake_for(tee_state *state, weir_contents held) {
    for (size_t i = 0; i < state->branches->count; i++) {
        branch *one = &state->branches->items[i];
        if (is_woken_by(one, held)) {
            wake_branch(one);
            state->sleepers--;
            replay(state, one);
        }
    }
}

static void wake_the_rest(tee_state *state) {
    if (state->has_blocks && state->sleepers > 0) {
        weir_census_write(&state->records, &state->layout, &state->seen.census);
    }
    for (size_t i = 0; state->sleepers > 0; i++) {
        branch *one = &state->branches->items[i];
        if (!one->awake) {
            wake_branch(one);
            state->sleepers--;
            send_bytes(state, &one->in, state->records.data, state->records.length);
        }
    }
}

static void remember(tee_state *state, const char *bytes, size_t length) {
    weir_append(&state->records, bytes, state->sleepers > 0 ? length : 0);
}

/* Returns whether it is the end record. */
static bool read_record(tee_state *state, weir_cursor body) {
    weir_buffer error = {0};
    weir_value *value = weir_json_parse(body.at, (size_t)(body.end - body.at), &error);
    const bool is_end = weir_get(value, "weir_end") != NULL;
    state->fed->failed |= is_end && weir_get(value, "error") != NULL;
    weir_contents to_come;
    if (weir_contents_read(value, &to_come)) {
        wake_for(state, to_come);
        state->spooling = state->branches->live;
    }
    weir_value_free(value);
    weir_buffer_free(&error);
    return is_end;
}

static weir_contents take_in_block(tee_state *state, weir_cursor body) {
    weir_contents held = {0};
    state->has_blocks |= weir_block_survey(&state->layout, body, &state->seen, &held);
    return held;
}

/* Passes on the whole frames from `at`, and those bytes before it. Returns where they end. */
static const char *pass_frames(tee_state *state, const char *unsent, const char *at,
                               const char *end) {
    while (end - at >= WEIR_FRAME_HEAD && end - at - WEIR_FRAME_HEAD >= weir_frame_length(at)) {
        const char *next = at + WEIR_FRAME_HEAD + weir_frame_length(at);
        const weir_cursor body = {at + WEIR_FRAME_HEAD, next, false};
        const bool is_block = at[0] == WEIR_FRAME_BLOCK;
        const bool is_end = at[0] == WEIR_FRAME_RECORD && read_record(state, body);
        const weir_contents held = is_block ? take_in_block(state, body) : (weir_contents){0};
        const bool wakes = wakes_any(state, held);
        if (wakes && !state->spooling) {
            weir_die("the converter's events hold more than its header lists");
        }
        if (is_end || wakes) {
            send_to_all(state, unsent, (size_t)(at - unsent));
            unsent = at;
            wake_for(state, held);
        }
        if (is_end) {
            wake_the_rest(state);
        } else if (at[0] == WEIR_FRAME_STRING) {
            weir_share_text(&state->texts, body);
        } else if (!is_block) {
            remember(state, at, (size_t)(next - at));
        }
        if (at[0] == WEIR_FRAME_LAYOUT && !weir_packing_read(&state->layout, body)) {
            weir_die("the converter's packed events have a layout that cannot be read");
        }
        at = next;
    }
    send_to_all(state, unsent, (size_t)(at - unsent));
    return at;
}

/* With no room to spool, nobody may sleep on. */
static void copy_aside(tee_state *state, const char *bytes, size_t length) {
    feeding *fed = state->fed;
    send_bytes(state, &fed->save, bytes, length);
    state->spooled += length;
    const bool needed = state->spooling && (state->sleepers > 0 || state->branches->live);
    if (needed && (state->spooled > MAX_SPOOL || !weir_write_all(fed->spool, bytes, length))) {
        wake_for(state, (weir_contents){WEIR_EVERY_TYPE, WEIR_EVERY_FIELD});
        close(fed->spool);
        fed->spool = -1;
    }
}

static void pass_stream(tee_state *state, int packed) {
    weir_buffer held = {0};
    bool more = true;
    for (size_t signature = SIGNATURE; more && !state->fed->abandoned;) {
        state->fed->abandoned = !gather_until(state->branches, packed, POLLIN);
        const size_t before = held.length;
        more = !state->fed->abandoned && weir_read_some(packed, &held);
        weir_buffer_reserve(&held, sizeof(uint64_t)); /* blocks are read a word at a time */
        copy_aside(state, held.data + before, held.length - before);
        if (held.length >= signature) {
            remember(state, held.data, signature);
            const char *end = held.data + held.length;
            const char *rest = pass_frames(state, held.data, held.data + signature, end);
            held.length = (size_t)(end - rest);
            memmove(held.data, rest, held.length);
            signature = 0;
        }
    }
    wake_the_rest(state);
    send_to_all(state, held.data, held.length); /* a frame cut short, which each is to report */
    weir_buffer_free(&held);
}

void feed(int packed, branch_list *branches, feeding *fed) {
    tee_state state = {.spooling = true,
                       .branches = branches,
                       .fed = fed,
                       .texts = weir_begin_sharing_texts(),
                       .shared = weir_open_pipe(SHARED_CAPACITY),
                       .nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC)};
    fcntl(state.shared.writing, F_SETFL, O_NONBLOCK);
    weir_stream_init(&state.seen);
    weir_packing_init(&state.layout, WEIR_PACKED_VERSION);
    for (branch *one = branches->items; one < branches->items + branches->count; one++) {
        start_branch(branches, one);
        if ((one->awaited.types | one->awaited.fields) == 0) {
            wake_branch(one);
        } else {
            state.sleepers++;
        }
    }
    pass_stream(&state, packed);
    fed->events = state.seen.census.events;
    close(fed->save);
    close(state.shared.reading);
    close(state.shared.writing);
    close(state.nowhere);
    weir_end_sharing_texts(&state.texts);
    weir_stream_free(&state.seen);
    weir_packing_free(&state.layout);
    weir_buffer_free(&state.records);
}
