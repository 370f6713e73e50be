#include "support/check.h"

#include "core/numbers.h"
#include "support/errors.h"

typedef struct outcome {
    dataset *set;
    rogsure_model *model;
    rogsure_recovery *recovery;
    double accuracy;
} outcome;

static outcome fit(dataset *set, const char *options)
{
    outcome o = {.set = set};
    rogsure_config *config = make_config("clusters=%d %s", (int)set->classes, options);
    assert_ok(rogsure_fit(set->data, config, &o.model));
    assert_ok(model_accuracy(o.model, set, &o.accuracy));
    rogsure_config_free(config);
    return o;
}

static outcome fit_and_recover(dataset *set, const char *options)
{
    outcome o = fit(set, options);
    assert_ok(rogsure_recover(o.model, set->data, NULL, &o.recovery));
    return o;
}

/* Frees everything, the set too, and returns the accuracy. */
static double finish(outcome o)
{
    rogsure_recovery_free(o.recovery);
    rogsure_model_free(o.model);
    dataset_free(o.set);
    return o.accuracy;
}

static double error_in_l(const outcome *o)
{
    double error;
    assert_ok(recovery_error(o->recovery, o->set, &error));
    return error;
}

static const double *entry(const outcome *o, const char *name, int64_t size)
{
    const rogsure_report *report;
    const double *values;
    int64_t rows, columns;
    assert_ok(rogsure_recovery_report(o->recovery, &report));
    assert_ok(rogsure_report_matrix(report, name, &values, &rows, &columns));
    assert_int_equal(rows * columns, size);
    return values;
}

/* Checks X = L + E, with E missing exactly where X is, and returns L. */
static rgs_matrix checked_parts(const outcome *o, int64_t view)
{
    const rgs_matrix *x = &o->set->view[view];
    const int64_t size = x->rows * x->columns;
    const rgs_matrix l = rgs_matrix_alloc(&o->set->memory, x->rows, x->columns);
    double *e = RGS_ALLOC(&o->set->memory, double, size);
    assert_ok(rogsure_recovery_clean(o->recovery, view, l.values, size));
    assert_ok(rogsure_recovery_errors(o->recovery, view, e, size));
    for (int64_t i = 0; i < size; i++)
        if (isnan(x->values[i]))
            assert_true(isnan(e[i]));
        else
            assert_near(l.values[i] + e[i], x->values[i], 1e-12);
    return l;
}

static void recovers_a_large_union(void **state)
{
    const outcome o = fit_and_recover(dataset_gross(300, 0.05, 1, 1), "");
    assert_at_most(error_in_l(&o), 1e-4);
    for (int64_t t = 0; t < 2; t++) {
        checked_parts(&o, t);
        assert_near(entry(&o, "error_shares", 2)[t], 0.05, 0.003);
    }
    for (int i = 0; i < 14; i++)
        assert_true(entry(&o, "ranks", 14)[i] == 5);
    assert_true(*entry(&o, "converged", 1) == 1);
    assert_true(finish(o) == 1);
}

static void survives_many_and_large_errors(void **state)
{
    for (uint64_t seed = 1; seed <= 5; seed++) {
        const outcome both[] = {fit_and_recover(dataset_gross(50, 0.20, 2, seed), ""),
                                fit_and_recover(dataset_gross(50, 0.10, 5, seed), "")};
        for (int i = 0; i < 2; i++) {
            assert_at_most(error_in_l(&both[i]), 1e-4);
            assert_at_least(finish(both[i]), 0.98);
        }
    }
}

static void finds_rare_and_small_errors(void **state)
{
    const double shares[] = {0.001, 0.01, 0.03}, sizes[] = {0.5, 2, 10};
    for (int run = 0; run < 36; run++) {
        const double noise = run / 9 % 2 ? 0.03 : 0;
        const union_shape shape = {
            4, 3, 60, {40, run < 18 ? 0 : 30}, noise, shares[run % 3], sizes[run / 3 % 3], 1 + run};
        const outcome o = fit_and_recover(dataset_union(shape), "");
        assert_at_most(error_in_l(&o), 1e-4 + 1.2 * noise);
        assert_at_least(finish(o), noise > 0 ? 0.99 : 1);
    }
}

