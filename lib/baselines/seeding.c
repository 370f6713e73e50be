#include "baselines/seeding.h"

#include <string.h>

#include "baselines/kernels.h"
#include "core/numbers.h"
#include "core/random.h"
#include "core/team.h"
#include "linalg/vector.h"

enum { BLOCK = 256, BLOCKS_PER_TASK = 8, MAX_TRIALS = 16 };

typedef struct seeding {
    rgs_isa isa;
    const rgs_matrix *x;
    const double *norms;
    int64_t blocks;
    rgs_matrix candidates;
    double candidate_norms[MAX_TRIALS];
    double *closest, *closest_sums; /* squared distances to the centres so far; sums per block */
    rgs_matrix tried, tried_sums;   /* the same if each candidate were added */
} seeding;

static rogsure_status try_candidates(void *job, int64_t first, int64_t end, int worker)
{
    const seeding *s = job;
    for (int64_t b = first; b < end; b++) {
        const int64_t start = b * BLOCK, count = RGS_MIN(BLOCK, s->x->rows - start);
        RGS_DISPATCH(s->isa, rgs_score_centres)
        (&s->candidates, rgs_row(s->x, start), count, s->tried.values + start, s->tried.columns);
        for (int64_t t = 0; t < s->candidates.rows; t++)
            rgs_row(&s->tried_sums, t)[b] = RGS_DISPATCH(s->isa, rgs_cap_distances)(
                rgs_row(&s->tried, t) + start, s->candidate_norms[t], s->norms + start,
                s->closest + start, count);
    }
    return ROGSURE_OK;
}

/* The weight within which *mass runs out; what is left of it stays in *mass. */
static int64_t locate(const double *weights, int64_t count, double *mass)
{
    int64_t i = 0;
    while (i < count - 1 && *mass >= weights[i])
        *mass -= weights[i++];
    return i;
}

static int64_t draw_by_distance(const seeding *s, rgs_random *random)
{
    double mass = rgs_random_uniform(random) * rgs_dsum(s->closest_sums, s->blocks);
    const int64_t start = BLOCK * locate(s->closest_sums, s->blocks, &mass);
    return start + locate(s->closest + start, RGS_MIN(BLOCK, s->x->rows - start), &mass);
}

static void keep_best_candidate(const seeding *s, double *centre)
{
    int64_t best = 0;
    double least = INFINITY;
    for (int64_t t = 0; t < s->candidates.rows; t++) {
        const double potential = rgs_dsum(rgs_row(&s->tried_sums, t), s->blocks);
        if (potential < least) {
            least = potential;
            best = t;
        }
    }
    memcpy(centre, rgs_row(&s->candidates, best), (size_t)s->x->columns * sizeof(double));
    memcpy(s->closest, rgs_row(&s->tried, best), (size_t)s->x->rows * sizeof(double));
    memcpy(s->closest_sums, rgs_row(&s->tried_sums, best), (size_t)s->blocks * sizeof(double));
}

rogsure_status rgs_seed_centres(rgs_context *context, const rgs_matrix *x, const double *norms,
                                int64_t run, const rgs_matrix *centres)
{
    const int64_t trials = RGS_MIN(2 + (int64_t)log((double)centres->rows), MAX_TRIALS);
    seeding s = {context->isa, x, norms, .blocks = rgs_ceil_div(x->rows, BLOCK)};
    RGS_SCRATCH(scratch);
    s.candidates = rgs_matrix_alloc(&scratch, trials, x->columns);
    s.tried = rgs_matrix_alloc(&scratch, trials, x->rows);
    s.tried_sums = rgs_matrix_alloc(&scratch, trials, s.blocks);
    s.closest = RGS_ALLOC_RAW(&scratch, double, x->rows);
    s.closest_sums = RGS_ALLOC(&scratch, double, s.blocks);
    RGS_TRY(scratch.status);
    for (int64_t i = 0; i < x->rows; i++)
        s.closest[i] = INFINITY;
    rgs_random random = rgs_random_stream(context->seed, (uint64_t)run);
    for (int64_t c = 0; c < centres->rows; c++) {
        s.candidates.rows = c ? trials : 1;
        for (int64_t t = 0; t < s.candidates.rows; t++) {
            const int64_t i =
                c ? draw_by_distance(&s, &random) : rgs_random_below(&random, x->rows);
            memcpy(rgs_row(&s.candidates, t), rgs_row(x, i), (size_t)x->columns * sizeof(double));
            s.candidate_norms[t] = norms[i];
        }
        RGS_TRY(rgs_parallel(context, NULL, s.blocks, BLOCKS_PER_TASK, try_candidates, &s));
        keep_best_candidate(&s, rgs_row(centres, c));
    }
    return ROGSURE_OK;
}
