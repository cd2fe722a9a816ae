/* An analyzer: a descriptor and two functions. It keeps its state in static variables. */
#ifndef WEIR_ANALYZER_H
#define WEIR_ANALYZER_H

#include "weir/extra.h"
#include "weir/option.h"
#include "weir/report.h"
#include "weir/run.h"
#include "weir/view.h"

typedef struct {
    const char *title; /* with authors and year; NULL ends a list of references */
    const char *url;
} weir_reference;

typedef struct {
    const char *id; /* "dma_util", for the command weir-dma-util */
    const char *display_name;
    const char *description; /* the question it answers, in one sentence */
    const char *formula;     /* for weir --explain */

    weir_set types;      /* only these reach consume() */
    weir_set fields;     /* beyond start, duration and core; any other may read as absent */
    bool needs_order;    /* start order, but for late events in a live or damaged stream */
    bool needs_timeline; /* the runtime answers no_data where start times are made up */

    const weir_option *options;
    const weir_flag *flags;
    const weir_metric *metrics;
    const weir_reference *references;

    /* Optional, before any input is read: a usage error among the options, or NULL. */
    const char *(*check_options)(void);

    /* Optional, once before the first consume() or collect(). Without needs_order, the header may
     * still be to come, so leave what rests on the clock or the profile to collect(). */
    void (*start)(const weir_run *run);

    void (*consume)(const weir_run *run, const weir_event *events, size_t count);

    /* Runs once in a process (an interim report is collected in a forked copy), so it may sort or
     * use up the state. It does not run for a stream with neither events nor a block. */
    void (*collect)(const weir_run *run, weir_report *report);

    /* How to show the payload: see weir/view.h. */
    const weir_key *keys;
    const weir_listing *tables;
    const weir_chart *charts;
    int prominence;          /* among findings of one severity, the highest comes first */
    const char *informative; /* patterns for metrics that inform, and fail no gate unasked */
    bool on_request;         /* weir runs it only when --only or --with names it */

    weir_named_field *const *named_fields; /* see weir/extra.h; NULL ends the list */

    weir_pace pace;
    const char *noisy; /* patterns for metrics that vary from run to run with the host's timing */

    /* Optional. Where no event has any of these types or fields, the report does not depend on the
     * events, so weir spares the analyzer all of them. */
    weir_set needs_types, needs_fields;

    /* Optional, without needs_order: start() and consume() may run on the thread that parsed the
     * events, one call at a time, with 1 MiB of stack. The state then moves between cores in place
     * of the events, so this is faster only where the state is small. */
    bool any_thread;
} weir_analyzer;

/* The whole program: options, input, ordering, reports, exit code. */
int weir_analyzer_main(const weir_analyzer *described, int argc, char **argv);

#endif
