/* What fills the device?
 *
 *   peak   = the allocator's largest total, on the fullest device
 *   growth = the mean change, from one step to the next, in what is allocated at a step's end
 */
#include "analysis/host_calls.h"
#include "analysis/recording.h"

#include <weir.h>

enum { WINDOWS = 128, STEPS_KEPT = 1024, MAX_DEVICES = 256 };

typedef struct {
    bool recorded;
    uint64_t allocated, reserved;           /* the most within it */
    uint64_t last_allocated, last_reserved; /* what it leaves to the next */
} window;

typedef struct {
    weir_string name;
    uint64_t start, peak, last;
} step_row;

typedef struct {
    uint64_t core_id;
    uint64_t records, first_start, first_allocated, allocated;
    uint64_t peak, peak_cycle, peak_reserved;
    weir_string peak_operator, peak_stack, peak_step;

    unsigned shift; /* a window is 2^shift ticks, and the first starts at first_start */
    window *windows;

    step_row *steps; /* the first STEPS_KEPT, and then the latest in the last place */
    size_t steps_kept, step_capacity;
    uint64_t step_count;
} device_row;

typedef struct {
    weir_string name;
    uint64_t count;
    weir_sum bytes;
} operator_row;

static weir_table devices = WEIR_TABLE(device_row);
static weir_table operators = WEIR_TABLE(operator_row);
static uint64_t left_out; /* records of further devices */

static const weir_flag flags[] = {
    {"MEMORY-GROWTH", WEIR_AMBER,
     "each of four or more steps ends with more allocated than the last, by 1% of the peak in all",
     "Something outlives its step. Unless it is a cache that should grow, look for a loss or an "
     "output that is kept with its graph (use .detach() or .item()), and record who holds it with "
     "torch.cuda.memory._record_memory_history()."},
    {0}};

static void merge_window(window *earlier, const window *later) {
    if (later->recorded) {
        *earlier = (window){true, weir_max(earlier->allocated, later->allocated),
                            weir_max(earlier->reserved, later->reserved), later->last_allocated,
                            later->last_reserved};
    }
}

static void add_to_series(device_row *device, const weir_event *record) {
    const uint64_t offset = record->start - weir_min(device->first_start, record->start);
    for (; offset >> device->shift >= WINDOWS; device->shift++) {
        for (size_t i = 1; i < WINDOWS; i++) {
            const window moved = device->windows[i];
            device->windows[i] = (window){0};
            merge_window(&device->windows[i / 2], &moved);
        }
    }
    merge_window(&device->windows[offset >> device->shift],
                 &(window){true, record->allocated_bytes, record->reserved_bytes,
                           record->allocated_bytes, record->reserved_bytes});
}

static void add_to_step(device_row *device, const weir_event *record) {
    if (device->steps_kept == 0 || device->steps[device->steps_kept - 1].name != record->step) {
        device->step_count++;
        device->steps_kept += device->steps_kept < STEPS_KEPT;
        device->steps =
            weir_grow(device->steps, &device->step_capacity, device->steps_kept, sizeof(step_row));
        device->steps[device->steps_kept - 1] =
            (step_row){.name = record->step, .start = record->start};
    }
    step_row *step = &device->steps[device->steps_kept - 1];
    step->peak = weir_max(step->peak, record->allocated_bytes);
    step->last = record->allocated_bytes;
}

static void take_record(device_row *device, const weir_event *record) {
    if (device->records++ == 0) {
        device->first_start = record->start;
        device->first_allocated = device->allocated = record->allocated_bytes;
        device->windows = weir_allocate(WINDOWS, sizeof(window));
    }
    if (record->allocated_bytes > device->allocated && record->operator_name != 0) {
        operator_row *row = weir_table_row(&operators, record->operator_name);
        row->count++;
        row->bytes += record->allocated_bytes - device->allocated;
    }
    if (record->allocated_bytes > device->peak || device->records == 1) {
        device->peak = record->allocated_bytes;
        device->peak_cycle = record->start;
        device->peak_operator = record->operator_name;
        device->peak_stack = record->stack;
        device->peak_step = record->step;
    }
    device->allocated = record->allocated_bytes;
    device->peak_reserved = weir_max(device->peak_reserved, record->reserved_bytes);
    add_to_series(device, record);
    if (record->step != 0) {
        add_to_step(device, record);
    }
}

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    (void)run;
    for (const weir_event *record = events; record < events + count; record++) {
        if (!weir_has(record, WEIR_FIELD_ALLOCATED_BYTES) ||
            (record->tier != 0 && weir_is_host_tier(record->tier))) {
            continue;
        }
        if (devices.count < MAX_DEVICES || weir_table_find(&devices, record->core_id) != NULL) {
            take_record(weir_table_row(&devices, record->core_id), record);
        } else {
            left_out++;
        }
    }
}

