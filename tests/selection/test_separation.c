/* The score that judges the proposals, on samples for which it is known. */
#include "core/random.h"
#include "selection/separation.h"
#include "support/check.h"

typedef struct sample {
    int64_t rows, columns;
    double distance;    /* between the centres of the even and the odd rows */
    double odd_spread;  /* that of the even ones is 1 */
    bool label_by_sign; /* of the first column, and not by parity */
    int64_t odd_rows;   /* if not 0, the rows after so many odd ones all count as even */
} sample;

static double separation_of(sample s)
{
    RGS_CONTEXT(context, NULL);
    RGS_SCRATCH(memory);
    const rgs_table table = {.x = rgs_matrix_alloc(&memory, s.rows, s.columns),
                             .hidden = RGS_ALLOC(&memory, double, s.rows)};
    int32_t *labels = RGS_ALLOC(&memory, int32_t, s.rows);
    assert_ok(memory.status);
    rgs_random random = rgs_random_stream(0, 0);
    for (int64_t i = 0; i < s.rows; i++) {
        double *row = rgs_row(&table.x, i);
        const bool odd = i % 2 && (s.odd_rows == 0 || i < 2 * s.odd_rows);
        for (int64_t j = 0; j < s.columns; j++)
            row[j] = rgs_random_normal(&random) * (odd ? s.odd_spread : 1);
        row[0] += odd ? s.distance : 0;
        labels[i] = s.label_by_sign ? row[0] > 0 : odd;
    }
    rgs_centres centres;
    assert_ok(rgs_measure_centres(&context, &table, labels, 2, &memory, &centres));
    return centres.separation;
}

static void it_is_the_distance_in_summed_deviations(void **state)
{
    assert_near(separation_of((sample){20000, 3, 6, 1, false, 0}), 3, 0.05);
    assert_near(separation_of((sample){20000, 3, 6, 0.5, false, 0}), 4, 0.07);
}

static void the_halves_of_a_gaussian_have_little(void **state)
{
    assert_near(separation_of((sample){20000, 3, 0, 1, true, 0}), 1.32, 0.03);
}

/* With more columns than rows, some line parts any two groups. */
static void chance_gives_none(void **state)
{
    assert_at_most(separation_of((sample){20, 500, 0, 1, false, 0}), 0.5);
}

static void a_few_far_rows_are_a_cluster_only_among_few(void **state)
{
    assert_near(separation_of((sample){38, 3, 50, 1, false, 2}), 0, 0);
    assert_at_least(separation_of((sample){8, 3, 50, 1, false, 2}), RGS_CLEAR_SEPARATION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_the_distance_in_summed_deviations),
        cmocka_unit_test(the_halves_of_a_gaussian_have_little),
        cmocka_unit_test(chance_gives_none),
        cmocka_unit_test(a_few_far_rows_are_a_cluster_only_among_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
