/* Reading new samples as the model knows their columns. A small batch says too little by itself. */
#include <stdlib.h>
#include <string.h>

#include <rogsure/inputs.h>

#include "fail.h"
#include "table.h"

static matrix fitted_view(const rogsure_inputs *model, int64_t view)
{
    matrix m = {0};
    check(rogsure_inputs_view(model, view, NULL, NULL, &m.columns));
    m.categories = zeros((size_t)m.columns + 1, sizeof *m.categories);
    for (int64_t k = 0; k < m.columns; k++) {
        const char *name;
        int64_t categories;
        check(rogsure_inputs_feature(model, view, k, &name, &categories));
        if (name)
            texts_add_copy(&m.names, name);
        for (int64_t c = 0; c < categories; c++) {
            check(rogsure_inputs_category(model, view, k, c, &name));
            texts_add_copy(&m.categories[k], name);
        }
    }
    return m;
}

/* How many of `names` a header has, whose line goes to `line`; 0 if no row down to the first
 * sample has half of them. Names such as 0, 1, 2 could be data, so they must all be there. */
static int64_t find_header(const table *t, const texts *names, int64_t *line)
{
    for (const row *r = t->row; r < t->row + t->rows && r < t->row + PROBED_ROWS; r++) {
        const int64_t numbers = table_count(t, r, CELL_NUMBER);
        int64_t first;
        const int64_t found =
            names->count - texts_count_absent(names, &(texts){r->cell, r->width}, &first);
        if (r->width + 1 >= t->width &&
            (numbers ? found == names->count : 2 * found >= names->count)) {
            *line = r->line;
            return found;
        }
        if (numbers > 0 && r->width == t->width && r->width == row_filled(r))
            break;
    }
    return 0;
}

void table_meet_model(table *t, const reading *how)
{
    int64_t views = 0, most = -1;
    if (how->model)
        check(rogsure_inputs_shape(how->model, &views, NULL));
    for (int64_t v = 0; v < views; v++) {
        matrix other = fitted_view(how->model, v);
        int64_t line = 0;
        const int64_t found = how->header == ANSWER_NO ? 0 : find_header(t, &other.names, &line);
        const int64_t score = 2 * found + (v == how->likely_view);
        if (score > most && score > 0) {
            const matrix worse = t->fitted;
            t->fitted = other;
            t->known_header = found > 0 ? line : 0;
            other = worse;
            most = score;
        }
        matrix_free(&other);
    }
}

/* Like texts_places, but a name that repeats pairs in its order, as it does in the library. */
static int64_t *pair_names(const texts *names, const texts *known)
{
    int64_t *place = texts_places(names, known), *first = texts_places(known, known);
    int64_t *unused = resize(NULL, (size_t)known->count + 1, 2 * sizeof *unused);
    int64_t *next = unused + known->count; /* the next place with the same name, or -1 */
    memset(unused, -1, (size_t)known->count * sizeof *unused);
    for (int64_t k = known->count - 1; k >= 0; k--) {
        next[k] = unused[first[k]];
        unused[first[k]] = k;
    }
    for (int64_t j = 0; j < names->count; j++) {
        const int64_t name = place[j];
        if (name >= 0 && (place[j] = unused[name]) >= 0)
            unused[name] = next[place[j]];
    }
    free(first);
    free(unused);
    return place;
}

void table_match_columns(table *t)
{
    texts names = {resize(NULL, (size_t)t->width, sizeof(char *)), t->width};
    for (int64_t j = 0; j < t->width; j++)
        names.item[j] = (char *)table_column_name(t, j);
    if (!*names.item[0] && *t->fitted.names.item[0]) /* an index is not the nameless feature */
        names.item[0] = (char *)"Unnamed: 0";
    t->feature = pair_names(&names, &t->fitted.names);
    for (int64_t j = 0; j < t->width; j++)
        if (t->feature[j] >= 0)
            t->is_text[j] = t->fitted.categories[t->feature[j]].count > 0;
    free(names.item);
}

bool is_yes_no(const texts *categories)
{
    return categories->count == 2 && texts_contain(categories, "no") &&
           texts_contain(categories, "yes");
}

bool is_category_of(const texts *categories, const char *text)
{
    return texts_contain(categories, text) || (is_yes_no(categories) && cell_truth(text) >= 0);
}

bool table_model_knows(const table *t, const char *text)
{
    for (int64_t k = 0; k < t->fitted.columns; k++)
        if (is_category_of(&t->fitted.categories[k], text))
            return true;
    return false;
}
