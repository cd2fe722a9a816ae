#include "records.h"

#include "analysis/picks.h"
#include "census.h"

#include <string.h>

/* No kernel takes this many times longer than its other runs, while later ones run on its lane.
 * One that has no other run yet is held, less strictly, against the next kernel of any name. */
enum { IMPOSSIBLE_RATIO = 100, UNLIKE_RATIO = 100, MAX_REPLAYS = 1 << 17 };

typedef enum { UNSEEN, OTHER_CALL, LAUNCH, GRAPH_LAUNCH, BEGIN_CAPTURE, END_CAPTURE } call_kind;

typedef struct {
    weir_string name;
    call_kind call;
    uint64_t last_duration;
} name_row;

/* A device's queue, or a host thread. */
typedef struct {
    uint64_t key;
    uint64_t start, duration, usual; /* of its last kernel; `usual` is that name's run before it */
    weir_string name;
    weir_type type;
    bool capturing;
} lane_row;

weir_records weir_no_records(void) {
    return (weir_records){.names = WEIR_TABLE(name_row),
                          .lanes = WEIR_TABLE(lane_row),
                          .replays = WEIR_TABLE(uint64_t),
                          .queue.host_start = UINT64_MAX};
}

static void queue_launch(weir_launch_queue *queue, uint64_t time) {
    queue->times[queue->tail++ % WEIR_MAX_QUEUED] = time;
    queue->head += queue->tail - queue->head > WEIR_MAX_QUEUED;
}

static void start_kernel(weir_launch_queue *queue, const weir_event *kernel) {
    const uint64_t launched =
        weir_has(kernel, WEIR_FIELD_LAUNCH_CYCLE) ? kernel->launch_cycle : kernel->start;
    while (queue->head < queue->tail && queue->times[queue->head % WEIR_MAX_QUEUED] <= launched) {
        queue->head++;
    }
    queue->device_end = weir_max(queue->device_end, weir_end(kernel));
}

/* A host that runs ahead has launched work that the device had not reached when the trace was cut.
 * That holds only if the kernels go on to the end, or within a twentieth of it. */
static uint64_t still_queued(const weir_launch_queue *queue) {
    uint64_t count = 0;
    if (queue->host_end <= queue->device_end + (queue->host_end - queue->host_start) / 20) {
        for (uint64_t i = queue->head; i < queue->tail; i++) {
            count += queue->times[i % WEIR_MAX_QUEUED] < queue->device_end;
        }
    }
    return count;
}

static call_kind kind_of_call(const char *name) {
    return strstr(name, "GraphLaunch") != NULL ? GRAPH_LAUNCH
           : weir_glob("*Launch*Kernel*", name) || weir_glob("*EnqueueKernelLaunch*", name) ? LAUNCH
           : weir_glob("*StreamBeginCapture*", name) ? BEGIN_CAPTURE
           : weir_glob("*StreamEndCapture*", name)   ? END_CAPTURE
                                                     : OTHER_CALL;
}

/* While a graph is captured, a launch runs nothing. */
static void add_call(weir_records *records, lane_row *thread, name_row *name,
                     const weir_event *call) {
    name->call = name->call == UNSEEN ? kind_of_call(weir_text(call->name)) : name->call;
    records->queue.host_start = weir_min(records->queue.host_start, call->start);
    records->queue.host_end = weir_max(records->queue.host_end, weir_end(call));
    if (name->call == BEGIN_CAPTURE || name->call == END_CAPTURE) {
        thread->capturing = name->call == BEGIN_CAPTURE;
    } else if (!thread->capturing && weir_has(call, WEIR_FIELD_CORRELATION)) {
        records->launches += name->call == LAUNCH;
        records->graph_launches += name->call == GRAPH_LAUNCH;
        if (name->call == LAUNCH) {
            queue_launch(&records->queue, call->start);
        }
    }
}

static void check_overrun(weir_records *records, const lane_row *lane, const weir_event *next) {
    const uint64_t end = lane->start + lane->duration;
    if (next->start >= end || next->duration == 0) {
        return;
    }
    const bool queued =
        weir_has(next, WEIR_FIELD_LANE) && next->graph == 0 && lane->type == WEIR_MAC_COMPUTE;
    const weir_sum usual = next->name == lane->name     ? next->duration
                           : lane->usual > 0 || !queued ? lane->usual
                                                        : (weir_sum)next->duration * UNLIKE_RATIO;
    if (weir_end(next) < end && usual > 0 && lane->duration / IMPOSSIBLE_RATIO >= usual) {
        if (records->impossible++ == 0) {
            records->first_impossible = (weir_event){.type = lane->type,
                                                     .core_id = next->core_id,
                                                     .start = lane->start,
                                                     .duration = lane->duration,
                                                     .name = lane->name};
        }
    } else if (next->graph == 0) { /* a graph's branches may share a stream's number */
        records->overruns++;
        records->overrun_ticks += weir_min(end, weir_end(next)) - next->start;
    }
}

static void add_record(weir_records *records, const weir_event *event) {
    const uint64_t key = weir_lane_key(event);
    lane_row *lane = records->lanes.count < WEIR_MAX_LANES ? weir_table_row(&records->lanes, key)
                                                           : weir_table_find(&records->lanes, key);
    lane_row untracked = {0};
    lane = lane != NULL ? lane : &untracked;
    name_row *name = weir_table_row(&records->names, event->name);
    if (event->type == WEIR_API_CALL) {
        add_call(records, lane, name, event);
        return;
    }
    if (event->graph != 0 && records->replays.count < MAX_REPLAYS) {
        weir_table_row(&records->replays, event->launch_cycle);
    }
    records->graph_kernels += event->graph != 0;
    records->kernels += event->graph == 0;
    records->linked_kernels += event->graph == 0 && weir_has(event, WEIR_FIELD_LAUNCH_CYCLE);
    records->ticks += event->duration;
    start_kernel(&records->queue, event);
    check_overrun(records, lane, event);
    *lane = (lane_row){key,         event->start, event->duration, name->last_duration,
                       event->name, event->type,  lane->capturing};
    name->last_duration = event->duration;
}

void weir_records_add(weir_records *records, const weir_event *events, size_t count) {
    const weir_set kernels_and_calls =
        WEIR_BIT(WEIR_MAC_COMPUTE) | WEIR_BIT(WEIR_COMM) | WEIR_BIT(WEIR_API_CALL);
    weir_picks named;
    for (const weir_event *next = events; next < events + count;) {
        next = weir_pick_named(&named, next, events + count, kernels_and_calls);
        for (size_t i = 0; i < named.count; i++) {
            add_record(records, named.events[i]);
        }
    }
}

/* Where the file links no kernel to its launch, any of them may be a launch's. */
uint64_t weir_lost_launches(const weir_records *records) {
    const uint64_t found = records->linked_kernels > 0 ? records->linked_kernels : records->kernels;
    return records->launches - weir_min(records->launches, found + still_queued(&records->queue));
}

uint64_t weir_lost_replays(const weir_records *records) {
    const bool unlinked = records->graph_kernels == 0 && records->kernels > records->launches &&
                          records->linked_kernels == 0;
    return unlinked || records->replays.count == MAX_REPLAYS
               ? 0
               : records->graph_launches -
                     weir_min(records->graph_launches, records->replays.count);
}
