/* Known classes against clusters, with the best matching on the diagonal. */
#include <math.h>
#include <stdlib.h>

#include <rogsure/metrics.h>

#include "figures.h"

enum { MAX_LINES = 300, NAME_LIMIT = 20, TOP = 26, ROOM = 820 };

/* Row i is the input's class i. */
typedef struct table {
    int64_t rows, columns;
    int32_t label[MAX_LINES];   /* per cluster, ascending */
    int32_t matched[MAX_LINES]; /* per cluster: its class */
    int64_t shown[MAX_LINES];   /* per column: its cluster's index */
    int64_t *counts;            /* classes x clusters */
    double width, height;       /* of a cell */
    double left;                /* of the first column */
} table;

static bool is_match(const table *t, int64_t row, int64_t cluster)
{
    return t->label[cluster] >= 0 && t->matched[cluster] == row;
}

/* Matched clusters in the order of their classes, then the others. */
static void order_columns(table *t)
{
    bool placed[MAX_LINES] = {false};
    int64_t column = 0;
    for (int64_t row = 0; row <= t->rows; row++)
        for (int64_t c = 0; c < t->columns; c++)
            if (!placed[c] && (row == t->rows || is_match(t, row, c))) {
                placed[c] = true;
                t->shown[column++] = c;
            }
}

static void draw_heads(const page *p, const table *t)
{
    for (int64_t column = 0; column < t->columns; column++) {
        const int32_t cluster = t->label[t->shown[column]];
        const double x = t->left + (double)column * t->width;
        put(p, "<rect x='%.1f' y='%d' width='%.1f' height='5' fill='" COLOUR "'/>", x, TOP - 8,
            t->width - 1, cluster_colour(cluster));
        if (column % (int64_t)ceil(22 / t->width) == 0)
            put_number(p, x + t->width / 2, TOP - 13, "middle", cluster);
    }
}

static void draw_row(const page *p, const table *t, int64_t row)
{
    const int64_t *counts = t->counts + row * t->columns;
    const double y = TOP + (double)row * t->height, baseline = y + t->height / 2 + 3.5;
    const char *name = p->in->classes.item[row];
    if (row % (int64_t)ceil(13 / t->height) == 0) {
        put(p, "<text x='%g' y='%.1f' text-anchor='end'>", t->left - 8, baseline);
        put_text(p, name, NAME_LIMIT);
        put(p, "</text>\n");
    }
    double total = 0;
    for (int64_t c = 0; c < t->columns; c++)
        total += (double)counts[c];
    for (int64_t column = 0; column < t->columns; column++) {
        const int64_t c = t->shown[column];
        if (counts[c] == 0)
            continue;
        const double x = t->left + (double)column * t->width, share = (double)counts[c] / total;
        put(p,
            "<g class='%s%s'><rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' opacity='%.2f'/>",
            is_match(t, row, c) ? "right" : "wrong", share > 0.4 ? " dark" : "", x, y, t->width - 1,
            t->height - 1, 0.04 + 0.96 * sqrt(share));
        if (t->height >= 14 && t->width >= 7 * floor(log10((double)counts[c]) + 1) + 3)
            put_number(p, x + t->width / 2, baseline, "middle", (double)counts[c]);
        put(p, "<title>");
        put_text(p, name, 3 * NAME_LIMIT);
        put(p, " in cluster %" PRId32 ": %" PRId64 "</title></g>\n", t->label[c], counts[c]);
    }
}

/* Room for the longest class name, were all its letters wide. */
static double name_width(const input *in)
{
    double longest = 0;
    for (int64_t c = 0; c < in->classes.count; c++)
        longest = fmax(longest, (double)strnlen(in->classes.item[c], NAME_LIMIT + 1));
    return 12 + 11 * longest;
}

void draw_confusion(const page *p)
{
    const int32_t *truth = p->found->scored.truth, *labels = p->found->scored.labels;
    const int64_t n = p->found->scored.count;
    table t = {.rows = p->in->classes.count};
    check(rogsure_distinct_labels(labels, n, NULL, 0, &t.columns));
    open_card(p, "Classes and clusters");
    if (t.rows > MAX_LINES || t.columns > MAX_LINES) {
        close_card(p, "There are more than %d classes or clusters: too many to draw.", MAX_LINES);
        return;
    }
    const int64_t rows = t.rows, columns = t.columns;
    check(rogsure_distinct_labels(labels, n, t.label, MAX_LINES, &t.columns));
    t.counts = zeros((size_t)(rows * columns), sizeof *t.counts);
    check(rogsure_confusion(truth, labels, n, t.counts, rows, columns));
    check(rogsure_matching(truth, labels, n, t.matched, columns));
    order_columns(&t);
    t.left = name_width(p->in);
    t.width = fmin(56, ROOM / (double)columns);
    t.height = fmin(26, ROOM / (double)rows);
    const double width = t.width * (double)columns, height = t.height * (double)rows;
    open_svg(p, t.left + width + 12, TOP + height + 4, "The confusion matrix");
    put(p, "<path class='grid' d='M%g %dh%.1fv%.1fH%gz'/>", t.left - 1, TOP - 1, width + 1,
        height + 1, t.left - 1);
    draw_heads(p, &t);
    for (int64_t row = 0; row < rows; row++)
        draw_row(p, &t, row);
    put(p, "</svg>");
    close_card(p, "Rows are the known classes and columns the clusters. Blue cells are right under "
                  "the best matching, red ones wrong; a darker cell holds more of its class.");
    free(t.counts);
}
