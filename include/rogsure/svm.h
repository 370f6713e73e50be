/* The linear multiclass SVM of Crammer and Singer, with calibrated probabilities, on all views side
 * by side. The data must be complete. See docs/event-learning.md, and the options svm_*.
 *
 * The model is the caller's array `weights`: a row for each class, with a weight for each feature
 * and then a bias. The probabilities of a sample x are softmax(weights [x; 1]). A column of
 * categories has a weight for each. Weights hold no names: keep the order and codes of the fit. */
#ifndef ROGSURE_SVM_H
#define ROGSURE_SVM_H

#include <rogsure/config.h>
#include <rogsure/data.h>
#include <rogsure/report.h>

ROGSURE_BEGIN_DECLS

/* Each of the `samples` has a label below `classes` (at most ROGSURE_MAX_CLUSTERS), or -1 to leave
 * it out. Fills `weights`, whose `length` is classes x (features + 1).
 *
 * The scaling, C and the calibration come from cross-validation, and the weights from all samples.
 * With svm_scaling=none, svm_gain=1 and svm_c given, it solves the plain SVM once. A pass costs at
 * most O(samples features classes). `report` may be NULL; otherwise the caller frees it. */
ROGSURE_API rogsure_status rogsure_svm_fit(const rogsure_data *data, const int32_t *labels,
                                           int64_t samples, int64_t classes,
                                           const rogsure_config *config, double *weights,
                                           int64_t length, rogsure_report **report);

/* Fills `probabilities`, samples x classes and `length` in all, in one matrix product. Like every
 * model, `weights` comes first. */
ROGSURE_API rogsure_status rogsure_svm_predict(const double *weights, int64_t weights_length,
                                               int64_t classes, const rogsure_data *data,
                                               const rogsure_config *config, double *probabilities,
                                               int64_t length);

ROGSURE_END_DECLS

#endif