/* Each cluster is larger than the core that shapes its subspace. */
static void recovers_beyond_the_core(void **state)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        const outcome o =
            fit_and_recover(dataset_union((union_shape){2, 2, 2500, {30}, 0, 0.02, 2, seed}), "");
        assert_at_most(error_in_l(&o), 1e-4);
        assert_true(finish(o) == 1);
    }
}

static void leaves_clean_real_sets_alone(void **state)
{
    const char *names[] = {"3sources", "hopkins_cars10", "msrc_v1", "sensit300"};
    for (int64_t s = 0; s < RGS_LENGTH(names); s++) {
        const outcome o = fit_and_recover(real_set_or_skip(names[s], 1), "");
        for (int64_t t = 0; t < o.set->views; t++)
            assert_true(entry(&o, "error_shares", o.set->views)[t] == 0);
        finish(o);
    }
}

static void the_paper_preset_gives_its_own_errors(void **state)
{
    const outcome o = fit_and_recover(dataset_gross_fixture(), "preset=paper");
    const rogsure_report *report;
    assert_ok(rogsure_recovery_report(o.recovery, &report));
    assert_string_equal(rogsure_report_text(report, "errors_from"), "admm");
    checked_parts(&o, 0);
    assert_at_most(error_in_l(&o), 1e-4);
    assert_true(finish(o) == 1);
}

static void completes_missing_entries(void **state)
{
    dataset *set = dataset_gross(50, 0.05, 2, 1);
    const rgs_matrix *x = &set->view[0];
    for (int64_t i = 0; i < x->rows * x->columns; i++)
        if (i < x->columns || i % 11 == 0)
            x->values[i] = NAN;
    for (int64_t j = 0; j < set->view[1].columns; j++)
        set->view[1].values[j] = NAN;
    const outcome o = fit_and_recover(set, "");
    const rgs_matrix l = checked_parts(&o, 0);
    for (int64_t i = 0; i < x->rows * x->columns; i++)
        if (i < x->columns)
            assert_true(isnan(l.values[i]));
        else
            assert_near(l.values[i], set->clean[0].values[i], 1e-5);
    finish(o);
}

static int32_t cancel_now(void *user)
{
    return 1;
}

static void refuses_bad_arguments(void **state)
{
    const outcome o = fit_and_recover(dataset_gross(10, 0, 0, 1), "");
    dataset *fewer = dataset_rows(o.set, NULL, 69), *narrow = dataset_create(70, 7);
    dataset_add_view(narrow, 100);
    dataset_add_view(narrow, 59);
    rogsure_recovery *none = o.recovery;
    const rogsure_status argument = ROGSURE_ERROR_ARGUMENT;
    assert_refused(rogsure_recover(NULL, o.set->data, NULL, &none), argument, "model is NULL");
    assert_null(none);
    assert_refused(rogsure_recover(o.model, fewer->data, NULL, &none), argument, "69 samples");
    assert_refused(rogsure_recover(o.model, narrow->data, NULL, &none), argument, "view 1 has 59");
    double one;
    assert_refused(rogsure_recovery_clean(o.recovery, 2, &one, 1), argument, "no view 2");
    assert_refused(rogsure_recovery_errors(o.recovery, 0, &one, 1), argument, "length 7000");

    rogsure_config *config = make_config("threads=2");
    assert_ok(rogsure_config_on_cancel(config, cancel_now, NULL));
    assert_refused(rogsure_recover(o.model, o.set->data, config, &none), ROGSURE_ERROR_CANCELLED,
                   "cancelled");
    rgs_row(&o.set->view[1], 4)[2] = INFINITY;
    assert_refused(rogsure_recover(o.model, o.set->data, NULL, &none), ROGSURE_ERROR_DATA,
                   "view 1");
    rogsure_config_free(config);
    dataset_free(fewer);
    dataset_free(narrow);
    finish(o);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recovers_a_large_union),
        cmocka_unit_test(survives_many_and_large_errors),
        cmocka_unit_test(finds_rare_and_small_errors),
        cmocka_unit_test(recovers_beyond_the_core),
        cmocka_unit_test(leaves_clean_real_sets_alone),
        cmocka_unit_test(the_paper_preset_gives_its_own_errors),
        cmocka_unit_test(completes_missing_entries),
        cmocka_unit_test(refuses_bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
