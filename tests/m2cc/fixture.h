/* Data and short calls that the M2CC tests share. */
#ifndef TESTS_M2CC_FIXTURE_H
#define TESTS_M2CC_FIXTURE_H

#include "support/check.h"

#include "linalg/vector.h"

/* Centred views of 5, 4 and 3 features that mix the same two signals. A sample's class is the sign
 * of its first. The reference values belong to 20 samples. */
static inline dataset *mixed_signals(int64_t n, int64_t views)
{
    dataset *set = dataset_create(n, 2);
    uint64_t state = 1;
    const rgs_matrix signals = fixture_draw(&set->memory, &state, 2, n);
    for (int64_t p = 5; p > 5 - views; p--) {
        const rgs_matrix mixing = fixture_draw(&set->memory, &state, p, 2);
        const rgs_matrix noise = fixture_draw(&set->memory, &state, p, n);
        const rgs_matrix *x = dataset_add_view(set, p);
        double mean[5] = {0};
        for (int64_t i = 0; i < n; i++) {
            set->truth[i] = rgs_row(&signals, i)[0] > 0;
            rgs_daxpy(0.1, rgs_row(&noise, i), rgs_row(x, i), p);
            for (int64_t k = 0; k < 2; k++)
                rgs_daxpy(rgs_row(&signals, i)[k], rgs_row(&mixing, k), rgs_row(x, i), p);
            rgs_daxpy(1 / (double)n, rgs_row(x, i), mean, p);
        }
        for (int64_t i = 0; i < n; i++)
            rgs_daxpy(-1, mean, rgs_row(x, i), p);
    }
    return set;
}

typedef struct fitted {
    rogsure_m2cc *model;
    rogsure_report *report;
    int64_t components;
    const double *eigenvalues, *correlations;
} fitted;

static inline rogsure_status try_fit(const dataset *set, const int32_t *labels, const char *options,
                                     fitted *f)
{
    rogsure_config *config = make_config("%s", options);
    const rogsure_status status =
        rogsure_m2cc_fit(set->data, labels, set->samples, config, &f->model, &f->report);
    rogsure_config_free(config);
    RGS_TRY(status);
    RGS_TRY(rogsure_m2cc_shape(f->model, NULL, NULL, &f->components, NULL));
    return rogsure_m2cc_arrays(f->model, &f->eigenvalues, &f->correlations);
}

static inline fitted fit(const dataset *set, const char *options)
{
    fitted f = {0};
    assert_ok(try_fit(set, set->truth, options, &f));
    return f;
}

static inline void release(fitted f)
{
    rogsure_m2cc_free(f.model);
    rogsure_report_free(f.report);
}

/* The summed features, which live as long as the set. */
static inline rgs_matrix summed(fitted f, dataset *set)
{
    const rgs_matrix x = rgs_matrix_alloc(&set->memory, set->samples, f.components);
    const int64_t length = x.rows * x.columns;
    assert_ok(rogsure_m2cc_transform(f.model, set->data, NULL, ROGSURE_M2CC_SUM, x.values, length));
    return x;
}

static inline void assert_all_near(const double *values, const double *expected, int64_t count,
                                   double tolerance)
{
    for (int64_t i = 0; i < count; i++)
        assert_near(values[i], expected[i], tolerance);
}

/* Each view's linear, RBF and polynomial kernels side by side, straight from their definitions:
 * between the samples of `set` and those of `train`. */
static inline dataset *plain_kernels(const dataset *set, const dataset *train)
{
    const int64_t n = train->samples;
    dataset *kernels = dataset_create(set->samples, 2);
    for (int64_t v = 0; v < set->views; v++) {
        const rgs_matrix *x = &train->view[v], *out = dataset_add_view(kernels, 3 * n);
        const int64_t p = x->columns;
        const double square = rgs_ddot(x->values, x->values, n * p) / (double)n;
        double sigma = 0;
        for (int64_t pair = 0; pair < n * n; pair++) {
            const double *a = rgs_row(x, pair / n), *b = rgs_row(x, pair % n);
            sigma += sqrt(fabs(rgs_ddot(a, a, p) + rgs_ddot(b, b, p) - 2 * rgs_ddot(a, b, p)));
        }
        sigma /= (double)(n * (n - 1));
        for (int64_t pair = 0; pair < set->samples * n; pair++) {
            const double *z = rgs_row(&set->view[v], pair / n), *b = rgs_row(x, pair % n);
            const double product = rgs_ddot(z, b, p);
            double *k = rgs_row(out, pair / n) + pair % n;
            k[0] = product / square;
            k[n] = exp((product - (rgs_ddot(z, z, p) + rgs_ddot(b, b, p)) / 2) / (sigma * sigma));
            k[2 * n] = pow(k[0] + 1, (double)(v + 2));
        }
    }
    return kernels;
}

#endif
