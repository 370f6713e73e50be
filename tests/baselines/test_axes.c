#include "core/numbers.h"
#include "linalg/pca.h"
#include "linalg/vector.h"
#include "support/check.h"

/* Entry i of orthonormal cosine vector a. */
static double wave(int64_t a, int64_t i, int64_t n)
{
    return sqrt(2.0 / (double)n) * cos(M_PI * (double)(a + 1) * ((double)i + 0.5) / (double)n);
}

typedef struct problem {
    int64_t rows, columns, rank, count;
    double unit;
    bool single;
} problem;

/* The singular values are unit / 1.5^a and the axes are waves. */
static rogsure_status solve(void *argument)
{
    const problem p = *(problem *)argument;
    static double x[300 * 300];
    static float padded[300 * 303];
    for (int64_t i = 0; i < p.rows; i++)
        for (int64_t j = 0; j < p.columns; j++) {
            double sum = 0;
            for (int64_t a = p.rank - 1; a >= 0; a--)
                sum = sum / 1.5 + wave(a, i, p.rows) * wave(a, j, p.columns);
            x[i * p.columns + j] = sum * p.unit;
            padded[i * 303 + j] = (float)sum;
        }
    RGS_CONTEXT(context, NULL);
    RGS_SCRATCH(arena);
    rgs_matrix axes;
    double *singular;
    RGS_TRY(p.single ? rgs_principal_axes_f32(&context, padded, p.rows, p.columns, 303, p.count,
                                              &arena, &axes, &singular)
                     : rgs_principal_axes(&context, &(rgs_matrix){p.rows, p.columns, x}, p.count,
                                          &arena, &axes, &singular));
    assert_int_equal(axes.rows, RGS_MIN(p.rank, p.count));
    const double tolerance = p.single ? 1e-4 : 1e-9;
    for (int64_t a = 0; a < p.count; a++)
        assert_near(singular[a] / p.unit, a < p.rank ? pow(1.5, (double)-a) : 0, tolerance);
    for (int64_t a = 0; a < axes.rows; a++) {
        double cosine = 0;
        for (int64_t j = 0; j < p.columns; j++)
            cosine += rgs_row(&axes, a)[j] * wave(a, j, p.columns);
        assert_near(fabs(cosine), 1, tolerance);
        assert_near(rgs_ddot(rgs_row(&axes, a), axes.values, p.columns), a == 0, 1e-12);
    }
    return ROGSURE_OK;
}

static void every_route_finds_known_axes(void **state)
{
    problem cases[] = {
        {40, 12, 10, 5, 1, false},      {12, 40, 10, 5, 1, false},     {12, 40, 3, 20, 1, false},
        {300, 250, 25, 6, 1, false},    {250, 300, 3, 6, 1, false},    {250, 300, 0, 6, 1, false},
        {40, 12, 10, 5, 1e-170, false}, {12, 40, 10, 5, 1e170, false}, {5, 5, 0, 2, 1, false},
    };
    for (int64_t c = 0; c < RGS_LENGTH(cases); c++) {
        assert_ok(solve(&cases[c]));
        cases[c].unit = 1;
        cases[c].single = true;
        assert_ok(solve(&cases[c]));
    }
}

static void allocations_may_fail(void **state)
{
    fail_each_allocation(solve, &(problem){60, 70, 3, 2, 1, true});
    fail_each_allocation(solve, &(problem){6, 9, 3, 2, 1e100, false});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_route_finds_known_axes),
        cmocka_unit_test(allocations_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
