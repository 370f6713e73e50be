#include "core/data.h"
#include "support/check.h"

static void every_type_and_stride_gives_the_same_rows(void **state)
{
    const double by_rows[] = {1, 2, 3, 4, 5, 6}, backwards[] = {6, 5, 4, 3, 2, 1};
    const float by_columns[] = {1, 3, 5, 2, 4, 6};
    rogsure_data *data;
    assert_ok(rogsure_data_create(3, &data));
    assert_ok(rogsure_data_add_view_f64(data, by_rows, 2, 2, 1));
    assert_ok(rogsure_data_add_view_f32(data, by_columns, 2, 1, 3));
    assert_ok(rogsure_data_add_view_f64(data, backwards + 5, 2, -2, -1));
    RGS_SCRATCH(scratch);
    rgs_matrix joined;
    assert_ok(rgs_data_join(NULL, data, &scratch, &joined));
    const double expected[] = {1, 2, 1, 2, 1, 2, 3, 4, 3, 4, 3, 4, 5, 6, 5, 6, 5, 6};
    assert_int_equal(joined.columns, 6);
    assert_memory_equal(joined.values, expected, sizeof expected);
    rogsure_data_free(data);
}

static void an_unusable_entry_is_named_by_the_callers_row(void **state)
{
    const double values[] = {1, 2, 3, NAN, -INFINITY, 6};
    rogsure_data *data;
    assert_ok(rogsure_data_create(3, &data));
    assert_ok(rogsure_data_add_view_f64(data, values, 2, 2, 1));
    const int32_t rows[] = {1, 2};
    const rogsure_data selected = rgs_data_select(data, rows, 2);
    double row[2];
    assert_ok(rgs_data_read(&selected, 0, 0, row));
    assert_true(row[0] == 3 && isnan(row[1]));
    assert_refused(rgs_data_read(&selected, 0, 1, row), ROGSURE_ERROR_DATA,
                   "view 0, row 2, column 0 (counted from 0) is infinite");
    RGS_SCRATCH(scratch);
    rgs_matrix joined;
    assert_refused(rgs_data_join(NULL, &selected, &scratch, &joined), ROGSURE_ERROR_DATA,
                   "row 1, column 1 (counted from 0) is NaN");
    rogsure_data_free(data);
}

static void bad_sizes_are_refused(void **state)
{
    const double value = 1;
    rogsure_data *data;
    assert_refused(rogsure_data_create(0, &data), ROGSURE_ERROR_ARGUMENT, "samples is 0");
    assert_null(data);
    assert_refused(rogsure_data_create(INT64_MAX, &data), ROGSURE_ERROR_TOO_LARGE, "limit");
    assert_refused(rogsure_data_create(3, NULL), ROGSURE_ERROR_ARGUMENT, "data is NULL");
    assert_ok(rogsure_data_create(3, &data));
    assert_refused(rogsure_data_add_view_f32(data, NULL, 1, 1, 1), ROGSURE_ERROR_ARGUMENT,
                   "values");
    assert_refused(rogsure_data_add_view_f64(data, &value, -1, 1, 1), ROGSURE_ERROR_ARGUMENT, "-1");
    assert_refused(rogsure_data_add_view_f64(data, &value, 1, INT64_MIN, 1),
                   ROGSURE_ERROR_TOO_LARGE, "overflow");
    assert_refused(rgs_data_check(data), ROGSURE_ERROR_ARGUMENT, "views is 0");
    for (int view = 0; view < ROGSURE_MAX_VIEWS; view++)
        assert_ok(rogsure_data_add_view_f64(data, &value, 1, 0, 0));
    assert_refused(rogsure_data_add_view_f64(data, &value, 1, 0, 0), ROGSURE_ERROR_TOO_LARGE,
                   "views");
    rogsure_data_free(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_stride_gives_the_same_rows),
        cmocka_unit_test(an_unusable_entry_is_named_by_the_callers_row),
        cmocka_unit_test(bad_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
