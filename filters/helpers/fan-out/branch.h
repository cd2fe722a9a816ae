/* The programs that the stream is copied to, and the reports that come back from them. */
#ifndef WEIR_FAN_OUT_BRANCH_H
#define WEIR_FAN_OUT_BRANCH_H

#include "base/child.h"
#include "codec/packed.h"
#include "record.h"

typedef struct {
    char *row;          /* holds the next two, and the id */
    const char *traits; /* as the registry writes them */
    const char *program;
    weir_value *descriptor;
    weir_contents awaited; /* any of these wakes it; with none, it is awake from the start */
    bool awake;            /* it is being sent the stream */
    pid_t sorter, translator, process;
    int in, out; /* -1 unless open */
    size_t sent; /* of the bytes that are being passed to all */
    weir_buffer unread;
    record interim, final;
    int code;
} branch;

typedef struct {
    branch *items;
    size_t count;
    bool live;
    void (*on_interim)(const record *interim);
} branch_list;

/* One for each of the plan's analyzers, none of them started. */
branch_list plan_branches(bool live);
void free_branches(branch_list *branches);

bool branch_has(const branch *one, const char *trait);

/* It starts asleep. */
void start_branch(const branch_list *branches, branch *one);
void wake_branch(branch *one);

/* Takes in reports until the descriptor is ready for `events`, as poll() names them. False if no
 * analyzer is left to report, and none has succeeded. */
bool gather_until(branch_list *branches, int descriptor, short events);

/* Closes their inputs, and waits until each has its final record and exit code. */
void finish_branches(branch_list *branches);

#endif
