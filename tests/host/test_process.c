/* What a host may do around a call: run threads, fork, and set a locale. tests/races.sh runs this
 * under ThreadSanitizer. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/numbers.h"
#include "host/host.h"
#include "linalg/gate.h"

enum { CALLERS = 2, TEAM = 3, SCALE = 4 }; /* at this scale many loops have several blocks */

typedef struct caller {
    pthread_t thread;
    fixture *fixture;
    int number;
    bool right;
} caller;

static void run_together(void *(*run)(void *), caller *callers, int count)
{
    for (int i = 0; i < count; i++) {
        callers[i].number = i;
        assert_int_equal(pthread_create(&callers[i].thread, NULL, run, &callers[i]), 0);
    }
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_join(callers[i].thread, NULL), 0);
}

static void *repeat(void *argument)
{
    caller *self = argument;
    self->right = fixture_repeats(self->fixture);
    return NULL;
}

/* The expected result is that of one thread, and later attempts have a team. */
static fixture *open_for_teams(host_case is)
{
    fixture *f = fixture_open(is, SCALE, 1);
    f->threads = TEAM;
    f->dawdles = true;
    return f;
}

static void threads_share_the_arguments_of_every_call(void **state)
{
    host_case is;
    for (int64_t i = 0; case_at(i, &is); i++) {
        fixture *f = open_for_teams(is);
        caller callers[CALLERS];
        for (int t = 0; t < CALLERS; t++)
            callers[t] = (caller){.fixture = f};
        run_together(repeat, callers, CALLERS);
        for (int t = 0; t < CALLERS; t++)
            expect(callers[t].right, f, "the result changed", t);
        fixture_close(f);
    }
}

static void different_calls_run_at_once(void **state)
{
    const host_case mixed[] = {{CALL_fit, PLANES, "", NULL},
                               {CALL_fit, PLANES, "method=gmm", NULL},
                               {CALL_fit, PLANES, "method=robust-ssc", NULL},
                               {CALL_m2cc_fit, PLANES, "", NULL},
                               {CALL_events_fit, PLANES, "", NULL},
                               {CALL_audio_features, NOISE, "", NULL},
                               {CALL_series_features, PLANES, "", NULL}};
    caller callers[RGS_LENGTH(mixed)];
    for (int t = 0; t < RGS_LENGTH(mixed); t++)
        callers[t] = (caller){.fixture = open_for_teams(mixed[t])};
    run_together(repeat, callers, RGS_LENGTH(mixed));
    for (int t = 0; t < RGS_LENGTH(mixed); t++) {
        expect(callers[t].right, callers[t].fixture, "the result changed", t);
        fixture_close(callers[t].fixture);
    }
}

static pthread_barrier_t meeting;

static void *fail_in_both_libraries(void *argument)
{
    caller *self = argument;
    self->right = !*rogsure_last_error() && !*rogsure_signal_last_error();
    char rows[16], rate[16];
    (void)snprintf(rows, sizeof rows, "-%d", 100 + self->number);
    (void)snprintf(rate, sizeof rate, "-%d", 200 + self->number);
    rogsure_data *data;
    rogsure_audio *audio;
    self->right &= rogsure_data_create(-100 - self->number, &data) != ROGSURE_OK;
    self->right &= rogsure_audio_create(-200 - self->number, NULL, &audio) != ROGSURE_OK;
    pthread_barrier_wait(&meeting);
    self->right &= strstr(rogsure_last_error(), rows) && strstr(rogsure_signal_last_error(), rate);
    return NULL;
}

static void each_thread_has_its_own_messages(void **state)
{
    caller callers[CALLERS];
    pthread_barrier_init(&meeting, NULL, CALLERS);
    run_together(fail_in_both_libraries, callers, CALLERS);
    pthread_barrier_destroy(&meeting);
    for (int t = 0; t < CALLERS; t++)
        assert_true(callers[t].right);
}

static bool child_repeats(fixture *f)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(120); /* ends a deadlock */
        _exit(!fixture_repeats(f));
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void a_child_fits_after_its_parent_used_threads(void **state)
{
    fixture *f = open_for_teams((host_case){CALL_fit, MANY, "", NULL});
    assert_true(fixture_repeats(f));
    assert_true(child_repeats(f));
    assert_true(fixture_repeats(f));
    fixture_close(f);
}

/* Holds the fit, with its team alive, from one meeting to the next. */
static void wait_for_the_fork(void *user, const char *line)
{
    attempt *a = user;
    assert_ok(rogsure_config_on_log(a->options, NULL, NULL));
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
}

