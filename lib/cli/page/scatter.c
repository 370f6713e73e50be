/* Two maps of the samples: their principal components, and where their edges lead. */
#include <math.h>
#include <stdlib.h>

#include <rogsure/pca.h>

#include "figures.h"

enum { WIDTH = 480, HEIGHT = 340, MAX_DOTS = 2500, MAX_FEATURES = 2000 };

typedef struct point {
    double x, y;
} point;

static int64_t dot_count(const page *p)
{
    return p->in->samples < MAX_DOTS ? p->in->samples : MAX_DOTS;
}

/* Even steps through the clusters give each its share of the dots. A prime above MAX_DOTS shuffles
 * them, so that no colour covers the others. */
static int64_t sample_of(const page *p, int64_t dot)
{
    const int64_t dots = dot_count(p);
    return p->order[dot * 7919 % dots * p->in->samples / dots];
}

static void put_dot(const page *p, int64_t dot, point at)
{
    put(p, "<circle cx='%.1f' cy='%.1f' r='%g' fill='" COLOUR "'/>\n", at.x, at.y,
        dot_count(p) > 400 ? 2 : 3.5, cluster_colour(p->found->labels[sample_of(p, dot)]));
}

static void close_map(const page *p, const char *caption)
{
    if (dot_count(p) < p->in->samples)
        close_card(p, "%s %d of the samples are shown.", caption, MAX_DOTS);
    else
        close_card(p, "%s", caption);
}

