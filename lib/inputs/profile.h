/* A small summary of one view of the training samples, to tell whether new ones resemble them: a
 * probabilistic PCA of the standardised view. See docs/inputs.md. */
#ifndef RGS_INPUTS_PROFILE_H
#define RGS_INPUTS_PROFILE_H

#include "inputs/draw.h"

enum { RGS_PROFILE_WIDTH = 512, RGS_PROFILE_RANK = 32 }; /* at most */

/* Ways in which a sample can differ from the training samples. Larger is worse. */
typedef enum rgs_misfit {
    RGS_MISFIT_DISTANCE, /* its Mahalanobis distance */
    RGS_MISFIT_DISORDER, /* how little that grows when its features are shuffled */
    RGS_MISFIT_REVERSAL, /* how much it shrinks when they are reversed */
    RGS_MISFIT_SHAPE,    /* how little it rises and falls with the mean, from feature to feature */
    RGS_MISFITS
} rgs_misfit;

typedef struct rgs_profile {
    int64_t width; /* features are pooled into so many; 0 if the samples gave no profile */
    bool folded;   /* they are pooled by hashing, or else in runs */
    double unit;   /* divides them, so that their squares stay in range */
    double *mean, *deviation;
    int64_t rank;
    float *axes;               /* rank x width, each shortened by the share of noise along it */
    double usual[RGS_MISFITS]; /* few held-out training samples were worse */
} rgs_profile;

/* The first half of the samples shapes the profile, and the second shows what is usual. */
rogsure_status rgs_profile_fit(rgs_context *context, const rgs_drawn *drawn, int64_t view,
                               rgs_arena *arena, rgs_profile *profile);

/* Gives `misfits` a row for each sample. The distance is NaN if it lacks most of the view. */
rogsure_status rgs_profile_measure(const rgs_profile *profile, const rogsure_data *data,
                                   int64_t view, rgs_arena *arena, rgs_matrix *misfits);

#endif
