#include "codec/fast/crew.h"

#include "base/program.h"
#include "base/strings.h"
#include "io/lines.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    WARM_UP_BYTES = 256 * 1024, /* read alone, to learn the shapes and the length of a line */
    LEAST_SHARED_BYTES = 2 * 1024 * 1024,
    LONGEST_STRETCH = 256 * 1024,
    OVERHANG = 4096, /* for the line that crosses a stretch's end */
    STRETCH_EVENTS = WEIR_BATCH,
    USUAL_LINES = STRETCH_EVENTS * 3 / 4,
    STRETCHES_PER_THREAD = 3,
    MAX_THREADS = 8,
    LONGEST_REST = 256, /* stretches read alone, once the threads have been of no use */
    STACK_BYTES = 1024 * 1024
};

/* The lines that start within one part of the file. */
typedef struct {
    bool taken, done;
    uint64_t generation;
    uint64_t first, end; /* offsets of the lines that were parsed */
    size_t count;
    weir_event *events;
    weir_deferred deferred;
    char *text;
} stretch;

typedef struct {
    weir_source *source;
    const weir_line_reader *reader;
    int descriptor;
    uint64_t origin, stretch_bytes, stretch_count;
    /* A thread always fills the same few, which so stay in its own core's cache. */
    stretch stretches[MAX_THREADS * STRETCHES_PER_THREAD];
    size_t ring_size;
    pthread_t threads[MAX_THREADS];
    size_t thread_count;
    atomic_size_t hands; /* those of them that have started */

    /* Of whoever is delivering: where the next line starts, and how many stretches to read alone
     * if the next one falls short. */
    uint64_t position, rest;

    pthread_mutex_t lock; /* over what follows, and each stretch's `taken` and `done` */
    pthread_cond_t changed;
    stretch *ring[MAX_THREADS * STRETCHES_PER_THREAD]; /* by number; NULL until it is claimed */
    uint64_t claimed, consumed;                        /* counts of stretches */
    size_t busy;                                       /* threads that are parsing */
    bool delivering, paused, finished;
} crew;

/* How many of the chunk's lines come before the first that the fast path left. */
static size_t good_lines(const weir_chunk *chunk) {
    if (chunk->accepted_count == chunk->count && !chunk->marked) {
        return chunk->count;
    }
    memset(chunk->events, 0, chunk->count * sizeof *chunk->events); /* some are half written */
    return 0;
}

static void parse(const crew *team, uint64_t number, stretch *part, weir_chunk *chunk) {
    const uint64_t offset = team->origin + number * team->stretch_bytes - 1;
    const ssize_t length =
        pread(team->descriptor, part->text, team->stretch_bytes + OVERHANG, (off_t)offset);
    const char *const end = part->text + (length > 0 ? length : 0);
    const char *at = memchr(part->text, '\n', (size_t)(end - part->text));
    const char *last = part->text + team->stretch_bytes;
    last = last < end ? memchr(last, '\n', (size_t)(end - last)) : NULL;
    part->count = part->deferred.count = 0;
    part->generation = *team->reader->generation;
    part->first = part->end = 0;
    if (at++ == NULL) {
        return;
    }
    part->first = offset + (uint64_t)(at - part->text);
    for (size_t good = 1; good > 0; part->count += good) {
        const size_t deferred = part->deferred.count;
        chunk->aim = (weir_chunk_aim){at, (size_t)((last != NULL ? last + 1 : end) - at),
                                      part->events + part->count, STRETCH_EVENTS - part->count,
                                      &part->deferred};
        team->reader->scan(team->reader->context, chunk);
        good = good_lines(chunk);
        at = chunk->starts[good];
        part->deferred.count = good > 0 ? part->deferred.count : deferred;
    }
    part->end = offset + (uint64_t)(at - part->text);
}

