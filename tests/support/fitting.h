/* Fitting a labelled set, for tests. The labels only ever score the result. */
#ifndef TESTS_FITTING_H
#define TESTS_FITTING_H

#include <stdbool.h>

#include "support/check.h"

/* Fits with the set's number of classes and further options, as for make_config. */
rogsure_model *fit_set(const dataset *set, const char *options);

/* The labels, which live as long as the model. */
const int32_t *labels_of(const rogsure_model *model);

/* The agreement of the first `count` labels of two clusterings, after matching. */
double agreement(const int32_t *truth, const int32_t *labels, int64_t count);

/* The status of a fit that is cancelled once its solver has reported some progress. */
rogsure_status fit_until_solving(const dataset *set, const char *options);

double fit_accuracy(const dataset *set, const char *options);

/* Entry `index` of the numbers that the model reports under `name`. */
double reported(const rogsure_model *model, const char *name, int64_t index);

const rogsure_report *report_of(const rogsure_model *model);
bool warns_of(const rogsure_model *model, const char *words);

#endif
