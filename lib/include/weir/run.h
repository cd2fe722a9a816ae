/* What the runtime knows about the stream that an analyzer is reading. */
#ifndef WEIR_RUN_H
#define WEIR_RUN_H

#include "weir/event.h"
#include "weir/option.h"
#include "weir/profile.h"
#include "weir/value.h"

typedef enum { WEIR_CYCLES, WEIR_NANOSECONDS, WEIR_PICOSECONDS } weir_time_unit;

typedef struct {
    uint64_t id;
    weir_string label;
    int64_t col, row; /* -1 where the header does not say */
    weir_set traced;  /* the types that were recorded there */
    bool active;      /* it has work or waiting events */
    weir_string role; /* of a tile that only moves data: "memory" or "shim" */
} weir_core;

/* What went wrong with the input, here or upstream: the end record. */
typedef struct {
    uint64_t skipped, chatter, late, unfinished;
    bool truncated, damaged, interrupted;
    char *error; /* why there can be no report, or NULL */
    weir_texts notes;
} weir_ending;

typedef struct {
    weir_time_unit time_unit;
    double clock_mhz;        /* NAN if nothing gives it */
    double ticks_per_second; /* NAN for cycles of an unknown clock */
    bool timeline;           /* false: start times are made up */
    const char *source;      /* the importer, or NULL */
    const weir_value *block; /* the header's loop body, or NULL */

    weir_hardware hardware;
    const weir_model *model; /* NULL unless a flag or the header names one */
    size_t top;              /* the length of ranked lists; SIZE_MAX for all */

    /* Final in collect(). Earlier, and only for an analyzer that needs order, they are the
     * header's figures or those of the events so far: a damaged or live stream may outgrow them. */
    uint64_t first_cycle, total_cycles;
    uint64_t num_cores; /* at least 1 */

    /* Valid in collect() only. */
    bool span_declared; /* the producer's own span, before events outside it made it grow */
    uint64_t declared_first_cycle, declared_total_cycles;
    uint64_t type_counts[WEIR_TYPE_COUNT]; /* of all events, read by this analyzer or not */
    const weir_core *cores;                /* those the header or any event names, by id */
    size_t core_count;
    const weir_ending *ending;
    const weir_value *edges, *parameters; /* the header's, or NULL */

    /* In consume(): no event so far, this batch's included, has a field outside this set. */
    weir_set fields_met;
} weir_run;

/* Ticks as seconds; NAN for an unknown clock. */
static inline double weir_seconds(const weir_run *run, double ticks) {
    return ticks / run->ticks_per_second;
}

/* part / whole; NAN, which reports as null, when the whole is 0. */
double weir_ratio(double part, double whole);

/* For collect(). A core that nothing describes has no label and traces every type. */
weir_core weir_core_of(const weir_run *run, uint64_t core_id);

/* Of num_cores, those where any of `types` was recorded: what a share of them is divided by.
 * 0 means that they were not measured at all. Before collect(), it rests on the header alone. */
uint64_t weir_cores_tracing(const weir_run *run, weir_set types);

/* For collect(): how many events of these types the stream had. */
uint64_t weir_count_of(const weir_run *run, weir_set types);

#endif
