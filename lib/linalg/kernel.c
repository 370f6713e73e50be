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
    double *squares; /* its diagonal */
    rgs_kernel kernel;
    double *sums; /* per row: its distances to the rows before it */
} gram_job;

static rogsure_status visit_rows(rgs_context *context, rgs_task task, gram_job job)
{
    const int64_t n = job.gram->rows;
    RGS_SCRATCH(scratch);
    job.squares = RGS_ALLOC_RAW(&scratch, double, n);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < n; i++)
        job.squares[i] = rgs_row(job.gram, i)[i];
    return rgs_parallel(context, NULL, n, ROWS_PER_TASK, task, &job);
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
    return visit_rows(context, apply_kernel, (gram_job){.gram = gram, .kernel = kernel});
}

static rogsure_status sum_distances(void *argument, int64_t first, int64_t end, int worker)
{
    const gram_job *job = argument;
    for (int64_t i = first; i < end; i++) {
        const double *products = rgs_row(job->gram, i);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t j = 0; j < i; j++)
            sum += sqrt(squared_distance(job->squares[i], job->squares[j], products[j]));
        job->sums[i] = sum;
    }
    return ROGSURE_OK;
}

rogsure_status rgs_mean_distance(rgs_context *context, const rgs_matrix *gram, double *mean)
{
    const int64_t n = gram->rows;
    RGS_SCRATCH(scratch);
    double *sums = RGS_ALLOC(&scratch, double, n);
    RGS_TRY(scratch.status);
    RGS_TRY(visit_rows(context, sum_distances, (gram_job){.gram = gram, .sums = sums}));
    *mean = 0;
    for (int64_t i = 1; i < n; i++)
        *mean += 2 * sums[i] / ((double)n * (double)(n - 1));
    return ROGSURE_OK;
}
