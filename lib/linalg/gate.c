#include "linalg/gate.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

#include "core/memory.h"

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

/* Claims every place, and waits for those inside to leave. */
static void close_gate(void)
{
    pthread_mutex_lock(&queue);
    taken += places;
    while (taken > places)
        nap();
}

static void open_gate(void)
{
    taken -= places;
    pthread_mutex_unlock(&queue);
}

/* This runs after the BLAS has registered its own handlers. So a fork closes the gate first, and
 * only then does OpenBLAS stop its threads. */
__attribute__((constructor)) static void install_gate(void)
{
    places = (int)fmin(rgs_blas_capacity(), rgs_affordable_threads());
    (void)pthread_atfork(close_gate, open_gate, open_gate);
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
