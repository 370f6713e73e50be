/* A few samples, the probes, are cut into small groups, and the closest groups are merged. Centres
 * are never formed: mean distances give the distances to them, free of the bias that makes any
 * groups look apart when there are more features than samples. */
#include "selection/blobs.h"

#include <math.h>
#include <string.h>

#include "core/matrix.h"
#include "core/numbers.h"
#include "spectral/cut.h"

enum { FEWEST_MEMBERS = 3, MOST_BLOBS = 30, SPARE_SEEDS = 4 };

/* Many blobs get more probes, so that small ones are seen, if the samples are many more still. */
enum { USUAL_PROBES = 256, PROBES_PER_BLOB = 32, SAMPLES_PER_PROBE = 16 };
enum { MOST_PROBES = MOST_BLOBS * PROBES_PER_BLOB };

/* Two blobs' centres are this many standard deviations apart, along the line that joins them. The
 * halves of one Gaussian reach 2.7, and those of a uniform slab 3.5. Round blobs may be closer:
 * their variance along that line is at most ROUNDNESS times that of an average feature. */
static const double SEPARATION = 6, ROUND_SEPARATION = 4.2, ROUNDNESS = 2;

/* The middle VALLEY of that line holds at most this share of the two blobs. */
static const double VALLEY = 0.15, VALLEY_SHARE = 0.06;

typedef struct grouping {
    const rgs_metric *metric;
    rgs_matrix distances; /* between the probes */
    int64_t count;
    int32_t labels[MOST_PROBES];
    double size[MOST_PROBES];
    double variance[MOST_PROBES]; /* a member's expected squared distance from its centre */
    rgs_matrix between;           /* the distances between two groups' members, summed */
} grouping;

/* Each seed is the probe farthest from those before it, and each probe joins its nearest seed. */
static void sow(grouping *g, int64_t seeds)
{
    double nearest[MOST_PROBES];
    int64_t seed = 0;
    for (g->count = 0; g->count < seeds; g->count++) {
        const double *row = rgs_row(&g->distances, seed);
        for (int64_t i = 0; i < g->distances.rows; i++)
            if (g->count == 0 || row[i] < nearest[i]) {
                nearest[i] = row[i];
                g->labels[i] = (int32_t)g->count;
            }
        for (int64_t i = 0; i < g->distances.rows; i++)
            if (nearest[i] > nearest[seed])
                seed = i;
    }
}

/* A group of one takes the pooled variance. */
static void measure(grouping *g)
{
    memset(g->size, 0, sizeof g->size);
    memset(g->between.values, 0, (size_t)(g->count * g->between.columns) * sizeof(double));
    for (int64_t i = 0; i < g->distances.rows; i++) {
        double *sums = rgs_row(&g->between, g->labels[i]);
        g->size[g->labels[i]]++;
        for (int64_t j = 0; j < g->distances.rows; j++)
            sums[g->labels[j]] += rgs_row(&g->distances, i)[j];
    }
    double pooled = 0, freedom = 0;
    for (int64_t c = 0; c < g->count; c++)
        if (g->size[c] > 1) {
            g->variance[c] = rgs_row(&g->between, c)[c] / (2 * g->size[c] * (g->size[c] - 1));
            pooled += g->variance[c] * (g->size[c] - 1);
            freedom += g->size[c] - 1;
        }
    for (int64_t c = 0; c < g->count; c++)
        if (g->size[c] <= 1)
            g->variance[c] = pooled / fmax(freedom, 1);
}

/* The squared distance between the centres of two groups that are not empty. */
static double centres_apart(const grouping *g, int64_t a, int64_t b)
{
    return rgs_row(&g->between, a)[b] / (g->size[a] * g->size[b]) - g->variance[a] - g->variance[b];
}

/* Merges the two groups whose centres are closest, or drops an empty one. */
static void merge_closest(grouping *g)
{
    int32_t kept = 0, gone = 1;
    double least = INFINITY;
    for (int32_t a = 0; a < g->count; a++)
        for (int32_t b = a + 1; b < g->count; b++) {
            const double apart = g->size[a] * g->size[b] > 0 ? centres_apart(g, a, b) : -INFINITY;
            if (apart < least) {
                least = apart;
                kept = a;
                gone = b;
            }
        }
    g->count--;
    for (int64_t i = 0; i < g->distances.rows; i++)
        g->labels[i] = g->labels[i] == gone ? kept : g->labels[i] - (g->labels[i] > gone);
    measure(g);
}

/* Fills in sample i's squared distance to each centre, and returns the nearest. A probe does not
 * count towards its own centre. */
static int32_t place(const grouping *g, int64_t i, double *to_centre)
{
    const int64_t probes = g->distances.rows;
    memset(to_centre, 0, (size_t)g->count * sizeof *to_centre);
    for (int64_t j = 0; j < probes; j++)
        to_centre[g->labels[j]] +=
            i < probes ? rgs_row(&g->distances, i)[j] : rgs_distance(g->metric, i, j);
    int32_t nearest = 0;
    for (int32_t c = 0; c < g->count; c++) {
        const double others = g->size[c] - (i < probes && g->labels[i] == c);
        to_centre[c] = others > 0 ? to_centre[c] / others - g->variance[c] : INFINITY;
        if (to_centre[c] < to_centre[nearest])
            nearest = c;
    }
    return nearest;
}

static void settle(grouping *g)
{
    int32_t labels[MOST_PROBES];
    double to_centre[MOST_PROBES];
    for (int64_t i = 0; i < g->distances.rows; i++)
        labels[i] = place(g, i, to_centre);
    memcpy(g->labels, labels, (size_t)g->distances.rows * sizeof *labels);
    measure(g);
}

