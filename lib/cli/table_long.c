/* Refusing a long table, which has a row for each measurement instead of each sample. */
#include <stdlib.h>

#include "fail.h"
#include "table.h"

enum { MOST_COLUMNS = 16, TELLING_CLASHES = 3 };

static bool has_name(const table *t, int64_t column, bool of_values)
{
    static const char *const values[] = {"value", "values", "val", "result", NULL};
    static const char *const keys[] = {"variable",  "feature",   "gene",    "analyte",
                                       "parameter", "metric",    "measure", "measurement",
                                       "indicator", "attribute", "key",     NULL};
    return is_one_of(table_column_name(t, column), of_values ? values : keys);
}

static bool are_pairs_unique(const table *t, int64_t a, int64_t b)
{
    texts pairs = {0};
    for (const row *r = t->row; r < t->row + t->rows; r++)
        texts_add(&pairs, format_text("%s\n%s", r->cell[a], r->cell[b]));
    const bool are_unique = texts_count_distinct(&pairs) == t->rows;
    texts_free(&pairs);
    return are_unique;
}

/* One column repeats the samples' IDs, and another says what was measured. Either no pair of the
 * two occurs twice, where chance would have several, or the names of the columns give it away. */
void table_refuse_long(const table *t, const role *roles)
{
    int64_t features = 0, distinct[MOST_COLUMNS] = {0};
    bool has_key = false, has_values = false, has_ids = false;
    for (int64_t j = 0; j < t->width; j++) {
        features += roles[j] == ROLE_FEATURE;
        has_key |= t->is_text[j] && has_name(t, j, false);
        has_values |= has_name(t, j, true);
    }
    if (t->width < 3 || t->width > MOST_COLUMNS || features == t->width ||
        (features > 2 && !has_key))
        return;
    for (int64_t j = 0; j < t->width; j++) {
        const int64_t count = roles[j] == ROLE_DROPPED ? 0 : table_count_distinct(t, j);
        distinct[j] = count > 1 && 3 * count <= 2 * t->rows ? count : 0;
        has_ids |= roles[j] == ROLE_ID && count == t->rows && names_ids(table_column_name(t, j));
    }
    for (int64_t a = 0; a < t->width; a++)
        for (int64_t b = 0; b < t->width && distinct[a]; b++) {
            const bool is_key = t->is_text[b] && has_name(t, b, false);
            if (a == b || !distinct[b] || has_name(t, a, false) || has_name(t, a, true) ||
                (roles[b] == ROLE_ID && roles[a] != ROLE_ID))
                continue;
            const int64_t values =
                features - (roles[a] == ROLE_FEATURE) - (roles[b] == ROLE_FEATURE);
            const double clashes =
                (double)t->rows / (double)distinct[a] * (double)t->rows / (double)distinct[b] / 2;
            if ((is_key && has_values && !has_ids) ||
                ((is_key || values == 1) && clashes >= TELLING_CLASHES &&
                 are_pairs_unique(t, a, b)))
                fail("%s is a long table: %s repeats IDs such as '%.40s', with a row for each item "
                     "of %s; reshape it to one row per sample, or give --id-column none if each "
                     "row is a sample",
                     t->path, table_describe_column(t, a), t->row->cell[a],
                     table_describe_column(t, b));
        }
}
