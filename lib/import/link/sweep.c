/* The first pass: the host's records in order of time. Each call is emitted, and what was open
 * around it goes on to the join. */
#include "import/classify.h"
#include "import/link/costs.h"
#include "import/link/labels.h"
#include "import/link/threads.h"

/* What a range's or a call's name says. */
typedef struct {
    weir_string name;
    bool known, is_graph_launch;
    weir_string frame;      /* the name as it stands in a stack */
    weir_string collective; /* the kind, for "nccl:all_reduce" and its like */
} meaning;

typedef struct {
    weir_link *link;
    link_threads threads;
    link_costs costs;
    weir_table meanings;
    weir_string categories[WEIR_OPERATOR_RANGE + 1];
    uint64_t operator_calls;
    bool too_deep; /* some range had no place on its thread */
    weir_event event;
} sweep;

static const meaning *meaning_of(sweep *pass, weir_string name) {
    meaning *row = weir_table_row(&pass->meanings, name);
    if (!row->known) {
        const char *text = weir_text(name);
        const bool of_library = strstr(text, "ccl:") != NULL && strstr(text, "::") == NULL;
        const char *kind = of_library ? weir_collective_kind(text) : NULL;
        link_label label;
        const bool is_label = link_read_label((weir_token){text, strlen(text)}, &label);
        *row = (meaning){.name = name,
                         .known = true,
                         .is_graph_launch = strstr(text, "GraphLaunch") != NULL,
                         .frame = is_label ? weir_intern(label.stem) : name,
                         .collective = kind == NULL ? 0 : weir_intern(kind)};
    }
    return row;
}

static void emit(const sweep *pass, weir_event *event) {
    const weir_link_output *output = &pass->link->output;
    output->emit(output->context, event, &(weir_linked){.on_host = true});
}

static void emit_range(sweep *pass, const link_host_record *range, uint64_t start) {
    weir_event *event = &pass->event;
    weir_event_clear(event);
    event->type = WEIR_HOST_SPAN;
    event->start = start;
    event->duration = range->duration;
    event->core_id = pass->link->output.host_core;
    weir_set_string(event, WEIR_FIELD_NAME, range->name);
    weir_set_count(event, WEIR_FIELD_LANE, (uint64_t)range->thread);
    weir_set_string(event, WEIR_FIELD_CATEGORY, pass->categories[range->kind]);
    emit(pass, event);
}

static void take_range(sweep *pass, const weir_record *record, uint64_t start) {
    const link_host_record *range = record->bytes;
    if (pass->link->source->options->host) {
        emit_range(pass, range, start);
    }
    if (range->is_step) {
        link_steps_open(&pass->link->steps, range->process, range->name, start, range->duration);
    }
    const weir_collective *collective = (const weir_collective *)(range + 1);
    const char *inputs = (const char *)(collective + range->has_collective);
    const size_t length = record->length - (size_t)(inputs - (const char *)range);
    link_thread *thread = link_thread_at(&pass->threads, range->process, range->thread, start + 1);
    link_frame *frame =
        link_thread_push(thread, start + range->duration, (weir_token){inputs, length});
    pass->too_deep |= frame == NULL;
    if (frame != NULL) {
        const meaning *name = meaning_of(pass, range->name);
        const bool is_operator = range->kind >= WEIR_MARKED_RANGE && name->frame == range->name;
        const bool annotates =
            range->kind == WEIR_ANNOTATION_RANGE || range->kind == WEIR_MARKED_RANGE;
        frame->name = range->name;
        frame->stack_name =
            annotates ? link_annotation_frame(&pass->link->texts, name->frame) : name->frame;
        frame->operator_call = is_operator ? ++pass->operator_calls : 0;
        frame->collective =
            range->has_collective ? *collective : (weir_collective){.kind = name->collective};
    }
}

static const link_cost *cost_of(sweep *pass, const link_thread *thread, link_frame *frame) {
    if (!frame->has_cost && frame->inputs_length > 0) {
        const weir_token inputs = {thread->inputs.data + frame->inputs, frame->inputs_length};
        frame->cost = link_cost_of(&pass->costs, &pass->link->texts, frame->name, inputs);
        frame->has_cost = true;
    }
    return frame->has_cost ? &frame->cost : NULL;
}

static link_frame *innermost_operator(const link_thread *thread) {
    for (size_t depth = thread->depth; depth > 0; depth--) {
        if (thread->frames[depth - 1].operator_call != 0) {
            return &thread->frames[depth - 1];
        }
    }
    return NULL;
}

/* PyTorch puts an annotation such as "nccl:all_reduce", which has the tensor's size, inside an
 * operator that newer versions give the whole description. An all-gather's input is only a part of
 * its message. */
static weir_collective collective_around(sweep *pass, const link_thread *thread) {
    enum { NEAREST = 3 };
    weir_collective found = {0};
    for (size_t depth = thread->depth; depth > 0 && depth + NEAREST > thread->depth; depth--) {
        link_frame *frame = &thread->frames[depth - 1];
        if (frame->collective.group_size != 0) {
            return frame->collective;
        }
        if (frame->collective.kind != 0 && found.kind == 0) {
            const link_cost *cost = cost_of(pass, thread, frame);
            const bool whole = strstr(weir_text(frame->collective.kind), "gather") == NULL;
            found = frame->collective;
            found.bytes = cost != NULL && whole ? cost->first_input_bytes : found.bytes;
        }
    }
    return found;
}

