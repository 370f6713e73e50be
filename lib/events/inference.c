/* Event probabilities of new samples: one product for each sensor and block of samples. */
#include "core/data.h"
#include "core/numbers.h"
#include "core/team.h"
#include "events/learnt.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

enum { MAX_BLOCK = 128, BLOCK_DOUBLES = 1 << 18 };

typedef struct inference {
    const rgs_learner *learner;
    const rogsure_data *data;
    int64_t block, widest;
    rgs_matrix rows, evidence; /* for each worker: block x widest, and sensors x block x events */
    rgs_matrix pieces;
} inference;

/* Sets the sensor's bit in `working` for each sample that has it. */
static rogsure_status weigh_sensor(const inference *job, int64_t sensor, int64_t first,
                                   int64_t count, int worker, uint64_t *working)
{
    const rgs_learner *learner = job->learner;
    const rgs_learnt_sensor *learnt = &learner->sensor[sensor];
    const int64_t m = learnt->columns, events = learner->events;
    const rgs_matrix rows = {count, m + 1, rgs_row(&job->rows, worker)};
    for (int64_t i = 0; i < count; i++) {
        RGS_TRY(rgs_data_read(job->data, sensor, first + i, rgs_row(&rows, i)));
        working[i] |= (uint64_t)rgs_centre_row(rgs_row(&rows, i), learnt->mean, m) << sensor;
        rgs_row(&rows, i)[m] = 1;
    }
    rgs_dgemm(RGS_NT, count, events, m + 1, 1, rows.values, m + 1, learnt->weights, m + 1, 0,
              rgs_row(&job->evidence, worker) + sensor * job->block * events, events);
    return ROGSURE_OK;
}

/* `evidence` is that of the first sensor. */
static rogsure_status conclude(const inference *job, int64_t sample, uint64_t working,
                               const double *evidence)
{
    const rgs_learner *learner = job->learner;
    for (int64_t k = 0; k < learner->features; k++) {
        const int64_t events = learner->feature[k].events, first = learner->feature[k].first_event;
        double *p = rgs_row(&job->pieces, sample) + learner->feature[k].first_piece;
        if (!working) {
            for (int64_t t = 0; t < events; t++)
                p[t] = NAN;
            continue;
        }
        for (int64_t t = 0; t < events; t++)
            p[t] = learner->log_prior[first + t];
        const uint64_t own = working & UINT64_C(1) << learner->feature[k].sensor;
        const double factor = own ? 1 : rgs_pooling_factor(learner, k, working);
        for (uint64_t left = own ? own : working; left; left &= left - 1)
            rgs_daxpy(factor,
                      evidence + __builtin_ctzll(left) * job->block * learner->events + first, p,
                      events);
        if (!isfinite(rgs_softmax(p, events)))
            return RGS_FAIL(ROGSURE_ERROR_DATA,
                            "row %" PRId64 " (counted from 0) is so large that its scores overflow",
                            sample);
    }
    return ROGSURE_OK;
}

static rogsure_status infer_block(void *argument, int64_t first, int64_t end, int worker)
{
    const inference *job = argument;
    uint64_t working[MAX_BLOCK] = {0};
    for (int64_t r = 0; r < job->learner->sensors; r++)
        RGS_TRY(weigh_sensor(job, r, first, end - first, worker, working));
    for (int64_t i = 0; i < end - first; i++)
        RGS_TRY(conclude(job, first + i, working[i],
                         rgs_row(&job->evidence, worker) + i * job->learner->events));
    return ROGSURE_OK;
}

rogsure_status rgs_learner_predict(rgs_context *context, const rgs_learner *learner,
                                   const rogsure_data *data, rgs_matrix pieces)
{
    inference job = {.learner = learner, .data = data, .pieces = pieces};
    for (int64_t r = 0; r < learner->sensors; r++)
        job.widest = RGS_MAX(job.widest, learner->sensor[r].columns + 1);
    const int64_t scores = learner->sensors * learner->events;
    const int64_t fitting = rgs_ceil_div(BLOCK_DOUBLES, job.widest + scores);
    job.block = RGS_MIN(RGS_MIN(fitting, MAX_BLOCK), data->samples);
    const int64_t workers = data->samples > job.block ? context->threads : 1;
    RGS_SCRATCH(scratch);
    job.rows = rgs_matrix_alloc(&scratch, workers, job.block * job.widest);
    job.evidence = rgs_matrix_alloc(&scratch, workers, job.block * scores);
    RGS_TRY(scratch.status);
    return rgs_parallel(context, "event probabilities", data->samples, job.block, infer_block,
                        &job);
}
