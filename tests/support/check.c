#include "support/check.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

void check_status(rogsure_status status, rogsure_status expected, const char *words,
                  const char *file, int line)
{
    const char *message = status == ROGSURE_OK ? "" : rogsure_last_error();
    if (status == expected && strstr(message, words))
        return;
    print_error("expected %s '%s', got %s '%s'\n", rogsure_status_text(expected), words,
                rogsure_status_text(status), message);
    _fail(file, line);
}

void check_range(double value, double low, double high, const char *text, const char *file,
                 int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %.10g, outside [%.10g, %.10g]\n", text, value, low, high);
    _fail(file, line);
}

rogsure_config *make_config(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    rogsure_config *config;
    assert_ok(rogsure_config_create(&config));
    char *rest = text;
    for (char *value; (value = strsep(&rest, " "));) {
        const char *name = strsep(&value, "=");
        if (*name)
            assert_ok(rogsure_config_set(config, name, value));
    }
    return config;
}

dataset *real_set_or_skip(const char *name, uint64_t seed)
{
    dataset *set = dataset_load(name, seed);
    if (!set) {
        print_message("%s is not under ROGSURE_DATA_DIR\n", name);
        skip();
    }
    return set;
}

/* The allocation that takes this to 0 fails. */
static _Atomic int64_t countdown;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker's --wrap dictates the names. */
int __real_posix_memalign(void **memory, size_t alignment, size_t size);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t size);

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size)
{
    return --countdown == 0 ? ENOMEM : __real_posix_memalign(memory, alignment, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

int64_t fail_each_allocation(rogsure_status (*call)(void *argument), void *argument)
{
    for (int64_t failures = 0;; failures++) {
        countdown = failures + 1;
        const rogsure_status status = call(argument);
        if (atomic_exchange(&countdown, 0) > 0) {
            assert_ok(status);
            assert_true(failures > 0);
            return failures;
        }
        assert_refused(status, ROGSURE_ERROR_MEMORY, "out of memory");
    }
}
