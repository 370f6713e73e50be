#include "selection/chains.h"

#include <stdlib.h>
#include <string.h>

#include "core/numbers.h"
#include "linalg/vector.h"
#include "neighbours/nearest.h"

enum { MOST_ROWS = 2000 }; /* the search is quadratic in them */

/* A row's spacing is the distance to the last of its neighbours. With fewer than NEIGHBOURS the
 * spacings of a noisy ring are too uneven, but they must stay a small part of a cluster. */
enum { NEIGHBOURS = 20, FEWEST = 5 };

/* A set below the mean size of a cluster over this holds stragglers, as the fringe of any has. */
enum { STRAGGLER_RATIO = 4 };

/* Rows are thin if their cells leave at most this share of the variance, as in a few dimensions. On
 * a single line, where one column leaves less than the second share, all gaps are chance. */
static const double THIN = 0.35, LINE = 0.05;

bool rgs_is_thin(const rgs_table *table, const rgs_cells *cells)
{
    const rgs_matrix *x = &table->x;
    double hidden = 0, shown = 0, widest = 0, blur = 0;
    for (int64_t j = 0; j < x->columns; j++) {
        double squares = 0;
        for (int64_t i = 0; i < x->rows; i++)
            squares += rgs_row(x, i)[j] * rgs_row(x, i)[j];
        shown += squares;
        blur += table->blur.values ? rgs_row(&table->blur, j)[j] : 0;
        widest = fmax(widest, squares);
    }
    for (int64_t i = 0; i < x->rows; i++)
        hidden += table->hidden[i];
    /* Features with a few values have gaps everywhere. */
    return blur < THIN * cells->variance && shown - widest > LINE * shown &&
           cells->variance * (double)x->rows + hidden < THIN * (shown + hidden);
}

/* Each row and one more entry: 1 for a query, and -|row|^2 / 2 for an atom. The largest product
 * of a query is then that with the nearest atom. */
static rgs_samples extend_rows(const rgs_matrix *x, bool atoms, const int64_t *offset,
                               rgs_arena *arena)
{
    const int64_t m = x->columns;
    const rgs_samples rows = {x->rows, 1, m + 1, offset,
                              RGS_ALLOC_RAW(arena, float, x->rows *(m + 1))};
    for (int64_t i = 0; rows.values && i < x->rows; i++) {
        const double *row = rgs_row(x, i);
        for (int64_t j = 0; j < m; j++)
            rgs_sample(&rows, i, 0)[j] = (float)row[j];
        rgs_sample(&rows, i, 0)[m] = atoms ? (float)(-rgs_ddot(row, row, m) / 2) : 1;
    }
    return rows;
}

static rogsure_status find_nearest(rgs_context *context, const rgs_matrix *x,
                                   const rgs_matrix *among, int64_t count, rgs_arena *arena,
                                   rogsure_sparse *nearest)
{
    const int64_t offset[] = {0, x->columns + 1};
    RGS_SCRATCH(scratch);
    const rgs_samples queries = extend_rows(x, false, offset, &scratch);
    const rgs_samples atoms = extend_rows(among, true, offset, &scratch);
    RGS_TRY(scratch.status);
    rgs_products products;
    RGS_TRY(rgs_products_create(&queries, &atoms, &scratch, &products));
    const rgs_search search = {RGS_SCORE_SUM, x->rows, count, among->rows};
    return rgs_nearest(context, &products, search, arena, nearest);
}

typedef struct link {
    double length;
    int32_t from, to;
} link;

static int shorter_first(const void *left, const void *right)
{
    const link *a = left, *b = right;
    return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
           : a->from != b->from   ? a->from - b->from
                                  : a->to - b->to;
}

static rogsure_status list_links(rgs_context *context, const rgs_matrix *x, int64_t neighbours,
                                 rgs_arena *arena, link **links, int64_t *count)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse nearest;
    RGS_TRY(find_nearest(context, x, x, neighbours + 1, &scratch, &nearest));
    double *spacing = RGS_ALLOC(&scratch, double, x->rows);
    link *all = *links = RGS_ALLOC_RAW(arena, link, rgs_sparse_entries(&nearest));
    RGS_TRY(scratch.status);
    RGS_TRY(arena->status);
    *count = 0;
    for (int32_t i = 0; i < x->rows; i++)
        for (int64_t e = nearest.offsets[i]; e < nearest.offsets[i + 1]; e++) {
            const int32_t j = nearest.indices[e];
            const double length = rgs_ddistance(rgs_row(x, i), rgs_row(x, j), x->columns);
            spacing[i] = fmax(spacing[i], sqrt(length));
            if (j != i)
                all[(*count)++] = (link){length, i, j};
        }
    double *sorted = RGS_CLONE(&scratch, double, spacing, x->rows);
    RGS_TRY(scratch.status);
    const double negligible = RGS_NEAR_COPY * pow(rgs_median(sorted, x->rows), 2) / NEIGHBOURS;
    for (link *l = all; l < all + *count; l++)
        l->length = l->length > negligible ? l->length / (spacing[l->from] * spacing[l->to]) : 0;
    qsort(all, (size_t)*count, sizeof *all, shorter_first);
    return ROGSURE_OK;
}

