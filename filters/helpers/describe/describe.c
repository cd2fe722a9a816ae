/* describe PROGRAM...: the driver's registry. It finds the analyzers among the programs, and writes
 * a line for each: its place among them, its id, its traits and a descriptor, with tabs between.
 * The first to claim an id keeps it. weir's own programs are not run: their answers were kept by
 * the build. */
#include "ask.h"
#include "base/json.h"
#include "base/options.h"
#include "base/program.h"
#include "codec/packed.h"
#include "report/description.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OWN_PATIENCE_SECONDS = 60, MAX_ARGUMENT = 100 * 1000 };

static const char *kept_path, *home;
static double seconds = 2;
static bool json, keep, own_only;

static const weir_option options[] = {
    {.name = "json", .flag = &json, .help = "write the analyzers' descriptors, in order of id"},
    {.name = "keep", .flag = &keep, .help = "write what --kept reads"},
    {.name = "kept",
     .argument = "FILE",
     .text = &kept_path,
     .help = "the answers of those at home"},
    {.name = "home", .argument = "FOLDER/", .text = &home, .help = "where weir's programs are"},
    {.name = "own-only", .flag = &own_only, .help = "leave out programs that are not weir's"},
    {.name = "seconds",
     .argument = "N",
     .number = &seconds,
     .minimum = 0.01,
     .help = "how long they have to answer"},
    {0},
};

static const weir_command command = {.name = "weir",
                                     .operands = "PROGRAM...",
                                     .description = "Find the analyzers among some programs.",
                                     .example = "describe --json bin/weir-*",
                                     .options = {options},
                                     .many_files = true};

/* A line of the kept file is a newline, a program's name, its size and its descriptor. */
static void append_kept_name(weir_buffer *out, const char *path) {
    weir_appendf(out, "\n%s\t", basename(path));
}

static void write_kept(weir_buffer *out, const program *programs, size_t count) {
    for (const program *own = programs; own < programs + count; own++) {
        struct stat file;
        if (own->descriptor == NULL || stat(own->path, &file) != 0) {
            weir_die("%s has no descriptor", own->path);
        }
        append_kept_name(out, own->path);
        weir_appendf(out, "%lld\t", (long long)file.st_size);
        weir_append_json(out, own->descriptor);
    }
    weir_append_char(out, '\n');
}

static bool is_newer(struct timespec left, struct timespec right) {
    return left.tv_sec != right.tv_sec ? left.tv_sec > right.tv_sec : left.tv_nsec > right.tv_nsec;
}

/* Whether it is one of weir's own. Its kept answer holds unless it has been replaced since. */
static bool recall(program *candidate, const weir_buffer *kept, struct timespec kept_at) {
    if (home == NULL || strncmp(candidate->path, home, strlen(home)) != 0 ||
        candidate->path + strlen(home) != basename(candidate->path)) {
        return false;
    }
    weir_buffer text = {0};
    append_kept_name(&text, candidate->path);
    const char *line = strstr(weir_buffer_text(kept), text.data);
    struct stat file;
    char *rest = NULL;
    if (line != NULL && stat(candidate->path, &file) == 0 && !is_newer(file.st_mtim, kept_at) &&
        strtoll(line + text.length, &rest, 10) == file.st_size) {
        candidate->descriptor = weir_json_parse(rest, strcspn(rest, "\n"), &text);
    }
    weir_buffer_free(&text);
    return line != NULL;
}

static void find_descriptors(program *programs, size_t count) {
    weir_buffer kept = {0};
    struct stat file = {0};
    const int descriptor = kept_path != NULL ? open(kept_path, O_RDONLY | O_CLOEXEC) : -1;
    while (descriptor >= 0 && fstat(descriptor, &file) == 0 && weir_read_some(descriptor, &kept)) {
    }
    for (program *candidate = programs; candidate < programs + count; candidate++) {
        if (keep || recall(candidate, &kept, file.st_mtim)) {
            candidate->patience = candidate->descriptor == NULL ? OWN_PATIENCE_SECONDS : 0;
        } else if (!own_only && !is_nested()) {
            candidate->patience = seconds;
        }
    }
    weir_buffer_free(&kept);
    ask_programs(programs, count);
}

static const char *id_of(const program *analyzer) {
    return weir_as_text(weir_get(analyzer->descriptor, "id"));
}

