#include <stdlib.h>
#include <unistd.h>

#include "core/random.h"
#include "host/host.h"
#include "inputs/described.h"
#include "linalg/vector.h"

static void make_sparse(fixture *f)
{
    const int64_t n = f->set->samples, columns = 9000;
    int64_t *offsets = RGS_ALLOC(&f->set->memory, int64_t, n + 1);
    int32_t *indices = RGS_ALLOC(&f->set->memory, int32_t, WIDTH * (n + 1));
    assert_ok(f->set->memory.status);
    for (int64_t e = 0; e < n * WIDTH; e++) {
        indices[e] = (int32_t)(e % WIDTH * (columns / WIDTH));
        offsets[e / WIDTH + 1] = e + 1;
    }
    assert_ok(
        rogsure_sparse_create(n, columns, offsets, indices, f->set->view[1].values, &f->sparse));
    rogsure_data_free(f->set->data);
    assert_ok(rogsure_data_create(n, &f->set->data));
    assert_ok(rogsure_data_add_view_f64(f->set->data, f->set->view[0].values, WIDTH, WIDTH, 1));
    assert_ok(rogsure_data_add_view_sparse(f->set->data, f->sparse));
}

/* Frees `set`. */
static dataset *gram_matrices(dataset *set)
{
    const int64_t n = set->samples;
    dataset *kernels = dataset_create(n, CLASSES);
    memcpy(kernels->truth, set->truth, (size_t)n * sizeof *set->truth);
    for (int t = 0; t < VIEWS; t++) {
        double *gram = dataset_add_view(kernels, n)->values;
        for (int64_t e = 0; e < n * n; e++)
            gram[e] = rgs_ddot(rgs_row(&set->view[t], e / n), rgs_row(&set->view[t], e % n), WIDTH);
    }
    dataset_free(set);
    return kernels;
}

static dataset *make_set(problem kind, int64_t scale)
{
    union_shape shape = {CLASSES, 2, 10 * scale, {WIDTH, WIDTH}, .noise = 0.01, .seed = 1};
    if (kind == SPIKED)
        shape = (union_shape){CLASSES, 1, 15 * scale, {WIDTH, WIDTH}, 0, 0.03, 5, 1};
    if (kind == NAMED) /* enough for a profile */
        shape.each = 15 * scale;
    if (kind == NOISE || kind == BLOBS)
        shape.noise = 10;
    if (kind == DEAF || kind == MANY)
        shape.each = kind == DEAF ? 60 : 290;
    if (kind == TALL)
        shape = (union_shape){1, 1, MOST_SAMPLES, {WIDTH, WIDTH}, .seed = 1};
    dataset *set = dataset_union(shape);
    rgs_random random = rgs_random_stream(2, 0);
    for (int64_t e = 0; kind == DEAF && e < set->samples * WIDTH; e++)
        set->view[1].values[e] = rgs_random_normal(&random);
    for (int64_t i = 0; i < set->samples; i++) {
        if (kind == GAPPY && i % 3 == 0)
            rgs_row(&set->view[i % VIEWS], i)[i * 5 % WIDTH] = NAN;
        for (int64_t j = 0; kind == BLOBS && j < WIDTH; j++)
            rgs_row(&set->view[0], i)[j] += 30 * (set->truth[i] + 1);
    }
    if (kind == NAMED)
        paint(set);
    return kind == KERNELS ? gram_matrices(set) : set;
}

static void add_names(const fixture *f)
{
    describe(f->set);
    name_columns(f->holed, 0);
    const char *const others[] = {"pink", "red", "green"};
    assert_ok(rogsure_data_name_categories(f->holed->data, 0, 1, others, 3));
}

static void make_inputs(fixture *f, int64_t scale)
{
    f->set = make_set(f->is.problem, scale);
    const int64_t n = f->set->samples;
    assert_true(n <= MOST_SAMPLES);
    f->holed = dataset_rows(f->set, NULL, n);
    f->first_view = dataset_view(f->set, 0);
    f->images = dataset_union((union_shape){1, 2, n, {4}, .seed = 1});
    rgs_random random = rgs_random_stream(1, 0);
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; i % 4 < VIEWS && j < WIDTH; j++)
            rgs_row(&f->holed->view[i % 4], i)[j] = NAN;
        f->values[2 * i] = f->set->truth[i];
        f->values[2 * i + 1] = rgs_row(&f->set->view[1], i)[0] > 0;
    }
    for (int64_t e = 0; e < 4 * n; e += 2) {
        f->pieces[e] = rgs_random_uniform(&random);
        f->pieces[e + 1] = 1 - f->pieces[e];
    }
    for (int i = 0; i < SOUND; i++) {
        f->series[i] = rgs_random_normal(&random) * (i / (SOUND / 3) == 1 ? 0.2 : 0.002);
        f->sound[i] = (float)f->series[i];
    }
    if (f->is.problem == SPARSE)
        make_sparse(f);
    if (f->is.problem == NAMED)
        add_names(f);
}

fixture *fixture_open(host_case is, int64_t scale, int threads)
{
    rgs_arena memory = {0};
    fixture *f = RGS_ALLOC(&memory, fixture, 1);
    assert_ok(memory.status);
    *f = (fixture){.is = is, .threads = threads, .folder = "rogsure-host-XXXXXX"};
    assert_non_null(mkdtemp(f->folder));
    make_inputs(f, scale);
    rgs_arena_move(&f->set->memory, &memory);

    attempt *a = attempt_make(f, is.call);
    expect(!a->bad_callback, f, "a callback broke its rules", 0);
    f->expected = attempt_digest(a);
    if (is.path && scale == 1) {
        const rogsure_report *report = a->report ? a->report : a->borrowed.report;
        const char *text = rogsure_report_text(report, is.path);
        double taken = 0;
        expect(text ? strstr(is.options, text) != NULL
                    : rogsure_report_number(report, is.path, &taken) == ROGSURE_OK && taken > 0,
               f, "it took another path", 0);
    }
    attempt_close(a);
    return f;
}

void fixture_close(fixture *f)
{
    for (call c = 0; c < CALL_COUNT; c++)
        attempt_close(f->made[c]);
    expect(rmdir(f->folder) == 0, f, "a file was left behind", 0);
    rogsure_sparse_free(f->sparse);
    dataset_free(f->holed);
    dataset_free(f->first_view);
    dataset_free(f->images);
    dataset_free(f->set); /* and the fixture with it */
}

bool fixture_repeats(fixture *f)
{
    attempt *a = attempt_prepare(f);
    const bool same = attempt_call(a, f->is.call) == ROGSURE_OK && attempt_digest(a) == f->expected;
    attempt_close(a);
    return same;
}

const char *fixture_message(const fixture *f)
{
    return f->is.call >= CALL_signal_config_create ? rogsure_signal_last_error()
                                                   : rogsure_last_error();
}

void expect(bool holds, const fixture *f, const char *what, int64_t step)
{
    if (!holds)
        fail_msg("%s on problem %d with '%s', step %" PRId64 ": %s. The last message was: %s",
                 call_names[f->is.call], f->is.problem, f->is.options, step, what,
                 fixture_message(f));
}