/* Disjoint sets of rows. Near copies, whose links have length 0, count as one. A set is large from
 * `least` rows. */
typedef struct forest {
    int32_t *parent, *size;
    int64_t rows, least;
} forest;

static int32_t root_of(const forest *f, int32_t row)
{
    while (f->parent[row] != row)
        row = f->parent[row] = f->parent[f->parent[row]];
    return row;
}

/* Follows the links, but joins two large sets only `most` times, and returns how often it did.
 * `lengths` receives that of the last link to make a set large, and then those of these joins. */
static int64_t join(const forest *f, const link *links, int64_t count, int64_t most,
                    double *lengths)
{
    for (int32_t i = 0; i < f->rows; i++) {
        f->parent[i] = i;
        f->size[i] = 1;
    }
    int64_t joined = 0;
    for (const link *l = links; l < links + count; l++) {
        const int32_t a = root_of(f, l->from), b = root_of(f, l->to);
        const bool large = RGS_MIN(f->size[a], f->size[b]) >= f->least;
        if (a == b || (large && joined == most))
            continue;
        if (large)
            lengths[++joined] = l->length;
        else if (RGS_MAX(f->size[a], f->size[b]) < f->least && f->size[a] + f->size[b] >= f->least)
            lengths[0] = l->length;
        f->parent[b] = a;
        f->size[a] += f->size[b] - (l->length == 0);
    }
    return joined;
}

static rgs_matrix distinct_rows(const rgs_table *table, rgs_arena *arena)
{
    const int64_t m = table->x.columns;
    rgs_matrix x = {0, m, RGS_ALLOC_RAW(arena, double, RGS_MIN(table->x.rows, MOST_ROWS) * m)};
    for (int64_t i = 0; x.values && i < table->x.rows && x.rows < MOST_ROWS; i++)
        if (i == 0 || table->sample[i] != table->sample[i - 1])
            memcpy(rgs_row(&x, x.rows++), rgs_row(&table->x, i), (size_t)m * sizeof(double));
    return x;
}

/* Numbers the large sets at their roots, and returns their number. */
static int32_t label_sets(const forest *f, int32_t *number)
{
    int32_t sets = 0;
    for (int32_t i = 0; i < f->rows; i++)
        number[i] = f->parent[i] == i && f->size[i] >= f->least ? sets++ : -1;
    return sets;
}

rogsure_status rgs_find_chains(rgs_context *context, const rgs_table *table, int64_t fewest,
                               int64_t most, rgs_arena *arena, rgs_chains *chains)
{
    const rgs_matrix x = distinct_rows(table, arena);
    const int64_t n = x.rows;
    *chains = (rgs_chains){.rows = {0, x.columns, x.values}, RGS_ALLOC_RAW(arena, int32_t, n)};
    RGS_SCRATCH(scratch);
    const forest f = {RGS_ALLOC_RAW(&scratch, int32_t, n), RGS_ALLOC_RAW(&scratch, int32_t, n), n,
                      RGS_MAX(FEWEST, n / (most * STRAGGLER_RATIO))};
    int32_t *number = RGS_ALLOC_RAW(&scratch, int32_t, n);
    double *lengths = RGS_ALLOC(&scratch, double, n);
    RGS_TRY(arena->status);
    RGS_TRY(scratch.status);
    link *links;
    int64_t count;
    RGS_TRY(list_links(context, &x,
                       RGS_MAX(FEWEST, RGS_MIN(NEIGHBOURS, n / (fewest * (STRAGGLER_RATIO + 2)))),
                       &scratch, &links, &count));
    const int64_t joined = join(&f, links, count, n, lengths),
                  sets = joined + label_sets(&f, number);
    for (int64_t k = RGS_MAX(fewest, sets - joined); k <= most && k <= sets; k++) {
        /* Sets that no link joins are at least their spacing apart. */
        const int64_t needed = sets - k;
        const double gap =
            (needed < joined ? lengths[needed + 1] : 1) / fmax(lengths[0], lengths[needed]);
        if (gap > chains->gap) {
            chains->gap = gap;
            chains->clusters = k;
        }
    }
    join(&f, links, count, sets - chains->clusters, lengths);
    if (label_sets(&f, number) != chains->clusters)
        *chains = (rgs_chains){0};
    for (int32_t i = 0; i < n && chains->clusters > 0; i++) {
        chains->labels[chains->rows.rows] = number[root_of(&f, i)];
        if (number[root_of(&f, i)] >= 0)
            memmove(rgs_row(&x, chains->rows.rows++), rgs_row(&x, i),
                    (size_t)x.columns * sizeof(double));
    }
    return ROGSURE_OK;
}

rogsure_status rgs_assign_to_chains(rgs_context *context, const rgs_chains *chains,
                                    const rgs_matrix *x, int32_t *labels)
{
    RGS_SCRATCH(scratch);
    rogsure_sparse nearest;
    RGS_TRY(find_nearest(context, x, &chains->rows, 1, &scratch, &nearest));
    for (int64_t i = 0; i < x->rows; i++)
        labels[i] = chains->labels[nearest.indices[i]];
    return ROGSURE_OK;
}
