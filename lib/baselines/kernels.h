/* The inner loops of k-means, mixtures, agglomeration and PCA. */
#ifndef RGS_BASELINES_KERNELS_H
#define RGS_BASELINES_KERNELS_H

#include <stdint.h>

#include "baselines/gmm.h"
#include "baselines/hca.h"
#include "core/data.h"

RGS_DECLARE_KERNEL(double, rgs_squared_distance, (const double *a, const double *b, int64_t n));

/* The products -2 c.x of centres and `count` rows, in rows that are `stride` apart. */
RGS_DECLARE_KERNEL(void, rgs_score_centres,
                   (const rgs_matrix *centres, const double *rows, int64_t count, double *scores,
                    int64_t stride));

/* For each column of `scores` (rows x count), whose squared distances are score + offsets[row] +
 * norms[column]: the row of the least distance, and its margin below the second least. */
enum { RGS_ASSIGN_BATCH = 96 }; /* the largest count */
RGS_DECLARE_KERNEL(void, rgs_nearest_centres,
                   (const double *scores, const double *offsets, const double *norms, int64_t rows,
                    int64_t count, double *restrict margins, int64_t *restrict row));

/* Turns products -2 c.x into squared distances from c, capped by `caps`, and returns their sum. */
RGS_DECLARE_KERNEL(double, rgs_cap_distances,
                   (double *restrict products, double centre_norm, const double *norms,
                    const double *caps, int64_t count));

/* rgs_mixture_log_densities for at most RGS_DENSITY_BATCH rows. */
enum { RGS_DENSITY_BATCH = 96 };
RGS_DECLARE_KERNEL(void, rgs_batch_densities,
                   (const rgs_mixture *mixture, const double *rows, int64_t count, double *work,
                    double *densities));

/* Writes (row - origin) scale for `count` contiguous rows to `out`, as floats if `single` and else
 * as doubles, and adds that to `sums`. */
RGS_DECLARE_KERNEL(void, rgs_centre_block,
                   (const rgs_view *rows, int64_t count, const double *origin, double scale,
                    bool single, void *out, double *sums));

/* A position of the least distance among those whose size is not 0. */
RGS_DECLARE_KERNEL(int64_t, rgs_nearest_cluster,
                   (const double *distances, const double *sizes, int64_t count));

/* Lowers each of the first `count` of `reach` to the squared distance of that column from `point`,
 * and returns a position of the least. Both are padded to whole strips, `reach` with NaN. */
enum { RGS_REACH_STRIP = 32 };
RGS_DECLARE_KERNEL(int64_t, rgs_extend_reach,
                   (const rgs_matrix *columns, const double *point, int64_t count,
                    double *restrict reach));

/* Replaces the distances from cluster a with those from its union with b (Lance and Williams). */
RGS_DECLARE_KERNEL(void, rgs_merge_distances,
                   (rgs_linkage linkage, const rgs_matrix *distances, const double *sizes,
                    int64_t a, int64_t b));

#endif
