/* From scores to probabilities, softmax(log prior + gain scores + offsets), fitted on samples that
 * the scoring classifier has not seen. All but the prior is called the evidence. */
#ifndef RGS_EVENTS_CALIBRATE_H
#define RGS_EVENTS_CALIBRATE_H

#include "core/context.h"
#include "core/matrix.h"

typedef struct rgs_labels {
    int64_t samples, classes;
    const int32_t *of; /* -1 if unknown */
} rgs_labels;

enum { RGS_FOLDS = 4 };

/* Each class is spread evenly over the folds. Of many samples only the first folds are used. */
typedef struct rgs_folds {
    int64_t count;
    int32_t *of; /* -1 if never held out, as are unlabelled samples and the only one of a class */
} rgs_folds;

rogsure_status rgs_make_folds(const rgs_context *context, rgs_labels labels, rgs_arena *arena,
                              rgs_folds *folds);

/* A copy with -1 for the samples that are never held out. Test arena->status before use. */
rgs_labels rgs_held_out_labels(rgs_labels labels, const rgs_folds *folds, rgs_arena *arena);

/* Fills the size of each class, and returns their sum. */
double rgs_count_classes(rgs_labels labels, double *sizes);

/* The log of each class's share of the samples, with half a sample added to each. */
void rgs_log_prior(rgs_labels labels, double *log_prior);

/* The factor on the hinge loss of each class's samples. With equal factors the best SVM for a rare
 * class that overlaps a common one is W = 0. So classes are balanced, and calibration brings their
 * shares back, unless the option svm_gain switches it off. */
void rgs_class_costs(const rgs_context *context, rgs_labels labels, double *costs);

typedef struct rgs_calibration {
    double gain;
    double *offsets; /* the caller's, one for each class; NULL to fit the gain alone */
    double loss;     /* the mean negative log-likelihood */
} rgs_calibration;

/* Uses the labelled rows of `scores`. Without any, the gain is 1. */
rogsure_status rgs_calibrate(const rgs_context *context, const double *scores, rgs_labels labels,
                             const double *log_prior, rgs_calibration *calibration);

/* Turns rows of weights, each with its bias last, from giving scores to giving evidence. */
void rgs_apply_calibration(const rgs_calibration *calibration, const rgs_matrix *weights);

/* In place. Returns the log of the sum of exponentials, which is not finite if the input is not. */
double rgs_softmax(double *values, int64_t count);

#endif
