#include "branch.h"

#include "base/json.h"
#include "base/program.h"
#include "front.h"
#include "plan.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Larger would let a few runs at once use up the pages that Linux allows one user's pipes. */
enum { PIPE_CAPACITY = 256 * 1024 };

bool branch_has(const branch *one, const char *trait) {
    const size_t length = strlen(trait);
    for (const char *at = one->traits; (at = strstr(at, trait)) != NULL; at += length) {
        if (at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

static weir_set set_among_traits(const branch *one, const char *key) {
    const char *at = strstr(one->traits, key);
    return at != NULL ? (weir_set)strtoull(at + strlen(key), NULL, 10) : 0;
}

branch_list plan_branches(bool live) {
    const size_t count = plan.analyzers.count;
    branch_list branches = {weir_allocate(count + 1, sizeof(branch)), count, live, NULL};
    for (size_t i = 0; i < count; i++) {
        branch *one = &branches.items[i];
        char *rest = one->row = weir_copy_text(plan.analyzers.items[i]);
        one->interim.id = one->final.id = strsep(&rest, "\t");
        one->traits = strsep(&rest, "\t");
        const char *descriptor = strsep(&rest, "\t");
        one->program = rest;
        if (rest == NULL || one->traits[0] != ' ') {
            weir_usage_error("--analyzer: %s is not the registry's", plan.analyzers.items[i]);
        }
        weir_buffer error = {0};
        one->descriptor = weir_json_parse(descriptor, strlen(descriptor), &error);
        one->final.descriptor = one->descriptor;
        weir_buffer_free(&error);
        one->in = one->out = -1;
        /* In a live run each is awake at once, to say that it has no data yet. */
        if (!live && branch_has(one, "packed-2")) {
            one->awaited = (weir_contents){set_among_traits(one, " types="),
                                           set_among_traits(one, " fields=")};
        }
    }
    return branches;
}

void free_branches(branch_list *branches) {
    for (branch *one = branches->items; one < branches->items + branches->count; one++) {
        record_free(&one->interim);
        record_free(&one->final);
        weir_buffer_free(&one->unread);
        weir_value_free(one->descriptor);
        free(one->row);
    }
    free(branches->items);
}

static weir_texts words_of(const branch *one, bool live) {
    weir_texts words = {0};
    weir_texts_add(&words, one->program);
    weir_texts_add(&words, "--json");
    add_words(&words, &plan.common);
    if (live && branch_has(one, "live")) {
        weir_texts_add(&words, "--every");
        weir_texts_add(&words, plan.every);
    }
    const size_t length = strlen(one->final.id);
    for (size_t i = 0; i < plan.own.count; i++) {
        const char *setting = plan.own.items[i];
        if (strncmp(setting, one->final.id, length) == 0 && setting[length] == '.') {
            weir_texts_add(&words, setting + length + 1);
        }
    }
    return words;
}

/* Puts a converter before an analyzer that reads another encoding. Returns what it writes to. */
static int translate(branch *one, int packed, bool live) {
    const bool is_text = branch_has(one, "ndjson");
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC); /* the reader has said it all */
    if (live && is_text && branch_has(one, "ordered")) {
        const front sorting = start_sorter(packed, nowhere);
        close(packed);
        one->sorter = sorting.process;
        packed = sorting.packed;
    }
    const char *words[] = {plan.converter, branch_has(one, "context") ? "--host" : "--no-host",
                           "--to", is_text ? "ndjson" : "packed-1"};
    const weir_pipe translated = weir_open_pipe(0);
    one->translator =
        weir_start_child(&(weir_texts){words, WEIR_LENGTH(words), 0},
                         (weir_child){packed, translated.writing, nowhere, .deaf = true});
    close(nowhere);
    close(packed);
    close(translated.writing);
    return translated.reading;
}

void start_branch(const branch_list *branches, branch *one) {
    const weir_pipe events = weir_open_pipe(0);
    const int in = branch_has(one, "packed-2") ? events.reading
                                               : translate(one, events.reading, branches->live);
    const weir_pipe reports = weir_open_pipe(0);
    weir_texts words = words_of(one, branches->live);
    one->process =
        weir_start_child(&words, (weir_child){in, reports.writing, STDERR_FILENO, .deaf = true});
    free(words.items);
    close(in);
    close(reports.writing);
    fcntl(events.writing, F_SETFL, O_NONBLOCK);
    one->in = events.writing;
    one->out = reports.reading;
}

void wake_branch(branch *one) {
    fcntl(one->in, F_SETPIPE_SZ, PIPE_CAPACITY);
    one->awake = true;
}

static void take_line(const branch_list *branches, branch *one, const char *line, size_t length) {
    record taken = {.id = one->final.id, .descriptor = one->descriptor};
    if (!record_take(&taken, line, length)) {
        return;
    }
    record *place = record_is_interim(&taken) ? &one->interim : &one->final;
    record_free(place);
    *place = taken;
    if (place == &one->interim && branches->on_interim != NULL) {
        branches->on_interim(place);
    }
}

static void take_output(const branch_list *branches, branch *one) {
    weir_buffer *unread = &one->unread;
    size_t searched = unread->length;
    const bool more = weir_read_some(one->out, unread);
    size_t taken = 0;
    for (const char *end = NULL;
         (end = memchr(unread->data + searched, '\n', unread->length - searched)) != NULL;
         taken = searched) {
        searched = (size_t)(end - unread->data) + 1;
        take_line(branches, one, unread->data + taken, searched - taken - 1);
    }
    if (!more) {
        take_line(branches, one, unread->data + taken, unread->length - taken);
        weir_buffer_free(unread);
        close(one->out);
        one->out = -1;
    } else if (taken > 0) {
        unread->length -= taken;
        memmove(unread->data, unread->data + taken, unread->length);
    }
}

static bool is_hopeless(const branch_list *branches) {
    for (const branch *one = branches->items; one < branches->items + branches->count; one++) {
        if (one->out >= 0 ||
            (one->final.head != NULL && !record_has_status(&one->final, "error"))) {
            return false;
        }
    }
    return true;
}

/* Waits once. Returns whether `awaited` is ready. */
static bool gather(branch_list *branches, struct pollfd awaited) {
    struct pollfd *watched = weir_allocate(branches->count + 1, sizeof *watched);
    for (size_t i = 0; i < branches->count; i++) {
        watched[i] = (struct pollfd){branches->items[i].out, POLLIN, 0};
    }
    watched[branches->count] = awaited;
    poll(watched, branches->count + 1, -1);
    for (size_t i = 0; i < branches->count; i++) {
        if (watched[i].revents != 0) {
            take_output(branches, &branches->items[i]);
        }
    }
    const bool ready = watched[branches->count].revents != 0;
    free(watched);
    return ready;
}

bool gather_until(branch_list *branches, int descriptor, short events) {
    while (plan.save != NULL || !is_hopeless(branches)) {
        if (gather(branches, (struct pollfd){descriptor, events, 0})) {
            return true;
        }
    }
    return false;
}

void finish_branches(branch_list *branches) {
    branch *const end = branches->items + branches->count;
    for (branch *one = branches->items; one < end; one++) {
        if (one->in >= 0) {
            close(one->in);
            one->in = -1;
        }
    }
    for (branch *one = branches->items; one < end; one++) {
        while (one->out >= 0) {
            gather(branches, (struct pollfd){.fd = -1});
        }
        one->code = weir_await_child(one->process);
        end_stage(one->translator, true);
        end_stage(one->sorter, true);
        if (one->final.head == NULL ||
            (one->code != WEIR_EXIT_DONE && one->code != WEIR_EXIT_FAILURE &&
             one->code != WEIR_EXIT_GATE)) {
            record_failure(&one->final, one->code);
        }
    }
}
