#include "linalg/kernel.h"
#include "support/check.h"

/* Of the points (0, 0), (3, 0) and (0, 4), whose distances are 3, 4 and 5. */
#define TRIANGLE_GRAM              \
    {                              \
        0, 0, 0, 0, 9, 0, 0, 0, 16 \
    }

static void check_kernel(rgs_kernel kernel, double first_second, double second_second)
{
    RGS_CONTEXT(context, NULL);
    double values[] = TRIANGLE_GRAM;
    assert_ok(rgs_kernel_matrix(&context, kernel, &(rgs_matrix){3, 3, values}));
    assert_near(values[1], first_second, 1e-15);
    assert_near(values[3], first_second, 1e-15);
    assert_near(values[4], second_second, 1e-15);
}

static void each_kernel_has_its_formula(void **state)
{
    check_kernel((rgs_kernel){.kind = RGS_KERNEL_LINEAR}, 0, 9);
    check_kernel((rgs_kernel){.kind = RGS_KERNEL_RBF, .width = 2}, exp(-9.0 / 8), 1);
    check_kernel((rgs_kernel){.kind = RGS_KERNEL_POLYNOMIAL, .degree = 3}, 1, 1000);
}

static void the_mean_distance_is_over_distinct_samples(void **state)
{
    RGS_CONTEXT(context, NULL);
    double values[] = TRIANGLE_GRAM, mean;
    assert_ok(rgs_mean_distance(&context, &(rgs_matrix){3, 3, values}, &mean));
    assert_near(mean, 4, 1e-15);
    assert_ok(rgs_mean_distance(&context, &(rgs_matrix){1, 1, values}, &mean));
    assert_near(mean, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_has_its_formula),
        cmocka_unit_test(the_mean_distance_is_over_distinct_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
