/* The Python package's cancel callback. Python handles signals only while it runs, so this enters
 * it now and then; doing so at every poll would mean waiting for the interpreter's lock. */
#include <rogsure/base.h>
#include <time.h>

#define SECONDS_BETWEEN_VISITS 0.1

/* Mirrored by _Watch in _config.py. */
typedef struct watch {
    void (*visit_python)(void);
    double due;
    int32_t cancelled;
} watch;

ROGSURE_API int32_t rogsure_python_poll(void *user);

int32_t rogsure_python_poll(void *user)
{
    watch *state = user;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double seconds = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
    if (seconds >= state->due) {
        state->due = seconds + SECONDS_BETWEEN_VISITS;
        state->visit_python();
    }
    return state->cancelled;
}
