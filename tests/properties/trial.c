#include "properties/trial.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { SMALL_STACK = 256 * 1024 };

void expect(trial *t, bool holds, const char *text)
{
    if (!holds && !*t->broken)
        (void)snprintf(t->broken, sizeof t->broken, "%s", text);
}

rogsure_status must(trial *t, rogsure_status status, const char *text)
{
    if (status != ROGSURE_OK && !*t->broken)
        (void)snprintf(t->broken, sizeof t->broken, "%.40s: %.300s", text, rogsure_last_error());
    return status;
}

void *output(trial *t, int64_t count, size_t size)
{
    return memset(rgs_alloc_raw(&t->memory, count, size), 0xfe, (size_t)count * size);
}

void see_bytes(trial *t, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        t->digest = rgs_mix(t->digest + ((const unsigned char *)bytes)[i] + 1);
}

void see_labels(trial *t, const int32_t *labels, int64_t count, int32_t low, int64_t end)
{
    for (int64_t i = 0; i < count; i++)
        EXPECT(t, labels[i] >= low && labels[i] < end);
    see_bytes(t, labels, (size_t)count * sizeof *labels);
}

void see_within(trial *t, const double *values, int64_t count, double low, double high,
                const char *name)
{
    double unwritten;
    memset(&unwritten, 0xfe, sizeof unwritten);
    for (int64_t i = 0; i < count; i++) {
        const double x = values[i] + 0.0; /* a sparse view has no -0 */
        if (!(x >= low && x <= high && x != unwritten) && !*t->broken)
            (void)snprintf(t->broken, sizeof t->broken, "%s[%" PRId64 "] is %g", name, i, x);
        see_bytes(t, &x, sizeof x);
    }
}

void see_sparse(trial *t, const rogsure_sparse *matrix, int64_t rows, int64_t columns)
{
    int64_t height, width, count;
    const int64_t *offsets;
    const int32_t *indices;
    const double *entries;
    (void)rogsure_sparse_shape(matrix, &height, &width, &count);
    (void)rogsure_sparse_arrays(matrix, &offsets, &indices, &entries);
    EXPECT(t, height == rows && width == columns && offsets[height] == count);
    for (int64_t i = 0; i < height; i++)
        for (int64_t e = offsets[i] + 1; e < offsets[i + 1]; e++)
            EXPECT(t, indices[e] > indices[e - 1]);
    see_labels(t, indices, count, 0, columns);
    SEE_FINITE(t, entries, count);
}

typedef struct run {
    const subject *of;
    trial t;
    rogsure_status status;
    char message[TEXT_SIZE];
} run;

static void *perform(void *argument)
{
    run *r = argument;
    trial *t = &r->t;
    (void)RGS_FAIL(ROGSURE_ERROR_IO, "stale");
    r->status = r->of->run(t);
    rgs_arena_free(&t->memory);
    if (r->status == ROGSURE_OK)
        return NULL;
    (void)snprintf(r->message, sizeof r->message, "%.300s", rogsure_last_error());
    const bool names_a_cause = strchr(r->message, ' ');
    EXPECT(t, names_a_cause);
    EXPECT(t, !t->given->ordinary);
    EXPECT(t, r->status <= ROGSURE_ERROR_TOO_LARGE || r->status == ROGSURE_ERROR_NUMERICAL);
    return NULL;
}

static void perform_otherwise(run *r, rgs_random *random)
{
    const dataset *set = r->t.given->set;
    rogsure_data *data;
    stored_view stored[DATASET_MAX_VIEWS];
    assert_ok(rogsure_data_create(set->samples, &data));
    for (int64_t v = 0; v < set->views; v++)
        stored[v] = draw_layout(random, &set->view[v], data);
    r->t.data = data;

    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    assert_int_equal(pthread_attr_setstacksize(&small, SMALL_STACK), 0);
    assert_int_equal(pthread_create(&thread, &small, perform, r), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&small);

    rogsure_data_free(data);
    for (int64_t v = 0; v < set->views; v++) {
        rogsure_sparse_free(stored[v].sparse);
        if (stored[v].pages)
            munmap(stored[v].pages, stored[v].size);
    }
}

static bool try_seed(const subject *of, int64_t seed, bool verbose)
{
    trial t = {0};
    see_bytes(&t, of->name, strlen(of->name));
    rgs_random random = rgs_random_stream((uint64_t)seed, t.digest);
    const problem given = draw_problem(&random);
    const dataset *set = given.set;
    char options[TEXT_SIZE], title[2 * TEXT_SIZE];
    (void)snprintf(options, sizeof options, "clusters=%" PRId64 " %s", set->classes, of->options);
    if (!given.ordinary)
        draw_options(&random, rogsure_option_describe, of->groups, options);
    rogsure_config *config = make_config("threads=1 %s", options);
    t = (trial){&given, set->samples, set->classes, set->views,
                0,      set->data,    config,       .random = {rgs_random_bits(&random)}};
    for (int64_t v = 0; v < set->views; v++)
        t.features += set->view[v].columns;
    (void)snprintf(title, sizeof title,
                   "%s %" PRId64 ": %s, %" PRId64 " x %" PRId64 " in %" PRId64 " views, %s",
                   of->name, seed, given.kind, t.n, t.features, t.views, options);
    if (verbose)
        print_message("%s\n", title);

    run plain = {.of = of, .t = t}, other = plain;
    perform(&plain);
    assert_ok(rogsure_config_set(config, "threads", "3"));
    perform_otherwise(&other, &random);
    expect(&plain.t, !*other.t.broken, other.t.broken);
    EXPECT(&plain.t, plain.status == other.status && plain.t.digest == other.t.digest);
    if (*plain.t.broken)
        print_error("BROKEN %s: %s (%s)\n", title, plain.t.broken, plain.message);
    else if (verbose && plain.status != ROGSURE_OK)
        print_message("refused %s, %s: %s\n", of->name, given.kind, plain.message);
    rogsure_config_free(config);
    dataset_free(given.set);
    return !*plain.t.broken;
}

static void try_subject(void **state)
{
    const subject *of = *state;
    char *chosen = getenv("ROGSURE_TRIALS");
    const int64_t first = chosen ? strtoll(chosen, &chosen, 10) : 0;
    const int64_t count = !chosen ? of->trials : *chosen ? strtoll(chosen + 1, NULL, 10) : 1;
    int64_t broken = 0;
    for (int64_t seed = first; seed < first + count; seed++)
        broken += !try_seed(of, seed, chosen);
    assert_int_equal(broken, 0);
}

int try_subjects(const subject *subjects, size_t count)
{
    RGS_SCRATCH(scratch);
    struct CMUnitTest *tests = RGS_ALLOC(&scratch, struct CMUnitTest, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){subjects[i].name, try_subject,
                                       .initial_state = (void *)&subjects[i]};
    cmocka_set_test_filter(getenv("ROGSURE_SUBJECT"));
    return _cmocka_run_group_tests("properties", tests, count, NULL, NULL);
}
