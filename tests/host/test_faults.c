/* Each step of each public call fails in turn. */
#include <stdio.h>

#include "core/numbers.h"
#include "host/host.h"

static bool is_right_failure(const fixture *f, fault kind, rogsure_status status)
{
    const char *message = fixture_message(f);
    if (kind == FAULT_CANCEL)
        return status == ROGSURE_ERROR_CANCELLED && strstr(message, "cancelled");
    if (kind == FAULT_NULL)
        return status == ROGSURE_ERROR_ARGUMENT && strstr(message, "NULL");
    /* A file that cannot be opened is named, whatever the reason. */
    return (status == ROGSURE_ERROR_MEMORY || status == ROGSURE_ERROR_IO) &&
           strstr(message, "memory");
}

static bool changes_a_handle(const fixture *f)
{
    return memchr(f->changed, true, sizeof f->changed) != NULL;
}

/* Returns false if the call has fewer steps. That last attempt also shows that the shared handles
 * have survived all failures before it. */
static bool fail_step(fixture *f, fault kind, int64_t step)
{
    const int64_t held = resources_held(0);
    attempt *a = attempt_prepare(f);
    fault_arm(kind, step);
    rogsure_status status = attempt_call(a, f->is.call);
    const bool struck = fault_disarm(kind);
    const bool must_fail = struck && kind != FAULT_THREAD; /* fewer threads do the same work */
    if (must_fail) {
        expect(is_right_failure(f, kind, status), f, rogsure_status_text(status), step);
        expect(attempt_is_empty(a), f, "an output was left set", step);
        if (changes_a_handle(f))
            status = attempt_call(a, f->is.call);
    }
    if (!must_fail || changes_a_handle(f))
        expect(status == ROGSURE_OK && attempt_digest(a) == f->expected, f, "the result changed",
               step);
    attempt_close(a);
    expect(resources_held(0) == held, f, "something leaked", step);
    return struck;
}

/* One thread fails every step, but only one in STRIDE of the later ones under a sanitizer, which is
 * slow. Teams take the same steps, so they fail just enough to show how a team is wound up. */
static int64_t next_step(fault kind, int threads, int64_t step)
{
    if (threads > 1 && kind != FAULT_THREAD)
        return 3 * step - 1;
    return step + 1 + (step >= 32) * (STRIDE - 1);
}

static void fail_steps(fault kind, int threads, const char *steps)
{
    const int64_t held = resources_held(0);
    int64_t failures = 0, cases = 0;
    host_case is;
    for (int64_t i = 0; case_at(i, &is); i++) {
        fixture *f = fixture_open(is, 1, threads);
        f->dawdles = kind == FAULT_WORKER_ALLOCATION;
        int64_t step = 1;
        for (; fail_step(f, kind, step); step = next_step(kind, threads, step))
            failures++;
        if (kind == FAULT_CANCEL && call_takes_options(is.call) && is.call != CALL_predictor_create)
            expect(step > 1, f, "it never polled", 0);
        cases += step > 1;
        fixture_close(f);
    }
    print_message("%" PRId64 " %s, in %" PRId64 " cases\n", failures, steps, cases);
    assert_true(failures > 0);
    assert_int_equal(resources_held(0), held);
}

static void each_allocation_may_fail(void **state)
{
    fail_steps(FAULT_ALLOCATION, 1, "failed allocations");
}

static void allocations_may_fail_in_a_team(void **state)
{
    fail_steps(FAULT_ALLOCATION, 2, "failed allocations with a team");
    fail_steps(FAULT_WORKER_ALLOCATION, 2, "failed allocations on workers");
}

static void each_thread_may_fail_to_start(void **state)
{
    fail_steps(FAULT_THREAD, 3, "failed threads");
}

static void each_poll_may_cancel(void **state)
{
    fail_steps(FAULT_CANCEL, 1, "cancellations");
    fail_steps(FAULT_CANCEL, 2, "cancellations of a team");
}

static void each_required_pointer_may_be_null(void **state)
{
    fail_steps(FAULT_NULL, 1, "NULL arguments");
}

/* These return no status, and neither allocate nor call back. */
static const char *const getters[] = {"abi_version",
                                      "version",
                                      "status_text",
                                      "usable_cores",
                                      "usable_memory",
                                      "last_error",
                                      "option_count",
                                      "option_describe",
                                      "report_name",
                                      "report_text",
                                      "report_warning",
                                      "scenario_name",
                                      "scenario_text",
                                      "signal_last_error",
                                      "signal_option_count",
                                      "signal_option_describe",
#define FREE(type) #type "_free",
                                      HANDLES(FREE) "sparse_free"};

static bool is_listed(const char *name, const char *const *list, int64_t length)
{
    while (length > 0 && strcmp(list[length - 1], name) != 0)
        length--;
    return length > 0;
}

static void every_exported_function_is_covered(void **state)
{
    int64_t exported = 0;
    for (char *const *script = *state; *script; script++) {
        FILE *file = fopen(*script, "r");
        assert_non_null(file);
        for (char name[100]; fscanf(file, "%99s", name) == 1;) {
            if (strncmp(name, "rogsure_", strlen("rogsure_")) != 0)
                continue;
            name[strcspn(name, ";")] = 0;
            if (!is_listed(name, call_names, CALL_COUNT) &&
                !is_listed(name + strlen("rogsure_"), getters, RGS_LENGTH(getters)))
                fail_msg("%s needs a row in calls.def", name);
            exported++;
        }
        assert_int_equal(fclose(file), 0);
    }
    print_message("%" PRId64 " exported functions, %d of them in the table\n", exported,
                  CALL_COUNT);
    assert_int_equal(exported, CALL_COUNT + RGS_LENGTH(getters));
}

/* The arguments are the libraries' version scripts. */
int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_exported_function_is_covered, arguments + 1),
        cmocka_unit_test(each_required_pointer_may_be_null),
        cmocka_unit_test(each_thread_may_fail_to_start),
        cmocka_unit_test(each_poll_may_cancel),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(allocations_may_fail_in_a_team),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
