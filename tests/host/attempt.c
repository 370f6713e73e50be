#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "core/data.h"
#include "host/host.h"

/* FNV-1a, by words where it can. */
static void mix(uint64_t *digest, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (size - i >= sizeof word)
            memcpy(&word, (const char *)bytes + i, sizeof word);
        else
            memcpy(&word, (const char *)bytes + i, size - i);
        *digest = (*digest ^ *digest >> 32 ^ word) * 0x100000001b3;
    }
}

static void mix_text(uint64_t *digest, const char *text)
{
    mix(digest, text, text ? strlen(text) : 0);
}

static void mix_report(uint64_t *digest, const rogsure_report *report)
{
    const char *text;
    for (int64_t i = 0; (text = rogsure_report_warning(report, i)); i++)
        mix_text(digest, text);
    for (int64_t i = 0; (text = rogsure_report_name(report, i)); i++) {
        const double *values;
        int64_t rows, columns;
        mix_text(digest, rogsure_report_text(report, text));
        if (rogsure_report_matrix(report, text, &values, &rows, &columns) == ROGSURE_OK)
            mix(digest, values, (size_t)(rows * columns) * sizeof *values);
    }
}

static void mix_sparse(uint64_t *digest, const rogsure_sparse *matrix)
{
    if (!matrix)
        return;
    int64_t entries;
    const int32_t *indices;
    const double *values;
    assert_ok(rogsure_sparse_shape(matrix, NULL, NULL, &entries));
    assert_ok(rogsure_sparse_arrays(matrix, NULL, &indices, &values));
    mix(digest, indices, (size_t)entries * sizeof *indices);
    mix(digest, values, (size_t)entries * sizeof *values);
}

/* Puts what the new handles and the file hold where plain results are. */
static void unpack(attempt *a)
{
    const int64_t n = a->fixture->set->samples;
    if (a->model) {
        assert_ok(rogsure_model_labels(a->model, a->out.labels, n));
        assert_ok(rogsure_model_report(a->model, &a->borrowed.report));
    }
    if (a->pca)
        assert_ok(rogsure_pca_arrays(a->pca, NULL, NULL, &a->borrowed.numbers));
#define SAVE(type) \
    if (a->type)   \
    assert_ok(     \
        rogsure_##type##_save_memory(a->type, a->out.bytes, sizeof a->out.bytes, a->out.sizes))
    SAVE(uos);
    SAVE(dictionary);
    SAVE(m2cc);
    SAVE(events);
    const int file = open(a->path, O_RDONLY);
    if (file >= 0) {
        assert_true(read(file, a->out.bytes, sizeof a->out.bytes) > 0);
        close(file);
    }
}

uint64_t attempt_digest(attempt *a)
{
    unpack(a);
    uint64_t digest = a->log + a->bad_callback;
    mix(&digest, &a->out, sizeof a->out);
    mix(&digest, a->borrowed.numbers, a->borrowed.numbers ? sizeof(double) : 0);
    mix_report(&digest, a->report ? a->report : a->borrowed.report);
    mix_sparse(&digest, a->borrowed.sparse);
    if (a->recovery) {
        const int64_t length = a->fixture->set->samples * WIDTH;
        double *clean = RGS_ALLOC(&a->memory, double, length);
        assert_ok(rogsure_recovery_clean(a->recovery, 0, clean, length));
        mix(&digest, clean, (size_t)length * sizeof *clean);
    }
    for (int t = 0; t < VIEWS; t++)
        mix_sparse(&digest, a->sparse[t]);
    if (a->own[CALL_data_create])
        mix(&digest, &a->own[CALL_data_create]->data->views, sizeof(int64_t));
    return digest;
}

bool attempt_is_empty(const attempt *a)
{
#define IS_NULL(type) !a->type &&
    return HANDLES(IS_NULL) !a->sparse[0] && !a->sparse[1] && access(a->path, F_OK) != 0;
}

static void check_caller(attempt *a)
{
    a->bad_callback |= !pthread_equal(a->caller, pthread_self());
}

static void on_progress(void *user, const char *stage, double fraction)
{
    attempt *a = user;
    check_caller(a);
    a->bad_callback |= !*stage || !(fraction >= 0 && fraction <= 1);
}

static int32_t on_cancel(void *user)
{
    attempt *a = user;
    check_caller(a);
    if (a->fixture->dawdles)
        usleep(1);
    return fault_strikes(FAULT_CANCEL);
}

static void on_log(void *user, const char *line)
{
    attempt *a = user;
    check_caller(a);
    mix_text(&a->log, line);
}

static attempt *attempt_open(fixture *f)
{
    rgs_arena memory = {0};
    attempt *a = RGS_ALLOC(&memory, attempt, 1);
    assert_ok(memory.status);
    a->memory = memory;
    a->fixture = f;
    a->caller = pthread_self();
    (void)snprintf(a->path, sizeof a->path, "%s/%d-%p", f->folder, getpid(), (void *)a);
    a->options = make_config(
        "clusters=%d m2cc_components=2 hidden_dimension=1 svm_tolerance=0.5 threads=%d %s", CLASSES,
        f->threads, f->is.options);
    assert_ok(rogsure_config_on_progress(a->options, on_progress, a));
    assert_ok(rogsure_config_on_cancel(a->options, on_cancel, a));
    assert_ok(rogsure_config_on_log(a->options, on_log, a));
    assert_ok(rogsure_signal_config_create(&a->signal_options));
    assert_ok(rogsure_signal_config_set(a->signal_options, "rate", "8000"));
    assert_ok(rogsure_signal_config_on_cancel(a->signal_options, on_cancel, a));
    return a;
}

attempt *attempt_make(fixture *f, call which)
{
    attempt *a = attempt_open(f);
    expect(attempt_call(a, which) == ROGSURE_OK, f, call_names[which], 0);
    return a;
}

attempt *attempt_prepare(fixture *f)
{
    attempt *a = attempt_open(f);
    for (call c = 0; c < CALL_COUNT; c++)
        if (f->changed[c])
            a->own[c] = attempt_make(f, c);
    return a;
}

void attempt_close(attempt *a)
{
    if (!a)
        return;
    for (call c = 0; c < CALL_COUNT; c++)
        attempt_close(a->own[c]);
#define FREE(type) rogsure_##type##_free(a->type);
    HANDLES(FREE)
    for (int t = 0; t < VIEWS; t++)
        rogsure_sparse_free(a->sparse[t]);
    rogsure_config_free(a->options);
    rogsure_signal_config_free(a->signal_options);
    unlink(a->path);
    rgs_arena_free(&a->memory);
}
