/* cmocka, with assertions for statuses and real numbers. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <rogsure/rogsure.h>

#include "support/datasets.h"

/* Tests ask for GCC's sign of AddressSanitizer, which older versions of Clang lack. */
#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif

#define assert_ok(call) check_status(call, ROGSURE_OK, "", __FILE__, __LINE__)

/* The call must fail with `status` and a message that contains `words`. */
#define assert_refused(call, status, words) check_status(call, status, words, __FILE__, __LINE__)

#define assert_near(value, expected, tolerance)                                              \
    check_range(value, (expected) - (tolerance), (expected) + (tolerance), #value, __FILE__, \
                __LINE__)
#define assert_at_least(value, low) check_range(value, low, INFINITY, #value, __FILE__, __LINE__)
#define assert_at_most(value, high) check_range(value, -INFINITY, high, #value, __FILE__, __LINE__)

void check_status(rogsure_status status, rogsure_status expected, const char *words,
                  const char *file, int line);
void check_range(double value, double low, double high, const char *text, const char *file,
                 int line);

/* A config from "name=value name=value", formatted as by printf. The caller frees it. */
rogsure_config *make_config(const char *format, ...) RGS_PRINTF(1);

/* A real set, shuffled. Skips the test if it is absent. */
dataset *real_set_or_skip(const char *name, uint64_t seed);

/* Runs `call` with its first allocation failing, then its second, and so on until it succeeds. Each
 * failure must give ROGSURE_ERROR_MEMORY; leaks are left to the sanitizer. Returns their number.
 * This is for internal functions: a public one gets a row in host/cases.c instead. */
int64_t fail_each_allocation(rogsure_status (*call)(void *argument), void *argument);

#endif
