/* Clustering in parts, from a shared dictionary. */
#include <stdlib.h>

#include "core/random.h"
#include "linalg/sparse.h"
#include "support/fitting.h"

enum { VIEWS = 2, CLASSES = 4, SAMPLES = 400, ATOMS = 160, PARTS = 3 };

typedef struct fixture {
    dataset *set, *atoms;
    rogsure_config *config;
    rogsure_dictionary *dictionary;
    rogsure_sparse *whole[VIEWS];
} fixture;

static void blank(const dataset *set, int64_t sample, int64_t view)
{
    for (int64_t j = 0; j < set->view[view].columns; j++)
        rgs_row(&set->view[view], sample)[j] = NAN;
}

/* The first samples are the atoms. Every tenth lacks a view, and the last one lacks both. */
static fixture make_fixture(const char *options)
{
    fixture f = {.set = dataset_union((union_shape){
                     CLASSES, 4, SAMPLES / CLASSES, {30, 20}, .noise = 0.05, .seed = 1}),
                 .config = make_config("clusters=%d %s", CLASSES, options)};
    for (int64_t i = 9; i < SAMPLES; i += 10)
        blank(f.set, i, 1);
    blank(f.set, SAMPLES - 1, 0);
    f.atoms = dataset_rows(f.set, NULL, ATOMS);
    assert_ok(rogsure_dictionary_create(f.atoms->data, f.config, &f.dictionary, NULL));
    assert_ok(
        rogsure_dictionary_coefficients(f.dictionary, f.set->data, f.config, f.whole, VIEWS, NULL));
    return f;
}

static void free_views(rogsure_sparse **w)
{
    for (int t = 0; t < VIEWS; t++)
        rogsure_sparse_free(w[t]);
}

static void free_fixture(fixture *f)
{
    free_views(f->whole);
    rogsure_dictionary_free(f->dictionary);
    rogsure_config_free(f->config);
    dataset_free(f->atoms);
    dataset_free(f->set);
}

static rogsure_status cluster(const fixture *f, rogsure_sparse *const *w, int32_t *labels,
                              int64_t samples)
{
    return rogsure_dictionary_cluster(f->dictionary, (const rogsure_sparse *const *)w, VIEWS,
                                      f->config, labels, samples, NULL);
}

static uint8_t *save(const rogsure_dictionary *dictionary, int64_t *size)
{
    assert_ok(rogsure_dictionary_save_memory(dictionary, NULL, 0, size));
    uint8_t *bytes = malloc((size_t)*size);
    assert_ok(rogsure_dictionary_save_memory(dictionary, bytes, *size, size));
    return bytes;
}

/* Rounding can move where the solver stops, but all rows together differ by less than one weighs.
 */
static void assert_same_matrix(const rogsure_sparse *a, const rogsure_sparse *b)
{
    assert_int_equal(a->rows, b->rows);
    assert_int_equal(a->columns, b->columns);
    double total = 0;
    for (int64_t i = 0; i < a->rows; i++) {
        double difference[ATOMS] = {0};
        for (int64_t e = a->offsets[i]; e < a->offsets[i + 1]; e++)
            difference[a->indices[e]] += a->values[e];
        for (int64_t e = b->offsets[i]; e < b->offsets[i + 1]; e++)
            difference[b->indices[e]] -= b->values[e];
        for (int atom = 0; atom < ATOMS; atom++)
            total += fabs(difference[atom]);
    }
    assert_at_most(total, 0.2);
}

