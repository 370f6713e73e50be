#include <stdio.h>

#include "core/report.h"
#include "support/check.h"

enum { LOG_SIZE = 200 };

static const double weights[] = {1, 2, 3, 4, 5, 6};

static rogsure_status fill(rgs_context *context)
{
    RGS_TRY(rgs_report_number(context, "rank", 3));
    RGS_TRY(rgs_report_text(context, "solver", "admm"));
    RGS_TRY(rgs_warn(context, "%d samples are isolated", 2));
    RGS_TRY(rgs_report_matrix(context, "weights", weights, 2, 3));
    return rgs_report_number(context, "rank", 4);
}

static void entries_keep_their_order_and_their_latest_value(void **state)
{
    RGS_CONTEXT(context, NULL);
    assert_ok(fill(&context));
    rogsure_report *report;
    rgs_report_take(&context, &report);
    assert_string_equal(rogsure_report_name(report, 0), "rank");
    assert_string_equal(rogsure_report_name(report, 2), "weights");
    assert_null(rogsure_report_name(report, 3));
    assert_null(rogsure_report_name(report, -1));
    assert_string_equal(rogsure_report_warning(report, 0), "2 samples are isolated");
    assert_null(rogsure_report_warning(report, 1));
    assert_string_equal(rogsure_report_text(report, "solver"), "admm");
    double rank;
    assert_ok(rogsure_report_number(report, "rank", &rank));
    assert_near(rank, 4, 0);
    const double *values;
    int64_t rows, columns;
    assert_ok(rogsure_report_matrix(report, "weights", &values, &rows, &columns));
    assert_true(rows == 2 && columns == 3);
    assert_memory_equal(values, weights, sizeof weights);
    rogsure_report_free(report);
}

static void an_entry_of_another_kind_is_refused(void **state)
{
    RGS_CONTEXT(context, NULL);
    assert_ok(fill(&context));
    const double *values;
    double number;
    int64_t rows, columns;
    assert_null(rogsure_report_text(context.report, "rank"));
    assert_refused(rogsure_report_number(context.report, "weights", &number),
                   ROGSURE_ERROR_ARGUMENT, "no single number named 'weights'");
    assert_refused(rogsure_report_matrix(context.report, "solver", &values, &rows, &columns),
                   ROGSURE_ERROR_ARGUMENT, "no numbers named 'solver'");
}

static void one_step_that_fails_to_converge_marks_the_whole_call(void **state)
{
    RGS_CONTEXT(context, NULL);
    for (int step = 0; step < 3; step++) {
        assert_ok(rgs_report_convergence(&context, "the solver", step != 1));
        double converged;
        assert_ok(rogsure_report_number(context.report, "converged", &converged));
        assert_near(converged, step == 0, 0);
    }
    assert_non_null(strstr(rogsure_report_warning(context.report, 0), "the solver did not"));
}

static void append_line(void *user, const char *line)
{
    const size_t used = strlen(user);
    (void)snprintf((char *)user + used, LOG_SIZE - used, "%s|", line);
}

static void the_log_sees_entries_unless_muted(void **state)
{
    char lines[LOG_SIZE] = "";
    rogsure_config *config = make_config(" ");
    assert_ok(rogsure_config_on_log(config, append_line, lines));
    RGS_CONTEXT(context, config);
    context.muted = true;
    assert_ok(fill(&context));
    assert_null(context.report);
    context.muted = false;
    assert_ok(fill(&context));
    assert_string_equal(lines, "rank: 3|solver: admm|warning: 2 samples are isolated|rank: 4|");
    rogsure_config_free(config);
}

static rogsure_status fill_a_new_report(void *unused)
{
    RGS_CONTEXT(context, NULL);
    return fill(&context);
}

static void failed_allocations_are_reported(void **state)
{
    fail_each_allocation(fill_a_new_report, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_keep_their_order_and_their_latest_value),
        cmocka_unit_test(an_entry_of_another_kind_is_refused),
        cmocka_unit_test(one_step_that_fails_to_converge_marks_the_whole_call),
        cmocka_unit_test(the_log_sees_entries_unless_muted),
        cmocka_unit_test(failed_allocations_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
