#include "linalg/pca.h"
#include "support/check.h"

enum { SIDE = 200, STEP = 16 };

/* Every STEP-th entry of the diagonal is set, each a tenth of the one before. */
static rgs_matrix spaced_diagonal(int64_t rank, rgs_arena *arena)
{
    const rgs_matrix x = rgs_matrix_alloc(arena, SIDE, SIDE);
    for (int64_t a = 0; a < rank; a++)
        rgs_row(&x, a * STEP)[a * STEP] = pow(10, (double)-a);
    return x;
}

static void one_round_finds_a_low_rank_and_drops_the_other_axes(void **state)
{
    for (int64_t rank = 0; rank <= 3; rank++) {
        RGS_SCRATCH(arena);
        rgs_context alone = {.threads = 1};
        const rgs_operand x = {spaced_diagonal(rank, &arena).values, NULL, SIDE, SIDE, SIDE};
        rgs_sketch sketch;
        assert_ok(rgs_sketch_start(&alone, &x, STEP, &arena, &sketch));
        assert_ok(rgs_sketch_project(&alone, &x, &sketch));
        assert_ok(rgs_sketch_improve(&alone, &x, &sketch));
        assert_int_equal(sketch.axes.rows, rank);
        for (int64_t a = 0; a < STEP; a++)
            assert_near(sketch.singular[a], a < rank ? pow(10, (double)-a) : 0, 1e-10);
        for (int64_t a = 0; a < rank; a++)
            assert_near(fabs(rgs_row(&sketch.axes, a)[a * STEP]), 1, 1e-10);
    }
}

static void rounds_in_single_precision_keep_weak_axes(void **state)
{
    enum { RANK = 7 };
    RGS_CONTEXT(context, NULL);
    RGS_SCRATCH(arena);
    const rgs_matrix x = spaced_diagonal(RANK, &arena);
    rgs_matrix axes;
    double *singular;
    assert_true(rgs_axes_are_approximate(SIDE, RANK));
    assert_ok(rgs_principal_axes(&context, &x, RANK, &arena, &axes, &singular));
    assert_int_equal(axes.rows, RANK);
    for (int64_t a = 0; a < RANK; a++)
        assert_near(singular[a] * pow(10, (double)a), 1, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_round_finds_a_low_rank_and_drops_the_other_axes),
        cmocka_unit_test(rounds_in_single_precision_keep_weak_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
