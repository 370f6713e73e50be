/* A calibrated SVM, whose scaling and C are chosen by cross-validation unless options give them. */
#ifndef RGS_EVENTS_CLASSIFIER_H
#define RGS_EVENTS_CLASSIFIER_H

#include "events/calibrate.h"
#include "events/readings.h"

typedef struct rgs_classifier {
    rgs_matrix
        weights; /* the caller's: a row for each class, from a centred row and a 1 to evidence */
    double *log_prior; /* the caller's, zeroed; it stays so if svm_gain is given */
    rgs_svm_scaling scaling;
    double c, gain, objective;
} rgs_classifier;

/* Learns from all labelled rows, which must be present. */
rogsure_status rgs_classifier_fit(rgs_context *context, const rgs_readings *readings,
                                  rgs_labels labels, rgs_classifier *classifier);

/* Reports what was chosen, in a column for each classifier. */
rogsure_status rgs_report_classifiers(rgs_context *context, const rgs_classifier *classifiers,
                                      int64_t count);

#endif
