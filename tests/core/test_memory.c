#include "core/memory.h"
#include "support/check.h"

static void arrays_are_aligned_and_survive_a_move(void **state)
{
    RGS_SCRATCH(keeper);
    RGS_SCRATCH(scratch);
    const int32_t source[] = {1, 2, 3};
    const int32_t *copy = RGS_CLONE(&scratch, int32_t, source, 3);
    const double *zeros = RGS_ALLOC(&scratch, double, 5);
    assert_non_null(RGS_ALLOC(&scratch, double, 0));
    rgs_arena_move(&keeper, &scratch);
    rgs_arena_free(&scratch);
    assert_int_equal(((uintptr_t)copy | (uintptr_t)zeros) % 64, 0);
    assert_memory_equal(copy, source, sizeof source);
    assert_memory_equal(zeros, (double[5]){0}, 5 * sizeof *zeros);
}

static void an_overflowing_size_fails_until_the_arena_is_freed(void **state)
{
    RGS_SCRATCH(scratch);
    assert_null(RGS_ALLOC(&scratch, double, INT64_MAX / 4));
    assert_null(RGS_ALLOC(&scratch, double, 1));
    assert_refused(scratch.status, ROGSURE_ERROR_MEMORY, "out of memory");
    rgs_arena_free(&scratch);
    assert_non_null(RGS_ALLOC(&scratch, double, 1));
    assert_null(RGS_ALLOC(&scratch, double, -1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_aligned_and_survive_a_move),
        cmocka_unit_test(an_overflowing_size_fails_until_the_arena_is_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
