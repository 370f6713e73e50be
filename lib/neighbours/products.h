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
    double gram_bytes; /* the most that stored Gram matrices may take */
    int64_t views;     /* those that are not all zero */
    rgs_view_products *view;
    const int32_t *twin; /* NULL, or per sample an atom that it may not be paired with, or -1 */
} rgs_products;

/* Borrows from `samples` and `dictionary`, which has the same layout or is NULL for the samples
 * themselves. */
rogsure_status rgs_products_create(const rgs_samples *samples, const rgs_samples *dictionary,
                                   rgs_arena *arena, rgs_products *products);

/* One view without features, known only by its Gram or kernel matrix, which is copied. */
rogsure_status rgs_products_of_gram(const rgs_matrix *gram, rgs_arena *arena,
                                    rgs_products *products);

/* Stores the Gram matrices of those views for which that is faster than working from features,
 * over so many `scans`; 0 stands for as many as convergence takes. */
rogsure_status rgs_products_store(rgs_context *context, rgs_products *products, int64_t scans,
                                  rgs_arena *arena);

/* out[i * stride + j] = rows[i] . rows[j] for i < count and j < columns <= count. From there to
 * the next multiple of RGS_LANES, a row of `out` is left undefined. */
typedef struct rgs_gram_task {
    const float *const *rows;
    int64_t count, columns, width;
    float *out;
    int64_t stride;
} rgs_gram_task;

/* Rows that a kernel transposes at a time, at most. */
enum { RGS_WIDEST_PANEL = 48 };

/* Does the columns first..end-1 from the diagonal down, and their mirror image. `first` is a
 * multiple of RGS_WIDEST_PANEL, and `panel` has room for so many rows. */
RGS_DECLARE_KERNEL(void, rgs_multiply_rows,
                   (const rgs_gram_task *task, int64_t first, int64_t end, float *panel));

/* The products of one view alone, with its share of the room for Gram matrices. */
static inline rgs_products rgs_products_of_view(const rgs_products *products, int64_t view)
{
    rgs_products single = *products;
    single.gram_bytes /= (double)products->views;
    single.views = 1;
    single.view += view;
    return single;
}

#endif
