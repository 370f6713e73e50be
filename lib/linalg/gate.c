#include "linalg/gate.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

#include "core/memory.h"

enum { FORK_PATIENCE = 2 }; /* seconds */

static int places = 1;
static _Atomic int taken;

/* Held by the thread that is next to enter, or by a fork. The other waiters sleep on it. */
static pthread_mutex_t queue = PTHREAD_MUTEX_INITIALIZER;

static bool take_place(void)
{
    for (int seen = taken; seen < places;)
        if (atomic_compare_exchange_weak(&taken, &seen, seen + 1))
            return true;
    return false;
}

static void nap(void)
{
    (void)nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

/* Claims every place, and waits for those inside to leave. It must not wait for ever: a thread that
 * is new to MKL needs a lock there, which MKL's own handler may have taken for this fork. */
static void close_gate(void)
{
    pthread_mutex_lock(&queue);
    taken += places;
    for (const time_t start = time(NULL); taken > places && time(NULL) - start <= FORK_PATIENCE;)
        nap();
}

static void open_in_parent(void)
{
    taken -= places;
    pthread_mutex_unlock(&queue);
}

static void open_in_child(void)
{
    taken = 0;
    pthread_mutex_unlock(&queue);
}

/* This runs after OpenBLAS has registered its own handlers. So a fork closes the gate first, and
 * only then does OpenBLAS stop its threads. */
__attribute__((constructor)) static void install_gate(void)
{
    places = (int)fmin(rgs_blas_capacity(), rgs_affordable_threads());
    (void)pthread_atfork(close_gate, open_in_parent, open_in_child);
}

rgs_thread_settings rgs_enter_blas(void)
{
    if (!take_place()) {
        pthread_mutex_lock(&queue);
        while (!take_place())
            nap();
        pthread_mutex_unlock(&queue);
    }
    return rgs_suspend_blas_threads();
}

void rgs_leave_blas(const rgs_thread_settings *host)
{
    rgs_restore_blas_threads(host);
    taken--;
}
