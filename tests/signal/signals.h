/* What the tests of the signal library share. */
#ifndef TESTS_SIGNALS_H
#define TESTS_SIGNALS_H

#include <stdio.h>

#include <rogsure/signal.h>

#include "core/numbers.h"
#include "core/random.h"
#include "support/check.h"

/* Puts the signal library's message where the shared assertions look for it. */
static inline rogsure_status relay(rogsure_status status)
{
    rgs_set_error("%s", rogsure_signal_last_error());
    return status;
}

/* From "name=value name=value". The caller frees it. */
static inline rogsure_signal_config *signal_config(const char *options)
{
    rogsure_signal_config *config;
    assert_ok(relay(rogsure_signal_config_create(&config)));
    char name[32], value[32];
    for (int used; sscanf(options, " %31[^=]=%31s%n", name, value, &used) == 2; options += used)
        assert_ok(relay(rogsure_signal_config_set(config, name, value)));
    return config;
}

static inline rogsure_status create_audio(const char *options, int64_t rate, rogsure_audio **audio)
{
    rogsure_signal_config *config = signal_config(options);
    const rogsure_status status = relay(rogsure_audio_create(rate, config, audio));
    rogsure_signal_config_free(config);
    return status;
}

static inline double largest_difference(const double *a, const double *b, int64_t count)
{
    double largest = 0;
    for (int64_t i = 0; i < count; i++) {
        assert_true(isfinite(a[i] - b[i]));
        largest = fmax(largest, fabs(a[i] - b[i]));
    }
    return largest;
}

/* A cancel callback that asks to stop once it has been polled *user times. */
static inline int32_t stop_after(void *user)
{
    return --*(int64_t *)user < 0;
}

#endif
