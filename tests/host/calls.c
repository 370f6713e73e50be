/* Turns the rows of calls.def into functions. */
#include "host/host.h"

const char *const call_names[CALL_COUNT] = {
#define CALL(function, ...) "rogsure_" #function,
#include "host/calls.def"
#undef CALL
};

bool call_takes_options(call which)
{
    static const char *const arguments[CALL_COUNT] = {
#define CALL(function, ...) #__VA_ARGS__,
#include "host/calls.def"
#undef CALL
    };
    return strstr(arguments[which], "CONFIG") != NULL;
}

static const char scenario_text[] = "feature kind from left: car, van\n"
                                    "feature speed from right: fast > 0.25\n"
                                    "urgent = van and fast\n"
                                    "calm = not (urgent or fast)\n";

/* Only the first, undisturbed attempt finds a result missing, and so writes to the fixture. */
static attempt *result_of(fixture *f, call which, attempt **kept)
{
    if (!*kept)
        *kept = attempt_make(f, which);
    return *kept;
}

static attempt *own(attempt *a, call which)
{
    if (!a->fixture->changed[which]) /* later attempts, on several threads, only read it */
        a->fixture->changed[which] = true;
    return result_of(a->fixture, which, &a->own[which]);
}

#define MADE(function) result_of(f, CALL_##function, &f->made[CALL_##function])
#define OWN(function) own(a, CALL_##function)
#define NEED(pointer) (fault_strikes(FAULT_NULL) ? NULL : (pointer))

/* A handle starts as rubbish, so that a call which fails must clear it. */
#define SPOILED(handle) (a->handle = (void *)a, &a->handle)
#define NEW(handle) NEED(SPOILED(handle))
#define NEW_PER_VIEW NEED((a->sparse[1] = (void *)a, SPOILED(sparse[0])))
#define REPORT SPOILED(report)
#define BORROW(field) NEED(&a->borrowed.field)

#define N f->set->samples
#define PER_SAMPLE(count) (f->set->samples * (count))
#define CONFIG a->options
#define DATA NEED(f->set->data)
#define HOLED NEED(f->holed->data)
#define TRUTH NEED(f->set->truth)
#define LABELS NEED(a->out.labels)
#define NUMBERS NEED(a->out.numbers)
#define SIZE(index) &a->out.sizes[index]
#define TO_MEMORY a->out.bytes, sizeof a->out.bytes, NEED(SIZE(0))
#define SAVED(kind) \
    NEED(MADE(kind##_save_memory)->out.bytes), MADE(kind##_save_memory)->out.sizes[0]
#define PARTS(function) (const rogsure_sparse *const *)MADE(function)->sparse
#define MODEL NEED(MADE(fit)->model)
#define UOS NEED(MADE(model_uos)->uos)
#define INPUTS NEED(MADE(uos_inputs)->borrowed.inputs)
#define VIEWED NEED(OWN(data_add_view_f64)->own[CALL_data_create]->data)
#define PREDICTOR NEED(OWN(predictor_create)->predictor)
#define DICTIONARY NEED(MADE(dictionary_create)->dictionary)
#define M2CC NEED(MADE(m2cc_fit)->m2cc)
#define SCENARIO NEED(MADE(scenario_parse)->scenario)
#define EVENTS NEED(MADE(events_fit)->events)
#define AUDIO NEED(OWN(audio_create)->audio)

/* A rate far from any simple ratio needs taps blended from the table. */
#define RATE (f->is.problem == NOISE ? 8011 : f->is.problem == MANY ? 12000 : 8000)

enum { WEIGHTS = CLASSES * (VIEWS * WIDTH + 1), MFCCS = 25 };
static const int64_t OFFSETS[] = {0, 3, 4};
static const char *const NAMES[] = {"x", "y", "z"};
static const int32_t INDICES[] = {2, 0, 2, 1};

static int64_t mfcc_length(attempt *a)
{
    const fixture *f = a->fixture;
    const rogsure_audio *audio = OWN(audio_create)->audio;
    int64_t frames = 0;
    assert_ok(rogsure_audio_frame_count(audio, SOUND / 2, RATE, &frames));
    return frames * MFCCS;
}

#define CALL(function, ...)                                       \
    static rogsure_status call_##function(fixture *f, attempt *a) \
    {                                                             \
        return rogsure_##function(__VA_ARGS__);                   \
    }
#include "host/calls.def"
#undef CALL

rogsure_status attempt_call(attempt *a, call which)
{
    static rogsure_status (*const functions[CALL_COUNT])(fixture *, attempt *) = {
#define CALL(function, ...) call_##function,
#include "host/calls.def"
#undef CALL
    };
    return functions[which](a->fixture, a);
}
