/* Usage: seed_models FOLDER. Saves tiny models of every kind, for the fuzzer to start from. */
#include <math.h>

#include "inputs/described.h"
#include "probe.h"
#include "support/check.h"
#include "targets.h"

enum { MOST_ATOMS = 10 }; /* more would slow the fuzzer down */

static const char *folder;
static uint8_t bytes[1 << 17];
static int64_t size;

static void write_seed(void)
{
    static int count;
    char path[FILENAME_MAX];
    (void)snprintf(path, sizeof path, "%s/seed-%d", folder, count++);
    assert_ok(rogsure_saved_write(bytes, size, "car\0van", count % 4 ? 0 : 8, path));
}

static void seed_fit(const dataset *set, const char *options)
{
    rogsure_config *config = make_config("clusters=2 %s", options);
    rogsure_model *model;
    rogsure_uos *uos;
    rogsure_dictionary *dictionary = NULL;
    assert_ok(rogsure_fit(set->data, config, &model));
    assert_ok(rogsure_model_uos(model, &uos));
    assert_ok(rogsure_uos_save_memory(uos, bytes, sizeof bytes, &size));
    write_seed();
    if (set->samples <= MOST_ATOMS &&
        rogsure_dictionary_create(set->data, config, &dictionary, NULL) == ROGSURE_OK) {
        assert_ok(rogsure_dictionary_save_memory(dictionary, bytes, sizeof bytes, &size));
        write_seed();
    }
    rogsure_dictionary_free(dictionary);
    rogsure_uos_free(uos);
    rogsure_model_free(model);
    rogsure_config_free(config);
}

static void seed_m2cc(const dataset *set, const char *options)
{
    rogsure_config *config = make_config("m2cc_components=2 %s", options);
    rogsure_m2cc *m2cc;
    assert_ok(rogsure_m2cc_fit(set->data, set->truth, set->samples, config, &m2cc, NULL));
    assert_ok(rogsure_m2cc_save_memory(m2cc, bytes, sizeof bytes, &size));
    write_seed();
    rogsure_m2cc_free(m2cc);
    rogsure_config_free(config);
}

static void seed_events(const dataset *set)
{
    rogsure_events *events;
    assert_ok(fit_events(set, NULL, &events));
    assert_ok(rogsure_events_save_memory(events, bytes, sizeof bytes, &size));
    write_seed();
    rogsure_events_free(events);
}

/* Two views that are both kernels. */
static dataset *kernels(void)
{
    enum { SAMPLES = 4 };
    dataset *set = dataset_create(SAMPLES, 1);
    for (int view = 1; view <= 2; view++) {
        double *values = dataset_add_view(set, SAMPLES)->values;
        for (int i = 0; i < SAMPLES * SAMPLES; i++)
            values[i] = exp(-view * abs(i / SAMPLES - i % SAMPLES));
    }
    return set;
}

int main(int count, char **arguments)
{
    PROMISE(count == 2);
    folder = arguments[1];
    dataset *small = dataset_union((union_shape){2, 2, 5, {3, 2}, .noise = 0.05});
    dataset *rough = dataset_union((union_shape){2, 2, 40, {16}, 0.01, 0.05, 5, 1});
    dataset *given = kernels();
    const char *const fits[] = {"geometry=cloud standardise=1",
                                "geometry=subspaces pca=2",
                                "geometry=cones root=1",
                                "geometry=flat",
                                "preset=paper",
                                "view_weights=1,0",
                                "method=kmeans",
                                "method=gmm",
                                "method=gmm covariance=diagonal",
                                "method=kmssc"};
    for (size_t i = 0; i < sizeof fits / sizeof *fits; i++)
        seed_fit(small, fits[i]);
    seed_fit(rough, "");
    for (int i = 0; i < 80 * 16; i += 7)
        rough->view->values[i] = NAN;
    seed_fit(rough, "");
    const char *const projections[] = {"m2cc_kernels=all", "m2cc_method=kpca",
                                       "m2cc_kernels=linear,rbf m2cc_pca=2",
                                       "m2cc_route=low-rank m2cc_rank=3"};
    for (size_t i = 0; i < sizeof projections / sizeof *projections; i++)
        seed_m2cc(small, projections[i]);
    seed_m2cc(given, "m2cc_kernels=precomputed");
    seed_events(small);
    dataset *named = dataset_union((union_shape){2, 2, 13, {3, 2}, .noise = 0.05});
    paint(named);
    describe(named);
    seed_fit(named, "");
    seed_m2cc(named, "m2cc_kernels=linear");
    seed_events(named);
    dataset_free(named);
    dataset_free(small);
    dataset_free(rough);
    dataset_free(given);
    return 0;
}
