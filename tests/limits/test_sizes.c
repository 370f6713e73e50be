/* Sizes beyond the limits, or beyond the machine, get a status quickly. Zero strides, unwritten
 * pages and sparse files make them cheap. */
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/archive.h"
#include "support/fitting.h"

enum { MB = 1 << 20 };

/* Leaves the process `room` more bytes of address space. */
static void cap_memory(int64_t room)
{
    char pages[32] = "";
    const int file = open("/proc/self/statm", O_RDONLY);
    if (file < 0 || read(file, pages, sizeof pages - 1) < 1 || close(file) != 0)
        skip();
    const int64_t used = strtoll(pages, NULL, 10) * sysconf(_SC_PAGESIZE);
    if (used > (int64_t)1 << 40) /* a sanitizer, which ends the process when it meets a cap */
        skip();
    struct rlimit cap;
    assert_int_equal(getrlimit(RLIMIT_AS, &cap), 0);
    cap.rlim_cur = (rlim_t)(used + room);
    assert_int_equal(setrlimit(RLIMIT_AS, &cap), 0);
}

static int lift_cap(void **state)
{
    struct rlimit cap;
    return getrlimit(RLIMIT_AS, &cap) ||
           setrlimit(RLIMIT_AS, &(struct rlimit){cap.rlim_max, cap.rlim_max});
}

/* It comes first, while BLAS has no buffer yet. */
static void a_fit_under_any_cap_ends_with_a_status(void **state)
{
    cap_memory((int64_t)4096 * MB);
    dataset *set = dataset_gross(40, 0, 0, 1);
    rogsure_config *config = make_config("clusters=7 threads=4");
    rogsure_model *model = NULL;
    int refusals = 0;
    for (int64_t room = MB; !model; room += (int64_t)16 * MB) {
        assert_true(room < (int64_t)2048 * MB);
        cap_memory(room);
        const rogsure_status status = rogsure_fit(set->data, config, &model);
        if (status != ROGSURE_OK)
            assert_refused(status, ROGSURE_ERROR_MEMORY, "out of memory");
        refusals += status != ROGSURE_OK;
    }
    assert_true(refusals > 0);
    assert_at_least(agreement(set->truth, labels_of(model), set->samples), 0.99);
    rogsure_model_free(model);
    rogsure_config_free(config);
    dataset_free(set);
}

static void sizes_are_accepted_up_to_their_limits(void **state)
{
    cap_memory((int64_t)512 * MB);
    const double one = 1;
    rogsure_data *data;
    assert_refused(rogsure_data_create(ROGSURE_MAX_SAMPLES + 1, &data), ROGSURE_ERROR_TOO_LARGE,
                   "samples is 1000000001; the limit is 1000000000");
    assert_ok(rogsure_data_create(ROGSURE_MAX_SAMPLES, &data));
    assert_refused(rogsure_data_add_view_f64(data, &one, 1, INT64_MIN, 0), ROGSURE_ERROR_TOO_LARGE,
                   "strides");
    for (int64_t v = 1; v < ROGSURE_MAX_VIEWS; v++)
        assert_ok(rogsure_data_add_view_f64(data, &one, 1, 0, 0));
    const int64_t left = ROGSURE_MAX_FEATURES - ROGSURE_MAX_VIEWS + 1;
    assert_refused(rogsure_data_add_view_f64(data, &one, left + 1, 0, 0), ROGSURE_ERROR_TOO_LARGE,
                   "features in all views");
    assert_ok(rogsure_data_add_view_f64(data, &one, left, 0, 0));
    assert_refused(rogsure_data_add_view_f64(data, &one, 1, 0, 0), ROGSURE_ERROR_TOO_LARGE,
                   "views is 1025");
    rogsure_data_free(data);

    rogsure_config *config = make_config("clusters=%d", ROGSURE_MAX_CLUSTERS);
    assert_refused(rogsure_config_set_int(config, "clusters", ROGSURE_MAX_CLUSTERS + 1),
                   ROGSURE_ERROR_OPTION, "100000");
    rogsure_config_free(config);

    rogsure_sparse *matrix;
    const int64_t offsets[] = {0, ROGSURE_MAX_ENTRIES + 1};
    assert_refused(rogsure_sparse_create(1, 1, offsets, &(int32_t){0}, &one, &matrix),
                   ROGSURE_ERROR_TOO_LARGE, "entries");
}

