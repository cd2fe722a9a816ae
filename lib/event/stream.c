#include "event/stream.h"

#include "base/program.h"
#include "base/word.h"
#include "event/fields.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FETCHED_AHEAD = 32 }; /* events: enough to hide a trip to another core's cache */

weir_event *weir_new_events(size_t count) {
    weir_event *events = aligned_alloc(64, count * sizeof *events);
    if (events == NULL) {
        weir_out_of_memory();
    }
    return weir_zero(events, count * sizeof *events);
}

weir_event *weir_new_batch(void) {
    return weir_new_events(WEIR_BATCH);
}

void weir_stream_init(weir_stream *stream) {
    *stream =
        (weir_stream){.census = {.first_start = UINT64_MAX, .cores = WEIR_TABLE(weir_seen_core)}};
    weir_header_init(&stream->header);
}

void weir_stream_free(weir_stream *stream) {
    weir_header_free(&stream->header);
    weir_ending_free(&stream->ending);
    weir_table_free(&stream->census.cores);
}

void weir_stream_fail(weir_stream *stream, const char *format, ...) {
    if (stream->ending.error != NULL) {
        return;
    }
    weir_buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    weir_appendv(&cause, format, arguments);
    va_end(arguments);
    stream->ending.error = cause.data;
    weir_warn("%s", cause.data);
}

void weir_stream_count_core(weir_stream *stream, uint64_t core_id, bool active) {
    weir_census *census = &stream->census;
    weir_seen_core *core = weir_table_row(&census->cores, core_id);
    census->active_cores += active & !core->active;
    core->active |= active;
    if (census->cores.count > WEIR_MAX_CORES) {
        weir_stream_fail(stream, "more than 65,536 distinct cores, which is the limit");
    }
}

void weir_stream_count(weir_stream *stream, const weir_event *events, size_t count) {
    weir_census *census = &stream->census;
    uint64_t first_start = census->first_start;
    uint64_t last_end = census->last_end;
    /* The first 64 cores are gathered in two words, which spares a look-up for each event. */
    uint64_t seen = 0;
    uint64_t active = 0;
    weir_set fields = 0;
    size_t context = 0;
    for (const weir_event *event = events; event < events + count; event++) {
        weir_prefetch_event(event, FETCHED_AHEAD, false);
        census->type_counts[event->type]++;
        fields |= event->present;
        if (WEIR_UNLIKELY(event->type > WEIR_OTHER)) {
            context++;
            continue;
        }
        const bool counts = weir_in(WEIR_WORK_TYPES | WEIR_WAITING_TYPES, event->type);
        first_start = weir_min(first_start, event->start);
        last_end = weir_max(last_end, weir_end(event));
        if (event->core_id < 64) {
            seen |= (uint64_t)1 << event->core_id;
            active |= (uint64_t)counts << event->core_id;
        } else {
            weir_stream_count_core(stream, event->core_id, counts);
        }
    }
    for (; seen != 0; seen &= seen - 1) {
        const unsigned core_id = (unsigned)__builtin_ctzll(seen);
        weir_stream_count_core(stream, core_id, (active >> core_id & 1) != 0);
    }
    census->first_start = first_start;
    census->last_end = last_end;
    census->events += count - context;
    census->fields |= fields;
}

weir_set weir_stream_types(const weir_stream *stream) {
    weir_set types = 0;
    for (weir_type type = 0; type < WEIR_TYPE_COUNT; type++) {
        types |= (weir_set)(stream->census.type_counts[type] > 0) << type;
    }
    return types;
}

weir_span weir_stream_span(const weir_stream *stream, bool unfinished) {
    const weir_span declared = stream->header.span;
    const weir_census *census = &stream->census;
    if (census->events == 0) {
        return declared;
    }
    uint64_t first = census->first_start;
    uint64_t end = census->last_end;
    if (declared.known && !unfinished && !stream->ending.truncated && !stream->ending.interrupted) {
        first = weir_min(first, declared.first_cycle);
        end = weir_max(end, declared.first_cycle + declared.total_cycles);
    }
    return (weir_span){true, first, end - first};
}

uint64_t weir_stream_cores(const weir_stream *stream) {
    return weir_max(stream->header.num_cores, stream->census.active_cores);
}

void weir_stream_settle(weir_stream *stream, bool unfinished) {
    weir_header *header = &stream->header;
    const weir_span given = header->span;
    const weir_span span = weir_stream_span(stream, unfinished);
    weir_buffer note = {0};
    const uint64_t given_end = given.first_cycle + given.total_cycles;
    const uint64_t end = span.first_cycle + span.total_cycles;
    if (given.known && (span.first_cycle < given.first_cycle || end > given_end)) {
        header->declared = header->declared.known ? header->declared : given;
        weir_appendf(&note,
                     "events lie outside the declared span, %" PRIu64 " to %" PRIu64
                     ", so it grew to %" PRIu64 " to %" PRIu64,
                     given.first_cycle, given_end, span.first_cycle, end);
        weir_notes_add(&header->notes, note.data);
    }
    if (header->num_cores > 0 && stream->census.active_cores > header->num_cores) {
        weir_buffer_clear(&note);
        weir_appendf(&note,
                     "num_cores is %" PRIu64 ", but %" PRIu64 " cores have events: all count",
                     header->num_cores, stream->census.active_cores);
        weir_notes_add(&header->notes, note.data);
    }
    weir_buffer_free(&note);
    header->span = span;
    stream->census.fields_settled = stream->census.whole = true;
    header->num_cores = weir_max(weir_stream_cores(stream), stream->census.events > 0);
}

int weir_stream_exit_code(const weir_stream *stream) {
    if (weir_caught_signal() != 0) {
        return WEIR_EXIT_SIGNAL + weir_caught_signal();
    }
    return weir_ending_is_faulty(&stream->ending) ? WEIR_EXIT_FAILURE : WEIR_EXIT_DONE;
}
