/* The best one-to-one matching of clusters to classes, by shortest augmenting paths. */
#include <stdbool.h>

#include <rogsure/metrics.h>

#include "core/numbers.h"
#include "metrics/contingency.h"

enum { MAX_PAIRS = 100000000, NONE = -1 };

/* Gives each row its own column at the least total cost; rows <= columns. */
typedef struct assignment {
    int64_t rows, columns;
    int32_t *cost;
    int64_t *row_price, *column_price, *slack;
    int64_t *owner;    /* of each column, and of a last, virtual one where each search starts */
    int64_t *previous; /* column on the shortest path */
    bool *reached;
} assignment;

/* Reaches `column`, reprices, and returns the nearest column not reached yet. */
static int64_t reach(const assignment *a, int64_t column)
{
    const int64_t row = a->owner[column];
    int64_t nearest = 0, step = INT64_MAX;
    a->reached[column] = true;
    for (int64_t j = 0; j < a->columns; j++) {
        if (a->reached[j])
            continue;
        const int64_t slack =
            a->cost[row * a->columns + j] - a->row_price[row] - a->column_price[j];
        if (slack < a->slack[j]) {
            a->slack[j] = slack;
            a->previous[j] = column;
        }
        /* Ties are many, and a free column ends the search. */
        if (a->slack[j] < step || (a->slack[j] == step && a->owner[j] == NONE)) {
            step = a->slack[j];
            nearest = j;
        }
    }
    for (int64_t j = 0; j <= a->columns; j++) {
        if (a->reached[j]) {
            a->row_price[a->owner[j]] += step;
            a->column_price[j] -= step;
        } else {
            a->slack[j] -= step;
        }
    }
    return nearest;
}

static void assign(const assignment *a)
{
    for (int64_t j = 0; j < a->columns; j++)
        a->owner[j] = NONE;
    for (int64_t row = 0; row < a->rows; row++) {
        for (int64_t j = 0; j < a->columns; j++) {
            a->slack[j] = INT64_MAX;
            a->reached[j] = false;
        }
        int64_t column = a->columns;
        a->owner[column] = row;
        while (a->owner[column] != NONE)
            column = reach(a, column);
        for (; column != a->columns; column = a->previous[column])
            a->owner[column] = a->owner[a->previous[column]];
    }
}

/* Sets the number of samples matched and, unless `matched` is NULL, the class of each cluster. */
static rogsure_status match(const rgs_contingency *table, int32_t *matched, int64_t *right)
{
    const int64_t classes = table->classes.groups, clusters = table->clusters.groups;
    RGS_TRY(rgs_check_count("class-cluster pairs", classes * clusters, MAX_PAIRS));
    const bool class_rows = classes <= clusters;
    assignment a = {.rows = RGS_MIN(classes, clusters), .columns = RGS_MAX(classes, clusters)};
    RGS_SCRATCH(scratch);
    a.cost = RGS_ALLOC(&scratch, int32_t, classes * clusters);
    a.row_price = RGS_ALLOC(&scratch, int64_t, a.rows);
    a.column_price = RGS_ALLOC(&scratch, int64_t, a.columns + 1);
    a.slack = RGS_ALLOC(&scratch, int64_t, a.columns + 1);
    a.owner = RGS_ALLOC(&scratch, int64_t, a.columns + 1);
    a.previous = RGS_ALLOC(&scratch, int64_t, a.columns);
    a.reached = RGS_ALLOC(&scratch, bool, a.columns + 1);
    RGS_TRY(scratch.status);
    for (const rgs_cell *cell = table->cell; cell < table->cell + table->cells; cell++)
        if (table->clusters.value[cell->column] != NONE)
            a.cost[class_rows ? cell->row * clusters + cell->column
                              : cell->column * classes + cell->row] = -(int32_t)cell->count;
    assign(&a);
    for (int64_t c = 0; matched && c < clusters; c++)
        matched[c] = NONE;
    *right = 0;
    for (int64_t j = 0; j < a.columns; j++) {
        const int64_t row = a.owner[j], cluster = class_rows ? j : row;
        if (row == NONE || table->clusters.value[cluster] == NONE)
            continue;
        *right -= a.cost[row * a.columns + j];
        if (matched)
            matched[cluster] = table->classes.value[class_rows ? row : j];
    }
    return ROGSURE_OK;
}

rogsure_status rogsure_accuracy(const int32_t *truth, const int32_t *labels, int64_t samples,
                                double *accuracy)
{
    RGS_REQUIRE(accuracy);
    RGS_SCRATCH(scratch);
    rgs_contingency table;
    int64_t right;
    RGS_TRY(rgs_cross_tabulate(truth, labels, samples, &scratch, &table));
    RGS_TRY(match(&table, NULL, &right));
    *accuracy = (double)right / (double)samples;
    return ROGSURE_OK;
}

rogsure_status rogsure_matching(const int32_t *truth, const int32_t *labels, int64_t samples,
                                int32_t *matched, int64_t clusters)
{
    RGS_REQUIRE(matched);
    RGS_SCRATCH(scratch);
    rgs_contingency table;
    int64_t right;
    RGS_TRY(rgs_cross_tabulate(truth, labels, samples, &scratch, &table));
    RGS_TRY(rgs_check_length("matched", clusters, table.clusters.groups));
    return match(&table, matched, &right);
}