static void *unwritten(int64_t bytes)
{
    void *pages = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(pages != MAP_FAILED);
    return pages;
}

enum { FIT, COEFFICIENTS, DICTIONARY, KMEANS, PCA, M2CC, CALLS };

static rogsure_status start(int call, const rogsure_data *data, const rogsure_config *config,
                            int32_t *labels, int64_t n)
{
    switch (call) {
    case FIT: return rogsure_fit(data, config, &(rogsure_model *){0});
    case COEFFICIENTS:
        return rogsure_coefficients(data, NULL, config, (rogsure_sparse *[2]){0}, 2, NULL);
    case DICTIONARY:
        return rogsure_dictionary_create(data, config, &(rogsure_dictionary *){0}, NULL);
    case KMEANS: return rogsure_kmeans(data, config, labels, n, NULL);
    case PCA: return rogsure_pca_fit(data, config, 2, &(rogsure_pca *){0});
    default: return rogsure_m2cc_fit(data, NULL, n, config, &(rogsure_m2cc *){0}, NULL);
    }
}

/* The cap lies far above memory_limit, as the machine's memory does above the default. Were it
 * reached, a machine without a cap would have been at the mercy of its kernel. */
static void work_beyond_memory_is_refused_before_it_starts(void **state)
{
    cap_memory((int64_t)16384 * MB);
    static const int64_t shapes[][2] = {{ROGSURE_MAX_SAMPLES, ROGSURE_MAX_FEATURES},
                                        {ROGSURE_MAX_SAMPLES, 2048},
                                        {1000, ROGSURE_MAX_FEATURES},
                                        {2000000, 2000000}};
    const int64_t bytes = (int64_t)ROGSURE_MAX_SAMPLES * sizeof(int32_t);
    int32_t *labels = unwritten(bytes);
    rogsure_config *config = make_config("clusters=2 memory_limit=1e9");
    const float one = 1;
    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
        rogsure_data *data;
        assert_ok(rogsure_data_create(shapes[s][0], &data));
        for (int v = 0; v < 2; v++)
            assert_ok(rogsure_data_add_view_f32(data, &one, shapes[s][1] / 2, 0, 0));
        for (int call = 0; call < CALLS; call++) {
            assert_refused(start(call, data, config, labels, shapes[s][0]), ROGSURE_ERROR_TOO_LARGE,
                           "memory_limit");
        }
        rogsure_data_free(data);
    }
    rogsure_config_free(config);
    munmap(labels, (size_t)bytes);
}

/* n^2 exceeds 32 bits. */
static void dense_methods_refuse_many_samples(void **state)
{
    static const char *const methods[] = {"solver=admm",
                                          "method=hca",
                                          "method=mlrr",
                                          "method=kmssc",
                                          "method=kmlrr",
                                          "method=ltmsc",
                                          "method=mssc nuclear_share=0.5"};
    cap_memory((int64_t)1024 * MB);
    dataset *set = dataset_union(
        (union_shape){.subspaces = 2, .dimension = 2, .each = 33000, .features = {4}, .seed = 1});
    for (size_t m = 0; m < sizeof methods / sizeof *methods; m++)
        for (int trusting = 0; trusting < 2; trusting++) {
            rogsure_config *config =
                make_config("clusters=2 memory_limit=%s %s", trusting ? "1e18" : "1e9", methods[m]);
            assert_refused(start(FIT, set->data, config, NULL, 0),
                           trusting ? ROGSURE_ERROR_MEMORY : ROGSURE_ERROR_TOO_LARGE, "memory");
            rogsure_config_free(config);
        }
    dataset_free(set);
}

