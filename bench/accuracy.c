/* Accuracy, NMI and time on real sets, averaged over three shuffles, beside the best peer's.
 *
 *     accuracy [THREADS] [--single-views] [OPTION=VALUE]... [SET]...
 *
 * Sets are folders of $ROGSURE_DATA_DIR; without any, the suite. */
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "support/datasets.h"
#include "timing.h"

enum { SHUFFLES = 3 };

typedef struct scores {
    double accuracy, nmi, seconds, clusters;
    char geometry[16];
} scores;

/* Adds one shuffle's share. The labels are only used to score. */
static void add_fit(const dataset *set, const rogsure_config *config, scores *sum)
{
    rogsure_model *model;
    const double start = seconds_now();
    require_ok(rogsure_fit(set->data, config, &model));
    sum->seconds += (seconds_now() - start) / SHUFFLES;

    RGS_SCRATCH(scratch);
    int32_t *labels = RGS_ALLOC(&scratch, int32_t, set->samples);
    double accuracy, nmi, clusters;
    const rogsure_report *report;
    require_ok(rogsure_model_labels(model, labels, set->samples));
    require_ok(rogsure_accuracy(set->truth, labels, set->samples, &accuracy));
    require_ok(rogsure_nmi(set->truth, labels, set->samples, &nmi));
    require_ok(rogsure_model_report(model, &report));
    require_ok(rogsure_report_number(report, "clusters", &clusters));
    const char *geometry = rogsure_report_text(report, "geometry");
    (void)snprintf(sum->geometry, sizeof sum->geometry, "%s", geometry ? geometry : "");
    sum->accuracy += accuracy / SHUFFLES;
    sum->nmi += nmi / SHUFFLES;
    sum->clusters += clusters / SHUFFLES;
    rogsure_model_free(model);
}

/* The best accuracy that peers.csv (set, method, accuracy, ...) lists for a set, or NaN. */
static double best_peer(const char *name)
{
    char line[4096];
    (void)snprintf(line, sizeof line, "%s/peers.csv", getenv("ROGSURE_DATA_DIR"));
    FILE *file = fopen(line, "r");
    double best = NAN;
    while (file && fgets(line, sizeof line, file)) {
        char *rest = line;
        if (strcmp(strsep(&rest, ","), name) == 0 && strsep(&rest, ",") && rest)
            best = fmax(best, strtod(rest, NULL));
    }
    if (file)
        (void)fclose(file);
    return best;
}

typedef struct request {
    rogsure_config *config;
    bool single_views, clusters_set;
} request;

static scores measure(const request *r, const char *name)
{
    scores fused = {0}, single[DATASET_MAX_VIEWS] = {{0}};
    for (uint64_t seed = 0; seed < SHUFFLES; seed++) {
        dataset *set = dataset_load(name, seed);
        if (!set) {
            (void)fprintf(stderr, "%s is not under ROGSURE_DATA_DIR\n", name);
            exit(EXIT_FAILURE);
        }
        /* Row order does not affect a fit, so the seed changes with it. */
        require_ok(rogsure_config_set_int(r->config, "seed", (int64_t)seed));
        if (!r->clusters_set)
            require_ok(rogsure_config_set_int(r->config, "clusters", set->classes));
        add_fit(set, r->config, &fused);
        for (int64_t t = 0; r->single_views && set->views > 1 && t < set->views; t++) {
            dataset *alone = dataset_view(set, t);
            add_fit(alone, r->config, &single[t]);
            dataset_free(alone);
        }
        dataset_free(set);
    }
    double best_view = NAN;
    for (int t = 0; t < DATASET_MAX_VIEWS && single[t].clusters > 0; t++)
        best_view = fmax(best_view, single[t].accuracy);
    printf("%-22s %8.3f %6.3f %9.3f %9.3f %8.3f %5.1f  %s\n", name, fused.accuracy, fused.nmi,
           best_peer(name), best_view, fused.seconds, fused.clusters, fused.geometry);
    return fused;
}

int main(int argc, char **argv)
{
    request r = {start_benchmark(argc, argv), false, false};
    int count = 0;
    for (int i = 2; i < argc; i++) {
        char *value = argv[i], *word = strsep(&value, "=");
        if (value)
            require_ok(rogsure_config_set(r.config, word, value));
        else if (strcmp(word, "--single-views") == 0)
            r.single_views = true;
        else
            argv[count++] = word;
        r.clusters_set |= strcmp(word, "clusters") == 0;
    }
    const char *const *names = count > 0 ? (const char *const *)argv : suite_names;
    count = count > 0 ? count : SUITE_SIZE;

    printf("%-22s accuracy    NMI best peer best view  seconds     k  geometry\n", "set");
    scores all = {0};
    for (int i = 0; i < count; i++) {
        const scores one = measure(&r, names[i]);
        all.accuracy += one.accuracy / count;
        all.nmi += one.nmi / count;
        all.seconds += one.seconds;
    }
    printf("%-22s %8.3f %6.3f %28.3f\n", "mean; total time", all.accuracy, all.nmi, all.seconds);
    rogsure_config_free(r.config);
    return 0;
}