/* Each part works from a dictionary that came as bytes. One has a single sample. */
static void solve_in_parts(const fixture *f, rogsure_sparse **joined)
{
    static const int32_t starts[PARTS + 1] = {0, 101, 102, SAMPLES};
    int32_t rows[SAMPLES];
    for (int32_t i = 0; i < SAMPLES; i++)
        rows[i] = i;
    int64_t size;
    uint8_t *bytes = save(f->dictionary, &size);
    rogsure_dictionary *received;
    assert_ok(rogsure_dictionary_load_memory(bytes, size, &received));
    free(bytes);
    rogsure_sparse *w[PARTS][VIEWS];
    for (int p = 0; p < PARTS; p++) {
        dataset *part = dataset_rows(f->set, rows + starts[p], starts[p + 1] - starts[p]);
        assert_ok(
            rogsure_dictionary_coefficients(received, part->data, f->config, w[p], VIEWS, NULL));
        dataset_free(part);
    }
    for (int t = 0; t < VIEWS; t++)
        assert_ok(rogsure_sparse_stack((const rogsure_sparse *[]){w[0][t], w[1][t], w[2][t]}, PARTS,
                                       &joined[t]));
    for (int p = 0; p < PARTS; p++)
        free_views(w[p]);
    rogsure_dictionary_free(received);
}

static void parts_equal_the_whole(void **state)
{
    const char *const options[] = {"", "method=rosure", "geometry=cloud", "view_weights=1,0"};
    for (size_t o = 0; o < sizeof options / sizeof *options; o++) {
        fixture f = make_fixture(options[o]);
        rogsure_sparse *joined[VIEWS];
        solve_in_parts(&f, joined);
        for (int t = 0; t < VIEWS; t++)
            assert_same_matrix(joined[t], f.whole[t]);
        int32_t labels[SAMPLES];
        assert_ok(cluster(&f, joined, labels, SAMPLES));
        assert_at_least(agreement(f.set->truth, labels, SAMPLES - 1), 0.97);
        assert_int_equal(labels[SAMPLES - 1], -1);
        free_views(joined);
        free_fixture(&f);
    }
}

/* Without a ridge, an atom that could use itself would use nothing else. */
static void no_atom_explains_itself(void **state)
{
    fixture f = make_fixture("geometry=plain");
    for (int64_t i = 0; i < ATOMS; i++)
        assert_at_least(f.whole[0]->offsets[i + 1] - f.whole[0]->offsets[i], 3);
    free_fixture(&f);
}

static void choices_are_those_of_a_fit(void **state)
{
    dataset *set = dataset_gross(30, 0, 0, 2);
    rogsure_dictionary *dictionary;
    rogsure_report *report;
    double clusters;
    assert_ok(rogsure_dictionary_create(set->data, NULL, &dictionary, &report));
    assert_string_equal(rogsure_report_text(report, "geometry"), "subspaces");
    assert_ok(rogsure_report_number(report, "clusters", &clusters));
    assert_near(clusters, 7, 0);
    rogsure_report_free(report);
    rogsure_dictionary_free(dictionary);
    dataset_free(set);
}

/* Blobs on the axes, of which the first has half of the samples, labelled through a third of them.
 */
static void check_against_the_fit(int64_t width, double distance)
{
    enum { ROWS = 2400 };
    dataset *set = dataset_create(ROWS, CLASSES);
    const rgs_matrix *view = dataset_add_view(set, width);
    rgs_random random = rgs_random_stream(0, 0);
    for (int32_t i = 0; i < ROWS; i++) {
        set->truth[i] = (int32_t)rgs_random_below(&random, 2 * CLASSES - 2);
        set->truth[i] *= set->truth[i] < CLASSES;
        for (int64_t j = 0; j < width; j++)
            rgs_row(view, i)[j] = rgs_random_normal(&random) + (j == set->truth[i]) * distance;
    }
    dataset *atoms = dataset_rows(set, NULL, ROWS / 3);
    rogsure_config *config = make_config("clusters=%d", CLASSES);
    rogsure_dictionary *dictionary;
    rogsure_sparse *w;
    static int32_t labels[ROWS];
    assert_ok(rogsure_dictionary_create(atoms->data, config, &dictionary, NULL));
    assert_ok(rogsure_dictionary_coefficients(dictionary, set->data, config, &w, 1, NULL));
    assert_ok(rogsure_dictionary_cluster(dictionary, (const rogsure_sparse *[]){w}, 1, config,
                                         labels, ROWS, NULL));
    assert_at_least(agreement(set->truth, labels, ROWS), fit_accuracy(set, "") - 0.04);
    rogsure_sparse_free(w);
    rogsure_dictionary_free(dictionary);
    rogsure_config_free(config);
    dataset_free(atoms);
    dataset_free(set);
}

