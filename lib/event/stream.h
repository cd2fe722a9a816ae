/* A stream passing through a process: what is known about it, and the stages it flows through. */
#ifndef WEIR_EVENT_STREAM_H
#define WEIR_EVENT_STREAM_H

#include "base/scale.h"
#include "event/ending.h"
#include "event/header.h"

enum {
    WEIR_BATCH = WEIR_SCALED(1024),             /* the most events handed on at once */
    WEIR_BATCH_EXTRAS = WEIR_SCALED(256 * 1024) /* a batch ends once its extras pass this */
};

/* WEIR_BATCH cleared events, each at the start of a cache line. Release with free(). */
weir_event *weir_new_batch(void);
weir_event *weir_new_events(size_t count); /* the same, of any length */

typedef enum {
    WEIR_NDJSON,
    WEIR_CSV,
    WEIR_PACKED, /* the oldest version that holds the stream */
    WEIR_CHROME,
    WEIR_PACKED_1,
    WEIR_PACKED_2
} weir_encoding;

typedef struct {
    uint64_t id;
    bool active; /* it has work or waiting events */
} weir_seen_core;

/* Kept over all events, even those that no stage asked for. Context is in type_counts alone. */
typedef struct {
    uint64_t events, type_counts[WEIR_TYPE_COUNT];
    uint64_t first_start, last_end; /* valid once there are events */
    weir_table cores;               /* of weir_seen_core */
    uint64_t active_cores;
    weir_set fields;     /* that any event had, of those that were read, or the header lists */
    bool fields_settled; /* no others will come, and no other names of extras */
    bool whole;          /* nor any more events */
} weir_census;

typedef struct {
    weir_header header;
    weir_ending ending;
    weir_census census;
    weir_encoding encoding; /* that it was read from; NDJSON for an import */
} weir_stream;

void weir_stream_init(weir_stream *stream);
void weir_stream_free(weir_stream *stream);

/* Says on stderr why there can be no report, and stops the reading. The first cause is kept. */
WEIR_PRINTF(2) void weir_stream_fail(weir_stream *stream, const char *format, ...);

/* Adds to the census. Too many cores fail the stream. */
void weir_stream_count(weir_stream *stream, const weir_event *events, size_t count);
void weir_stream_count_core(weir_stream *stream, uint64_t core_id, bool active);

/* The types that have been seen. */
weir_set weir_stream_types(const weir_stream *stream);

/* The declared span, grown to hold the events; only theirs if `unfinished` or cut short. */
weir_span weir_stream_span(const weir_stream *stream, bool unfinished);

/* The declared number of cores, or those seen if they are more. */
uint64_t weir_stream_cores(const weir_stream *stream);

/* Writes those two into the header, with a note where they outgrew what it declared. */
void weir_stream_settle(weir_stream *stream, bool unfinished);

/* The exit code that a signal or the input's faults call for. */
int weir_stream_exit_code(const weir_stream *stream);

/* A stage that takes events. Embed it as the first member of the stage's own state.
 * The header is as complete as it can be by the first call, but may change until end(). */
typedef struct weir_sink weir_sink;
struct weir_sink {
    weir_set types, fields; /* it gets these types only, and at least these fields */
    void (*events)(weir_sink *sink, weir_stream *stream, const weir_event *events, size_t count);
    void (*idle)(weir_sink *sink, weir_stream *stream); /* optional: the input has paused */
    void (*end)(weir_sink *sink, weir_stream *stream);
    bool any_order;       /* a batch may be rearranged, which spares copying */
    bool any_batches;     /* what comes of it does not depend on where batches end */
    bool any_thread;      /* events() may run on any of the reader's threads, one at a time */
    weir_set dispensable; /* of its types, those that a census frame may stand for */
};

#endif
