/* The affine variant: min |y_i - Y b|_1 + lambda |b|_1 subject to sum(b) = 1 and b_i = 0. */
#include <math.h>

#include "linalg/vector.h"
#include "methods/comparison/low_rank.h"
#include "methods/robust_ssc/programs.h"

/* Scaling each row to one length bends an affine subspace, so a view's rows get their proportions
 * back, at the same mean square. A row that was filled in as a whole keeps its length. */
static rogsure_status restore_lengths(rgs_isa isa, const rgs_prepared *prepared, int64_t t,
                                      const rgs_matrix *y)
{
    const rgs_intake *intake = &prepared->preparation->view[t].intake;
    const int64_t width = rgs_intake_width(intake);
    RGS_SCRATCH(scratch);
    double *row = RGS_ALLOC_RAW(&scratch, double, intake->features + rgs_intake_scratch(intake));
    double *squares = RGS_ALLOC_RAW(&scratch, double, y->rows);
    RGS_TRY(scratch.status);
    double sum = 0, present = 0;
    for (int64_t i = 0; i < y->rows; i++) {
        RGS_TRY(rgs_data_read(prepared->data, t, i, row));
        const bool found = RGS_DISPATCH(isa, rgs_intake_apply)(intake, row, row + intake->features);
        squares[i] = found ? rgs_ddot(row, row, width) : 0;
        sum += squares[i];
        present += found;
    }
    for (int64_t i = 0; i < y->rows; i++)
        if (squares[i] > 0)
            rgs_dscale(sqrt(squares[i] * present / sum),
                       rgs_row(y, i) + prepared->samples->offset[t], width);
    return ROGSURE_OK;
}

rogsure_status rgs_affine(rgs_context *context, const rgs_robust_problem *problem, rgs_arena *arena,
                          rogsure_sparse *w)
{
    const rgs_prepared *prepared = problem->prepared;
    const int64_t n = problem->y.count, m = problem->y.width;
    RGS_TRY(rgs_check_programs(context, n, m + 1, 0, 2 * (double)n * (double)(m + 1)));
    RGS_SCRATCH(scratch);
    const rgs_matrix y = rgs_matrix_alloc(&scratch, n, m + 1);
    const rgs_matrix transposed = rgs_matrix_alloc(&scratch, m + 1, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j <= m; j++)
            rgs_row(&y, i)[j] = j < m ? problem->y.values[i * m + j] : 1;
    if (rgs_option_is(context->config, RGS_OPT_GEOMETRY, RGS_AUTO))
        for (int64_t v = 0; v < prepared->products->views; v++)
            RGS_TRY(
                restore_lengths(context->isa, prepared, prepared->products->view[v].number, &y));
    rgs_swap_axes(y.values, n, m + 1, 1, transposed.values);
    /* The l1 loss of a row of length 1 grows with the root of its features. */
    const double lambda =
        rgs_option_or(context->config, RGS_OPT_AFFINE_LAMBDA, sqrt((double)m / 200));
    const rgs_programs programs = {
        .shared = {.by_atom = y, .by_row = transposed, .penalty = lambda}};
    return rgs_solve_programs(context, &programs, arena, w);
}