static void arenas_never_hold_all_of_the_machines_memory(void **state)
{
    const int64_t quarter = (int64_t)rgs_machine_memory() / 4;
    cap_memory(16 * quarter);
    for (int round = 0; round < 2; round++) {
        RGS_SCRATCH(scratch);
        for (int part = 1; part <= 4; part++)
            assert_int_equal(RGS_ALLOC_RAW(&scratch, char, quarter) != NULL, part < 4);
        assert_refused(scratch.status, ROGSURE_ERROR_MEMORY, "out of memory");
    }
}

static void a_model_file_beyond_memory_is_refused(void **state)
{
    cap_memory((int64_t)512 * MB);
    dataset *set = dataset_noisy_fixture();
    rogsure_uos *uos;
    char path[] = "/tmp/rogsure-limits-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    assert_ok(rogsure_uos_create(set->data, set->truth, set->samples, NULL, &uos));
    assert_ok(rogsure_uos_save(uos, path));
    rogsure_uos_free(uos);
    dataset_free(set);

    /* The header ends with the size of the contents, and a checksum follows those. */
    const int file = open(path, O_RDWR);
    const int64_t stored = lseek(file, 0, SEEK_END), added = (int64_t)1 << 42;
    assert_int_equal(pwrite(file, "\4", 1, RGS_ARCHIVE_HEADER_SIZE - 3), 1);
    assert_int_equal(ftruncate(file, stored + added), 0);
    const rogsure_status status = rogsure_uos_load(path, &uos);
    close(file);
    unlink(path);
    assert_refused(status, ROGSURE_ERROR_TOO_LARGE, "half the machine's memory");
}

/* Returns its argument on success. The property tests cover small problems. */
static void *fit_large_problems(void *argument)
{
    const dataset *set = argument;
    rogsure_model *model = NULL;
    rogsure_m2cc *m2cc = NULL;
    rogsure_config *config = make_config("clusters=7 threads=1 m2cc_route=exact");
    const bool fitted =
        rogsure_fit(set->data, config, &model) == ROGSURE_OK &&
        rogsure_config_set(config, "m2cc_components", "600") == ROGSURE_OK &&
        rogsure_config_set(config, "m2cc_method", "kpca") == ROGSURE_OK &&
        rogsure_m2cc_fit(set->data, NULL, set->samples, config, &m2cc, NULL) == ROGSURE_OK;
    rogsure_m2cc_free(m2cc);
    rogsure_model_free(model);
    rogsure_config_free(config);
    return fitted ? argument : NULL;
}

static void blocked_factorisations_fit_a_small_stack(void **state)
{
    dataset *set = dataset_gross(90, 0.05, 1, 1);
    pthread_t thread;
    pthread_attr_t small;
    void *result;
    pthread_attr_init(&small);
    assert_int_equal(pthread_attr_setstacksize(&small, MB / 4), 0);
    assert_int_equal(pthread_create(&thread, &small, fit_large_problems, set), 0);
    pthread_join(thread, &result);
    pthread_attr_destroy(&small);
    assert_ptr_equal(result, set);
    dataset_free(set);
}

int main(void)
{
#ifdef M_PERTURB
    /* meson has malloc fill every block, which would take the memory that is only reserved here. */
    mallopt(M_PERTURB, 0);
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_fit_under_any_cap_ends_with_a_status, lift_cap),
        cmocka_unit_test_teardown(sizes_are_accepted_up_to_their_limits, lift_cap),
        cmocka_unit_test_teardown(work_beyond_memory_is_refused_before_it_starts, lift_cap),
        cmocka_unit_test_teardown(dense_methods_refuse_many_samples, lift_cap),
        cmocka_unit_test_teardown(arenas_never_hold_all_of_the_machines_memory, lift_cap),
        cmocka_unit_test_teardown(a_model_file_beyond_memory_is_refused, lift_cap),
        cmocka_unit_test(blocked_factorisations_fit_a_small_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
