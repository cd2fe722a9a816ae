#include "kernels.h"

#include "analysis/picks.h"
#include "base/json.h"

#include <math.h>

/* With more shapes than this, as in a server, the rest are not told apart. */
enum { MAX_SHAPES = 1 << 14 };

static weir_named_field self_cycles = {.name = "self_cycles"};
static weir_named_field rules = {.name = "rules"};
static weir_named_field stalls = {.name = "stalls"};
weir_named_field *const weir_kernel_extras[] = {&self_cycles, &rules, &stalls, NULL};

/* ROCm copies and fills with kernels of its own, which its profilers list with the rest. */
static bool is_copy_kernel(weir_kernels *kernels, weir_string name) {
    weir_copy_name *copy = weir_table_row(&kernels->copies, name);
    if (!copy->judged) {
        copy->is_kernel = weir_glob("__amd_rocclr_*", weir_text(name)) ||
                          weir_glob("memcpy[0-9]*", weir_text(name)) ||
                          weir_glob("memset[0-9]*", weir_text(name));
        copy->judged = true;
    }
    return copy->is_kernel;
}

static void keep_json(weir_value **kept, weir_datum datum, weir_kind kind) {
    weir_buffer error = {0};
    weir_value *value =
        datum.text != NULL ? weir_json_parse(datum.text, datum.length, &error) : NULL;
    const bool fits = value != NULL && value->kind == kind;
    weir_value_free(fits ? *kept : value);
    *kept = fits ? value : *kept;
    weir_buffer_free(&error);
}

/* Returns the event's own time. */
static uint64_t take_extras(weir_kernel *kernel, const weir_event *event) {
    if (event->duration >= kernel->advised_duration) {
        keep_json(&kernel->rules, weir_read_field(event, &rules), WEIR_LIST);
        keep_json(&kernel->stalls, weir_read_field(event, &stalls), WEIR_OBJECT);
        kernel->advised_duration =
            kernel->rules != NULL || kernel->stalls != NULL ? event->duration + 1 : 0;
    }
    const weir_datum own = weir_read_field(event, &self_cycles);
    return own.whole && own.integer >= 0 ? weir_min((uint64_t)own.integer, event->duration)
                                         : event->duration;
}

/* What tells one input size from another, in 32 bits; 0 if nothing does. */
static uint32_t size_of(const weir_event *event) {
    const uint64_t message = event->type == WEIR_COMM ? event->bytes : 0;
    return (uint32_t)event->shapes ^
           (uint32_t)((event->launch_size + (message << 20)) * 0x9E3779B97F4A7C15U >> 32);
}

static void add_time(weir_kernels *kernels, weir_kernel *kernel, const weir_event *event) {
    weir_durations_add(&kernel->times, event->duration);
    weir_median_add(&kernel->median, event->duration);
    const uint32_t size = size_of(event);
    if (size != 0) {
        const uint64_t key = event->name << 32 | size;
        weir_kernel_shape *shape = kernels->shapes.count < MAX_SHAPES
                                       ? weir_table_row(&kernels->shapes, key)
                                       : weir_table_find(&kernels->shapes, key);
        if (shape != NULL) {
            weir_durations_add(&shape->times, event->duration);
        }
    }
}

static void add_execution(weir_kernels *kernels, const weir_run *run, const weir_event *event) {
    weir_kernel *kernel = weir_table_row(&kernels->rows, event->name);
    kernel->first_start =
        kernel->executions++ == 0 ? event->start : weir_min(kernel->first_start, event->start);
    kernel->last_end = weir_max(kernel->last_end, weir_end(event));
    kernel->collective |= event->type == WEIR_COMM;
    if (event->duration > 0 || run->timeline) { /* with no timeline, 0 is "not measured" */
        add_time(kernels, kernel, event);
    }
    const uint64_t own =
        (event->present & WEIR_EXTRAS) != 0 ? take_extras(kernel, event) : event->duration;
    kernel->own_ticks += own;
    kernels->ticks += own;
    kernels->nested |= own < event->duration;
    if ((event->present & WEIR_COUNTER_FIELDS) != 0) {
        weir_counters_add(&kernel->counters, event);
        kernel->precision = event->precision;
    }
    if (event->device != 0) {
        ((weir_kernel_device *)weir_table_row(&kernels->devices, event->name << 32 | event->device))
            ->executions++;
    }
}

void weir_kernels_add(weir_kernels *kernels, const weir_run *run, const weir_event *events,
                      size_t count) {
    weir_picks named;
    for (const weir_event *next = events; next < events + count;) {
        next = weir_pick_named(&named, next, events + count, WEIR_EVERY_TYPE);
        for (size_t i = 0; i < named.count; i++) {
            const weir_event *event = named.events[i];
            if (!weir_in(WEIR_DMA_TYPES, event->type) || is_copy_kernel(kernels, event->name)) {
                add_execution(kernels, run, event);
            }
        }
    }
}