/* For the members of each group a, the sums of their margin over each group b and of its square. A
 * margin is a difference of squared distances, which is linear along the line between centres. */
typedef struct margins {
    double size[MOST_BLOBS], sum[MOST_BLOBS][MOST_BLOBS], squares[MOST_BLOBS][MOST_BLOBS];
    double in_valley[MOST_BLOBS][MOST_BLOBS];
} margins;

static double deviation(const margins *m, int64_t a, int64_t b)
{
    const double scatter = m->squares[a][b] - m->sum[a][b] * m->sum[a][b] / m->size[a];
    return sqrt(fmax(scatter, 0) / (m->size[a] - 1));
}

static rgs_parting part_pair(const grouping *g, const margins *m, int64_t a, int64_t b)
{
    if (m->in_valley[a][b] + m->in_valley[b][a] > VALLEY_SHARE * (m->size[a] + m->size[b]))
        return RGS_JOINED;
    const rgs_products *products = g->metric->products;
    int64_t features = 0;
    for (int64_t t = 0; t < products->views; t++)
        features += products->view[t].width - 1;
    /* A margin is twice the distance between the centres times the offset from their midpoint. */
    const double distance = sqrt((m->sum[a][b] / m->size[a] + m->sum[b][a] / m->size[b]) / 2);
    const double spread_a = deviation(m, a, b) / (2 * distance);
    const double spread_b = deviation(m, b, a) / (2 * distance), widest = fmax(spread_a, spread_b);
    const double feature_variance = (g->variance[a] + g->variance[b]) / (2 * (double)features);
    if (distance > SEPARATION * (spread_a + spread_b) / 2)
        return RGS_DISTANT;
    const bool round = widest * widest < ROUNDNESS * feature_variance;
    return round && distance > ROUND_SEPARATION * widest ? RGS_TOUCHING : RGS_JOINED;
}

static rgs_parting part_all(const grouping *g, const margins *m)
{
    rgs_parting least = RGS_DISTANT;
    for (int64_t a = 0; a < g->count; a++) {
        if (m->size[a] < FEWEST_MEMBERS)
            return RGS_JOINED;
        for (int64_t b = 0; b < a; b++) {
            const rgs_parting parting = part_pair(g, m, a, b);
            least = parting < least ? parting : least;
        }
    }
    return least;
}

/* Labels the first `samples` by their nearest centres, and says how well the groups part. */
static rogsure_status verify(rgs_context *context, const grouping *g, int64_t samples,
                             rgs_blobs *blobs)
{
    blobs->parting = RGS_JOINED;
    for (int64_t c = 0; c < g->count; c++)
        if (g->size[c] < 2)
            return ROGSURE_OK;
    margins m = {0};
    double to_centre[MOST_BLOBS];
    for (int64_t i = 0; i < samples; i++) {
        if (i % USUAL_PROBES == 0)
            RGS_TRY(rgs_progress(context, NULL, 0));
        const int32_t own = blobs->labels[i] = place(g, i, to_centre);
        m.size[own]++;
        for (int64_t c = 0; c < g->count; c++) {
            const double margin = to_centre[c] - to_centre[own];
            m.sum[own][c] += margin;
            m.squares[own][c] += margin * margin;
            m.in_valley[own][c] += margin < VALLEY * centres_apart(g, own, c);
        }
    }
    blobs->parting = part_all(g, &m);
    /* A few outliers lie far apart too. */
    for (int64_t c = 0; samples == g->metric->products->samples && c < g->count; c++)
        if (rgs_is_tiny((int64_t)m.size[c], samples, g->count))
            blobs->parting = RGS_JOINED;
    return ROGSURE_OK;
}

rogsure_status rgs_find_blobs(rgs_context *context, const rgs_metric *metric, int64_t clusters,
                              rgs_arena *arena, rgs_blobs *blobs)
{
    const int64_t n = metric->products->samples;
    const int64_t wanted = RGS_MIN(PROBES_PER_BLOB * clusters, n / SAMPLES_PER_PROBE);
    const int64_t probes = RGS_MIN(n, RGS_MAX(USUAL_PROBES, wanted));
    const int64_t possible = RGS_MIN(MOST_BLOBS, probes / FEWEST_MEMBERS);
    const int64_t most = clusters > 0 ? clusters : possible, fewest = RGS_MAX(clusters, 2);
    *blobs = (rgs_blobs){0};
    if (most > possible || most < fewest)
        return ROGSURE_OK;
    const int64_t seeds = RGS_MIN(2 * most + SPARE_SEEDS, probes / 2);
    RGS_SCRATCH(scratch);
    grouping g = {.metric = metric,
                  .distances = rgs_matrix_alloc(&scratch, probes, probes),
                  .between = rgs_matrix_alloc(&scratch, seeds, seeds)};
    blobs->labels = RGS_ALLOC_RAW(arena, int32_t, n);
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    for (int64_t i = 0; i < probes; i++)
        for (int64_t j = 0; j < i; j++)
            rgs_row(&g.distances, i)[j] = rgs_row(&g.distances, j)[i] = rgs_distance(metric, i, j);

    sow(&g, seeds);
    measure(&g);
    settle(&g);
    while (blobs->parting == RGS_JOINED && g.count > fewest) {
        merge_closest(&g);
        if (g.count > most)
            continue;
        settle(&g);
        RGS_TRY(verify(context, &g, probes, blobs));
        if (blobs->parting != RGS_JOINED && n > probes)
            RGS_TRY(verify(context, &g, n, blobs));
    }
    blobs->count = blobs->parting == RGS_JOINED ? 0 : g.count;
    return ROGSURE_OK;
}