static void parts_keep_up_with_the_fit_on_overlapping_blobs(void **state)
{
    check_against_the_fit(5, 2.5);
    check_against_the_fit(20, 3.2);
    check_against_the_fit(80, 3.2);
    check_against_the_fit(320, 4);
}

static void bad_input_is_refused(void **state)
{
    fixture f = make_fixture("");
    rogsure_dictionary *other;
    rogsure_sparse *w[VIEWS];
    rogsure_config *admm = make_config("solver=admm"), *kmeans = make_config("method=kmeans");
    dataset *one_view = dataset_view(f.set, 0), *one_sample = dataset_rows(f.set, NULL, 1);
    assert_refused(rogsure_dictionary_create(NULL, NULL, &other, NULL), ROGSURE_ERROR_ARGUMENT,
                   "data");
    assert_refused(rogsure_dictionary_create(f.set->data, admm, &other, NULL), ROGSURE_ERROR_OPTION,
                   "admm");
    assert_refused(rogsure_dictionary_create(f.set->data, kmeans, &other, NULL),
                   ROGSURE_ERROR_OPTION, "method");
    assert_refused(rogsure_dictionary_create(one_sample->data, NULL, &other, NULL),
                   ROGSURE_ERROR_DATA, "two distinct");
    assert_null(other);
    assert_refused(rogsure_dictionary_coefficients(f.dictionary, one_view->data, NULL, w, 1, NULL),
                   ROGSURE_ERROR_ARGUMENT, "the dictionary has 2");
    one_sample->view[0].values[3] = INFINITY;
    assert_refused(
        rogsure_dictionary_coefficients(f.dictionary, one_sample->data, NULL, w, VIEWS, NULL),
        ROGSURE_ERROR_DATA, "infinit");
    int32_t labels[SAMPLES];
    assert_refused(cluster(&f, f.whole, labels, SAMPLES - 1), ROGSURE_ERROR_ARGUMENT, "399 labels");
    assert_refused(cluster(&f, (rogsure_sparse *[]){f.whole[0], NULL}, labels, SAMPLES),
                   ROGSURE_ERROR_ARGUMENT, "coefficients");

    const rogsure_sparse narrow = {.rows = 1, .columns = 2, .offsets = (int64_t[]){0, 0}};
    const rogsure_sparse *parts[] = {f.whole[0], &narrow};
    assert_refused(rogsure_sparse_stack(parts, 2, w), ROGSURE_ERROR_ARGUMENT, "part 1 has 2");
    assert_refused(rogsure_sparse_stack(parts, 0, w), ROGSURE_ERROR_ARGUMENT, "at least one");
    dataset_free(one_sample);
    dataset_free(one_view);
    rogsure_config_free(kmeans);
    rogsure_config_free(admm);
    free_fixture(&f);
}

static void damaged_bytes_are_refused(void **state)
{
    fixture f = make_fixture("");
    int64_t size;
    uint8_t *bytes = save(f.dictionary, &size);
    rogsure_dictionary *other;
    rogsure_uos *uos;
    assert_refused(rogsure_dictionary_save_memory(f.dictionary, bytes, size - 1, &size),
                   ROGSURE_ERROR_ARGUMENT, "buffer");
    assert_refused(rogsure_uos_load_memory(bytes, size, &uos), ROGSURE_ERROR_FORMAT, "kind");
    assert_refused(rogsure_dictionary_load_memory(bytes, size - 1, &other), ROGSURE_ERROR_FORMAT,
                   "truncated");
    bytes[size / 2] ^= 1;
    assert_refused(rogsure_dictionary_load_memory(bytes, size, &other), ROGSURE_ERROR_FORMAT,
                   "checksum");
    free(bytes);
    free_fixture(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_equal_the_whole),
        cmocka_unit_test(no_atom_explains_itself),
        cmocka_unit_test(choices_are_those_of_a_fit),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(parts_keep_up_with_the_fit_on_overlapping_blobs),
        cmocka_unit_test(damaged_bytes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
