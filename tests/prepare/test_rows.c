#include "core/numbers.h"
#include "prepare/prepare.h"
#include "support/check.h"

enum { WIDEST = 35 };

static void compare_with_the_steps(rgs_isa isa, const rgs_view_map *map, const double *given)
{
    const int64_t m = map->intake.features, width = m + (map->lift != 0);
    double row[2 * WIDEST], same[2 * WIDEST];
    for (int64_t j = 0; j < m; j++)
        row[j] = same[j] = given[j];
    float found[WIDEST + 1], expected[WIDEST + 1];
    assert_true(RGS_DISPATCH(isa, rgs_prepare_row)(map, row, found));
    RGS_DISPATCH(isa, rgs_set_lengths)(found, 1, width, width, 1);
    assert_true(rgs_intake_apply_baseline(&map->intake, same, same + m));
    rgs_map_row_baseline(map, same, expected);
    double length = 0;
    for (int64_t j = 0; j < width; j++)
        length = hypot(length, expected[j]);
    for (int64_t j = 0; j < width; j++)
        assert_near(found[j], expected[j] / length, 1e-6);
}

static void one_pass_equals_the_steps(void **state)
{
    RGS_SCRATCH(memory);
    const rgs_matrix draws = fixture_draw(&memory, &(uint64_t){3}, WIDEST, WIDEST);
    double zeros[WIDEST] = {0}, row[WIDEST];
    const double units[] = {1, 1e-60, 1e60};
    for (int isa = 0; isa <= (int)rgs_isa_supported(); isa++)
        for (int64_t m = 2; m <= WIDEST; m++) {
            rgs_view_map linear = {.unit_first = true};
            linear.intake =
                (rgs_intake){.features = m, .origin = zeros, .gain = 2, .mean = rgs_row(&draws, 1)};
            rgs_view_map cloud = {linear.intake, .shift = rgs_row(&draws, 2),
                                  .scale = rgs_row(&draws, 3), .lift = 1};
            cloud.intake.origin = rgs_row(&draws, 4);
            for (int64_t u = 0; u < 2 * RGS_LENGTH(units); u++) {
                for (int64_t j = 0; j < m; j++)
                    row[j] = u % 2 && j == m - 1 ? NAN : units[u / 2] * draws.values[j];
                compare_with_the_steps((rgs_isa)isa, &linear, row);
                compare_with_the_steps((rgs_isa)isa, &cloud, row);
            }
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_pass_equals_the_steps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
