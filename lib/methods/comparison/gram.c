#include "methods/comparison/gram.h"

#include "core/report.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

/* Rows are in single precision, so a smaller mean distance is rounding: the samples are equal. */
static const double LEAST_WIDTH = 1e-6;

/* Fills in the kernel's width if that is NaN. */
static rogsure_status add_view(rgs_context *context, const rgs_prepared *prepared,
                               const rgs_view_products *view, rgs_kernel *kernel,
                               const rgs_matrix *sum)
{
    const int64_t n = sum->rows, m = view->width;
    const double weight = prepared->preparation->view[view->number].weight;
    RGS_SCRATCH(scratch);
    const rgs_matrix x = rgs_widen_rows(view->samples, n, m, prepared->products->stride, &scratch);
    const rgs_matrix gram = rgs_matrix_alloc(&scratch, n, n);
    RGS_TRY(scratch.status);
    rgs_dscale(1 / sqrt(weight), x.values, n * m);
    RGS_TRY(rgs_dgram(context, RGS_NT, n, m, x.values, m, gram.values, n));
    if (isnan(kernel->width)) {
        RGS_TRY(rgs_mean_distance(context, &gram, &kernel->width));
        kernel->width = kernel->width < LEAST_WIDTH ? 1 : kernel->width;
    }
    RGS_TRY(rgs_kernel_matrix(context, *kernel, &gram));
    rgs_daxpy(weight, gram.values, sum->values, n * n);
    return ROGSURE_OK;
}

rogsure_status rgs_sum_kernels(rgs_context *context, const rgs_prepared *prepared,
                               const rgs_matrix *sum)
{
    const rgs_products *products = prepared->products;
    const int64_t views = prepared->samples->views;
    const rgs_kernel usual = {(rgs_kernel_kind)rgs_option_integer(context->config, RGS_OPT_KERNEL),
                              1, rgs_option_integer(context->config, RGS_OPT_KERNEL_DEGREE)};
    RGS_SCRATCH(scratch);
    double *given = RGS_ALLOC(&scratch, double, views),
           *widths = RGS_ALLOC(&scratch, double, views);
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_option_per_view(context->config, RGS_OPT_KERNEL_WIDTH, views, given));
    for (int64_t t = 0; t < views; t++)
        widths[t] = usual.width;
    for (int64_t v = 0; v < products->views; v++) {
        const int64_t t = products->view[v].number;
        rgs_kernel kernel = usual;
        if (kernel.kind == RGS_KERNEL_RBF)
            kernel.width = given[t];
        RGS_TRY(add_view(context, prepared, &products->view[v], &kernel, sum));
        widths[t] = kernel.width;
    }
    if (usual.kind == RGS_KERNEL_RBF)
        RGS_TRY(rgs_report_matrix(context, "kernel_width", widths, 1, views));
    return rgs_report_choice(context, RGS_OPT_KERNEL, usual.kind);
}
