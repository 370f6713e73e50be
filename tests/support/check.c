#include "support/check.h"

#include <stdio.h>

#include "support/faults.h"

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

int64_t fail_each_allocation(rogsure_status (*call)(void *argument), void *argument)
{
    for (int64_t failures = 0;; failures++) {
        fault_arm(FAULT_ALLOCATION, failures + 1);
        const rogsure_status status = call(argument);
        if (!fault_disarm(FAULT_ALLOCATION)) {
            assert_ok(status);
            assert_true(failures > 0);
            return failures;
        }
        assert_refused(status, ROGSURE_ERROR_MEMORY, "out of memory");
    }
}
