#include "fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <rogsure/machine.h>

enum { EXIT_USAGE = 2 };

static _Thread_local void (*last_step)(void);

void before_failing(void (*step)(void))
{
    last_step = step;
}

__attribute__((format(printf, 1, 0))) static void complain(const char *format, va_list arguments)
{
    (void)fputs("rogsure: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

/* Unlike exit, _Exit does not flush half a result to standard output. */
void fail(const char *format, ...)
{
    void (*step)(void) = last_step;
    last_step = NULL; /* the step may fail too */
    if (step)
        step();
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    (void)fputs("Try 'rogsure --help'.\n", stderr);
    _Exit(EXIT_USAGE);
}

void check(rogsure_status status)
{
    if (status != ROGSURE_OK)
        fail("%s", rogsure_last_error());
}

void require_room(const char *what, double bytes)
{
    if (bytes < 1e6) /* not worth a system call */
        return;
    const double limit = (double)rogsure_usable_memory() / 2;
    if (bytes > limit)
        fail(
            "%s takes %.0f MB; the limit is half the machine's memory, or its container's: %.0f MB",
            what, bytes / 1e6, limit / 1e6);
}

void *resize(void *array, size_t count, size_t size)
{
    size_t bytes;
    require_room("an array", (double)count * (double)size);
    if (__builtin_mul_overflow(count, size, &bytes) || !(array = realloc(array, bytes)))
        fail("out of memory: cannot allocate %zu items of %zu bytes", count, size);
    return array;
}

char *format_text(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        fail("out of memory");
    return text;
}
