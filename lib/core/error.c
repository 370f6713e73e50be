#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/plain_locale.h"

static _Thread_local char message[RGS_MESSAGE_SIZE];

void rgs_set_error(const char *format, ...)
{
    RGS_PLAIN_LOCALE();
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
}

rogsure_status rgs_check_count(const char *what, int64_t count, int64_t limit)
{
    if (count < 1)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "the number of %s is %" PRId64 "; it must be at least 1", what, count);
    if (count > limit)
        return RGS_FAIL(ROGSURE_ERROR_TOO_LARGE,
                        "the number of %s is %" PRId64 "; the limit is %" PRId64, what, count,
                        limit);
    return ROGSURE_OK;
}

rogsure_status rgs_check_index(const char *what, int64_t index, int64_t count)
{
    if (index < 0 || index >= count)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "there is no %s %" PRId64 ": the %ss are 0 to %" PRId64, what, index, what,
                        count - 1);
    return ROGSURE_OK;
}

rogsure_status rgs_check_length(const char *what, int64_t given, int64_t needed)
{
    if (given != needed)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "%s has length %" PRId64 ", but must have length %" PRId64, what, given,
                        needed);
    return ROGSURE_OK;
}

const char *rogsure_last_error(void)
{
    return message;
}

const char *rogsure_status_text(rogsure_status status)
{
    switch (status) {
    case ROGSURE_OK: return "success";
    case ROGSURE_ERROR_ARGUMENT: return "invalid argument";
    case ROGSURE_ERROR_OPTION: return "invalid option";
    case ROGSURE_ERROR_DATA: return "unusable data";
    case ROGSURE_ERROR_TOO_LARGE: return "too large";
    case ROGSURE_ERROR_MEMORY: return "out of memory";
    case ROGSURE_ERROR_IO: return "input or output failed";
    case ROGSURE_ERROR_FORMAT: return "invalid model file";
    case ROGSURE_ERROR_NUMERICAL: return "numerical failure";
    case ROGSURE_ERROR_CANCELLED: return "cancelled";
    }
    return "unknown status";
}
