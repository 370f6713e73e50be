#include "batch.h"

#include <pthread.h>
#include <stdlib.h>

#include <rogsure/machine.h>

#include "../fail.h"

enum { MOST_WORKERS = 256 };

static struct {
    pthread_mutex_t lock; /* guards `is_done` */
    pthread_cond_t advanced;
    bool *is_done;
    int64_t first, end;
    _Atomic int64_t next;
    void (*task)(void *user, int64_t index);
} batch = {.lock = PTHREAD_MUTEX_INITIALIZER, .advanced = PTHREAD_COND_INITIALIZER};

static _Thread_local int64_t own_index;

/* If an earlier task fails too, the process ends while this one waits. */
static void await_earlier_tasks(void)
{
    batch.next = batch.end;
    pthread_mutex_lock(&batch.lock);
    for (int64_t i = batch.first; i < own_index; i++)
        while (!batch.is_done[i])
            pthread_cond_wait(&batch.advanced, &batch.lock);
    pthread_mutex_unlock(&batch.lock);
}

static void *work(void *user)
{
    before_failing(await_earlier_tasks);
    while ((own_index = batch.next++) < batch.end) {
        batch.task(user, own_index);
        pthread_mutex_lock(&batch.lock);
        batch.is_done[own_index] = true;
        pthread_cond_broadcast(&batch.advanced);
        pthread_mutex_unlock(&batch.lock);
    }
    before_failing(NULL);
    return NULL;
}

void batch_run(int64_t first, int64_t end, int64_t threads, void (*task)(void *user, int64_t index),
               void *user)
{
    threads = threads > 0 ? threads : rogsure_usable_cores();
    batch.is_done = zeros((size_t)end, sizeof *batch.is_done);
    batch.next = batch.first = first;
    batch.end = end;
    batch.task = task;
    pthread_t helpers[MOST_WORKERS];
    int64_t started = 1; /* if the system refuses a thread, the others do its share */
    while (started < threads && started < end - first && started < MOST_WORKERS &&
           pthread_create(&helpers[started], NULL, work, user) == 0)
        started++;
    work(user);
    while (--started > 0)
        pthread_join(helpers[started], NULL);
    free(batch.is_done);
}
