#include <stdlib.h>

#include "core/numbers.h"
#include "core/random.h"
#include "support/check.h"

enum { LONGEST = 40 };

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void compare_with_sorting(const double *values, int64_t count)
{
    double sorted[LONGEST], copy[LONGEST];
    const size_t size = (size_t)count * sizeof *values;
    qsort(memcpy(sorted, values, size), (size_t)count, sizeof *values, ascending);
    for (int64_t rank = 0; rank < count; rank++)
        assert_near(rgs_select(memcpy(copy, values, size), count, rank), sorted[rank], 0);
    const double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    assert_near(rgs_median(memcpy(copy, values, size), count), median, 0);
}

static void select_and_median_agree_with_sorting(void **state)
{
    rgs_random random = rgs_random_stream(1, 0);
    for (int64_t distinct = 1; distinct < 1000; distinct *= 3)
        for (int64_t count = 1; count <= LONGEST; count++) {
            double values[LONGEST];
            for (int64_t i = 0; i < count; i++)
                values[i] = (double)rgs_random_below(&random, distinct) - 2;
            compare_with_sorting(values, count);
        }
}

static void the_median_of_huge_values_does_not_overflow(void **state)
{
    assert_near(rgs_median((double[]){1.7e308, 1.5e308}, 2), 1.6e308, 1e293);
}

static void random_bits_are_those_of_splitmix64(void **state)
{
    rgs_random random = {0};
    assert_int_equal(rgs_random_bits(&random), 0xe220a8397b1dcdafU);
    assert_int_equal(rgs_random_bits(&random), 0x6e789e6aa1b965f4U);
}

static void a_random_order_holds_each_index_once(void **state)
{
    rgs_random random = rgs_random_stream(1, 0);
    int32_t order[LONGEST];
    rgs_random_order(&random, order, LONGEST);
    uint64_t seen = 0;
    int unmoved = 0;
    for (int i = 0; i < LONGEST; i++) {
        seen |= UINT64_C(1) << order[i];
        unmoved += order[i] == i;
    }
    assert_int_equal(seen, (UINT64_C(1) << LONGEST) - 1);
    assert_at_most(unmoved, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(select_and_median_agree_with_sorting),
        cmocka_unit_test(the_median_of_huge_values_does_not_overflow),
        cmocka_unit_test(random_bits_are_those_of_splitmix64),
        cmocka_unit_test(a_random_order_holds_each_index_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
