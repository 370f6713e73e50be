#include "batch.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

#include "../fail.h"

#define IDLE INT64_MAX

static struct {
    pthread_mutex_t lock;
    pthread_cond_t advanced;
    int64_t next, end, workers;
    int64_t current[MOST_WORKERS]; /* each worker's index */
    void (*task)(void *user, int64_t index, int worker);
    void *user;
} batch = {.lock = PTHREAD_MUTEX_INITIALIZER, .advanced = PTHREAD_COND_INITIALIZER};

static _Thread_local int64_t *own_index;

/* If an earlier task fails too, the process ends while this one waits. */
static void await_earlier_tasks(void)
{
    pthread_mutex_lock(&batch.lock);
    batch.next = batch.end;
    for (int64_t w = 0; w < batch.workers; w++)
        while (batch.current[w] < *own_index)
            pthread_cond_wait(&batch.advanced, &batch.lock);
    pthread_mutex_unlock(&batch.lock);
}

static bool advance(void)
{
    pthread_mutex_lock(&batch.lock);
    *own_index = batch.next < batch.end ? batch.next++ : IDLE;
    pthread_cond_broadcast(&batch.advanced);
    pthread_mutex_unlock(&batch.lock);
    return *own_index != IDLE;
}

static void *work(void *slot)
{
    own_index = slot;
    before_failing(await_earlier_tasks);
    while (advance())
        batch.task(batch.user, *own_index, (int)(own_index - batch.current));
    before_failing(NULL);
    return NULL;
}

static int64_t count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void batch_run(int64_t first, int64_t end, int64_t threads,
               void (*task)(void *user, int64_t index, int worker), void *user)
{
    threads = threads > 0 ? threads : count_cores();
    threads = threads < end - first ? threads : end - first;
    batch.workers = threads < MOST_WORKERS ? threads : MOST_WORKERS;
    batch.next = first;
    batch.end = end;
    batch.task = task;
    batch.user = user;
    for (int64_t w = 0; w < batch.workers; w++)
        batch.current[w] = IDLE;
    pthread_t helpers[MOST_WORKERS];
    int64_t started = 1; /* if the system refuses a thread, the others do its share */
    while (started < batch.workers &&
           pthread_create(&helpers[started], NULL, work, &batch.current[started]) == 0)
        started++;
    work(&batch.current[0]);
    while (--started > 0)
        pthread_join(helpers[started], NULL);
}
