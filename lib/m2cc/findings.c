#include "m2cc/findings.h"

#include "core/report.h"
#include "linalg/vector.h"

/* An error in the eigenvalues above this gets a warning. */
static const double material_error = 0.01;

/* The features are centred. One that is zero correlates with no other. */
static void correlate(const rgs_matrix *features, const rogsure_m2cc *model)
{
    const int64_t m = model->projections, n = features->columns;
    for (int64_t c = 0; c < model->components; c++) {
        double *table = model->correlations + c * m * m;
        for (int64_t i = 0; i < m; i++) {
            double *feature = rgs_row(&features[i], c);
            rgs_dnormalise(feature, n);
            table[i * m + i] = 1;
            for (int64_t j = 0; j < i; j++) {
                const double cosine = rgs_ddot(feature, rgs_row(&features[j], c), n);
                table[i * m + j] = table[j * m + i] = fmax(fmin(cosine, 1), -1);
            }
        }
    }
}

static rogsure_status report_kernels(rgs_context *context, const rgs_factor *factors,
                                     const rogsure_m2cc *model)
{
    const int64_t m = model->projections;
    RGS_SCRATCH(scratch);
    double *ranks = RGS_ALLOC(&scratch, double, m), *widths = RGS_ALLOC(&scratch, double, m);
    RGS_TRY(scratch.status);
    for (int64_t p = 0; p < m; p++) {
        const rgs_kernel_sum *sum = &model->projection[p].sum;
        ranks[p] = (double)factors[p].g.rows;
        widths[p] =
            rgs_has_kernel(sum, RGS_KERNEL_RBF) ? sum->width / rgs_m2cc_width_gain(model, p) : 0;
    }
    RGS_TRY(rgs_report_matrix(context, "m2cc_rank", ranks, 1, m));
    return rgs_report_matrix(context, "m2cc_width", widths, 1, m);
}

/* A view adds between 0 and 1 to an eigenvalue. KPCA's error is relative to its last one. */
static rogsure_status report_error(rgs_context *context, const rgs_m2cc_plan *plan,
                                   const rgs_factor *factors, const rogsure_m2cc *model)
{
    const double unit =
        plan->kpca ? model->eigenvalues[model->components - 1] : rgs_kernel_error_unit(plan);
    double error = 0;
    for (int64_t p = 0; p < model->projections; p++)
        if (factors[p].error > 0)
            error += factors[p].error / (factors[p].error + unit);
    RGS_TRY(rgs_report_number(context, "eigenvalue_error", error));
    if (error <= material_error)
        return ROGSURE_OK;
    return rgs_warn(context,
                    "The kernels were cut at rank %" PRId64 ", so the eigenvalues may be low by "
                    "about %.2g%s and the features differ from the exact ones. Raise m2cc_rank.",
                    plan->rank, error, plan->kpca ? " of the last" : "");
}

rogsure_status rgs_m2cc_findings(rgs_context *context, const rgs_m2cc_plan *plan,
                                 const rgs_factor *factors, const rgs_m2cc_solution *solution,
                                 rogsure_m2cc *model)
{
    const int64_t d = model->components, m = model->projections;
    model->eigenvalues = RGS_CLONE(&model->memory, double, solution->eigenvalues, d);
    model->correlations = rgs_matrix_alloc(&model->memory, d, m * m).values;
    RGS_TRY(model->memory.status);
    correlate(solution->features, model);
    RGS_TRY(rgs_report_text(context, "m2cc_route", plan->exact ? "exact" : "low-rank"));
    RGS_TRY(rgs_report_number(context, "m2cc_components", (double)d));
    RGS_TRY(report_kernels(context, factors, model));
    RGS_TRY(report_error(context, plan, factors, model));
    return rgs_report_convergence(context, "the eigensolver", true);
}