/* With the lock held: parses the next stretch, if there is one and a free place among `own`. */
static bool work(crew *team, stretch *own, weir_chunk *chunk) {
    stretch *part = own;
    while (part < own + STRETCHES_PER_THREAD && part->taken) {
        part++;
    }
    if (team->paused || team->claimed == team->stretch_count ||
        part == own + STRETCHES_PER_THREAD) {
        return false;
    }
    const uint64_t number = team->claimed++;
    team->ring[number % team->ring_size] = part;
    part->taken = true;
    team->busy++;
    pthread_mutex_unlock(&team->lock);
    parse(team, number, part, chunk);
    pthread_mutex_lock(&team->lock);
    team->busy--;
    part->done = true;
    pthread_cond_broadcast(&team->changed);
    return true;
}

static void pause_crew(crew *team) {
    pthread_mutex_lock(&team->lock);
    team->paused = true;
    while (team->busy > 0) {
        pthread_cond_wait(&team->changed, &team->lock);
    }
    pthread_mutex_unlock(&team->lock);
}

static void commit(weir_source *source, stretch *part) {
    for (size_t i = 0; i < part->deferred.count; i++) {
        const weir_deferred_text *text = &part->deferred.texts[i];
        weir_set_string(text->event, (weir_field)text->field,
                        weir_intern_bytes(text->bytes, text->length));
    }
    /* Where it does not matter how events are cut into batches, the stretch becomes one. */
    if (source->sink->any_batches && !source->stream.header.sorted) {
        weir_source_flush(source);
        weir_event *const own = source->batch;
        source->batch = part->events;
        source->batched = weir_source_stopped(source) ? 0 : part->count;
        source->line += source->batched;
        weir_source_flush(source);
        source->batch = own;
        return;
    }
    for (size_t i = 0; i < part->count && !weir_source_stopped(source); i++) {
        weir_event_copy(&source->batch[source->batched], &part->events[i]);
        source->line++;
        weir_source_commit(source);
    }
}

/* Reads the lines that start within the next `bytes`. Returns false at the end of the input. */
static bool read_alone(weir_source *source, const weir_line_reader *reader, weir_chunk *chunk,
                       uint64_t bytes) {
    const weir_input *input = &source->input;
    const uint64_t start = weir_input_consumed(input);
    for (uint64_t read = 0; read < bytes; read = weir_input_consumed(input) - start) {
        if (weir_next_line(source) == 0) {
            return false;
        }
        const size_t room =
            source->options->scan == WEIR_SCAN_NONE ? 0 : WEIR_BATCH - source->batched;
        read =
            weir_input_consumed(input) - start; /* a line that is too long has been passed over */
        chunk->aim = (weir_chunk_aim){input->next,
                                      weir_min(weir_min(weir_input_held(input), WEIR_MAX_LINE),
                                               bytes - weir_min(read, bytes)),
                                      source->batch + source->batched, room, NULL};
        reader->scan(reader->context, chunk);
        weir_chunk_end(chunk, source, reader);
    }
    return true;
}

/* Hands on the next stretch, and reads what its thread left. Returns how many stretches that
 * covered, or 0 if the reading must end. */
static uint64_t hand_on(crew *team, stretch *part, weir_chunk *chunk) {
    weir_input *input = &team->source->input;
    if (!weir_input_may_go_on(input)) {
        return 0;
    }
    if (part->first == team->position && part->generation == *team->reader->generation) {
        commit(team->source, part);
        team->position = part->end;
        weir_input_seek(input, team->position);
    }
    if (team->position >= team->origin + (team->consumed + 1) * team->stretch_bytes) {
        team->rest = 1;
        return 1;
    }
    pause_crew(team);
    const uint64_t count = team->rest;
    const uint64_t end = team->origin + (team->consumed + count) * team->stretch_bytes;
    const bool more = read_alone(team->source, team->reader, chunk, end - team->position);
    team->position = weir_input_place(input);
    team->rest = weir_min(2 * count, LONGEST_REST);
    return more ? count : 0;
}

/* With the lock held: hands on the next stretch, frees what that covered, and ends any pause. */
static void deliver(crew *team, stretch *part, weir_chunk *chunk) {
    team->delivering = true;
    pthread_mutex_unlock(&team->lock);
    const uint64_t count = hand_on(team, part, chunk);
    pthread_mutex_lock(&team->lock);
    for (uint64_t i = 0; i < count && team->consumed < team->stretch_count; i++) {
        stretch **place = &team->ring[team->consumed++ % team->ring_size];
        if (*place != NULL) {
            (*place)->taken = (*place)->done = false;
            *place = NULL;
        }
    }
    team->claimed = weir_max(team->claimed, team->consumed);
    team->finished = count == 0 || team->consumed == team->stretch_count;
    team->delivering = team->paused = false;
    pthread_cond_broadcast(&team->changed);
}

