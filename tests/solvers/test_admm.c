#include "support/check.h"

#include "core/report.h"
#include "solvers/admm.h"
#include "solvers/proximal.h"
#include "support/errors.h"

typedef struct solution {
    rgs_arena memory;
    rogsure_sparse w[2];
    rgs_matrix errors[2];
    double steps, objective, converged;
} solution;

static const rgs_admm_settings rogsure = {.rho = 0.1};

static rogsure_status solve(const dataset *set, rgs_admm_settings settings, const char *options,
                            solution *s)
{
    rogsure_config *config = *options ? make_config("%s", options) : NULL;
    RGS_CONTEXT(context, config);
    *s = (solution){0};
    const rogsure_status status =
        rgs_admm(&context, set->view, set->views, settings, &s->memory, s->w, s->errors);
    rogsure_config_free(config);
    if (status != ROGSURE_OK) {
        rgs_arena_free(&s->memory);
        return status;
    }
    RGS_TRY(rogsure_report_number(context.report, "admm_iterations", &s->steps));
    RGS_TRY(rogsure_report_number(context.report, "admm_objective", &s->objective));
    return rogsure_report_number(context.report, "converged", &s->converged);
}

static void entries_shrink_before_groups(void **state)
{
    for (int isa = RGS_ISA_BASELINE; isa <= (int)rgs_isa_supported(); isa++) {
        double groups[3][2] = {{3, 1}, {-4, -1}, {0.2, 0}}, scratch[2];
        RGS_DISPATCH(isa, rgs_shrink_groups)(groups[0], 3, 2, 2, 0.5, 1, scratch);
        assert_near(groups[0][0], 1.918762, 1e-6);
        assert_near(groups[1][0], -2.686267, 1e-6);
        assert_true(groups[2][0] == 0 && groups[0][1] == 0 && groups[1][1] == 0);
    }
}

/* The reference values use exact spectral norms; estimated ones move them a little. */
static void follows_the_reference_run(void **state)
{
    dataset *set = dataset_gross_fixture();
    solution s;
    assert_ok(solve(set, rogsure, "admm_iterations=10", &s));
    assert_near(s.objective, 291.2045, 0.1);
    assert_true(s.steps == 10 && s.converged == 0);
    rgs_arena_free(&s.memory);

    assert_ok(solve(set, rogsure, "", &s));
    assert_near(s.objective, 286.9883, 0.1);
    assert_near(s.steps, 67, 3);
    assert_true(s.converged == 1);
    for (int64_t t = 0; t < set->views; t++) {
        const rgs_matrix *x = &set->view[t];
        for (int64_t i = 0; i < x->rows * x->columns; i++)
            s.errors[t].values[i] = x->values[i] - s.errors[t].values[i];
        assert_at_most(relative_error(&s.errors[t], &set->clean[t]), 2e-6);
    }
    rgs_arena_free(&s.memory);
    dataset_free(set);
}

static void jssc_keeps_independent_subspaces_apart(void **state)
{
    dataset *set = dataset_union((union_shape){3, 3, 30, {30, 20}, .seed = 1});
    solution s;
    assert_ok(solve(set, (rgs_admm_settings){.error_free = true}, "", &s));
    for (int64_t t = 0; t < set->views; t++) {
        const rogsure_sparse *w = &s.w[t];
        double mass[2] = {0, 0};
        for (int64_t j = 0; j < w->rows; j++) {
            assert_true(rgs_row(&s.errors[t], j)[0] == 0);
            for (int64_t at = w->offsets[j]; at < w->offsets[j + 1]; at++) {
                assert_int_not_equal(w->indices[at], j);
                mass[set->truth[w->indices[at]] == set->truth[j]] += fabs(w->values[at]);
            }
        }
        assert_at_most(mass[0] / mass[1], 1e-3);
    }
    rgs_arena_free(&s.memory);
    dataset_free(set);
}

static void threads_do_not_matter(void **state)
{
    dataset *set = dataset_gross(30, 0.05, 1, 1);
    solution one, three;
    assert_ok(solve(set, rogsure, "admm_iterations=8 threads=1", &one));
    assert_ok(solve(set, rogsure, "admm_iterations=8 threads=3", &three));
    assert_true(one.objective == three.objective);
    rgs_arena_free(&one.memory);
    rgs_arena_free(&three.memory);
    dataset_free(set);
}

static void refuses_collapse_and_excess(void **state)
{
    dataset *set = dataset_gross_fixture();
    solution s;
    assert_refused(solve(set, rogsure, "lambda=0.05 admm_mu=1", &s), ROGSURE_ERROR_NUMERICAL,
                   "collapsed");
    assert_refused(solve(set, rogsure, "memory_limit=1e5", &s), ROGSURE_ERROR_TOO_LARGE,
                   "the ADMM needs");
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_shrink_before_groups),
        cmocka_unit_test(follows_the_reference_run),
        cmocka_unit_test(jssc_keeps_independent_subspaces_apart),
        cmocka_unit_test(threads_do_not_matter),
        cmocka_unit_test(refuses_collapse_and_excess),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
