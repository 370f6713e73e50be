/* Failing with a status and a message. */
#ifndef RGS_CORE_ERROR_H
#define RGS_CORE_ERROR_H

#include <inttypes.h>
#include <stddef.h>

#include <rogsure/base.h>

#define RGS_MESSAGE_SIZE 512
#define RGS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void rgs_set_error(const char *format, ...) RGS_PRINTF(1);

/* Sets this thread's message and yields `status`: return RGS_FAIL(status, format, ...). */
#define RGS_FAIL(status, ...) (rgs_set_error(__VA_ARGS__), (status))

/* Returns a failure to the caller. That never leaks: see RGS_SCRATCH and RGS_CONTEXT. */
#define RGS_TRY(call)                            \
    do {                                         \
        const rogsure_status rgs_tried = (call); \
        if (rgs_tried != ROGSURE_OK)             \
            return rgs_tried;                    \
    } while (0)

/* Refuses a NULL argument of a public function. */
#define RGS_REQUIRE(argument)                                                              \
    do {                                                                                   \
        if ((argument) == NULL)                                                            \
            return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "the argument %s is NULL", #argument); \
    } while (0)

/* The same for a handle to be returned, which stays NULL until the call succeeds. */
#define RGS_REQUIRE_OUTPUT(argument) \
    do {                             \
        RGS_REQUIRE(argument);       \
        *(argument) = NULL;          \
    } while (0)

/* Sets a count that the caller of a public function may leave out. */
static inline void rgs_give(int64_t *output, int64_t value)
{
    if (output)
        *output = value;
}

/* Refuses a count outside 1..limit; `what` is a plural such as "samples". */
rogsure_status rgs_check_count(const char *what, int64_t count, int64_t limit);

/* Refuses an index outside 0..count - 1; `what` is a singular such as "view". */
rogsure_status rgs_check_index(const char *what, int64_t index, int64_t count);

/* Refuses a caller's buffer whose stated length is not the one needed. */
rogsure_status rgs_check_length(const char *what, int64_t given, int64_t needed);

#endif
