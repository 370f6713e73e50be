#include "core/team.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

#include "core/numbers.h"

/* Waking a sleeping thread costs more than many loops take, so a waiter first yields this often. */
enum { YIELDS_BEFORE_SLEEP = 400 };

typedef struct loop {
    rgs_task task;
    void *job;
    int64_t count, block;
    _Atomic int64_t next;
    _Atomic rogsure_status status;
    char message[RGS_MESSAGE_SIZE]; /* of the first failure, whichever thread met it */
} loop;

typedef struct member {
    struct rgs_team *team;
    pthread_t thread;
    int number;
} member;

struct rgs_team {
    rgs_arena memory;
    member *members;
    int size;
    pthread_mutex_t lock; /* guards `open` and every change to the fields below it */
    pthread_cond_t changed;
    loop *open;             /* the loop that members may join */
    _Atomic int64_t posted; /* loops so far; negative tells members to leave */
    _Atomic int busy;
};

static void record_failure(loop *work, rogsure_status status)
{
    rogsure_status expected = ROGSURE_OK;
    if (status != ROGSURE_OK && atomic_compare_exchange_strong(&work->status, &expected, status))
        (void)snprintf(work->message, sizeof work->message, "%s", rogsure_last_error());
}

/* Returns false when there was no block left to run. */
static bool run_next_block(loop *work, int worker)
{
    const int64_t first = atomic_fetch_add(&work->next, work->block);
    if (first >= work->count || work->status != ROGSURE_OK)
        return false;
    const int64_t end = RGS_MIN(first + work->block, work->count);
    record_failure(work, work->task(work->job, first, end, worker));
    return true;
}

static void *serve(void *argument)
{
    const member *self = argument;
    struct rgs_team *team = self->team;
    for (int64_t seen = 0; seen >= 0;) {
        for (int i = 0; i < YIELDS_BEFORE_SLEEP && team->posted == seen; i++)
            sched_yield();
        pthread_mutex_lock(&team->lock);
        while (team->posted == seen)
            pthread_cond_wait(&team->changed, &team->lock);
        seen = team->posted;
        loop *work = team->open;
        if (work) {
            team->busy++;
            pthread_mutex_unlock(&team->lock);
            while (run_next_block(work, self->number))
                continue;
            pthread_mutex_lock(&team->lock);
            if (--team->busy == 0 && !team->open)
                pthread_cond_broadcast(&team->changed);
        }
        pthread_mutex_unlock(&team->lock);
    }
    return NULL;
}

/* A thread that cannot be created is done without: the result is the same. */
static rogsure_status start_team(rgs_context *context)
{
    RGS_SCRATCH(memory);
    struct rgs_team *team = RGS_ALLOC(&memory, struct rgs_team, 1);
    member *members = RGS_ALLOC(&memory, member, context->threads - 1);
    RGS_TRY(memory.status);
    *team = (struct rgs_team){
        .members = members, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    rgs_arena_move(&team->memory, &memory);
    for (; team->size < context->threads - 1; team->size++) {
        member *next = &members[team->size];
        *next = (member){.team = team, .number = team->size + 1};
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            break;
    }
    context->team = team;
    return ROGSURE_OK;
}

/* Offers a loop to the members; NULL dismisses them. */
static void post(struct rgs_team *team, loop *work)
{
    pthread_mutex_lock(&team->lock);
    team->open = work;
    team->posted = work ? team->posted + 1 : -1;
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

/* Waits only for members that joined the loop, so one that is slow to wake delays nothing. */
static void finish_loop(struct rgs_team *team)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && team->busy > 0; i++)
        sched_yield();
    pthread_mutex_lock(&team->lock);
    team->open = NULL;
    while (team->busy > 0)
        pthread_cond_wait(&team->changed, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

rogsure_status rgs_parallel(rgs_context *context, const char *stage, int64_t count, int64_t block,
                            rgs_task task, void *job)
{
    loop work = {.task = task, .job = job, .count = count, .block = block};
    const bool shared = context->threads > 1 && count > block;
    if (shared && !context->team)
        RGS_TRY(start_team(context));
    if (shared)
        post(context->team, &work);
    while (run_next_block(&work, 0)) {
        const int64_t started = work.next;
        const double fraction = (double)RGS_MIN(started, count) / (double)count;
        if (work.status == ROGSURE_OK)
            record_failure(&work, rgs_progress(context, stage, fraction));
    }
    if (shared)
        finish_loop(context->team);
    return work.status == ROGSURE_OK ? ROGSURE_OK : RGS_FAIL(work.status, "%s", work.message);
}

void rgs_team_stop(struct rgs_team *team)
{
    if (!team)
        return;
    post(team, NULL);
    for (int i = 0; i < team->size; i++)
        pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
    rgs_arena_free(&team->memory);
}