static int fullest_first(const void *left, const void *right) {
    const device_row *a = left;
    const device_row *b = right;
    return a->peak != b->peak ? WEIR_COMPARE(b->peak, a->peak)
                              : WEIR_COMPARE(a->core_id, b->core_id);
}

static int most_bytes_first(const void *left, const void *right) {
    const operator_row *a = left;
    const operator_row *b = right;
    return a->bytes != b->bytes ? WEIR_COMPARE(b->bytes, a->bytes)
                                : weir_string_compare(a->name, b->name);
}

static void put_peak(weir_value *parent, const device_row *device) {
    weir_put_count(parent, "core_id", device->core_id);
    weir_put_count(parent, "peak_allocated_bytes", device->peak);
    weir_put_known_count(parent, "peak_reserved_bytes", device->peak_reserved,
                         device->peak_reserved > 0);
    weir_put_count(parent, "peak_cycle", device->peak_cycle);
    weir_put_string(parent, "peak_operator", device->peak_operator);
    weir_put_string(parent, "peak_module", weir_module_of(device->peak_stack));
    weir_put_string(parent, "peak_line", weir_line_of(device->peak_stack));
    weir_put_string(parent, "peak_step", device->peak_step);
    weir_put_count(parent, "first_allocated_bytes", device->first_allocated);
    weir_put_count(parent, "last_allocated_bytes", device->allocated);
}

static void put_series(weir_value *payload, const device_row *device) {
    weir_put_count(payload, "window_cycles", UINT64_C(1) << device->shift);
    weir_value *list = weir_put_list(payload, "series");
    size_t count = WINDOWS;
    while (!device->windows[count - 1].recorded) {
        count--;
    }
    window held = {0};
    for (size_t i = 0; i < count; i++) {
        held = (window){true, held.last_allocated, held.last_reserved, held.last_allocated,
                        held.last_reserved};
        merge_window(&held, &device->windows[i]);
        weir_value *row = weir_put_object(list, NULL);
        weir_put_count(row, "start_cycle", device->first_start + ((uint64_t)i << device->shift));
        weir_put_count(row, "allocated_bytes", held.allocated);
        weir_put_known_count(row, "reserved_bytes", held.reserved, device->peak_reserved > 0);
    }
}

static void put_lists(const weir_run *run, weir_value *payload, const device_row *fullest) {
    weir_put_count(payload, "step_count", fullest->step_count);
    weir_value *list = weir_put_list(payload, "steps");
    for (size_t i = 0; i < weir_min(fullest->steps_kept, run->top); i++) {
        const step_row *step = &fullest->steps[i];
        weir_value *row = weir_put_object(list, NULL);
        weir_put_string(row, "name", step->name);
        weir_put_count(row, "start_cycle", step->start);
        weir_put_count(row, "peak_allocated_bytes", step->peak);
        weir_put_count(row, "last_allocated_bytes", step->last);
    }
    weir_table_sort(&operators, most_bytes_first);
    weir_put_count(payload, "operator_count", operators.count);
    list = weir_put_list(payload, "operators");
    for (size_t i = 0; i < weir_min(operators.count, run->top); i++) {
        const operator_row *each = weir_table_at(&operators, i);
        weir_value *row = weir_put_object(list, NULL);
        weir_put_string(row, "name", each->name);
        weir_put_count(row, "count", each->count);
        weir_put_count(row, "bytes", each->bytes);
    }
    list = weir_put_list(payload, "cores");
    for (size_t i = 0; devices.count > 1 && i < weir_min(devices.count, run->top); i++) {
        put_peak(weir_put_object(list, NULL), weir_table_at(&devices, i));
    }
}

