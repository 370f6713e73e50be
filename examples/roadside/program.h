/* How the two programs read numbers and give up. */
#ifndef ROADSIDE_PROGRAM_H
#define ROADSIDE_PROGRAM_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static inline _Noreturn void fail(const char *subject, const char *problem)
{
    (void)fprintf(stderr, "%s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

static inline int32_t whole_number(const char *text, int32_t least, int32_t most)
{
    char *end, problem[64];
    const long long value = strtoll(text, &end, 10);
    if (end != text && !*end && value >= least && value <= most)
        return (int32_t)value;
    (void)snprintf(problem, sizeof problem, "expected a whole number from %d to %d", least, most);
    fail(text, problem);
}

#endif
