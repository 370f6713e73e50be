/* The scan and prediction against plain sgemm, on 10 subspaces in views of 60 and 40 features.
 *
 * Usage: kernels [THREADS] */
#include <cblas.h>
#include <math.h>

#include "classify/layout.h"
#include "neighbours/nearest.h"
#include "support/datasets.h"
#include "timing.h"

enum { REPEATS = 5, SGEMM_SIDE = 2000, SCANNED = 2000, SELECTED = 32, PREDICTED_ALONE = 1000 };

typedef struct workload {
    const rogsure_config *config;
    dataset *set;
    rogsure_uos *uos;
    rogsure_predictor *predictor;
    rgs_samples samples;
    rgs_products products;
    int32_t *labels;
    double *rows;         /* PREDICTED_ALONE samples, with their views side by side */
    float *square, *sink; /* for sgemm to read and to write */
} workload;

static double best_seconds(void (*run)(const workload *), const workload *w)
{
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double start = seconds_now();
        run(w);
        best = fmin(best, seconds_now() - start);
    }
    return best;
}

/* The BLAS's best case. */
static void multiply_squares(const workload *w)
{
    const int n = SGEMM_SIDE;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, w->square, n, w->square, n,
                0, w->sink, n);
}

/* A sample's first scan in the solver, which selects from all atoms. */
static void scan(const workload *w)
{
    RGS_CONTEXT(context, w->config);
    RGS_SCRATCH(scratch);
    const rgs_search search = {.score = RGS_SCORE_SIGNED,
                               .samples = SCANNED,
                               .count = SELECTED,
                               .window = w->products.atoms};
    rogsure_sparse nearest;
    require_ok(rgs_nearest(&context, &w->products, search, &scratch, &nearest));
}

/* The products with the clusters' axes, from samples that are already prepared. */
static void project(const workload *w)
{
    const rgs_samples *x = &w->samples;
    for (int64_t t = 0; t < x->views; t++) {
        const int axes = (int)w->uos->view[t].rows, width = (int)rgs_view_width(x, t);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)x->count, axes, width, 1,
                    rgs_sample(x, 0, t), (int)x->width, w->uos->view[t].axes, width, 0, w->sink,
                    axes);
    }
}

static void predict_batch(const workload *w)
{
    require_ok(rogsure_predict(w->predictor, w->set->data, w->labels, NULL, w->set->samples));
}

static int64_t count_features(const dataset *set)
{
    int64_t features = 0;
    for (int64_t t = 0; t < set->views; t++)
        features += set->view[t].columns;
    return features;
}

static void predict_singly(const workload *w)
{
    const int64_t m = count_features(w->set);
    for (int64_t i = 0; i < PREDICTED_ALONE; i++)
        require_ok(rogsure_predict_one(w->predictor, w->rows + i * m, m, w->labels, NULL, NULL));
}

static void fit(workload *w)
{
    RGS_CONTEXT(context, w->config);
    rogsure_model *model;
    require_ok(rogsure_fit(w->set->data, w->config, &model));
    require_ok(rogsure_model_uos(model, &w->uos));
    rogsure_model_free(model);
    require_ok(rogsure_predictor_create(w->uos, w->config, &w->predictor));
    rgs_arena *arena = &w->set->memory;
    require_ok(rgs_prepare_all(&context, &w->uos->preparation, w->set->data, arena, &w->samples));
    require_ok(rgs_products_create(&w->samples, NULL, arena, &w->products));
}

static void fill_buffers(workload *w)
{
    dataset *set = w->set;
    const int64_t entries = (int64_t)SGEMM_SIDE * SGEMM_SIDE;
    int64_t room = entries;
    for (int64_t t = 0; t < set->views; t++)
        room += set->samples * w->uos->view[t].rows;
    w->labels = RGS_ALLOC(&set->memory, int32_t, set->samples);
    w->rows = RGS_ALLOC(&set->memory, double, count_features(set) * PREDICTED_ALONE);
    w->square = RGS_ALLOC(&set->memory, float, entries);
    w->sink = RGS_ALLOC(&set->memory, float, room);
    require_ok(set->memory.status);
    for (int64_t i = 0; i < entries; i++)
        w->square[i] = sinf((float)i);
    double *next = w->rows;
    for (int64_t i = 0; i < PREDICTED_ALONE; i++)
        for (int64_t t = 0; t < set->views; t++)
            for (int64_t j = 0; j < set->view[t].columns; j++)
                *next++ = rgs_row(&set->view[t], i)[j];
}

static void print_rate(const char *work, double rate, double sgemm_rate, const char *target)
{
    printf("| %s | %.1f | %.1f | %.0f%% | %s |\n", work, rate / 1e9, sgemm_rate / 1e9,
           100 * rate / sgemm_rate, target);
}

static void print_rates(const workload *w)
{
    const double n = (double)w->samples.count;
    const double scan_flops = 2 * n * SCANNED * (double)w->samples.width;
    double flops = 0, damping_flops = 0; /* damping projects onto its directions, and back */
    for (int64_t t = 0; t < w->samples.views; t++) {
        const double entries = n * (double)rgs_view_width(&w->samples, t);
        flops += 2 * entries * (double)w->uos->view[t].rows;
        damping_flops += 4 * entries * (double)w->uos->preparation.view[t].damped;
    }
    const double peak = 2 * pow(SGEMM_SIDE, 3) / best_seconds(multiply_squares, w);
    const double projecting = flops / best_seconds(project, w);
    const double seconds = best_seconds(predict_batch, w);
    const double batch = (flops + damping_flops) / seconds;
    printf("\n| Work | GFLOP/s | sgemm's | Share | Target |\n|---|---|---|---|---|\n");
    print_rate("Scan with selection, against large squares", scan_flops / best_seconds(scan, w),
               peak, "60%");
    print_rate("Batch prediction, counting projections for clusters and damping", batch, projecting,
               "50%");
    print_rate("Batch prediction, counting those for clusters alone", flops / seconds, projecting,
               "");
    print_rate("Batch prediction, against large squares", batch, peak, "");
}

int main(int argc, char **argv)
{
    rogsure_config *config = start_benchmark(argc, argv);
    const union_shape shape = {
        .subspaces = 10, .dimension = 6, .each = 2000, .features = {60, 40}, .noise = 0.5};
    require_ok(rogsure_config_set_int(config, "clusters", shape.subspaces));
    workload w = {.config = config, .set = dataset_union(shape)};
    fit(&w);
    fill_buffers(&w);
    print_rates(&w);
    printf("\nrogsure_predict_one: %.3f microseconds\n",
           1e6 * best_seconds(predict_singly, &w) / PREDICTED_ALONE);
    rogsure_predictor_free(w.predictor);
    rogsure_uos_free(w.uos);
    dataset_free(w.set);
    rogsure_config_free(config);
    return EXIT_SUCCESS;
}
