/* The hinge term of a hidden space, a sample at a time. Its few scores would leave a matrix product
 * busy with packing, and most of their gradients are zero. */
#include "events/hidden.h"
#include "events/simplex.h"
#include "linalg/packs.h"

/* max over the simplex of b'u - smoothing/2 |b - e_y|^2, with the margins u_t = s_t - s_y + [t is
 * not y]. Replaces the scores with the gradient b - e_y; `margins` is scratch. */
static inline double smoothed_hinge(double *scores, const double *biases, int64_t classes,
                                    int32_t label, double smoothing, double *margins)
{
    const double own = scores[label] + biases[label], steepness = 1 / smoothing;
    for (int64_t t = 0; t < classes; t++)
        margins[t] = scores[t] + biases[t] - own + 1;
    margins[label] = 0;
    if (rgs_largest(margins, classes) <= 0) {
        memset(scores, 0, (size_t)classes * sizeof *scores);
        return 0;
    }
    for (int64_t t = 0; t < classes; t++)
        scores[t] = steepness * margins[t];
    scores[label] = 1;
    rgs_project_on_simplex(scores, classes, 1);
    scores[label] -= 1;
    double value = 0;
    for (int64_t t = 0; t < classes; t++)
        value += scores[t] * (margins[t] - 0.5 * smoothing * scores[t]);
    return value;
}

/* H_r is never formed: going through W Z_r' costs d events a sample in place of d^2. */
static inline void add_sample(const rgs_hinge_job *job, int64_t row, int64_t sensor, double *scores,
                              double *sums)
{
    const rgs_hidden *space = job->space;
    const int64_t d = space->dimension, events = space->events;
    const double *p = rgs_row(&space->training, row) + sensor * d;
    const double *classifier = space->classifiers + sensor * events * d;
    for (int64_t k = 0, first = 0; k < space->features; first += space->labels[k++].classes) {
        const int64_t classes = space->labels[k].classes;
        const int32_t label = space->labels[k].of[space->rows[row]];
        if (label < 0)
            continue;
        for (int64_t t = 0; t < classes; t++)
            scores[t] = rgs_pack_dot(classifier + (first + t) * d, p, d);
        const double cost = space->costs[first + label];
        sums[events * (d + 1)] += cost * smoothed_hinge(scores, job->biases + first, classes, label,
                                                        space->smoothing, scores + classes);
        for (int64_t t = 0; t < classes; t++)
            if (scores[t] != 0) {
                rgs_daxpy(cost * scores[t], p, sums + (first + t) * d, d);
                sums[events * d + first + t] += cost * scores[t];
            }
    }
}

rogsure_status RGS_KERNEL(rgs_sum_hinges)(void *job, int64_t first, int64_t end, int worker)
{
    const rgs_hidden *space = ((const rgs_hinge_job *)job)->space;
    const int64_t sensors = space->sensors, size = space->sums.columns;
    double *sums = rgs_row(&space->sums, first / RGS_HINGE_BLOCK * sensors);
    memset(sums, 0, (size_t)(sensors * size) * sizeof *sums);
    for (int64_t i = first; i < end; i++)
        for (int64_t r = 0; r < sensors; r++)
            if (space->present[space->rows[i] * sensors + r])
                add_sample(job, i, r, rgs_row(&space->scores, worker), sums + r * size);
    return ROGSURE_OK;
}
