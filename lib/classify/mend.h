/* Mending a new sample by one cluster's subspace: its gaps and gross entries take their fitted
 * values, so that only the sound entries decide its distance. */
#ifndef RGS_CLASSIFY_MEND_H
#define RGS_CLASSIFY_MEND_H

#include "classify/layout.h"

/* One worker's space for one sample. Arrays are as long as a prepared row, unless stated. */
typedef struct rgs_mender {
    const rogsure_uos *uos;
    double **axes;   /* per view: its flats' axes as they were before damping; shared by workers */
    double **gram;   /* views x clusters: the products of those axes, with the ridge; shared too */
    float *sample;   /* mapped, but neither damped nor scaled to its length */
    bool *known;     /* false for a gap, and for an entry far beyond the fitted range */
    bool *kept;      /* the known entries that agree with the subspace */
    double *work;    /* 2 rows */
    double *normal;  /* the normal equations and their solution, for the largest flat */
    double *reading; /* for the preparation */
} rgs_mender;

/* Makes a mender in `arena`. It shares the axes of `sibling`, unless that is NULL. */
rogsure_status rgs_mender_create(const rogsure_uos *uos, const rgs_mender *sibling,
                                 rgs_arena *arena, const rgs_mender **made);

/* Whether a view that the sample has holds an entry that is missing or out of range. */
rogsure_status rgs_mender_finds_gaps(const rgs_mender *mender, const rogsure_data *data,
                                     int64_t sample, bool *found);

/* Takes in a sample. */
rogsure_status rgs_mender_read(const rgs_mender *mender, rgs_isa isa, const rogsure_data *data,
                               int64_t sample);

/* Writes that sample as a prepared row, mended by `cluster`. Does not allocate. */
RGS_DECLARE_KERNEL(void, rgs_mend, (const rgs_mender *mender, int64_t cluster, float *row));

#endif
