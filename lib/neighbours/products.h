/* Inner products of samples with the atoms of a dictionary: all that the sparse methods need. */
#ifndef RGS_NEIGHBOURS_PRODUCTS_H
#define RGS_NEIGHBOURS_PRODUCTS_H

#include "core/context.h"
#include "core/matrix.h"
#include "prepare/samples.h"

/* Rows that kernels sweep are padded to a multiple of this. */
enum { RGS_PADDING = 32 };

typedef struct rgs_view_products {
    int64_t number; /* among the prepared views */
    int64_t width;
    const float *samples, *atoms; /* rows are `stride` apart */
    const float *gram; /* samples x atoms, with rows `gram_stride` apart; NULL if not stored */
} rgs_view_products;

typedef struct rgs_products {
    int64_t samples, atoms;
    bool self; /* the atoms are the samples, and none may be paired with itself */
    int64_t stride, gram_stride;
    int64_t views; /* those that are not all zero */
    rgs_view_products *view;
    const int32_t *twin; /* NULL, or per sample an atom that it may not be paired with, or -1 */
} rgs_products;

/* Borrows from `samples` and `dictionary`, which has the same layout or is NULL for the samples
 * themselves. */
rogsure_status rgs_products_create(const rgs_samples *samples, const rgs_samples *dictionary,
                                   rgs_arena *arena, rgs_products *products);

/* The products of some atoms with themselves, from a compact copy of their rows. */
rogsure_status rgs_products_select(const rgs_products *products, const int32_t *atoms,
                                   int64_t count, rgs_arena *arena, rgs_products *selected);

/* One view without features, known only by its Gram or kernel matrix, which is copied. */
rogsure_status rgs_products_of_gram(const rgs_matrix *gram, rgs_arena *arena,
                                    rgs_products *products);

/* Stores the Gram matrices of those views for which that is faster than working from features. */
rogsure_status rgs_products_store(rgs_context *context, rgs_products *products, rgs_arena *arena);

/* The products of one view alone. */
static inline rgs_products rgs_products_of_view(const rgs_products *products, int64_t view)
{
    rgs_products single = *products;
    single.views = 1;
    single.view += view;
    return single;
}

#endif
