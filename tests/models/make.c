/* Usage: models_make FOLDER
 *
 * Adds the varieties below that the folder lacks: NAME.model, and NAME.txt with some samples and
 * the answers to them. It never replaces a file, since those stand for the files of users. */
#include <stdio.h>
#include <unistd.h>

#include "inputs/described.h"
#include "kinds.h"
#include "support/errors.h"

enum { CLASSES = 3, ASKED = 6, MAX_TRAINING = 150 };

enum {
    CLEAN = 1,     /* nearly without noise */
    GAPS = 2,      /* in the training data */
    SPIKES = 4,    /* likewise */
    DESCRIBED = 8, /* with names, settings and a column of categories */
    KERNELS = 16,  /* the views are kernel matrices */
    COMPLETE = 32, /* the samples that are asked about have no flaws */
    NAMED = 64
};

typedef struct variety {
    const char *name;
    void (*save)(const dataset *set, const rogsure_config *config, const char *path);
    const char *options;
    int64_t each; /* samples per class */
    int traits;
} variety;

static void save_fit(const dataset *set, const rogsure_config *config, const char *path)
{
    rogsure_model *model;
    rogsure_uos *uos;
    assert_ok(rogsure_fit(set->data, config, &model));
    assert_ok(rogsure_model_uos(model, &uos));
    assert_ok(rogsure_uos_save(uos, path));
    rogsure_uos_free(uos);
    rogsure_model_free(model);
}

/* Class 2 has no sample. */
static void save_labelled(const dataset *set, const rogsure_config *config, const char *path)
{
    for (int64_t i = 0; i < set->samples; i++)
        set->truth[i] += set->truth[i] == 2;
    rogsure_uos *uos;
    assert_ok(rogsure_uos_create(set->data, set->truth, set->samples, config, &uos));
    assert_ok(rogsure_uos_save(uos, path));
    rogsure_uos_free(uos);
}

static void save_dictionary(const dataset *set, const rogsure_config *config, const char *path)
{
    rogsure_dictionary *dictionary;
    assert_ok(rogsure_dictionary_create(set->data, config, &dictionary, NULL));
    assert_ok(rogsure_dictionary_save(dictionary, path));
    rogsure_dictionary_free(dictionary);
}

static void save_m2cc_with(const int32_t *labels, const dataset *set, const rogsure_config *config,
                           const char *path)
{
    rogsure_m2cc *m2cc;
    assert_ok(rogsure_m2cc_fit(set->data, labels, set->samples, config, &m2cc, NULL));
    assert_ok(rogsure_m2cc_save(m2cc, path));
    rogsure_m2cc_free(m2cc);
}

static void save_m2cc(const dataset *set, const rogsure_config *config, const char *path)
{
    save_m2cc_with(set->truth, set, config, path);
}

static void save_unlabelled_m2cc(const dataset *set, const rogsure_config *config, const char *path)
{
    save_m2cc_with(NULL, set, config, path);
}

static void save_events(const dataset *set, const rogsure_config *config, const char *path)
{
    static const char text[] = "feature speed from radar: fast > 0\n"
                               "feature weather: wet, dry\n"
                               "feature size from camera: small, large\n"
                               "threat = fast and (large or wet)\n"
                               "slow = not fast\n";
    double values[MAX_TRAINING][3];
    for (int64_t i = 0; i < set->samples; i++) {
        values[i][0] = rgs_row(&set->view[0], i)[0];
        values[i][1] = i % 4 > 0;
        values[i][2] = rgs_row(&set->view[1], i)[0] > 0;
        rgs_row(&set->view[1], i)[1] += values[i][0]; /* so one sensor can stand in for the other */
    }
    rogsure_scenario *scenario;
    rogsure_events *events;
    assert_ok(rogsure_scenario_parse(text, sizeof text - 1, &scenario));
    assert_ok(
        rogsure_events_fit(scenario, set->data, *values, 3 * set->samples, config, &events, NULL));
    assert_ok(rogsure_events_save(events, path));
    rogsure_events_free(events);
    rogsure_scenario_free(scenario);
}

static const variety varieties[] = {
    {"uos-damped", save_fit, "geometry=subspaces", 30, 0},
    {"uos-paper", save_fit, "preset=paper", 30, 0},
    {"uos-cloud", save_fit, "geometry=cloud root=1,0 standardise=0,1", 30, 0},
    {"uos-pca", save_fit, "geometry=plain pca=6,0 view_weights=1,0.5", 30, 0},
    {"uos-view-off", save_fit, "geometry=plain view_weights=1,0", 30, 0},
    {"uos-completion", save_fit, "geometry=plain", 50, CLEAN | GAPS},
    {"uos-gross-errors", save_fit, "geometry=plain", 50, SPIKES},
    {"uos-named", save_labelled, "", 30, NAMED},
    {"centroids", save_fit, "method=kmeans", 30, 0},
    {"mixture-full", save_fit, "method=gmm pca=4,3", 30, 0},
    {"mixture-diagonal", save_fit, "method=gmm covariance=diagonal", 30, 0},
    {"landmarks", save_fit, "method=kmssc", 8, 0},
    {"dictionary", save_dictionary, "geometry=subspaces", 8, 0},
    {"dictionary-cloud", save_dictionary, "geometry=cloud", 8, 0},
    {"m2cc", save_m2cc, "m2cc_components=3 m2cc_pca=5,0", 6, COMPLETE},
    {"m2cc-kpca", save_unlabelled_m2cc, "m2cc_components=3 m2cc_method=kpca", 6, COMPLETE},
    {"m2cc-precomputed", save_m2cc, "m2cc_components=3 m2cc_kernels=precomputed", 6,
     COMPLETE | KERNELS},
    {"events", save_events, "events_rho=0.3", 30, 0},
    {"uos-described", save_labelled, "", 30, DESCRIBED},
    {"dictionary-described", save_dictionary, "", 8, DESCRIBED},
    {"m2cc-described", save_m2cc, "m2cc_components=3 m2cc_pca=5,0", 10, COMPLETE | DESCRIBED},
    {"events-described", save_events, "events_rho=0.3", 30, DESCRIBED},
};

