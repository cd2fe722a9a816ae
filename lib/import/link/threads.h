/* The ranges that are open on each host thread, as time moves forward. */
#ifndef WEIR_IMPORT_LINK_THREADS_H
#define WEIR_IMPORT_LINK_THREADS_H

#include "import/link/records.h"

enum { LINK_MAX_DEPTH = 2048 };

typedef struct {
    uint64_t end;
    uint64_t first_end;     /* of this frame and those outside it */
    uint64_t operator_call; /* 0 if it cannot stand for the operator */
    weir_string name, stack_name;
    weir_collective collective;
    size_t inputs, inputs_length; /* in the thread's `inputs` */
    link_path path;               /* valid in the thread's first `resolved` frames */
    bool has_cost;                /* else it is yet to be worked out */
    link_cost cost;
} link_frame;

typedef struct {
    weir_map_key key;
    link_frame *frames; /* outermost first */
    size_t depth, capacity, resolved;
    weir_buffer inputs;

    /* The latest call that may have launched work. */
    uint64_t correlation, call_end;
} link_thread;

typedef struct {
    weir_map rows;
    size_t purge_at;
    link_thread *latest;
    uint64_t latest_key[2];
} link_threads;

link_threads link_threads_new(void);
void link_threads_free(link_threads *threads);

/* The thread, less the ranges that ended before `time`. Valid until the next call. */
link_thread *link_thread_at(link_threads *threads, uint64_t process, int64_t id, uint64_t time);

/* A new innermost frame with only its end and inputs set; NULL if the thread is too deep. */
link_frame *link_thread_push(link_thread *thread, uint64_t end, weir_token inputs);

link_path link_thread_path(link_thread *thread, link_texts *texts);

#endif
