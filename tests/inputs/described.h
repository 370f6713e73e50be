/* Data sets that say all that a caller can say. */
#ifndef TESTS_INPUTS_DESCRIBED_H
#define TESTS_INPUTS_DESCRIBED_H

#include <stdio.h>

#include "support/check.h"

static const char *const view_names[] = {"sound", "shake"};
static const char *const colours[] = {"red", "green", "bl\xc3\xa5", "never"};
static const char *const class_names[] = {"car", "van", "", "v\xc3\xa9lo"};
static const char sound_settings[] = "features=audio\nrate=8000\n";

/* Names the columns a0, a1, ... in view 0, and b0, b1, ... in view 1. */
static inline void name_columns(const dataset *set, int64_t view)
{
    enum { MOST = 32 };
    char texts[MOST][8];
    const char *names[MOST];
    assert_in_range(set->view[view].columns, 1, MOST);
    for (int j = 0; j < MOST; j++) {
        (void)snprintf(texts[j], sizeof texts[j], "%c%d", view ? 'b' : 'a', j);
        names[j] = texts[j];
    }
    assert_ok(rogsure_data_name_features(set->data, view, names, set->view[view].columns));
}

/* Turns column 1 of view 0 into codes of `colours`, which mostly follow the class. */
static inline void paint(const dataset *set)
{
    for (int64_t i = 0; i < set->samples; i++)
        rgs_row(&set->view[0], i)[1] = (set->truth[i] + (i % 7 == 0)) % 3;
}

/* For a painted set of two views. */
static inline void describe(const dataset *set)
{
    for (int64_t t = 0; t < 2; t++) {
        assert_ok(rogsure_data_name_view(set->data, t, view_names[t]));
        name_columns(set, t);
    }
    assert_ok(rogsure_data_name_categories(set->data, 0, 1, colours, 4));
    assert_ok(rogsure_data_describe_view(set->data, 0, sound_settings));
    assert_ok(rogsure_data_name_classes(set->data, class_names, 4));
}

#endif
