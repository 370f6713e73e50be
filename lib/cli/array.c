#include "array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "recode.h"

void array_free(array *a)
{
    matrix_free(&a->numbers);
    texts_free(&a->words);
    free(a->fault);
}

void array_add_word(array *a, const char *encoding, const char *bytes, size_t size)
{
    if (a->fault)
        return;
    char *word =
        encoding ? recode(encoding, "UTF-8", bytes, &size) : format_text("%.*s", (int)size, bytes);
    if (word) {
        texts_add(&a->words, word);
    } else {
        a->fault = format_text("entry %" PRId64 " is not valid text", a->words.count + 1);
        texts_free(&a->words);
    }
}

void array_set_sparse(array *a, const int64_t *offsets, const int32_t *indices, double *values)
{
    matrix *m = &a->numbers;
    const int64_t lines = m->by_columns ? m->columns : m->rows;
    for (int64_t e = 0; e < offsets[lines]; e++)
        if (!isfinite(values[e])) {
            a->fault =
                a->fault ? a->fault : format_text("a sparse matrix cannot hold NaN or infinity");
            values[e] = 0;
        }
    check_file(m->name, rogsure_sparse_create(lines, m->by_columns ? m->rows : m->columns, offsets,
                                              indices, values, &m->sparse));
}

int64_t length_of(const array *a)
{
    return a->words.count + a->numbers.rows * a->numbers.columns;
}

bool is_matrix(const array *a)
{
    return a->numbers.rows > 1 && a->numbers.columns > 1;
}

static bool is_whole(const array *a)
{
    for (int64_t i = 0; a->numbers.values && i < length_of(a); i++) {
        const double value = matrix_entry(&a->numbers, i);
        if (!isfinite(value) || value != floor(value))
            return false;
    }
    return !a->numbers.sparse;
}

bool is_named_like_classes(const array *a)
{
    static const char *const names[] = {"y", "s", "gt", "gnd", "class", "classes", "target", NULL};
    const char *field = strrchr(a->numbers.name, '.');
    field = field ? field + 1 : a->numbers.name;
    char *stem = format_text("%.*s", (int)strcspn(field, "{_"), field);
    const bool is_named = (is_one_of(stem, names) && !strcasestr(field, "name")) ||
                          strcasestr(field, "label") || strcasestr(field, "truth");
    free(stem);
    return is_named;
}

texts classes_of(const array *a)
{
    if (a->fault)
        fail("%s: %s", a->numbers.name, a->fault);
    if (length_of(a) == 0)
        fail("%s: the array is empty", a->numbers.name);
    return a->words.count > 0 ? texts_copy(&a->words) : classes_of_vector(&a->numbers);
}

bool could_be_classes(const array *a)
{
    if (is_matrix(a) || length_of(a) < 2 || !is_whole(a))
        return false;
    texts classes = classes_of(a);
    const bool repeats = texts_count_distinct(&classes) < classes.count;
    texts_free(&classes);
    return repeats;
}

bool is_indicator_matrix(const array *a)
{
    for (int64_t i = 0; a->numbers.values && i < length_of(a); i++)
        if (fabs(matrix_entry(&a->numbers, i)) > 1)
            return false;
    return is_whole(a) && is_named_like_classes(a);
}

bool is_symmetric(const array *a)
{
    const matrix *m = &a->numbers;
    if (m->sparse || m->rows != m->columns)
        return false;
    for (int64_t i = 0; i < m->rows; i++)
        for (int64_t j = 0; j < i; j++)
            if (matrix_entry(m, i * m->rows + j) != matrix_entry(m, j * m->rows + i))
                return false;
    return true;
}

bool is_trajectories(const array *a)
{
    if (!a->depth || a->height != 3 || !a->numbers.values)
        return false;
    for (int64_t i = 2; i < length_of(a); i += 3)
        if (fabs(matrix_entry(&a->numbers, i) - 1) > 1e-6)
            return false;
    return true;
}

void flatten_trajectories(matrix *m)
{
    const int64_t points = m->rows / 3, features = 2 * m->columns;
    double *values = resize(NULL, (size_t)(points * features), sizeof *values);
    for (int64_t i = 0; i < points; i++)
        for (int64_t j = 0; j < features; j++)
            values[i * features + j] = matrix_entry(m, (j / 2 * points + i) * 3 + j % 2);
    matrix_replace(m, values, points, features);
    note(m->name, "read as the trajectories of %" PRId64 " points", points);
}