static int longest_first(const void *left, const void *right) {
    const weir_kernel *a = left;
    const weir_kernel *b = right;
    const int order = WEIR_COMPARE(b->own_ticks, a->own_ticks);
    const int untimed = a->times.total == 0 ? WEIR_COMPARE(b->executions, a->executions) : 0;
    return order != 0 ? order : untimed != 0 ? untimed : weir_string_compare(a->name, b->name);
}

static int by_kernel_then_device(const void *left, const void *right) {
    const uint64_t a = ((const weir_kernel_device *)left)->key;
    const uint64_t b = ((const weir_kernel_device *)right)->key;
    return a >> 32 != b >> 32 ? WEIR_COMPARE(a, b) : weir_string_compare((uint32_t)a, (uint32_t)b);
}

double weir_kernel_share(const weir_kernels *kernels, const weir_kernel *kernel) {
    return kernel->times.count > 0 ? weir_ratio((double)kernel->own_ticks, (double)kernels->ticks)
                                   : (double)NAN;
}

void weir_kernels_rank(weir_kernels *kernels) {
    weir_table_sort(&kernels->rows, longest_first);
    for (size_t i = 0; i < kernels->shapes.count; i++) {
        const weir_kernel_shape *shape = weir_table_at(&kernels->shapes, i);
        weir_kernel *kernel = weir_table_row(&kernels->rows, shape->key >> 32);
        if (kernel->shaped == NULL || shape->times.total > kernel->shaped->total) {
            kernel->shaped = &shape->times;
        }
    }
    weir_table_sort(&kernels->devices, by_kernel_then_device);
    for (size_t i = kernels->devices.count; i-- > 0;) {
        const weir_kernel_device *device = weir_table_at(&kernels->devices, i);
        ((weir_kernel *)weir_table_row(&kernels->rows, device->key >> 32))->first_device =
            (uint32_t)i;
    }
}

static void put_devices(weir_value *row, const weir_kernels *kernels, const weir_kernel *kernel) {
    weir_value *distribution = weir_put_object(row, "device_distribution");
    for (size_t i = kernel->first_device; i < kernels->devices.count; i++) {
        const weir_kernel_device *device = weir_table_at(&kernels->devices, i);
        if (device->key >> 32 != kernel->name) {
            break;
        }
        weir_put_count(distribution, weir_text((uint32_t)device->key), device->executions);
    }
}

void weir_put_kernel(weir_value *row, const weir_run *run, const weir_kernels *kernels,
                     const weir_kernel *kernel) {
    const weir_durations *times = &kernel->times;
    const bool timed = times->count > 0;
    const double per_ms = timed ? run->ticks_per_second / 1e3 : (double)NAN;
    const double window =
        run->timeline ? (double)(kernel->last_end - kernel->first_start) : (double)NAN;
    weir_put_string(row, "kernel_name", kernel->name);
    weir_put_count(row, "execution_count", kernel->executions);
    weir_put_number(row, "time_share", weir_kernel_share(kernels, kernel));
    weir_put_number(row, "total_execution_time_ms", (double)times->total / per_ms);
    weir_put_number(row, "average_execution_time_ms", weir_durations_mean(times) / per_ms);
    const double median =
        fmax((double)times->min, fmin(weir_median_of(&kernel->median), (double)times->max));
    weir_put_number(row, "median_execution_time_ms", median / per_ms);
    if (kernels->nested) {
        weir_put_number(row, "self_execution_time_ms", (double)kernel->own_ticks / per_ms);
    }
    weir_put_number(row, "min_execution_time_ms", (double)times->min / per_ms);
    weir_put_number(row, "max_execution_time_ms", (double)times->max / per_ms);
    weir_put_number(row, "execution_time_std_dev_ms", weir_durations_deviation(times) / per_ms);
    weir_put_number(row, "time_window_ms", window / per_ms);
    weir_put_counters(row, run, kernel->counters);
    weir_put_text(row, "status", timed ? "ok" : "no_data");
    weir_put_text(row, "message", timed ? NULL : "no execution has a duration");
    put_devices(row, kernels, kernel);
}

void weir_put_kernel_briefly(weir_value *row, const weir_run *run, const weir_kernels *kernels,
                             const weir_kernel *kernel) {
    const double per_ms = kernel->times.count > 0 ? run->ticks_per_second / 1e3 : (double)NAN;
    weir_put_string(row, "kernel_name", kernel->name);
    weir_put_count(row, "execution_count", kernel->executions);
    weir_put_number(row, "total_execution_time_ms", (double)kernel->times.total / per_ms);
    weir_put_number(row, "average_execution_time_ms", weir_durations_mean(&kernel->times) / per_ms);
    put_devices(row, kernels, kernel);
    weir_put_if(row, "collective", kernel->collective);
}