static bool is_analyzer(const program *candidate) {
    const char *kind = weir_as_text(weir_get(candidate->descriptor, "kind"));
    if (kind == NULL || strcmp(kind, "analyzer") != 0) {
        return false;
    }
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const char *id = id_of(candidate);
    if (id == NULL || id[0] == '\0' || id[strspn(id, allowed)] != '\0') {
        weir_warn("%s has no id of letters, digits, _ and -, and is left out", candidate->path);
        return false;
    }
    return true;
}

/* Words that the driver and fan-out look for, each between spaces. The sets wake an analyzer. */
static void append_traits(weir_buffer *out, const weir_value *descriptor) {
    const weir_value *encodings = weir_get(descriptor, "encodings");
    weir_appendf(out, " %s %s%s%s",
                 weir_lists(encodings, "packed-2") ? "packed-2"
                 : weir_lists(encodings, "packed") ? "packed-1"
                                                   : "ndjson",
                 weir_is_set(descriptor, "on_request") ? "on-request " : "",
                 weir_is_set(descriptor, "live") ? "live " : "",
                 weir_is_set(descriptor, "needs_order") ? "ordered " : "");
    const weir_set read = weir_contents_named(weir_get(descriptor, "types"), NULL).types;
    const weir_value *needs = weir_get(descriptor, "needs");
    const weir_contents needed = weir_contents_named(needs, needs);
    weir_appendf(out, "%stypes=%llu fields=%llu ", (read & ~WEIR_ALL_TYPES) != 0 ? "context " : "",
                 (unsigned long long)((needed.types | needed.fields) != 0 ? needed.types : read),
                 (unsigned long long)needed.fields);
}

/* The records of weir's own analyzers say how to show them. A plug-in's descriptor may. */
static void append_if_asked(weir_buffer *out, const program *analyzer) {
    weir_append_char(out, '\t');
    const size_t start = out->length;
    if (analyzer->patience > 0) {
        weir_append_json(out, analyzer->descriptor);
    }
    if (out->length == start || out->length - start > MAX_ARGUMENT) {
        out->length = start;
        weir_append_text(out, "{}");
    }
}

typedef struct {
    const char *id;
    size_t place;
} claim;

static int by_id(const void *left, const void *right) {
    const claim *first = left;
    const claim *second = right;
    const int order = strcmp(first->id, second->id);
    return order != 0 ? order : WEIR_COMPARE(first->place, second->place);
}

/* The library does this for an analyzer in C, and scripts rely on it. */
static void give_metrics_units(const weir_value *descriptor) {
    const weir_value *metrics = weir_get(descriptor, "metrics");
    for (size_t i = 0; i < weir_item_count(metrics); i++) {
        weir_value *metric = metrics->items[i];
        const char *path = weir_get_text(metric, "path");
        if (path != NULL && weir_get(metric, "unit") == NULL) {
            weir_put_text(metric, "unit", weir_meaning_in(descriptor, NULL, path).unit);
        }
    }
}

static void write_analyzers(weir_buffer *out, const program *programs, size_t count) {
    claim *claims = weir_allocate(count, sizeof *claims);
    size_t claimed = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_analyzer(&programs[i])) {
            claims[claimed++] = (claim){id_of(&programs[i]), i};
        }
    }
    qsort(claims, claimed, sizeof *claims, by_id);
    for (size_t i = 0; i < claimed; i++) {
        const weir_value *descriptor = programs[claims[i].place].descriptor;
        if (i > 0 && strcmp(claims[i].id, claims[i - 1].id) == 0) {
            continue;
        }
        give_metrics_units(descriptor);
        if (json) {
            weir_append_json(out, descriptor);
        } else {
            weir_appendf(out, "%zu\t%s\t", claims[i].place, claims[i].id);
            append_traits(out, descriptor);
            append_if_asked(out, &programs[claims[i].place]);
        }
        weir_append_char(out, '\n');
    }
    free(claims);
}

int main(int argc, char **argv) {
    const weir_texts paths = weir_parse_arguments(&command, argc, argv).files;
    prctl(PR_SET_NAME, "weir-describe"); /* for is_nested() */
    static program *programs;
    programs = weir_allocate(paths.count, sizeof *programs);
    for (size_t i = 0; i < paths.count; i++) {
        programs[i].path = paths.items[i];
    }
    find_descriptors(programs, paths.count);
    weir_buffer out = {0};
    (keep ? write_kept : write_analyzers)(&out, programs, paths.count);
    weir_buffer_flush(&out);
    weir_buffer_free(&out);
    return WEIR_EXIT_DONE;
}