static void *fit_across_a_fork(void *argument)
{
    caller *self = argument;
    attempt *a = attempt_prepare(self->fixture), *plain = attempt_make(self->fixture, CALL_fit);
    assert_ok(rogsure_config_on_log(a->options, wait_for_the_fork, a));
    plain->log = 0;
    self->right =
        attempt_call(a, CALL_fit) == ROGSURE_OK && attempt_digest(a) == attempt_digest(plain);
    attempt_close(plain);
    attempt_close(a);
    return NULL;
}

static void a_child_fits_while_its_parent_is_in_a_fit(void **state)
{
    caller other = {.fixture = open_for_teams((host_case){CALL_fit, MANY, "", NULL})};
    pthread_barrier_init(&meeting, NULL, 2);
    assert_int_equal(pthread_create(&other.thread, NULL, fit_across_a_fork, &other), 0);
    pthread_barrier_wait(&meeting);
    other.fixture->threads = 1; /* ThreadSanitizer lets no child of several threads start one */
    const bool child_is_right = child_repeats(other.fixture);
    pthread_barrier_wait(&meeting);
    assert_int_equal(pthread_join(other.thread, NULL), 0);
    pthread_barrier_destroy(&meeting);
    assert_true(child_is_right && other.right);
    fixture_close(other.fixture);
}

static void *stay_in_the_blas(void *unused)
{
    RGS_BLAS_TURN();
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    return NULL;
}

static void a_fork_does_not_wait_for_ever_at_a_full_blas(void **state)
{
    fixture *f = fixture_open((host_case){CALL_fit, PLANES, "method=gmm", NULL}, 1, 1);
    pthread_t threads[100];
    const int count = RGS_MIN(rgs_blas_capacity(), (int)RGS_LENGTH(threads));
    pthread_barrier_init(&meeting, NULL, (unsigned)count + 1);
    for (int t = 0; t < count; t++)
        assert_int_equal(pthread_create(&threads[t], NULL, stay_in_the_blas, NULL), 0);
    pthread_barrier_wait(&meeting);
    const bool child_is_right = child_repeats(f);
    pthread_barrier_wait(&meeting);
    for (int t = 0; t < count; t++)
        assert_int_equal(pthread_join(threads[t], NULL), 0);
    pthread_barrier_destroy(&meeting);
    assert_true(child_is_right && fixture_repeats(f));
    fixture_close(f);
}

static void use_commas(void)
{
    if (!setlocale(LC_ALL, "de_DE.UTF-8"))
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
}

static int use_points(void **state)
{
    return !setlocale(LC_ALL, "C");
}

/* A digest covers the log's lines, the report's texts and the saved bytes. */
static void no_result_depends_on_the_locale(void **state)
{
    host_case is;
    for (int64_t i = 0; case_at(i, &is); i++) {
        use_commas();
        fixture *f = fixture_open(is, 1, 1);
        assert_string_equal(localeconv()->decimal_point, ",");
        use_points(state);
        expect(fixture_repeats(f), f, "the result changed", 0);
        fixture_close(f);
    }
}

static void messages_have_decimal_points(void **state)
{
    use_commas();
    fixture *f = fixture_open((host_case){CALL_m2cc_fit, NOISE, "m2cc_rank=3", NULL}, 1, 1);
    attempt *a = attempt_make(f, CALL_m2cc_fit);
    const char *warning = rogsure_report_warning(a->report, 0);
    assert_non_null(warning = strstr(warning, "low by about "));
    assert_int_equal(warning[strlen("low by about 0")], '.');
    assert_refused(rogsure_config_set_double(a->options, "rho", -0.5), ROGSURE_ERROR_OPTION,
                   "-0.5");
    assert_ok(rogsure_signal_config_set(a->signal_options, "low_frequency", "5000.5"));
    assert_int_not_equal(rogsure_audio_create(8000, a->signal_options, &a->audio), ROGSURE_OK);
    assert_non_null(strstr(rogsure_signal_last_error(), "5000.5"));
    attempt_close(a);
    fixture_close(f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_the_arguments_of_every_call),
        cmocka_unit_test(different_calls_run_at_once),
        cmocka_unit_test(each_thread_has_its_own_messages),
        cmocka_unit_test(a_child_fits_after_its_parent_used_threads),
        cmocka_unit_test(a_child_fits_while_its_parent_is_in_a_fit),
        cmocka_unit_test(a_fork_does_not_wait_for_ever_at_a_full_blas),
        cmocka_unit_test_teardown(no_result_depends_on_the_locale, use_points),
        cmocka_unit_test_teardown(messages_have_decimal_points, use_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
