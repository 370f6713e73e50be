/* A hidden space (Roheda, Krim, Luo and Wu): each sensor r has a square map Z_r from its projected
 * samples P_r to H_r, in which one classifier W_k for each feature serves every sensor. It
 * minimises
 *
 *     sum_k [0.5 |W_k|^2 + C1/N sum_r sum_n hinge(W_k, H_rn, y_kn)]
 *         + sum_{r<s} [C2/2 |Z_r Z_s - Z_s Z_r|^2 + C3/(2N) |H_r - H_s|^2]
 *
 * Samples are rows here, so H_r = P_r Z_r with the paper's Z_r transposed. */
#ifndef RGS_EVENTS_HIDDEN_H
#define RGS_EVENTS_HIDDEN_H

#include "events/calibrate.h"

typedef struct rgs_hidden {
    int64_t sensors, dimension, features, events;
    rgs_matrix projected;     /* samples x (sensors dimension); zeros where a sensor is absent */
    const bool *present;      /* samples x sensors */
    const rgs_labels *labels; /* for each feature */
    const double *costs;      /* for each event, the factor on its samples' hinge */
    double hinge, commutation, alignment; /* C1, C2, C3 */
    double ridge;     /* adds ridge/2 |Z_r|^2, or Z would overfit wherever the sensors agree */
    double smoothing; /* the width over which the hinge's corners are rounded */

    /* Set by rgs_hidden_prepare. */
    rgs_context *context;
    int32_t *rows;       /* the samples that are learnt from */
    rgs_matrix training; /* their rows of `projected` */
    double *distances;   /* A, such that the alignment term is C3/2 trace(Z' A Z) */
    double *classifiers; /* W Z_r' for each sensor */
    rgs_matrix scores;   /* for each worker: a sample's scores and margins, in whole cache lines */
    /* For each block and sensor: the hinge's gradients for W Z_r' and the biases, then its value */
    rgs_matrix sums;
    double *work;
} rgs_hidden;

/* The variables are the Z_r, one below the other, then W (events x dimension), then the biases. */
static inline int64_t rgs_hidden_maps_size(const rgs_hidden *space)
{
    return space->sensors * space->dimension * space->dimension;
}

static inline int64_t rgs_hidden_size(const rgs_hidden *space)
{
    return rgs_hidden_maps_size(space) + space->events * (space->dimension + 1);
}

/* Sets up the objective of all samples but those of one fold; `folds` may be NULL. */
rogsure_status rgs_hidden_prepare(rgs_context *context, rgs_hidden *space, const int32_t *folds,
                                  int64_t fold, rgs_arena *arena);

enum { RGS_HINGE_BLOCK = 256 };

typedef struct rgs_hinge_job {
    const rgs_hidden *space;
    const double *biases;
} rgs_hinge_job;

/* A task with an rgs_hinge_job: fills the `sums` of one block of training rows. */
RGS_DECLARE_KERNEL(rogsure_status, rgs_sum_hinges,
                   (void *job, int64_t first, int64_t end, int worker));

/* For rgs_minimise, with a prepared rgs_hidden. */
rogsure_status rgs_hidden_objective(const void *problem, const double *point, double *value,
                                    double *gradient);

/* Prepares a copy of `space`, and minimises from Z_r = I and W = 0 into `point`. */
rogsure_status rgs_hidden_learn(rgs_context *context, rgs_hidden space, const int32_t *folds,
                                int64_t fold, double *point);

/* W Z_r' (events x dimension), which with the biases scores a sensor's projected samples. */
void rgs_hidden_classifier(const rgs_hidden *space, const double *point, int64_t sensor,
                           double *weights);

#endif
