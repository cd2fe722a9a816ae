/* Nearly every event finds its place among the last few, and then waits in a queue, where it takes
 * little room. One that belongs before the queue's end is a straggler, and is merged on leaving:
 *
 *   arrivals -+-> recent -> queue -+-> the next stage
 *             +-> stragglers ------+
 */
#include "sort/reorder.h"

#include "sort/queue.h"
#include "sort/records.h"
#include "sort/window.h"

#include <stdlib.h>

enum { RECENT = WEIR_BATCH, OUT = WEIR_BATCH / 8 };

typedef struct {
    weir_sink sink;
    weir_sink *next;
    size_t limit;

    weir_window recent, stragglers;
    weir_queue queue;

    uint64_t released_start;
    weir_event *out;
    weir_pool out_extras;
    size_t out_count;
} reorder_stage;

static void flush(reorder_stage *stage, weir_stream *stream) {
    if (stage->out_count > 0) {
        stage->next->events(stage->next, stream, stage->out, stage->out_count);
        stage->out_count = 0;
        weir_pool_clear(&stage->out_extras);
    }
}

static weir_event *next_out(reorder_stage *stage, weir_stream *stream) {
    if (stage->out_count == OUT) {
        flush(stage, stream);
    }
    return &stage->out[stage->out_count++];
}

static bool goes_before(const weir_window *stragglers, const weir_record *other) {
    if (weir_window_count(stragglers) == 0) {
        return false;
    }
    const weir_record first = weir_window_first(stragglers);
    return first.key != other->key ? first.key < other->key
                                   : weir_record_compare(&first, other) < 0;
}

static void hand_on(reorder_stage *stage, weir_stream *stream, weir_record record) {
    weir_event *event = next_out(stage, stream);
    weir_record_load(event, &record);
    weir_extras_keep(&stage->out_extras, event);
    stage->released_start = record.key;
}

static void release_first(reorder_stage *stage, weir_stream *stream) {
    const bool queued = stage->queue.count > 0;
    if (queued || weir_window_count(&stage->recent) > 0) {
        const weir_record first = queued ? stage->queue.first : weir_window_first(&stage->recent);
        if (!goes_before(&stage->stragglers, &first)) {
            hand_on(stage, stream, first);
            queued ? weir_queue_drop_first(&stage->queue) : weir_window_drop_first(&stage->recent);
            return;
        }
    }
    hand_on(stage, stream, weir_window_first(&stage->stragglers));
    weir_window_drop_first(&stage->stragglers);
}

static size_t held(const reorder_stage *stage) {
    return weir_window_count(&stage->recent) + stage->queue.count +
           weir_window_count(&stage->stragglers);
}

static void settle(reorder_stage *stage, weir_stream *stream, size_t kept) {
    weir_window_settle(&stage->recent);
    weir_window_settle(&stage->stragglers);
    for (size_t count = held(stage); count > kept; count--) {
        release_first(stage, stream);
    }
    while (weir_window_count(&stage->recent) > RECENT) {
        const weir_record first = weir_window_first(&stage->recent);
        weir_queue_add(&stage->queue, &first);
        weir_window_drop_first(&stage->recent);
    }
}

static void take_events(weir_sink *sink, weir_stream *stream, const weir_event *events,
                        size_t count) {
    reorder_stage *stage = (reorder_stage *)sink;
    if (stream->header.sorted && held(stage) == 0) {
        stage->next->events(stage->next, stream, events, count);
        return;
    }
    /* Handfuls are small beside the limit, so how the input was chunked hardly shows. */
    const size_t handful = weir_min(weir_max(stage->limit / 256, 1), WEIR_BATCH);
    for (const weir_event *event = events; event < events + count;) {
        for (size_t arrived = 0; arrived < handful && event < events + count; event++) {
            if (event->start < stage->released_start) {
                stream->ending.late++;
                weir_event_copy(next_out(stage, stream), event);
            } else {
                const bool straggles =
                    stage->queue.count > 0 && event->start <= stage->queue.last_key;
                weir_window_add(straggles ? &stage->stragglers : &stage->recent, event,
                                sink->fields);
                arrived++;
            }
        }
        settle(stage, stream, stage->limit);
    }
    flush(stage, stream);
}

static void finish(weir_sink *sink, weir_stream *stream) {
    reorder_stage *stage = (reorder_stage *)sink;
    weir_sink *next = stage->next;
    settle(stage, stream, 0);
    flush(stage, stream);
    weir_window_free(&stage->recent);
    weir_window_free(&stage->stragglers);
    weir_queue_free(&stage->queue);
    weir_pool_free(&stage->out_extras);
    free(stage->out);
    free(stage);
    next->end(next, stream);
}

weir_sink *weir_reorder_before(weir_sink *next, size_t limit) {
    reorder_stage *stage = weir_allocate(1, sizeof *stage);
    stage->sink = (weir_sink){
        .types = next->types, .fields = next->fields, .events = take_events, .end = finish};
    stage->next = next;
    stage->limit = limit;
    stage->out = weir_new_events(OUT);
    return &stage->sink;
}