static void add_launch(sweep *pass, link_thread *thread, const link_host_record *record) {
    const weir_event *call = &pass->event;
    const uint64_t process = record->process;
    weir_link *link = pass->link;
    link_frame *frame = innermost_operator(thread);
    const link_cost *cost = frame == NULL ? NULL : cost_of(pass, thread, frame);
    const weir_collective collective = collective_around(pass, thread);
    link_launch *launch =
        weir_sorter_draft(link->join, sizeof *launch + sizeof *cost + sizeof collective);
    *launch = (link_launch){.start = call->start,
                            .process = process,
                            .thread = call->lane,
                            .operator_call = frame == NULL ? 0 : frame->operator_call,
                            .operator_name = frame == NULL ? 0 : (uint32_t)frame->name,
                            .path = link_thread_path(thread, &link->texts),
                            .steps = link_steps_at(&link->steps, process, call->start),
                            .is_origin = record->kind == LINK_ORIGIN,
                            .graph = meaning_of(pass, call->name)->is_graph_launch,
                            .has_cost = cost != NULL,
                            .has_collective = collective.kind != 0};
    link_promise_stack(&link->texts, launch->path);
    char *end = (char *)(launch + 1);
    if (cost != NULL) {
        end = mempcpy(end, cost, sizeof *cost);
    }
    if (launch->has_collective) {
        end = mempcpy(end, &collective, sizeof collective);
    }
    weir_sorter_commit(link->join, 2 * call->correlation, (size_t)(end - (char *)launch));
}

/* Where times are whole microseconds, one range ends as the next call starts: it holds that call
 * only if the call takes no time. */
static link_thread *thread_around(sweep *pass, const link_host_record *record, uint64_t start) {
    return link_thread_at(&pass->threads, record->process, record->thread,
                          start + (record->duration > 0));
}

static void take_call(sweep *pass, const link_host_record *record) {
    weir_event *call = &pass->event;
    call->core_id = pass->link->output.host_core;
    if (weir_has(call, WEIR_FIELD_CORRELATION)) {
        link_thread *thread = thread_around(pass, record, call->start);
        if (thread->correlation != call->correlation || call->start >= thread->call_end) {
            thread->correlation = call->correlation;
            thread->call_end = weir_end(call);
            add_launch(pass, thread, record);
        } else if (pass->link->output.merge_nested_calls) {
            return;
        }
    }
    emit(pass, call);
}

static void take_allocation(sweep *pass, const link_host_record *record) {
    weir_link *link = pass->link;
    weir_event *event = &pass->event;
    link_thread *thread = thread_around(pass, record, event->start);
    const link_frame *frame = innermost_operator(thread);
    const link_path path = link_thread_path(thread, &link->texts);
    const link_step_pair steps = link_steps_at(&link->steps, record->process, event->start);
    weir_set_string(event, WEIR_FIELD_OPERATOR, frame == NULL ? 0 : frame->name);
    weir_set_string(event, WEIR_FIELD_STACK,
                    link_stack(&link->texts, path, LINK_ALLOCATION_STACKS));
    weir_set_string(event, WEIR_FIELD_STEP, link_steps_label(&link->steps, steps));
    emit(pass, event);
}

static void read_event(const link_host_record *record, uint64_t start, weir_event *event) {
    if (record->kind != LINK_PLAIN_CALL) {
        (void)link_unpack_event(record + 1, event);
        return;
    }
    weir_event_clear(event);
    event->type = WEIR_API_CALL;
    event->present = LINK_PLAIN_CALL_FIELDS;
    event->start = start;
    event->duration = record->duration;
    event->name = record->name;
    event->lane = record->thread;
    event->correlation = *(const uint64_t *)(record + 1);
}

void link_sweep(weir_link *link) {
    sweep pass = {.link = link,
                  .threads = link_threads_new(),
                  .costs = link_costs_new(),
                  .meanings = WEIR_TABLE(meaning),
                  .categories = {[WEIR_ANNOTATION_RANGE] = weir_intern("annotation"),
                                 [WEIR_MODULE_RANGE] = weir_intern("module"),
                                 [WEIR_PYTHON_RANGE] = weir_intern("python"),
                                 [WEIR_MARKED_RANGE] = weir_intern("annotation"),
                                 [WEIR_OPERATOR_RANGE] = weir_intern("operator")}};
    weir_record record;
    while (!weir_source_stopped(link->source) && weir_sorter_next(link->host, &record)) {
        const link_host_record *host = record.bytes;
        if (host->kind < LINK_CALL) {
            take_range(&pass, &record, record.key / 2);
            continue;
        }
        read_event(host, record.key / 2, &pass.event);
        if (host->kind == LINK_ORIGIN) {
            add_launch(&pass, thread_around(&pass, host, pass.event.start), host);
        } else {
            (host->kind == LINK_ALLOCATION ? take_allocation : take_call)(&pass, host);
        }
    }
    if (pass.too_deep) {
        weir_source_note(link->source,
                         "ranges nested more than %d deep are in no operator or stack",
                         LINK_MAX_DEPTH);
    }
    weir_table_free(&pass.meanings);
    link_costs_free(&pass.costs);
    link_threads_free(&pass.threads);
}
