#include "linalg/sparse.h"
#include "support/check.h"

/* 3 x 4, with an unsorted row, an empty one, a repeated column and a pair that cancels. */
static rogsure_status create_example(rogsure_sparse **matrix)
{
    const int64_t offsets[] = {0, 3, 3, 6};
    const int32_t indices[] = {3, 0, 3, 1, 0, 1};
    const double values[] = {1, 2, 4, 5, 7, -5};
    return rogsure_sparse_create(3, 4, offsets, indices, values, matrix);
}

static void assert_holds(const rogsure_sparse *matrix, int64_t rows, int64_t columns,
                         const int64_t *offsets, const int32_t *indices, const double *values)
{
    int64_t shape[3];
    assert_ok(rogsure_sparse_shape(matrix, &shape[0], &shape[1], &shape[2]));
    assert_memory_equal(shape, ((int64_t[]){rows, columns, offsets[rows]}), sizeof shape);
    const int64_t *held_offsets;
    const int32_t *held_indices;
    const double *held_values;
    assert_ok(rogsure_sparse_arrays(matrix, &held_offsets, &held_indices, &held_values));
    assert_memory_equal(held_offsets, offsets, (size_t)(rows + 1) * sizeof *offsets);
    assert_memory_equal(held_indices, indices, (size_t)offsets[rows] * sizeof *indices);
    assert_memory_equal(held_values, values, (size_t)offsets[rows] * sizeof *values);
}

static void rows_are_sorted_merged_and_transposed(void **state)
{
    rogsure_sparse *matrix, transposed;
    assert_ok(create_example(&matrix));
    assert_holds(matrix, 3, 4, (int64_t[]){0, 2, 2, 3}, (int32_t[]){0, 3, 0}, (double[]){2, 5, 7});
    RGS_SCRATCH(scratch);
    assert_ok(rgs_sparse_transpose(NULL, matrix, &scratch, &transposed));
    assert_holds(&transposed, 4, 3, (int64_t[]){0, 2, 2, 2, 3}, (int32_t[]){0, 2, 0},
                 (double[]){2, 7, 5});
    rogsure_sparse_free(matrix);
}

static void an_empty_matrix_needs_no_arrays(void **state)
{
    rogsure_sparse *matrix;
    assert_ok(rogsure_sparse_create(2, 2, (int64_t[]){0, 0, 0}, NULL, NULL, &matrix));
    assert_int_equal(rgs_sparse_entries(matrix), 0);
    rogsure_sparse_free(matrix);
}

static void bad_arrays_are_refused_with_their_place(void **state)
{
    const struct {
        int64_t offsets[3];
        int32_t indices[2];
        double values[2];
        rogsure_status status;
        const char *words;
    } cases[] = {
        {{1, 1, 2}, {0, 1}, {1, 1}, ROGSURE_ERROR_ARGUMENT, "start at 1"},
        {{0, 2, 1}, {0, 1}, {1, 1}, ROGSURE_ERROR_ARGUMENT, "decrease at row 1"},
        {{0, 1, 2}, {0, 2}, {1, 1}, ROGSURE_ERROR_ARGUMENT, "row 1 has column 2"},
        {{0, 1, 2}, {-1, 1}, {1, 1}, ROGSURE_ERROR_ARGUMENT, "row 0 has column -1"},
        {{0, 1, 2}, {0, 1}, {1, NAN}, ROGSURE_ERROR_DATA, "row 1, column 1 is not finite"},
        {{0, 2, 2}, {1, 1}, {1e308, 1e308}, ROGSURE_ERROR_DATA, "row 0, column 1 is not finite"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rogsure_sparse *matrix;
        assert_refused(rogsure_sparse_create(2, 2, cases[i].offsets, cases[i].indices,
                                             cases[i].values, &matrix),
                       cases[i].status, cases[i].words);
        assert_null(matrix);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_sorted_merged_and_transposed),
        cmocka_unit_test(an_empty_matrix_needs_no_arrays),
        cmocka_unit_test(bad_arrays_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
