#include "import/link/threads.h"

#include <stdlib.h>

enum { FIRST_PURGE = 1024 };

link_threads link_threads_new(void) {
    return (link_threads){.rows = WEIR_MAP(link_thread), .purge_at = FIRST_PURGE};
}

static void free_thread(link_thread *thread) {
    free(thread->frames);
    weir_buffer_free(&thread->inputs);
}

void link_threads_free(link_threads *threads) {
    for (size_t index = 0; index < threads->rows.rows.count; index++) {
        free_thread(weir_table_at(&threads->rows.rows, index));
    }
    weir_map_free(&threads->rows);
}

static void append_frame(link_thread *thread) {
    link_frame *frame = &thread->frames[thread->depth];
    frame->first_end = thread->depth == 0 ? frame->end : weir_min(frame->end, frame[-1].first_end);
    thread->inputs.length = frame->inputs + frame->inputs_length;
    thread->depth++;
}

/* Ranges need not nest: an annotation begins within the frame of its __enter__ and outlives it. */
static void close_before(link_thread *thread, uint64_t time) {
    const size_t depth = thread->depth;
    while (thread->depth > 0 && thread->frames[thread->depth - 1].first_end < time) {
        thread->inputs.length = thread->frames[--thread->depth].inputs;
    }
    thread->resolved = weir_min(thread->resolved, thread->depth);
    for (size_t index = thread->depth; index < depth; index++) {
        if (thread->frames[index].end < time) {
            continue;
        }
        link_frame frame = thread->frames[index];
        if (frame.inputs_length > 0) {
            memmove(thread->inputs.data + thread->inputs.length, thread->inputs.data + frame.inputs,
                    frame.inputs_length);
        }
        frame.inputs = thread->inputs.length;
        thread->frames[thread->depth] = frame;
        append_frame(thread);
    }
}

/* Some programs start new threads for every step. Those with nothing open are forgotten. */
static void purge(link_threads *threads, uint64_t time) {
    weir_map kept = WEIR_MAP(link_thread);
    for (size_t index = 0; index < threads->rows.rows.count; index++) {
        link_thread *thread = weir_table_at(&threads->rows.rows, index);
        close_before(thread, time);
        if (thread->depth == 0 && thread->call_end < time) {
            free_thread(thread);
            continue;
        }
        link_thread *row = weir_map_row(&kept, thread->key.bytes, thread->key.length);
        thread->key = row->key;
        *row = *thread;
    }
    weir_map_free(&threads->rows);
    threads->rows = kept;
    threads->purge_at = 2 * kept.rows.count + FIRST_PURGE;
}

link_thread *link_thread_at(link_threads *threads, uint64_t process, int64_t id, uint64_t time) {
    uint64_t *key = threads->latest_key;
    if (threads->latest == NULL || key[0] != process || key[1] != (uint64_t)id) {
        if (threads->rows.rows.count >= threads->purge_at) {
            purge(threads, time - (time > 0));
        }
        key[0] = process;
        key[1] = (uint64_t)id;
        threads->latest = weir_map_row(&threads->rows, key, sizeof threads->latest_key);
    }
    close_before(threads->latest, time);
    return threads->latest;
}

link_frame *link_thread_push(link_thread *thread, uint64_t end, weir_token inputs) {
    if (thread->depth == LINK_MAX_DEPTH) {
        return NULL;
    }
    if (thread->depth == thread->capacity) {
        thread->frames =
            weir_grow(thread->frames, &thread->capacity, thread->depth + 1, sizeof(link_frame));
    }
    link_frame *frame = &thread->frames[thread->depth];
    *frame =
        (link_frame){.end = end, .inputs = thread->inputs.length, .inputs_length = inputs.length};
    if (inputs.length > 0) {
        weir_append(&thread->inputs, inputs.bytes, inputs.length);
    }
    append_frame(thread);
    return frame;
}

link_path link_thread_path(link_thread *thread, link_texts *texts) {
    link_path path = thread->resolved == 0 ? 0 : thread->frames[thread->resolved - 1].path;
    for (; thread->resolved < thread->depth; thread->resolved++) {
        link_frame *frame = &thread->frames[thread->resolved];
        path = frame->path = link_path_to(texts, path, frame->stack_name);
        if (path == 0 && frame->stack_name != 0) {
            break;
        }
    }
    return path;
}
