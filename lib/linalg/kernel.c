#include "linalg/kernel.h"

#include <math.h>

#include "core/numbers.h"
#include "core/team.h"

enum { ROWS_PER_TASK = 32 };

static double squared_distance(double own, double other, double product)
{
    const double square = own + other - 2 * product;
    return RGS_MAX(square, 0); /* rounding can take it below */
}

void rgs_kernel_row(rgs_kernel kernel, double own, const double *others, int64_t count,
                    double *products)
{
    if (kernel.kind == RGS_KERNEL_RBF) {
        const double rate = -0.5 / (kernel.width * kernel.width);
        for (int64_t j = 0; j < count; j++)
            products[j] = exp(rate * squared_distance(own, others[j], products[j]));
    }
    for (int64_t j = 0; kernel.kind == RGS_KERNEL_POLYNOMIAL && j < count; j++) {
        const double base = products[j] + 1;
        products[j] = base;
        for (int64_t power = 1; power < kernel.degree; power++)
            products[j] *= base;
    }
}

typedef struct gram_job {
    const rgs_matrix *gram;
    const double *squares; /* its diagonal */
    rgs_kernel kernel;
} gram_job;

static double *copy_diagonal(const rgs_matrix *gram, rgs_arena *arena)
{
    double *diagonal = RGS_ALLOC_RAW(arena, double, gram->rows);
    for (int64_t i = 0; diagonal && i < gram->rows; i++)
        diagonal[i] = rgs_row(gram, i)[i];
    return diagonal;
}

static rogsure_status apply_kernel(void *argument, int64_t first, int64_t end, int worker)
{
    const gram_job *job = argument;
    for (int64_t i = first; i < end; i++)
        rgs_kernel_row(job->kernel, job->squares[i], job->squares, job->gram->rows,
                       rgs_row(job->gram, i));
    return ROGSURE_OK;
}

rogsure_status rgs_kernel_matrix(rgs_context *context, rgs_kernel kernel, const rgs_matrix *gram)
{
    RGS_SCRATCH(scratch);
    gram_job job = {gram, copy_diagonal(gram, &scratch), kernel};
    RGS_TRY(scratch.status);
    return rgs_parallel(context, NULL, gram->rows, ROWS_PER_TASK, apply_kernel, &job);
}

rogsure_status rgs_mean_distance(rgs_context *context, const rgs_matrix *gram, double *mean)
{
    const int64_t n = gram->rows;
    RGS_SCRATCH(scratch);
    const double *squares = copy_diagonal(gram, &scratch);
    RGS_TRY(scratch.status);
    *mean = 0;
    for (int64_t i = 1; i < n; i++) {
        if (i % ROWS_PER_TASK == 0)
            RGS_TRY(rgs_progress(context, NULL, 0));
        const double *products = rgs_row(gram, i);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t j = 0; j < i; j++)
            sum += sqrt(squared_distance(squares[i], squares[j], products[j]));
        *mean += 2 * sum / ((double)n * (double)(n - 1));
    }
    return ROGSURE_OK;
}