static int by_index(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* The input has compressed a sparse view by rows. */
static double feature_of(const matrix *m, int64_t row, int64_t column)
{
    if (!m->sparse)
        return matrix_at(m, row, column);
    const int32_t place = (int32_t)column;
    const int64_t *offsets;
    const int32_t *indices;
    const double *values;
    check(rogsure_sparse_arrays(m->sparse, &offsets, &indices, &values));
    const size_t count = (size_t)(offsets[row + 1] - offsets[row]);
    const int32_t *hit = bsearch(&place, indices + offsets[row], count, sizeof place, by_index);
    return hit ? values[hit - indices] : 0;
}

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Pulls in the outer 1% at each end, or one wild sample would squeeze the others into a dot. */
static void clip(double *column, int64_t count)
{
    double sorted[MAX_DOTS];
    size_t present = 0;
    for (int64_t i = 0; i < count; i++)
        if (!isnan(column[i]))
            sorted[present++] = column[i];
    qsort(sorted, present, sizeof *sorted, ascending);
    const size_t outer = (present + 80) / 100;
    for (int64_t i = 0; outer > 0 && i < count; i++)
        if (!isnan(column[i]))
            column[i] = fmin(fmax(column[i], sorted[outer]), sorted[present - 1 - outer]);
}

/* Gives a column mean 0 and norm `length`. Missing entries become 0. */
static void standardise(double *column, int64_t count, double length)
{
    double mean = 0, present = 0, norm = 0;
    for (int64_t i = 0; i < count; i++)
        if (!isnan(column[i]))
            mean += (column[i] - mean) / ++present;
    for (int64_t i = 0; i < count; i++) {
        column[i] = isnan(column[i]) ? 0 : column[i] - mean;
        norm = hypot(norm, column[i]);
    }
    for (int64_t i = 0; i < count; i++)
        column[i] = norm > 0 && isfinite(norm) ? column[i] / norm * length : 0;
}

/* Of a wider view, evenly spaced features stand for all. */
static int64_t used_features(const matrix *view)
{
    return view->columns < MAX_FEATURES ? view->columns : MAX_FEATURES;
}

/* The dots' features by columns, each view scaled to its weight. The caller frees them. */
static double *gather_features(const page *p, int64_t *features)
{
    const int64_t dots = dot_count(p);
    const double *weights = entry_named(p->found->report, "view_weights").values;
    *features = 0;
    for (int64_t t = 0; t < p->in->views; t++)
        *features += used_features(&p->in->view[t]);
    double *values = zeros((size_t)(dots * *features), sizeof *values), *column = values;
    for (int64_t t = 0; t < p->in->views; t++) {
        const matrix *view = &p->in->view[t];
        const int64_t used = used_features(view);
        for (int64_t j = 0; j < used; j++, column += dots) {
            for (int64_t dot = 0; dot < dots; dot++)
                column[dot] = feature_of(view, sample_of(p, dot), j * view->columns / used);
            clip(column, dots);
            standardise(column, dots, weights[t] / sqrt((double)used));
        }
    }
    return values;
}

/* Fills `scores`, dots x the returned number of components: 2 unless the data has no room. */
static int64_t project(const page *p, double *scores)
{
    const int64_t dots = dot_count(p);
    int64_t features;
    double *values = gather_features(p, &features);
    const int64_t components = features > 1 && dots > 1 ? 2 : 1;
    rogsure_config *config;
    check(rogsure_config_create(&config));
    check(rogsure_config_set_int(config, "threads", 1)); /* never more than --threads */
    rogsure_data *data;
    rogsure_pca *pca;
    check(rogsure_data_create(dots, &data));
    check(rogsure_data_add_view_f64(data, values, features, 1, dots));
    check(rogsure_pca_fit(data, config, components, &pca));
    check(rogsure_pca_project(pca, data, config, scores, dots * components));
    rogsure_pca_free(pca);
    rogsure_config_free(config);
    rogsure_data_free(data);
    free(values);
    return components;
}

/* Maps one component to 0..1. */
static void spread(const double *scores, int64_t stride, int64_t count, double *places)
{
    double low = INFINITY, high = -INFINITY;
    for (int64_t i = 0; i < count; i++) {
        low = fmin(low, scores[i * stride]);
        high = fmax(high, scores[i * stride]);
    }
    for (int64_t i = 0; i < count; i++)
        places[i] = high > low ? (scores[i * stride] - low) / (high - low) : 0.5;
}

void draw_components(const page *p)
{
    const int64_t dots = dot_count(p), inset = 12;
    double scores[2 * MAX_DOTS], x[MAX_DOTS], y[MAX_DOTS];
    const int64_t components = project(p, scores);
    spread(scores, components, dots, x);
    spread(scores + components - 1, components, dots, y);
    open_card(p, "Samples in two dimensions");
    open_svg(p, WIDTH, HEIGHT, "The samples on their first two principal components");
    put(p, "<path class='grid' d='M1 1H%dV%dH1z'/><g class='dots'>", WIDTH - 1, HEIGHT - 1);
    for (int64_t dot = 0; dot < dots; dot++)
        put_dot(p, dot,
                (point){(double)inset + x[dot] * (double)(WIDTH - 2 * inset),
                        (double)inset + (1 - y[dot]) * (double)(HEIGHT - 2 * inset)});
    put(p, "</g></svg>");
    close_map(
        p, "The first two principal components of the clipped, standardised views. Clusters that "
           "overlap here may be apart in other directions.");
}

/* A cluster's place on an ellipse that lies `inset` inside the picture; the centre for -1. */
static point home(const page *p, int64_t cluster, double inset)
{
    const double angle = 2 * M_PI * (double)cluster / (double)p->found->clusters;
    const double reach = cluster >= 0;
    return (point){WIDTH / 2.0 - reach * (WIDTH / 2.0 - inset) * cos(angle),
                   HEIGHT / 2.0 - reach * (HEIGHT / 2.0 - inset) * sin(angle)};
}

/* The mean of the neighbours' homes, by edge weight. Without edges, the sample's own. */
static point pull_of_edges(const page *p, int64_t sample, double inset)
{
    const int64_t *offsets;
    const int32_t *neighbours;
    const double *weights;
    check(rogsure_sparse_arrays(p->graph, &offsets, &neighbours, &weights));
    point sum = {0, 0};
    double total = 0;
    for (int64_t e = offsets[sample]; e < offsets[sample + 1]; e++) {
        const point other = home(p, p->found->labels[neighbours[e]], inset);
        sum.x += weights[e] * other.x;
        sum.y += weights[e] * other.y;
        total += weights[e];
    }
    return total > 0 ? (point){sum.x / total, sum.y / total}
                     : home(p, p->found->labels[sample], inset);
}

void draw_edge_map(const page *p)
{
    const int64_t k = p->found->clusters, dots = dot_count(p);
    const double blur = fmin(18, 300 / (double)k), inset = 26 + blur;
    open_card(p, "Where the edges lead");
    open_svg(p, WIDTH, HEIGHT, "Each sample between the clusters of its neighbours");
    put(p, "<ellipse class='grid' cx='%d' cy='%d' rx='%g' ry='%g'/><g class='dots'>", WIDTH / 2,
        HEIGHT / 2, WIDTH / 2.0 - inset, HEIGHT / 2.0 - inset);
    for (int64_t dot = 0; dot < dots; dot++) {
        const point at = pull_of_edges(p, sample_of(p, dot), inset);
        /* Golden-angle steps fill a disc evenly. */
        const double radius = blur * sqrt((double)dot / (double)dots), angle = 2.4 * (double)dot;
        put_dot(p, dot, (point){at.x + radius * cos(angle), at.y + radius * sin(angle)});
    }
    put(p, "</g>");
    for (int64_t c = 0; c < k; c += (int64_t)fmax(1, round_step((double)k, 30))) {
        const point at = home(p, c, 11);
        put_number(p, at.x, at.y + 4, "middle", (double)c);
    }
    put(p, "</svg>");
    close_map(p, "Each cluster has a place on the ring, and each sample lies, a little scattered, "
                 "at the mean place of its neighbours. Samples between places are doubtful.");
}
