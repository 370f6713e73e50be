#include "core/numbers.h"
#include "core/team.h"
#include "linalg/edges.h"
#include "spectral/graph.h"

/* The factor of an edge whose ends share no neighbour. */
static const double UNSHARED = 0.001;

/* A row so many times longer than the other is searched, not read: popular samples would otherwise
 * cost the square of their degree. */
enum { SEARCH_RATIO = 32, ROWS_PER_TASK = 512 };

int64_t rgs_count_edges(rgs_edge_rule rule, int64_t samples, int64_t clusters)
{
    const int64_t edges =
        clusters > 0 ? (int64_t)(rule.share * (double)samples / (double)clusters) : rule.most;
    return RGS_MAX(rule.fewest, RGS_MIN(edges, rule.most));
}

rgs_affinity_settings rgs_read_affinity(const rogsure_config *config, rgs_affinity_settings chosen)
{
    chosen.kind = (rgs_affinity_kind)rgs_option_or(config, RGS_OPT_AFFINITY, chosen.kind);
    chosen.edges = (int64_t)rgs_option_or(config, RGS_OPT_EDGES, (double)chosen.edges);
    return chosen;
}

typedef struct sharing {
    rogsure_sparse *directed; /* F */
    rogsure_sparse both_ways; /* S = F + F' */
    float *dense_rows;        /* n zeros per worker */
} sharing;

/* Entry (i, j) of a matrix whose row i is sorted and not empty. */
static double look_up(const rogsure_sparse *matrix, int64_t i, int32_t j)
{
    int64_t low = matrix->offsets[i], high = matrix->offsets[i + 1] - 1;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (matrix->indices[middle] < j)
            low = middle + 1;
        else
            high = middle;
    }
    return matrix->indices[low] == j ? matrix->values[low] : 0;
}

/* (S S)[i, j], given row i of S as a dense vector. */
static double shared_weight(const rogsure_sparse *s, int64_t i, const float *row, int64_t j)
{
    const int64_t *offsets = s->offsets;
    double sum = 0;
    if (offsets[j + 1] - offsets[j] > SEARCH_RATIO * (offsets[i + 1] - offsets[i]))
        for (int64_t e = offsets[i]; e < offsets[i + 1]; e++)
            sum += s->values[e] * look_up(s, j, s->indices[e]);
    else
#pragma omp simd reduction(+ : sum)
        for (int64_t e = offsets[j]; e < offsets[j + 1]; e++)
            sum += s->values[e] * row[s->indices[e]];
    return sum;
}

/* In a large graph every neighbour's row is a cache miss, and these let them overlap. */
static inline __attribute__((always_inline)) void prefetch_row(const rogsure_sparse *matrix,
                                                               int64_t i)
{
    const int64_t end = RGS_MIN(matrix->offsets[i + 1], matrix->offsets[i] + 64);
    for (int64_t e = matrix->offsets[i]; e < end; e += 8) {
        __builtin_prefetch(matrix->indices + e);
        __builtin_prefetch(matrix->values + e);
    }
}

static rogsure_status reweight_rows(void *job, int64_t first, int64_t end, int worker)
{
    const sharing *work = job;
    const rogsure_sparse *f = work->directed, *s = &work->both_ways;
    float *row = work->dense_rows + worker * s->rows;
    for (int64_t i = first; i < end; i++) {
        for (int64_t e = f->offsets[i]; e < f->offsets[i + 1]; e++)
            prefetch_row(s, f->indices[e]);
        for (int64_t e = s->offsets[i]; e < s->offsets[i + 1]; e++)
            row[s->indices[e]] = (float)s->values[e];
        double sum = 0;
        for (int64_t e = f->offsets[i]; e < f->offsets[i + 1]; e++) {
            f->values[e] *= sqrt(shared_weight(s, i, row, f->indices[e])) + UNSHARED;
            sum += f->values[e];
        }
        for (int64_t e = f->offsets[i]; e < f->offsets[i + 1]; e++)
            f->values[e] /= sum;
        for (int64_t e = s->offsets[i]; e < s->offsets[i + 1]; e++)
            row[s->indices[e]] = 0;
    }
    return ROGSURE_OK;
}

/* An edge between clusters seldom closes a triangle, so this weakens mostly those. */
static rogsure_status favour_shared_neighbours(rgs_context *context, rogsure_sparse *directed)
{
    RGS_SCRATCH(scratch);
    sharing work = {.directed = directed};
    RGS_TRY(rgs_symmetrise(context, directed, &scratch, &work.both_ways));
    work.dense_rows = RGS_ALLOC(&scratch, float, (context->threads) * (directed->rows));
    RGS_TRY(scratch.status);
    return rgs_parallel(context, NULL, directed->rows, ROWS_PER_TASK, reweight_rows, &work);
}

rogsure_status rgs_directed_edges(rgs_context *context, const rogsure_sparse *fused,
                                  rgs_affinity_settings settings, rgs_arena *arena,
                                  rogsure_sparse *directed)
{
    if (settings.kind == RGS_AFFINITY_PLAIN)
        return rgs_add_edges(context, fused, 1, arena, directed);
    RGS_TRY(rgs_strongest_edges(context, fused, settings.edges, 1, arena, directed));
    return settings.kind == RGS_AFFINITY_REFINED ? favour_shared_neighbours(context, directed)
                                                 : ROGSURE_OK;
}

rogsure_status rgs_affinity(rgs_context *context, const rogsure_sparse *fused,
                            rgs_affinity_settings settings, rgs_arena *arena,
                            rogsure_sparse *affinity)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse directed;
    RGS_TRY(rgs_directed_edges(context, fused, settings, &scratch, &directed));
    return rgs_symmetrise(context, &directed, arena, affinity);
}

rogsure_status rgs_affinity_with_loops(rgs_context *context, const rogsure_sparse *fused,
                                       rgs_arena *arena, rogsure_sparse *affinity)
{
    const int64_t n = fused->rows;
    RGS_SCRATCH(scratch);
    rogsure_sparse plain;
    const rgs_affinity_settings settings = {.kind = RGS_AFFINITY_PLAIN};
    RGS_TRY(rgs_affinity(context, fused, settings, &scratch, &plain));
    *affinity = rgs_sparse_alloc(arena, n, n, rgs_sparse_entries(&plain) + n);
    RGS_TRY(arena->status);
    for (int64_t i = 0, count = 0; i < n; affinity->offsets[++i] = count) {
        double loop = 0;
        for (int64_t e = fused->offsets[i]; e < fused->offsets[i + 1]; e++)
            loop += fused->indices[e] == i ? 2 * fabs(fused->values[e]) : 0;
        const int64_t first = plain.offsets[i], end = plain.offsets[i + 1];
        bool pending = loop > 0 && end > first;
        for (int64_t e = first; e < end || pending; count++) {
            const bool now = pending && (e == end || plain.indices[e] > i);
            affinity->indices[count] = now ? (int32_t)i : plain.indices[e];
            affinity->values[count] = now ? loop : plain.values[e++];
            pending &= !now;
        }
    }
    return ROGSURE_OK;
}
