/* How the examples end when a call fails. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include <rogsure/base.h>

static inline void check(rogsure_status status)
{
    if (status != ROGSURE_OK) {
        (void)fprintf(stderr, "%s\n", rogsure_last_error());
        exit(EXIT_FAILURE);
    }
}

#endif
