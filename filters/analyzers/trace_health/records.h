/* Signs that a profiler lost records of kernels, or gave them wrong times. */
#ifndef WEIR_TRACE_HEALTH_RECORDS_H
#define WEIR_TRACE_HEALTH_RECORDS_H

#include "weir/event.h"
#include "weir/table.h"

enum { WEIR_MAX_QUEUED = 4096 }; /* a driver's own queue holds about a thousand */

/* The launches since that of the latest kernel. */
typedef struct {
    uint64_t times[WEIR_MAX_QUEUED], head, tail;
    uint64_t host_start, host_end, device_end;
} weir_launch_queue;

typedef struct {
    uint64_t launches, kernels, linked_kernels; /* other than graphs' */
    uint64_t graph_launches, graph_kernels;
    uint64_t overruns; /* kernels that still run when the next on their lane starts */
    weir_sum ticks, overrun_ticks;
    uint64_t impossible; /* durations */
    weir_event first_impossible;

    weir_launch_queue queue;
    weir_table names, lanes, replays;
} weir_records;

#define WEIR_RECORD_FIELDS                                                                         \
    (WEIR_BIT(WEIR_FIELD_NAME) | WEIR_BIT(WEIR_FIELD_LANE) | WEIR_BIT(WEIR_FIELD_CORRELATION) |    \
     WEIR_BIT(WEIR_FIELD_LAUNCH_CYCLE) | WEIR_BIT(WEIR_FIELD_GRAPH))

weir_records weir_no_records(void);

/* Takes events in start order, and reads the named kernels and API calls among them. */
void weir_records_add(weir_records *records, const weir_event *events, size_t count);

/* The fewest launches, and replays of a graph, that can have no kernel in the trace. */
uint64_t weir_lost_launches(const weir_records *records);
uint64_t weir_lost_replays(const weir_records *records);

#endif
