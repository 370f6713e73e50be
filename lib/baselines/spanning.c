#include "baselines/spanning.h"

#include <math.h>

#include "baselines/kernels.h"
#include "core/numbers.h"

enum { STEPS_PER_POLL = 64 };

rogsure_status rgs_spanning_order(const rgs_context *context, const rgs_matrix *x, int32_t *order,
                                  double *gaps)
{
    const int64_t n = x->rows, m = x->columns;
    RGS_SCRATCH(scratch);
    /* The samples outside the tree are the first columns. The odd number of strips in a row keeps
     * the rows from competing for the same places in the cache. */
    const rgs_matrix outside =
        rgs_matrix_alloc(&scratch, m, (rgs_ceil_div(n, RGS_REACH_STRIP) | 1) * RGS_REACH_STRIP);
    double *reach = RGS_ALLOC_RAW(&scratch, double, outside.columns);
    int32_t *sample = RGS_ALLOC_RAW(&scratch, int32_t, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < outside.columns; i++)
        reach[i] = i < n ? INFINITY : NAN;
    for (int32_t i = 0; i < n; i++) {
        sample[i] = i;
        for (int64_t j = 0; j < m; j++)
            rgs_row(&outside, j)[i] = rgs_row(x, i)[j];
    }
    int64_t next = 0;
    for (int64_t p = 0; p < n - 1; p++) {
        const int64_t last = n - 1 - p;
        order[p] = sample[next];
        sample[next] = sample[last];
        reach[next] = reach[last];
        reach[last] = NAN;
        for (int64_t j = 0; j < m; j++)
            rgs_row(&outside, j)[next] = rgs_row(&outside, j)[last];
        next = RGS_DISPATCH(context->isa, rgs_extend_reach)(&outside, rgs_row(x, order[p]), last,
                                                            reach);
        gaps[p] = reach[next];
        if ((p + 1) % STEPS_PER_POLL == 0)
            RGS_TRY(rgs_progress(context, "merging", (double)p / (double)n));
    }
    order[n - 1] = sample[0];
    return ROGSURE_OK;
}
