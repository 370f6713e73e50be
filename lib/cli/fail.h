/* Ending the command with a message. Unlike the library it owns its process, so failures exit. */
#ifndef CLI_FAIL_H
#define CLI_FAIL_H

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include <rogsure/base.h>

#define CLI_EXITS __attribute__((noreturn, format(printf, 1, 2)))

/* Exit with status 1, and with status 2 for a wrong command line. */
void fail(const char *format, ...) CLI_EXITS;
void fail_usage(const char *format, ...) CLI_EXITS;

/* Makes `fail`, on this thread, call `step` first. NULL ends that. */
void before_failing(void (*step)(void));

/* Fails with the library's message unless its call succeeded. */
void check(rogsure_status status);

/* Fails if `what`, such as a path, is too large to hold. */
void require_room(const char *what, double bytes);

/* realloc for an array, and a printf into new memory. Both fail rather than return NULL. */
void *resize(void *array, size_t count, size_t size);
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

static inline void *zeros(size_t count, size_t size)
{
    return memset(resize(NULL, count, size), 0, count * size);
}

/* Makes room for one more item in an array that was filled this way. Its size doubles. */
static inline void *grow(void *items, int64_t count, size_t size)
{
    const bool is_full = (count & (count - 1)) == 0;
    return is_full ? resize(items, 2 * (size_t)count + 1, size) : items;
}

#endif
