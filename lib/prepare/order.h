/* The samples that a fit works on, and their order. */
#ifndef RGS_PREPARE_ORDER_H
#define RGS_PREPARE_ORDER_H

#include "core/context.h"
#include "core/data.h"

typedef struct rgs_order {
    int64_t count;
    int32_t *row;   /* count: the caller's row of each working sample */
    int32_t *place; /* per caller's row: the working sample that stands for it, or -1 for none */
    int64_t unusable, duplicates;
} rgs_order;

/* Leaves out samples with nothing usable and sorts the rest by a hash of their values. The caller's
 * order then cannot matter, and any run of samples is a random subset. Unless `literal`, it also
 * keeps one of each group of equal samples, which would otherwise explain only each other. */
rogsure_status rgs_order_samples(rgs_context *context, const rogsure_data *data, bool literal,
                                 rgs_arena *arena, rgs_order *order);

typedef struct rgs_hashed_row {
    uint64_t hash;
    int32_t row;
    bool usable; /* whether it has an entry that is not NaN, nor 0 unless `literal` */
} rgs_hashed_row;

/* One for each sample, in order. */
rogsure_status rgs_hash_samples(rgs_context *context, const rogsure_data *data, uint64_t salt,
                                bool literal, rgs_arena *arena, rgs_hashed_row **rows);

/* The same for all NaNs, and for both zeros. */
RGS_DECLARE_KERNEL(uint64_t, rgs_hash_row, (const double *row, int64_t features, uint64_t salt));

#endif
