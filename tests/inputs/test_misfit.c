/* The warning for a batch that fits far worse than the training data did. */
#include "core/data.h"
#include "inputs/models.h"

enum { WIDTH = 20, SMALL = 5 };

/* The samples from `first` on that have the class `label`, or all of them for -1. */
static dataset *batch(const dataset *set, int64_t first, int64_t most, int32_t label)
{
    int32_t rows[N];
    int64_t count = 0;
    for (int64_t i = first; i < set->samples && count < most; i++)
        if (label < 0 || set->truth[i] == label)
            rows[count++] = (int32_t)i;
    return count > 0 ? dataset_rows(set, rows, count) : NULL;
}

/* Frees `set`, which may be NULL. */
static bool is_doubted(const rogsure_inputs *inputs, dataset *set)
{
    if (!set)
        return false;
    const bool doubted = warns(inputs, set->data, "worse");
    dataset_free(set);
    return doubted;
}

static dataset *shuffle_columns(dataset *set)
{
    rgs_random random = rgs_random_stream(1, 0);
    for (const rgs_matrix *x = set->view; x < set->view + set->views; x++)
        for (int64_t j = 1; j < x->columns; j++) {
            const int64_t other = rgs_random_below(&random, j);
            for (int64_t i = 0; i < x->rows; i++) {
                const double kept = rgs_row(x, i)[j];
                rgs_row(x, i)[j] = rgs_row(x, i)[other];
                rgs_row(x, i)[other] = kept;
            }
        }
    return set;
}

/* Multiplies every `step`-th entry of view 0. */
static dataset *multiply(dataset *set, int64_t step, double factor)
{
    for (int64_t e = 0; e < set->samples * set->view[0].columns; e += step)
        set->view[0].values[e] *= factor;
    return set;
}

static int64_t false_alarms(const rogsure_inputs *inputs, const dataset *set, int64_t first)
{
    int64_t count = is_doubted(inputs, batch(set, first, N, -1));
    for (int32_t label = 0; label < set->classes; label++)
        count += is_doubted(inputs, batch(set, first, N, label));
    for (int64_t size = 1; size <= 10; size++)
        count += is_doubted(inputs, batch(set, first + 3 * size, size, -1));
    return count;
}

/* Every column has the same mean and spread, so only their relations tell them apart. */
static dataset *draw(void)
{
    return dataset_union(
        (union_shape){CLASSES, 3, 2 * N / CLASSES, {WIDTH, WIDTH}, 0.05, .seed = 1});
}

static void every_kind_of_model_notices(void **state)
{
    dataset *set = draw(), *training = batch(set, 0, N, -1), *fresh = batch(set, N, N, -1);
    for (kind k = 0; k < KINDS; k++) {
        const model m = learn(k, training);
        assert_int_equal(false_alarms(m.inputs, set, N), 0);
        assert_false(is_doubted(m.inputs, multiply(batch(set, N, N, -1), 7, NAN)));
        assert_false(is_doubted(m.inputs, multiply(batch(set, N, N, -1), 1, NAN)));
        assert_false(is_doubted(m.inputs, multiply(batch(set, N, N, -1), 1, 0)));
        assert_true(is_doubted(m.inputs, shuffle_columns(batch(set, N, N, -1))));
        assert_true(is_doubted(m.inputs, shuffle_columns(batch(set, N, SMALL, -1))));
        assert_true(is_doubted(m.inputs, shuffle_columns(multiply(batch(set, N, N, -1), 7, NAN))));
        assert_true(is_doubted(m.inputs, multiply(batch(set, N, N, -1), 1, 1e300)));
        dataset *other = swapped(fresh, 0, 1);
        assert_true(warns(m.inputs, other->data, "views 0 and 1 fit the model worse"));
        dataset_free(other);
        release(m);
    }
    dataset_free(fresh);
    dataset_free(training);
    dataset_free(set);
}

static void a_rare_class_far_from_the_rest_is_no_misfit(void **state)
{
    enum { MANY = 5000, EVERY = 250 };
    dataset *set = dataset_create(MANY, 2);
    const rgs_matrix *x = dataset_add_view(set, 5);
    rgs_random random = rgs_random_stream(1, 0);
    for (int64_t e = 0; e < x->rows * x->columns; e++) {
        const int32_t rare = set->truth[e / 5] = e / 5 % EVERY == 0;
        x->values[e] = rgs_random_normal(&random) + 30 * rare;
    }
    dataset *training = dataset_rows(set, NULL, MANY / 2);
    const model m = learn(LABELLED, training);
    assert_int_equal(false_alarms(m.inputs, set, MANY / 2), 0);
    release(m);
    dataset_free(training);
    dataset_free(set);
}

static void a_wide_sparse_view_is_measured_too(void **state)
{
    enum { COLUMNS = 100000, STEP = COLUMNS / WIDTH };
    dataset *set = draw();
    rogsure_sparse *sparse[2];
    rogsure_data *data[2];
    int64_t offsets[N + 1] = {0};
    int32_t indices[N * WIDTH];
    for (int s = 0; s < 2; s++) {
        for (int e = 0; e < N * WIDTH; e++) {
            indices[e] = (e + s) % WIDTH * STEP;
            offsets[e / WIDTH + 1] = e + 1;
        }
        assert_ok(
            rogsure_sparse_create(N, COLUMNS, offsets, indices, set->view[0].values, &sparse[s]));
        assert_ok(rogsure_data_create(N, &data[s]));
        assert_ok(rogsure_data_add_view_sparse(data[s], sparse[s]));
    }
    model m = {0};
    assert_ok(rogsure_uos_create(data[0], set->truth, N, NULL, &m.uos));
    assert_ok(rogsure_uos_inputs(m.uos, &m.inputs));
    for (int s = 0; s < 2; s++) {
        assert_int_equal(warns(m.inputs, data[s], "far worse"), s);
        rogsure_data_free(data[s]);
        rogsure_sparse_free(sparse[s]);
    }
    release(m);
    dataset_free(set);
}

static void real_sets_are_judged_rightly(void **state)
{
    static const char *const names[] = {
        "3sources",    "cancer_stjude",  "coil20_32x32", "dsa_features_derived",
        "handwritten", "hopkins_cars10", "leaves100",    "msrc_v1",
        "orl_4view",   "pendigits",      "utd_mhad"};
    for (int64_t s = 0; s < RGS_LENGTH(names); s++) {
        dataset *set = real_set_or_skip(names[s], 1);
        rogsure_config *config = make_config("geometry=plain subspace_dimension=1");
        const int64_t first = set->samples * 7 / 10;
        dataset *training = dataset_rows(set, NULL, first), *fresh = batch(set, first, N, -1);
        model m = {0};
        assert_ok(rogsure_uos_create(training->data, training->truth, first, config, &m.uos));
        assert_ok(rogsure_uos_inputs(m.uos, &m.inputs));
        print_message("%s\n", names[s]);
        assert_int_equal(false_alarms(m.inputs, set, first), 0);
        for (int64_t t = 1; t < set->views; t++)
            if (set->view[t].columns == set->view[0].columns)
                assert_true(is_doubted(m.inputs, swapped(fresh, 0, t)));
        assert_true(is_doubted(m.inputs, shuffle_columns(fresh)));
        release(m);
        dataset_free(training);
        dataset_free(set);
        rogsure_config_free(config);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_model_notices),
        cmocka_unit_test(a_rare_class_far_from_the_rest_is_no_misfit),
        cmocka_unit_test(a_wide_sparse_view_is_measured_too),
        cmocka_unit_test(real_sets_are_judged_rightly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
