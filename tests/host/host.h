/* Every public call on a small problem, as a host program would make it.
 *
 * calls.def says how each function is called, and cases.c with which data and options. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include <pthread.h>

#include <rogsure/signal.h>

#include "support/check.h"
#include "support/faults.h"

typedef enum call {
#define CALL(function, ...) CALL_##function,
#include "host/calls.def"
#undef CALL
    CALL_COUNT
} call;

extern const char *const call_names[CALL_COUNT];
bool call_takes_options(call which); /* as a rogsure_config */

typedef enum problem {
    PLANES,
    SPIKED, /* with gross errors */
    GAPPY,  /* with missing entries */
    NOISE,  /* without structure */
    DEAF,   /* the second view alone is noise, in enough samples to tell */
    BLOBS,
    MANY,   /* enough samples for the approximate search */
    TALL,   /* more than a recovery or a PCA takes at once */
    SPARSE, /* the second view is sparse, and wide enough to be folded */
    NAMED,  /* with names and categories, which `holed` has in another order */
    KERNELS /* the views are Gram matrices */
} problem;

typedef struct host_case {
    call call;
    problem problem;
    const char *options; /* also of the calls that make its arguments */
    const char *path;    /* a report entry whose first number shows that the intended path ran */
} host_case;

/* The listed cases, then a plain one for each call. Returns false past the last. */
bool case_at(int64_t index, host_case *found);

enum { CLASSES = 2, VIEWS = 2, WIDTH = 12, MOST_SAMPLES = 2100, SOUND = 2400 };

/* What threads may share, once fixture_open has returned. */
typedef struct fixture {
    host_case is;
    int threads;
    bool dawdles; /* the caller pauses at polls, or it would finish these small loops alone */
    dataset *set, *holed, *first_view, *images; /* `holed` lacks a view in some samples */
    rogsure_sparse *sparse;
    double values[2 * MOST_SAMPLES], pieces[4 * MOST_SAMPLES]; /* of the scenario's two features */
    float sound[SOUND];
    double series[SOUND];
    char folder[32];
    struct attempt *made[CALL_COUNT]; /* the calls whose results are arguments of others */
    bool changed[CALL_COUNT];         /* those whose results each attempt needs for itself */
    uint64_t expected;                /* the digest of an undisturbed attempt */
} fixture;

/* The type of each handle that a call can make, without its prefix. */
/* clang-format off */
#define HANDLES(X) \
    X(audio) X(config) X(data) X(dictionary) X(events) X(join) X(m2cc) X(model) X(pca) \
    X(predictor) X(recovery) X(report) X(scenario) X(signal_config) X(uos)
/* clang-format on */

/* One call's own arguments and all its results. */
typedef struct attempt {
    fixture *fixture;
    pthread_t caller;
    rogsure_config *options;
    rogsure_signal_config *signal_options;
    struct attempt *own[CALL_COUNT];
    char path[80];
    bool bad_callback;                    /* one ran on a worker, or got a fraction outside 0..1 */
    uint64_t log;                         /* a digest of the lines */
#define FIELD(type) rogsure_##type *type; /* NOLINT(bugprone-macro-parentheses): a name */
    HANDLES(FIELD)
#undef FIELD
    rogsure_sparse *sparse[VIEWS];
    struct { /* pointers into the arguments */
        const rogsure_sparse *sparse;
        const rogsure_inputs *inputs;
        const rogsure_report *report;
        const rogsure_scenario *scenario;
        const double *numbers;
        const char *text;
    } borrowed;
    struct {
        int64_t sizes[4];
        rogsure_saved_kind kind;
        rogsure_signal_event event;
        int32_t labels[MOST_SAMPLES];
        double numbers[3 * MOST_SAMPLES];
        char bytes[1 << 17];
    } out;
    rgs_arena memory;
} attempt;

/* Makes the data, `scale` times as many samples as the least, and one undisturbed attempt. */
fixture *fixture_open(host_case is, int64_t scale, int threads);
void fixture_close(fixture *f);

/* An attempt at the fixture's call, with all its arguments made, and one that has run `which`. */
attempt *attempt_prepare(fixture *f);
attempt *attempt_make(fixture *f, call which);
rogsure_status attempt_call(attempt *a, call which);
void attempt_close(attempt *a);

/* Of all results, which must be those of a success. */
uint64_t attempt_digest(attempt *a);

/* Whether every handle that was asked for is NULL, as after a failure. */
bool attempt_is_empty(const attempt *a);

/* Whether a new attempt gives the expected result. Any thread may ask. */
bool fixture_repeats(fixture *f);

/* The latest message of the library that the fixture's call belongs to. */
const char *fixture_message(const fixture *f);

/* Fails the test unless `holds`, and names the case. */
void expect(bool holds, const fixture *f, const char *what, int64_t step);

#endif
