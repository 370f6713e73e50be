/* States the problem, and hands it to one of the forms. */
#include "methods/robust_ssc/robust_ssc.h"

#include <math.h>

#include "core/report.h"
#include "methods/robust_ssc/forms.h"
#include "methods/robust_ssc/programs.h"

/* A lower estimate would make an outlier of any sample that is a few times noisier than most. */
static const double LEAST_TWO_STEP_NOISE = 0.1;

static rgs_robust_form *const forms[] = {
    [RGS_ROBUST_FORM_TWO_STEP] = rgs_two_step,
    [RGS_ROBUST_FORM_DANTZIG] = rgs_dantzig, /* with gaps, its form for missing entries */
    [RGS_ROBUST_FORM_AFFINE] = rgs_affine,
};

/* A view that is absent from a sample as a whole is not a gap, and nor is one switched off. */
static rogsure_status find_gaps(const rgs_prepared *prepared, bool *found)
{
    const rogsure_data *data = prepared->data;
    RGS_SCRATCH(scratch);
    double *row = RGS_ALLOC_RAW(&scratch, double, data->features);
    RGS_TRY(scratch.status);
    *found = false;
    for (int64_t v = 0; v < prepared->products->views; v++) {
        const int64_t t = prepared->products->view[v].number, features = data->view[t].features;
        for (int64_t i = 0; i < data->samples && !*found; i++) {
            RGS_TRY(rgs_data_read(data, t, i, row));
            int64_t missing = 0;
            for (int64_t j = 0; j < features; j++)
                missing += isnan(row[j]) != 0;
            *found = missing > 0 && missing < features;
        }
    }
    return ROGSURE_OK;
}

rogsure_status rgs_join_views(const rgs_context *context, const rgs_samples *samples,
                              rgs_arena *arena, rgs_samples *y, rgs_products *products)
{
    const int64_t n = samples->count, m = samples->width, entries = n * m;
    const int64_t offset[] = {0, m};
    *y = (rgs_samples){n, 1, m, RGS_CLONE(arena, int64_t, offset, 2),
                       RGS_CLONE(arena, float, samples->values, entries)};
    RGS_TRY(arena->status);
    RGS_DISPATCH(context->isa, rgs_set_lengths)(y->values, n, m, m, 1);
    return rgs_products_create(y, NULL, arena, products);
}

/* Stores the products that the lassos will read, and sets the noise. */
static rogsure_status measure(rgs_context *context, int form, rgs_arena *arena,
                              rgs_robust_problem *problem)
{
    RGS_TRY(rgs_products_store(context, &problem->products, 0, arena));
    problem->noise = rgs_option_number(context->config, RGS_OPT_ROBUST_NOISE);
    if (isnan(problem->noise)) {
        RGS_TRY(rgs_estimate_noise(context, &problem->products, &problem->noise));
        if (form == RGS_ROBUST_FORM_TWO_STEP)
            problem->noise = fmax(problem->noise, LEAST_TWO_STEP_NOISE);
    }
    return rgs_report_number(context, "robust_noise", problem->noise);
}

rogsure_status rgs_report_outliers(rgs_context *context, const rgs_prepared *prepared)
{
    RGS_SCRATCH(scratch);
    rgs_robust_problem problem = {.prepared = prepared};
    rogsure_sparse w;
    RGS_TRY(rgs_join_views(context, prepared->samples, &scratch, &problem.y, &problem.products));
    RGS_TRY(measure(context, RGS_ROBUST_FORM_TWO_STEP, &scratch, &problem));
    return rgs_two_step(context, &problem, &scratch, &w);
}

rogsure_status rgs_robust_ssc(rgs_context *context, const rgs_prepared *prepared, rgs_arena *arena,
                              rgs_representation *result)
{
    const rogsure_config *config = context->config;
    RGS_SCRATCH(scratch);
    rgs_robust_problem problem = {.prepared = prepared};
    RGS_TRY(rgs_join_views(context, prepared->samples, &scratch, &problem.y, &problem.products));
    RGS_TRY(find_gaps(prepared, &problem.has_gaps));
    const int form =
        (int)rgs_option_or(config, RGS_OPT_ROBUST_FORM,
                           problem.has_gaps ? RGS_ROBUST_FORM_DANTZIG : RGS_ROBUST_FORM_TWO_STEP);
    if (form == RGS_ROBUST_FORM_TWO_STEP || (form == RGS_ROBUST_FORM_DANTZIG && !problem.has_gaps))
        RGS_TRY(measure(context, form, &scratch, &problem));
    RGS_TRY(rgs_report_choice(context, RGS_OPT_ROBUST_FORM, form));
    RGS_TRY(forms[form](context, &problem, arena, &result->edges));
    return rgs_share_edges(prepared, "lower option 'robust_noise'", result);
}
