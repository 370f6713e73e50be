/* Categories neither drown the numbers of their view nor are drowned by them. */
#include "core/random.h"
#include "support/fitting.h"

enum { SAMPLES = 450, CLASSES = 3, SEEDS = 3 };

typedef struct mix {
    int64_t numbers, columns_of_categories;
    double distance;  /* between the classes in each number, in deviations */
    double agreement; /* how often a category is the class, and not drawn at random */
    double unit;      /* of the numbers */
} mix;

static dataset *draw(mix m, uint64_t seed)
{
    dataset *set = dataset_create(SAMPLES, CLASSES);
    const rgs_matrix *view = dataset_add_view(set, m.numbers + m.columns_of_categories);
    rgs_random random = rgs_random_stream(seed, 0);
    for (int64_t i = 0; i < SAMPLES; i++) {
        const int32_t c = set->truth[i] = (int32_t)rgs_random_below(&random, CLASSES);
        double *row = rgs_row(view, i);
        for (int64_t j = 0; j < m.numbers; j++)
            row[j] = m.unit * (m.distance * (j % CLASSES == c) + rgs_random_normal(&random));
        for (int64_t j = m.numbers; j < view->columns; j++)
            row[j] = rgs_random_uniform(&random) < m.agreement
                         ? c
                         : (double)rgs_random_below(&random, CLASSES);
    }
    for (int64_t j = m.numbers; j < view->columns; j++)
        assert_ok(rogsure_data_name_categories(set->data, 0, j,
                                               (const char *[]){"red", "green", "blue"}, CLASSES));
    return set;
}

static void check(mix m, double least)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        dataset *set = draw(m, seed);
        assert_at_least(fit_accuracy(set, ""), least);
        dataset_free(set);
    }
}

static void idle_categories_do_not_split_the_numbers(void **state)
{
    check((mix){3, 2, 4.5, 0, 1e-4}, 0.97);
    check((mix){6, 30, 4, 0, 1}, 0.97);
}

static void idle_numbers_do_not_hide_the_categories(void **state)
{
    check((mix){3, 5, 0, 0.85, 1e4}, 0.95);
    check((mix){20, 6, 0, 0.85, 1}, 0.95);
}

static void a_lone_column_parts_noise(void **state)
{
    check((mix){2, 1, 0, 1, 1e3}, 0.9);
}

static void categories_cluster_alone(void **state)
{
    check((mix){0, 12, 0, 0.7, 1}, 0.97);
}

static void gross_errors_are_sought_among_the_numbers_only(void **state)
{
    dataset *set = draw((mix){6, 4, 5, 0, 1e-3}, 0);
    for (int64_t i = 0; i < SAMPLES; i += 10)
        rgs_row(set->view, i)[i / 10 % 6] = 0.5 + (double)i / SAMPLES;
    rogsure_model *model = fit_set(set, "");
    assert_at_least(agreement(set->truth, labels_of(model), SAMPLES), 0.98);
    assert_near(reported(model, "gross_share", 0), 0.1 / (6 + 4 * CLASSES), 1e-9);
    rogsure_model_free(model);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_categories_do_not_split_the_numbers),
        cmocka_unit_test(idle_numbers_do_not_hide_the_categories),
        cmocka_unit_test(a_lone_column_parts_noise),
        cmocka_unit_test(categories_cluster_alone),
        cmocka_unit_test(gross_errors_are_sought_among_the_numbers_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