/* One thread's part in the reading. Hand 0 is the reader. Events are cheapest
 * to deliver from the core that parsed them, so a thread takes another's only rather than wait. */
static void labour(crew *team, size_t hand, weir_chunk *chunk) {
    stretch *own = team->stretches + hand * STRETCHES_PER_THREAD;
    const bool any_thread = team->source->sink->any_thread;
    pthread_mutex_lock(&team->lock);
    while (!team->finished) {
        stretch *next = team->ring[team->consumed % team->ring_size];
        const bool ready =
            (any_thread || hand == 0) && !team->delivering && next != NULL && next->done;
        const bool due =
            ready && (!any_thread || (next >= own && next < own + STRETCHES_PER_THREAD));
        if (!due && work(team, own, chunk)) {
            continue;
        }
        if (ready) {
            deliver(team, next, chunk);
        } else {
            pthread_cond_wait(&team->changed, &team->lock);
        }
    }
    pthread_mutex_unlock(&team->lock);
}

static void *serve(void *context) {
    crew *team = context;
    weir_chunk chunk;
    labour(team, atomic_fetch_add(&team->hands, 1) + 1, &chunk);
    return NULL;
}

/* A thread that cannot start costs only speed. Signals stay with the reader. */
static void hire(crew *team, size_t threads) {
    team->ring_size = threads * STRETCHES_PER_THREAD;
    for (stretch *part = team->stretches; part < team->stretches + team->ring_size; part++) {
        part->text = weir_allocate(team->stretch_bytes + OVERHANG + WEIR_INPUT_PADDING, 1);
        part->events = weir_new_events(STRETCH_EVENTS);
        part->deferred.texts = weir_allocate(WEIR_MAX_DEFERRED, sizeof(weir_deferred_text));
    }
    sigset_t every;
    sigset_t usual;
    sigfillset(&every);
    pthread_sigmask(SIG_BLOCK, &every, &usual);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    while (team->thread_count + 1 < threads &&
           pthread_create(&team->threads[team->thread_count], &attributes, serve, team) == 0) {
        team->thread_count++;
    }
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

static void dismiss(crew *team) {
    for (size_t i = 0; i < team->thread_count; i++) {
        pthread_join(team->threads[i], NULL);
    }
    for (stretch *part = team->stretches; part < team->stretches + team->ring_size; part++) {
        free(part->text);
        free(part->events);
        free(part->deferred.texts);
    }
}

void weir_read_lines(weir_source *source, const weir_line_reader *reader) {
    weir_input *input = &source->input;
    weir_chunk *chunk = weir_allocate(1, sizeof *chunk);
    const uint64_t first_line = source->line;
    const size_t threads = weir_min(weir_thread_count(), MAX_THREADS);
    /* An interim report is made in a forked copy, which would have no threads. */
    if (read_alone(source, reader, chunk, WARM_UP_BYTES) && threads > 1 && source->tick == NULL &&
        weir_input_plain_file(input) >= 0 &&
        input->size > weir_input_place(input) + LEAST_SHARED_BYTES) {
        const uint64_t line_bytes = WARM_UP_BYTES / weir_max(source->line - first_line, 1) + 1;
        crew team = {.source = source,
                     .reader = reader,
                     .position = weir_input_place(input),
                     .rest = 1,
                     .descriptor = weir_input_plain_file(input),
                     .origin = weir_input_place(input),
                     .stretch_bytes = weir_min(line_bytes * USUAL_LINES, LONGEST_STRETCH),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
        team.stretch_count = (input->size - team.origin) / team.stretch_bytes;
        hire(&team, threads);
        labour(&team, 0, chunk);
        dismiss(&team);
    }
    read_alone(source, reader, chunk, UINT64_MAX);
    free(chunk);
}