static void report_growth(weir_report *report, const device_row *device) {
    if (device->steps_kept < 2) {
        weir_put_null(weir_payload(report), "growth_bytes");
        return;
    }
    const step_row *first = device->steps;
    const step_row *last = first + device->steps_kept - 1;
    const double total = (double)last->last - (double)first->last;
    const double growth = round(total / (double)(device->step_count - 1));
    weir_put_number(weir_payload(report), "growth_bytes", growth);
    bool always = device->steps_kept >= 4;
    for (const step_row *step = first + 1; step <= last; step++) {
        always &= step->last > step[-1].last;
    }
    if (growth <= 0) {
        weir_summary(report, "no growth over %s",
                     weir_format_counted(device->step_count, "step").text);
        return;
    }
    weir_summary(report, "grows by %s a step", weir_format_bytes(growth).text);
    if (always && total >= (double)device->peak / 100) {
        weir_raise(report, &flags[0]);
    }
}

static void collect(const weir_run *run, weir_report *report) {
    if (devices.count == 0) {
        weir_no_data(report,
                     "no records of the device's allocator: %s, and read them with "
                     "weir-convert --host, as weir does",
                     weir_how_to_record(run, WEIR_RECORD_MEMORY));
        return;
    }
    weir_table_sort(&devices, fullest_first);
    const device_row *fullest = weir_table_at(&devices, 0);
    const weir_string line = weir_line_of(fullest->peak_stack);
    weir_value *payload = weir_payload(report);
    put_peak(payload, fullest);
    weir_summary(report, "peak %s allocated%s%s%s%s", weir_format_bytes((double)fullest->peak).text,
                 fullest->peak_operator != 0 ? ", in " : "",
                 weir_host_label(fullest->peak_operator).text, line != 0 ? " at " : "",
                 weir_host_label(line).text);
    if (fullest->peak_reserved > 0) {
        weir_summary(report, "%s reserved", weir_format_bytes((double)fullest->peak_reserved).text);
    }
    report_growth(report, fullest);
    put_lists(run, payload, fullest);
    put_series(payload, fullest);
    if (left_out > 0) {
        weir_note(report,
                  "left out: %s of devices after the first %d: pick those with weir-select --core",
                  weir_format_counted(left_out, "record").text, MAX_DEVICES);
    }
    if (weir_min(fullest->step_count, run->top) > STEPS_KEPT) {
        weir_note(report, "steps has the first %s and the last",
                  weir_format_count(STEPS_KEPT - 1).text);
    }
}

static const weir_analyzer analyzer = {
    .id = "memory",
    .display_name = "Device memory",
    .description = "What fills the device?",
    .formula = "The peaks are the allocator's largest totals, on the fullest device. Growth is "
               "the mean change, from one step to the next, in what is allocated at a step's end.",
    .types = WEIR_BIT(WEIR_ALLOCATOR_RECORD),
    .fields = WEIR_BIT(WEIR_FIELD_ALLOCATED_BYTES) | WEIR_BIT(WEIR_FIELD_RESERVED_BYTES) |
              WEIR_BIT(WEIR_FIELD_OPERATOR) | WEIR_BIT(WEIR_FIELD_STACK) |
              WEIR_BIT(WEIR_FIELD_STEP) | WEIR_BIT(WEIR_FIELD_TIER),
    .needs_order = true,
    .flags = flags,
    .metrics = (const weir_metric[]){{"peak_allocated_bytes", WEIR_LOWER},
                                     {"peak_reserved_bytes", WEIR_LOWER},
                                     {0}},
    .consume = consume,
    .collect = collect,
    .keys = (const weir_key[]){{"operators.name steps.name", NULL, NULL},
                               {"peak_cycle", "instant", "peak at"},
                               {"operators.bytes", "bytes", "allocated in all"},
                               WEIR_USUAL_KEYS,
                               {0}},
    .tables = (const weir_listing[]){{.list = "operators",
                                      .title = "Who allocates",
                                      .name = "name",
                                      .bars = "bytes",
                                      .count = "operator_count"},
                                     {.list = "steps", .name = "name", .count = "step_count"},
                                     {.list = "cores",
                                      .columns = "core_id peak_allocated_bytes peak_reserved_bytes "
                                                 "peak_operator"},
                                     {.list = "series", .bars = "allocated_bytes"},
                                     {0}},
    .charts = (const weir_chart[]){{.kind = WEIR_CHART_SERIES,
                                    .title = "Device memory",
                                    .list = "series",
                                    .x = "start_cycle",
                                    .values = "allocated_bytes reserved_bytes"},
                                   {0}},
    .prominence = 25,
    .informative = "peak_*",
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
