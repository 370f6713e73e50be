/* The default fit and recovery against the paper's ADMM, and the ADMM against plain dgemm, on 7
 * subspaces of 300 samples with gross errors in 5% of the entries.
 *
 * Usage: recovery [THREADS] */
#include <cblas.h>

#include "core/report.h"
#include "solvers/admm.h"
#include "support/datasets.h"
#include "support/errors.h"
#include "timing.h"

enum { REPEATS = 5, DGEMM_SIDE = 1500 };

/* Returns the best time of a fit and a recovery. */
static double time_default(dataset *set, const rogsure_config *config)
{
    rogsure_model *model = NULL;
    rogsure_recovery *recovery = NULL;
    double fit = INFINITY, recover = INFINITY;
    for (int run = 0; run < REPEATS; run++) {
        rogsure_model_free(model);
        rogsure_recovery_free(recovery);
        const double start = seconds_now();
        require_ok(rogsure_fit(set->data, config, &model));
        const double fitted = seconds_now();
        require_ok(rogsure_recover(model, set->data, config, &recovery));
        recover = fmin(recover, seconds_now() - fitted);
        fit = fmin(fit, fitted - start);
    }
    double accuracy, error;
    require_ok(model_accuracy(model, set, &accuracy));
    require_ok(recovery_error(recovery, set, &error));
    printf("default  %8.3f s  (fit %.3f, recover %.3f)  error in L %.1e  accuracy %.4f\n",
           fit + recover, fit, recover, error, accuracy);
    rogsure_model_free(model);
    rogsure_recovery_free(recovery);
    return fit + recover;
}

/* The solver alone, without the clustering that would follow it. */
static double time_admm(dataset *set, const rogsure_config *config, double *flops)
{
    RGS_CONTEXT(context, config);
    rogsure_sparse w[DATASET_MAX_VIEWS];
    rgs_matrix parts[DATASET_MAX_VIEWS];
    const double start = seconds_now();
    require_ok(rgs_admm(&context, set->view, set->views, (rgs_admm_settings){.rho = 0.1},
                        &set->memory, w, parts));
    const double seconds = seconds_now() - start;
    double steps, error = 0;
    require_ok(rogsure_report_number(context.report, "admm_iterations", &steps));
    *flops = 0;
    for (int64_t t = 0; t < set->views; t++) {
        const rgs_matrix *x = &set->view[t];
        for (int64_t i = 0; i < x->rows * x->columns; i++)
            parts[t].values[i] = x->values[i] - parts[t].values[i];
        error = fmax(error, relative_error(&parts[t], &set->clean[t]));
        /* Four products a step. The power iterations and thresholds are not counted. */
        *flops += steps * 4 * 2 * (double)(x->rows * x->rows * x->columns);
    }
    printf("ADMM     %8.3f s  (%.0f steps)  error in L %.1e\n", seconds, steps, error);
    return seconds;
}

/* Operations a second on large square matrices, the BLAS's best case. */
static double dgemm_rate(void)
{
    const int n = DGEMM_SIDE;
    RGS_SCRATCH(scratch);
    const rgs_matrix a = rgs_matrix_alloc(&scratch, n, n), c = rgs_matrix_alloc(&scratch, n, n);
    require_ok(scratch.status);
    for (int i = 0; i < n * n; i++)
        a.values[i] = sin(i);
    double best = INFINITY;
    for (int run = 0; run < REPEATS; run++) {
        const double start = seconds_now();
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.values, n, a.values, n,
                    0, c.values, n);
        best = fmin(best, seconds_now() - start);
    }
    return 2 * pow(n, 3) / best;
}

int main(int argc, char **argv)
{
    rogsure_config *config = start_benchmark(argc, argv);
    dataset *set = dataset_gross(300, 0.05, 1, 1);
    require_ok(rogsure_config_set_int(config, "clusters", set->classes));
    double flops;
    const double fast = time_default(set, config), slow = time_admm(set, config, &flops);
    const double rate = flops / slow, peak = dgemm_rate();
    printf("The default is %.0f times as fast as the ADMM.\n", slow / fast);
    printf("The ADMM runs at %.1f GFLOP/s, %.0f%% of dgemm's %.1f.\n", rate / 1e9,
           100 * rate / peak, peak / 1e9);
    dataset_free(set);
    rogsure_config_free(config);
    return EXIT_SUCCESS;
}