/* Frees `set` and returns its samples' products with the first `count` of them. */
static dataset *as_kernels(dataset *set, int64_t count)
{
    dataset *kernels = dataset_create(set->samples, CLASSES);
    memcpy(kernels->truth, set->truth, (size_t)set->samples * sizeof *set->truth);
    for (const rgs_matrix *x = set->view; x < set->view + set->views; x++) {
        const rgs_matrix *kernel = dataset_add_view(kernels, count);
        for (int64_t e = 0; e < set->samples * count; e++)
            for (int64_t j = 0; j < x->columns; j++)
                kernel->values[e] += rgs_row(x, e / count)[j] * rgs_row(x, e % count)[j];
    }
    dataset_free(set);
    return kernels;
}

/* Values have few digits, so that they are short in text. */
static dataset *draw(const variety *v)
{
    dataset *set = dataset_union((union_shape){
        CLASSES, 2, v->each, {16, 6}, .noise = v->traits & CLEAN ? 0.02 : 0.1, .seed = 1});
    for (const rgs_matrix *x = set->view; x < set->view + set->views; x++)
        for (int64_t e = 0; e < x->rows * x->columns; e++)
            x->values[e] = round(1e4 * x->values[e]) / 1e4;
    if (v->traits & DESCRIBED)
        paint(set);
    return v->traits & KERNELS ? as_kernels(set, set->samples - ASKED + 1) : set;
}

static void apply_traits(int traits, dataset *training)
{
    const rgs_matrix *x = &training->view[0];
    for (int64_t e = 0; traits & GAPS && e < x->rows * x->columns; e += 11)
        x->values[e] = NAN;
    if (traits & SPIKES)
        add_spikes(x, 0.03, 0.5, 1);
    if (traits & DESCRIBED)
        describe(training);
}

/* One sample each lacks an entry, has a spike, and lacks a view. Sensors fail only as a whole. */
static void add_flaws(const variety *v, const dataset *asked)
{
    if (v->save != save_events)
        rgs_row(&asked->view[0], 1)[3] = NAN;
    rgs_row(&asked->view[0], 2)[5] = 9;
    for (int64_t j = 0; j < asked->view[0].columns; j++)
        rgs_row(&asked->view[0], 3)[j] = NAN;
}

static void add_names(const char *path)
{
    static const char names[] = "car\0van\0\0v\xc3\xa9lo";
    file_bytes file;
    read_file(path, &file);
    assert_ok(rogsure_saved_write(file.bytes, file.size, names, sizeof names, path));
}

static void write_rows(FILE *file, const double *values, int64_t count, int64_t width)
{
    for (int64_t i = 0; i < count; i++)
        (void)fprintf(file, "%.9g%c", values[i], (i + 1) % width && i + 1 < count ? ' ' : '\n');
}

/* The numbers of samples and views; each view's features and rows; the answers' count and values.
 */
static void write_text(const char *path, const dataset *asked, const answers *expected)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fprintf(file, "%" PRId64 " %" PRId64 "\n", asked->samples, asked->views);
    for (const rgs_matrix *x = asked->view; x < asked->view + asked->views; x++) {
        (void)fprintf(file, "\n%" PRId64 "\n", x->columns);
        write_rows(file, x->values, x->rows * x->columns, x->columns);
    }
    (void)fprintf(file, "\n%" PRId64 "\n", expected->count);
    write_rows(file, expected->values, expected->count, ASKED);
    assert_true(!ferror(file) && fclose(file) == 0);
}

static void make(const variety *v)
{
    char path[64];
    (void)snprintf(path, sizeof path, "%s.model", v->name);
    if (access(path, F_OK) == 0)
        return;
    /* Only the first sample that is asked about is also a training sample. */
    dataset *set = draw(v);
    int32_t rows[ASKED];
    for (int32_t i = 0; i < ASKED; i++)
        rows[i] = (int32_t)set->samples - ASKED + i;
    dataset *training = dataset_rows(set, NULL, rows[1]), *asked = dataset_rows(set, rows, ASKED);
    apply_traits(v->traits, training);
    if (!(v->traits & COMPLETE))
        add_flaws(v, asked);

    rogsure_config *config = make_config("clusters=%d %s", CLASSES, v->options);
    v->save(training, config, path);
    if (v->traits & NAMED)
        add_names(path);
    answers expected;
    ask_file(path, asked, "", &expected);
    (void)snprintf(path, sizeof path, "%s.txt", v->name);
    write_text(path, asked, &expected);
    rogsure_config_free(config);
    dataset_free(asked);
    dataset_free(training);
    dataset_free(set);
}

static void make_what_is_missing(void **state)
{
    for (size_t i = 0; i < sizeof varieties / sizeof *varieties; i++)
        make(&varieties[i]);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest steps[] = {cmocka_unit_test(make_what_is_missing)};
    return count != 2 || chdir(arguments[1]) != 0 ? 2 : cmocka_run_group_tests(steps, NULL, NULL);
}
