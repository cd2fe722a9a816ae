/* The tee: one packed stream to many programs. */
#ifndef WEIR_FAN_OUT_FEED_H
#define WEIR_FAN_OUT_FEED_H

#include "branch.h"

typedef struct {
    int save;  /* a pipe that gets every byte, or -1; it is closed at the end */
    int spool; /* a file that does, for as long as it may be needed; -1 once that fails */

    uint64_t events;
    bool failed;    /* its end record gives an error */
    bool abandoned; /* no analyzer was left to read the rest */
} feeding;

/* Copies the stream to the branches until it ends, having started them. */
void feed(int packed, branch_list *branches, feeding *fed);

#endif
