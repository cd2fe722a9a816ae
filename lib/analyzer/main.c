/* The program around an analyzer: source, ordering, the analysis, and its reports. */
#include "analyzer/describe.h"
#include "analyzer/open_events.h"
#include "analyzer/settings.h"
#include "base/json.h"
#include "base/program.h"
#include "codec/readers.h"
#include "sort/reorder.h"
#include "sort/sort_stage.h"
#include "weir/format.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const weir_analyzer *analyzer;
static weir_run run = {.num_cores = 1};
static bool started;
static uint64_t interim_reports;
static bool is_interim; /* this is the forked copy that finishes one */
static int verdict;     /* the exit code that the report calls for */

static void show_cores(weir_table *cores) {
    weir_table_sort(cores, NULL);
    run.cores = (const weir_core *)cores->rows;
    run.core_count = cores->count;
}

static void start_once(weir_stream *stream) {
    if (!started) {
        started = true;
        weir_apply_settings(&stream->header, &run);
        static weir_header first; /* a copy, since an end record may replace the stream's */
        weir_header_copy(&first, &stream->header);
        show_cores(&first.cores);
        if (analyzer->start != NULL) {
            analyzer->start(&run);
        }
    }
}

/* Brings the run's span and cores up to what is known of the stream. */
static void follow(weir_stream *stream) {
    const weir_span span = weir_stream_span(stream, false);
    const uint64_t cores = weir_max(weir_stream_cores(stream), 1);
    const bool more_cores = cores != run.num_cores;
    run.first_cycle = span.first_cycle;
    run.total_cycles = span.total_cycles;
    run.num_cores = cores;
    run.block = stream->header.block;
    run.fields_met = stream->census.fields;
    start_once(stream);
    if (more_cores) {
        weir_resolve_hardware(&run);
    }
}

static void consume(weir_sink *sink, weir_stream *stream, const weir_event *events, size_t count) {
    (void)sink;
    if (stream->ending.error == NULL) {
        follow(stream);
        analyzer->consume(&run, events, count);
    }
}

static void list_cores(weir_stream *stream) {
    for (size_t i = 0; i < stream->census.cores.count; i++) {
        const weir_seen_core *seen = weir_table_at(&stream->census.cores, i);
        weir_header_core(&stream->header, seen->id)->active = seen->active;
    }
    show_cores(&stream->header.cores);
}

static void settle_run(weir_stream *stream) {
    weir_header *header = &stream->header;
    const weir_span declared = header->declared.known ? header->declared : header->span;
    run.span_declared = declared.known;
    run.declared_first_cycle = declared.first_cycle;
    run.declared_total_cycles = declared.total_cycles;
    weir_stream_settle(stream, is_interim);
    follow(stream);
    weir_apply_settings(header, &run);
    memcpy(run.type_counts, stream->census.type_counts, sizeof run.type_counts);
    run.ending = &stream->ending;
    run.edges = header->edges;
    run.parameters = header->parameters;
    list_cores(stream);
}

static void collect(const weir_stream *stream, weir_report *report) {
    const weir_ending *ending = &stream->ending;
    if (ending->error != NULL) {
        weir_error(report, "%s", ending->error);
    } else if (stream->census.events == 0 && run.block == NULL) {
        weir_no_data(report, is_interim ? "no events yet" : "the input has no events");
    } else if (analyzer->needs_timeline && !run.timeline) {
        weir_no_data(report, "this trace has no real start times: record one with a timeline");
    } else {
        analyzer->collect(&run, report);
    }
    if (ending->late > 0) {
        weir_note(report,
                  "%s came too late to be put in order, and count in sums only: raise --reorder, "
                  "or drop --every",
                  weir_format_counted(ending->late, "event").text);
    }
    weir_notes_merge(&report->notes, &stream->header.notes);
    weir_notes_merge(&report->notes, &ending->notes);
}

