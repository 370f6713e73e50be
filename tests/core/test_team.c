#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "core/numbers.h"
#include "core/team.h"
#include "support/check.h"

enum { ITEMS = 1000, BLOCK = 7, THREADS = 4 };

static rogsure_status count_visits(void *job, int64_t first, int64_t end, int worker)
{
    if (first % BLOCK != 0 || end != RGS_MIN(first + BLOCK, ITEMS) || worker >= THREADS)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "an unexpected block or worker");
    for (int64_t i = first; i < end; i++)
        ((int *)job)[i]++;
    return ROGSURE_OK;
}

static void each_item_is_visited_once_in_the_same_blocks(void **state)
{
    enum { LOOPS = 200 };
    for (int threads = 1; threads <= THREADS; threads++) {
        rogsure_config *config = make_config("threads=%d", threads);
        RGS_CONTEXT(context, config);
        int visits[ITEMS] = {0};
        assert_ok(rgs_parallel(&context, NULL, 0, BLOCK, count_visits, visits));
        for (int loop = 0; loop < LOOPS; loop++)
            assert_ok(rgs_parallel(&context, NULL, ITEMS, BLOCK, count_visits, visits));
        for (int i = 0; i < ITEMS; i++)
            assert_int_equal(visits[i], LOOPS);
        rogsure_config_free(config);
    }
}

/* The caller waits in its block, so that the failure has to come from another thread. */
static rogsure_status fail_on_a_worker(void *job, int64_t first, int64_t end, int worker)
{
    atomic_bool *failed = job;
    while (worker == 0 && !*failed)
        sched_yield();
    *failed = true;
    return worker == 0 ? ROGSURE_OK : RGS_FAIL(ROGSURE_ERROR_DATA, "met by a worker");
}

static void a_workers_error_reaches_the_caller_and_the_team_goes_on(void **state)
{
    rogsure_config *config = make_config("threads=%d", THREADS);
    RGS_CONTEXT(context, config);
    atomic_bool failed = false;
    assert_refused(rgs_parallel(&context, NULL, ITEMS, 1, fail_on_a_worker, &failed),
                   ROGSURE_ERROR_DATA, "met by a worker");
    int visits[ITEMS] = {0};
    assert_ok(rgs_parallel(&context, NULL, ITEMS, BLOCK, count_visits, visits));
    assert_int_equal(visits[ITEMS - 1], 1);
    rogsure_config_free(config);
}

typedef struct observer {
    pthread_t caller;
    atomic_int polls, strays, worker_blocks;
    double fraction;
} observer;

static void see_progress(void *user, const char *stage, double fraction)
{
    observer *seen = user;
    seen->strays += !pthread_equal(pthread_self(), seen->caller) || strcmp(stage, "scan") != 0 ||
                    fraction < seen->fraction || fraction > 1;
    seen->fraction = fraction;
}

static int32_t cancel_at_third_poll(void *user)
{
    observer *seen = user;
    seen->strays += !pthread_equal(pthread_self(), seen->caller);
    return ++seen->polls == 3;
}

/* The caller waits for a worker to finish a block, so that both kinds of thread take part. */
static rogsure_status take_turns(void *job, int64_t first, int64_t end, int worker)
{
    observer *seen = job;
    seen->worker_blocks += worker != 0;
    while (worker == 0 && seen->worker_blocks < THREADS)
        sched_yield();
    return ROGSURE_OK;
}

static void callbacks_run_on_the_callers_thread_and_cancel_an_endless_loop(void **state)
{
    observer seen = {.caller = pthread_self()};
    rogsure_config *config = make_config("threads=%d", THREADS);
    assert_ok(rogsure_config_on_progress(config, see_progress, &seen));
    assert_ok(rogsure_config_on_cancel(config, cancel_at_third_poll, &seen));
    RGS_CONTEXT(context, config);
    assert_refused(rgs_parallel(&context, "scan", INT64_MAX / 2, 1, take_turns, &seen),
                   ROGSURE_ERROR_CANCELLED, "cancelled");
    assert_int_equal(seen.polls, 3);
    assert_int_equal(seen.strays, 0);
    assert_true(seen.fraction > 0);
    rogsure_config_free(config);
}

static rogsure_status run_a_loop(void *config)
{
    RGS_CONTEXT(context, config);
    int visits[ITEMS] = {0};
    return rgs_parallel(&context, NULL, ITEMS, BLOCK, count_visits, visits);
}

static void failed_allocations_are_reported(void **state)
{
    rogsure_config *config = make_config("threads=2");
    fail_each_allocation(run_a_loop, config);
    rogsure_config_free(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_item_is_visited_once_in_the_same_blocks),
        cmocka_unit_test(a_workers_error_reaches_the_caller_and_the_team_goes_on),
        cmocka_unit_test(callbacks_run_on_the_callers_thread_and_cancel_an_endless_loop),
        cmocka_unit_test(failed_allocations_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
