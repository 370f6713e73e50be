#include "events/simplex.h"
#include "events/svm.h"
#include "linalg/packs.h"

static inline void move_share(const rgs_svm *svm, int64_t sample, int64_t rival, double share)
{
    double *held = rgs_row(&svm->shares, sample) + rival, *w = rgs_row(&svm->weights, rival);
    const double *x = rgs_row(&svm->x, sample), change = *held - share;
    if (change == 0)
        return;
    *held = share;
    for (int64_t j = 0, n = svm->x.columns; j < n; j += RGS_PACK)
        *(rgs_dpack *)(w + j) += change * rgs_dload(x + j);
}

/* The usual case has a closed form. */
static inline double visit_pair(const rgs_svm *svm, int64_t sample, const int32_t *rivals,
                                double lead)
{
    const int32_t ahead = rivals[lead < 0], behind = rivals[lead >= 0];
    const double *shares = rgs_row(&svm->shares, sample);
    const double held = shares[behind],
                 moved = RGS_MIN(held, 0.5 * fabs(lead) * svm->steps[sample]);
    if (held == 0)
        svm->contested[sample] = 1;
    move_share(svm, sample, ahead, shares[ahead] + moved);
    move_share(svm, sample, behind, held - moved);
    return held * fabs(lead);
}

/* Solves for one sample's shares with all others fixed. Returns its gap before that. */
static inline double visit(const rgs_svm *svm, int64_t sample)
{
    const int64_t classes = svm->weights.rows, count = svm->contested[sample];
    const double *x = rgs_row(&svm->x, sample), *shares = rgs_row(&svm->shares, sample);
    int32_t *rivals = svm->rivals + sample * classes, kept = 0;
    double *u = svm->work, *next = u + classes, lowest = INFINITY, gap = 0;
    for (int64_t a = 0; a < count; a++)
        u[a] = rgs_pack_dot(rgs_row(&svm->weights, rivals[a]), x, svm->x.columns) +
               (rivals[a] != svm->labels[sample]);
    if (count == 2)
        return visit_pair(svm, sample, rivals, u[0] - u[1]);
    const double highest = rgs_largest(u, count);
    for (int64_t a = 0; a < count; a++) {
        const double share = shares[rivals[a]];
        gap += share * (highest - u[a]);
        lowest = share > 0 ? RGS_MIN(lowest, u[a]) : lowest;
        next[a] = share + (u[a] - highest) * svm->steps[sample];
    }
    rgs_project_on_simplex(next, count, svm->c * svm->costs[svm->labels[sample]]);
    for (int64_t a = 0; a < count; a++) {
        move_share(svm, sample, rivals[a], next[a]);
        if (u[a] >= lowest || next[a] > 0)
            rivals[kept++] = rivals[a];
    }
    svm->contested[sample] = kept;
    return gap;
}

double RGS_KERNEL(rgs_svm_sweep)(rgs_svm *svm, int64_t *products)
{
    int32_t *queue = svm->queue;
    const int64_t count = svm->queued;
    for (int64_t i = 1; i < count; i++) {
        const int64_t j = rgs_random_below(&svm->random, i + 1);
        const int32_t sample = queue[i];
        queue[i] = queue[j];
        queue[j] = sample;
    }
    double gap = 0;
    svm->queued = 0;
    for (int64_t i = 0; i < count; i++) {
        const int32_t sample = queue[i], coming = queue[RGS_MIN(i + 2, count - 1)];
        __builtin_prefetch(rgs_row(&svm->x, coming));
        __builtin_prefetch(rgs_row(&svm->shares, coming));
        __builtin_prefetch(svm->rivals + coming * svm->weights.rows);
        *products += svm->contested[sample];
        gap += visit(svm, sample);
        if (svm->contested[sample] > 1)
            queue[svm->queued++] = sample;
    }
    return gap;
}