static void report_on(weir_sink *sink, weir_stream *stream) {
    (void)sink;
    settle_run(stream);
    weir_report report = {.id = analyzer->id,
                          .run = &run,
                          .default_profile = weir_given.hw == NULL && stream->header.hw == 0,
                          .trust_estimates = weir_given.trust_estimates,
                          .sequence = is_interim ? interim_reports + 1 : 0};
    collect(stream, &report);
    const char *gate = weir_given.fail_on;
    const weir_severity least = gate != NULL && strcmp(gate, "amber") == 0 ? WEIR_AMBER : WEIR_RED;
    if (report.status == WEIR_ERROR) {
        verdict = WEIR_EXIT_FAILURE;
    } else if (gate != NULL && !is_interim && stream->census.events == 0 && run.block == NULL) {
        weir_warn("--fail-on cannot pass: the input has no events");
        verdict = WEIR_EXIT_FAILURE;
    } else if (gate != NULL && !is_interim && report.status == WEIR_NO_DATA) {
        weir_warn("--fail-on cannot pass: the analyzer had no data to judge");
        verdict = WEIR_EXIT_FAILURE;
    } else if (gate != NULL && weir_report_severity(&report) >= least) {
        verdict = WEIR_EXIT_GATE;
    }
    report.description = weir_describe_view(analyzer, report.flag);
    weir_print_report(&report, weir_chosen_view(), interim_reports > 0);
    weir_value_free(report.description);
    weir_report_free(&report);
}

/* A copy of the process ends the stream here and reports, so analyzers need no code for this. */
static void report_so_far(weir_sink *first_stage, weir_stream *stream) {
    const pid_t copy = fork();
    if (copy == 0) {
        is_interim = true;
        weir_release_open_events(first_stage, stream);
        first_stage->end(first_stage, stream);
        _exit(WEIR_EXIT_DONE);
    }
    int status = 0;
    if (copy < 0 || waitpid(copy, &status, 0) != copy) {
        weir_warn("no interim report this time: %s", strerror(errno));
        return;
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) {
        raise(SIGPIPE);
    }
    if (status != 0) {
        weir_die("an interim report failed");
    }
    interim_reports++;
}

static weir_set fields_read(void) {
    weir_set fields = analyzer->fields;
    for (size_t i = 0; analyzer->named_fields != NULL && analyzer->named_fields[i] != NULL; i++) {
        fields |= weir_ask_for(analyzer->named_fields[i]);
    }
    weir_extras_close();
    return fields;
}

static int analyze(const char *path) {
    const bool has_needs = (analyzer->needs_types | analyzer->needs_fields) != 0;
    weir_sink analysis = {.types = analyzer->types,
                          .fields = fields_read(),
                          .events = consume,
                          .end = report_on,
                          .any_order = !analyzer->needs_order,
                          .any_batches = true,
                          .any_thread = analyzer->any_thread,
                          .dispensable = has_needs ? ~analyzer->needs_types : 0};
    weir_sort_stage sort = weir_sort_before(&analysis, WEIR_SORT_MEMORY);
    const bool live = weir_given.every > 0;
    weir_sink *first_stage = !analyzer->needs_order ? &analysis
                             : live ? weir_reorder_before(&analysis, weir_given.reorder)
                                    : &sort.sink;
    weir_source source;
    weir_source_open(&source, path, &weir_given.reading,
                     live ? weir_open_events_before(first_stage) : first_stage);
    source.tick = live ? report_so_far : NULL;
    source.interval = weir_given.every;
    weir_read_events(&source);
    const int code = weir_stream_exit_code(&source.stream);
    weir_source_free(&source);
    return code != WEIR_EXIT_DONE ? code : verdict;
}

int weir_analyzer_main(const weir_analyzer *described, int argc, char **argv) {
    static weir_buffer name;
    static weir_buffer example;
    analyzer = described;
    weir_appendf(&name, "weir-%s", analyzer->id);
    for (char *at = name.data; (at = strchr(at, '_')) != NULL;) {
        *at = '-';
    }
    weir_appendf(&example,
                 "%s events.ndjson\nweir-convert trace.json.gz | %s --table\nweir --explain %s",
                 name.data, name.data, analyzer->id);
    const weir_command command = {.name = name.data,
                                  .operands = "[FILE]",
                                  .description = analyzer->description,
                                  .example = example.data,
                                  .options = {analyzer->options, weir_common_options}};
    const weir_arguments arguments = weir_parse_arguments(&command, argc, argv);
    const char *misuse = analyzer->check_options != NULL ? analyzer->check_options() : NULL;
    if (misuse != NULL) {
        weir_usage_error("%s", misuse);
    }
    weir_check_settings();
    if (arguments.describe) {
        weir_print_json(weir_describe_analyzer(analyzer));
        return WEIR_EXIT_DONE;
    }
    weir_catch_signals();
    return analyze(arguments.files.items[0]);
}
