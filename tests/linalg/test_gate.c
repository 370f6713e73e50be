/* Many callers, and forks. tests/other_blas.sh runs this on each library that provides BLAS. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/numbers.h"
#include "linalg/blas.h"
#include "linalg/gate.h"
#include "linalg/lapack.h"
#include "support/fitting.h"

/* More threads than OpenBLAS has buffers, and an order at which every BLAS would start threads. */
enum { CROWD = 300, ORDER = 130 };

static pthread_t threads[CROWD];
static _Atomic int started, wrong;
static _Atomic bool stop;

static void start(int count, void *(*run)(void *))
{
    started = wrong = 0;
    stop = false;
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run, NULL), 0);
    while (started < count)
        usleep(1000);
}

static void finish(int count)
{
    stop = true;
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_int_equal(wrong, 0);
}

/* Each caller multiplies its own `value`, so that it notices another's numbers in its result. */
static bool computes_rightly(double value)
{
    double a[ORDER * ORDER], c[ORDER * ORDER];
    for (int i = 0; i < ORDER * ORDER; i++)
        a[i] = value;
    rgs_dgemm(RGS_NT, ORDER, ORDER, ORDER, 1, a, ORDER, a, ORDER, 0, c, ORDER);
    bool right = true;
    for (int i = 0; i < ORDER * ORDER; i++)
        right &= c[i] == value * value * ORDER;
    for (int i = 0; i < ORDER * ORDER; i += ORDER + 1)
        c[i] *= 4;
    return right && rgs_cholesky(ORDER, c) && fabs(c[0] - 2 * value * sqrt(ORDER)) < 1e-9;
}

static _Atomic int created;

/* Counts the threads of every library in the process. The sanitizer needs this name for itself. */
#ifndef __SANITIZE_ADDRESS__
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument)
{
    created++;
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    return create(thread, attributes, run, argument);
}
#endif

static rgs_thread_settings own_settings(void)
{
    RGS_BLAS_TURN();
    return rgs_host;
}

static void the_blas_starts_no_threads_and_keeps_the_hosts_settings(void **state)
{
    const int threads_before = created;
    const rgs_thread_settings before = own_settings();
    assert_true(computes_rightly(3));
    const rgs_thread_settings after = own_settings();
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(created, threads_before);
}

static void *compute_until_stopped(void *unused)
{
    const int own = ++started;
    while (!stop)
        wrong += !computes_rightly(own);
    return NULL;
}

static _Atomic int inside;

static void *stay_until_stopped(void *unused)
{
    started++;
    RGS_BLAS_TURN();
    inside++;
    while (!stop)
        usleep(1000);
    return NULL;
}

static void only_as_many_enter_as_the_blas_can_serve(void **state)
{
    const int places = RGS_MIN(rgs_blas_capacity(), CROWD);
    start(CROWD, stay_until_stopped);
    while (inside < places)
        usleep(1000);
    const int together = inside;
    finish(CROWD);
    assert_int_equal(together, places);
    assert_int_equal(inside, CROWD);
}

static void a_crowd_computes_at_once(void **state)
{
    start(CROWD, compute_until_stopped);
    finish(CROWD);
}

/* Short calls give two callers the most chances to be handed the same buffer. */
static void *multiply_small_matrices(void *unused)
{
    enum { SIDE = 8 };
    const double own = ++started;
    double a[SIDE * SIDE], c[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        a[i] = own;
    while (!stop) {
        rgs_dgemm(RGS_NT, SIDE, SIDE, SIDE, 1, a, SIDE, a, SIDE, 0, c, SIDE);
        wrong += c[0] != own * own * SIDE;
    }
    return NULL;
}

static void callers_do_not_disturb_each_other(void **state)
{
    start(4, multiply_small_matrices);
    usleep(500000);
    finish(4);
}

static pid_t fork_with_alarm(void)
{
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        alarm(60); /* ends a deadlock */
    return child;
}

static bool succeeds(pid_t child)
{
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void children_compute_while_their_parent_does(void **state)
{
    start(3, compute_until_stopped);
    for (int i = 0; i < 20 && !wrong; i++) {
        const pid_t child = fork_with_alarm();
        if (child == 0)
            _exit(!computes_rightly(5));
        wrong += !succeeds(child);
    }
    finish(3);
}

static void a_child_fits_a_mixture_as_its_parent_did(void **state)
{
    dataset *set = dataset_union((union_shape){2, 3, 150, {ORDER}, .noise = 0.1});
    const char *options = "method=gmm restarts=1 threads=1";
    rogsure_model *model = fit_set(set, options);
    const pid_t child = fork_with_alarm();
    if (child == 0)
        _exit(agreement(labels_of(model), labels_of(fit_set(set, options)), set->samples) != 1);
    assert_true(succeeds(child));
    rogsure_model_free(model);
    dataset_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_blas_starts_no_threads_and_keeps_the_hosts_settings),
        cmocka_unit_test(only_as_many_enter_as_the_blas_can_serve),
        cmocka_unit_test(a_crowd_computes_at_once),
        cmocka_unit_test(callers_do_not_disturb_each_other),
        cmocka_unit_test(children_compute_while_their_parent_does),
        cmocka_unit_test(a_child_fits_a_mixture_as_its_parent_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
