#include <math.h>
#include <stdlib.h>

#include "fail.h"
#include "input_steps.h"

/* The library holds the rows of a sparse view densely up to this width: see data.h. */
enum { WIDEST_UNFOLDED = 8192 };

static void take_dense_rows(matrix *m, const int64_t *source, int64_t rows)
{
    double *values = resize(NULL, (size_t)(rows * m->columns), sizeof *values);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < m->columns; j++)
            values[i * m->columns + j] = source[i] < 0 ? NAN : matrix_at(m, source[i], j);
    matrix_replace(m, values, rows, m->columns);
}

/* A counting sort of the entries by their new row. It also turns a matrix stored by columns. */
static void take_sparse_rows(matrix *m, const int64_t *source, int64_t rows)
{
    const int64_t *starts, lines = m->by_columns ? m->columns : m->rows;
    const int32_t *indices;
    const double *stored;
    check(rogsure_sparse_arrays(m->sparse, &starts, &indices, &stored));
    int64_t *target = resize(NULL, (size_t)m->rows, sizeof *target);
    for (int64_t i = 0; i < m->rows; i++)
        target[i] = rows; /* a spare row, for those that are not taken */
    for (int64_t i = 0; i < rows; i++)
        if (source[i] >= 0)
            target[source[i]] = i;
    int64_t *offsets = zeros((size_t)rows + 3, sizeof *offsets);
    int32_t *features = resize(NULL, (size_t)starts[lines] + 1, sizeof *features);
    double *values = resize(NULL, (size_t)starts[lines] + 1, sizeof *values);
    for (int32_t line = 0; line < lines; line++)
        for (int64_t e = starts[line]; e < starts[line + 1]; e++)
            offsets[target[m->by_columns ? indices[e] : line] + 2]++;
    for (int64_t i = 2; i < rows + 3; i++)
        offsets[i] += offsets[i - 1];
    for (int32_t line = 0; line < lines; line++)
        for (int64_t e = starts[line]; e < starts[line + 1]; e++) {
            const int64_t place = offsets[target[m->by_columns ? indices[e] : line] + 1]++;
            features[place] = m->by_columns ? line : indices[e];
            values[place] = stored[e];
        }
    rogsure_sparse_free(m->sparse);
    check(rogsure_sparse_create(rows, m->columns, offsets, features, values, &m->sparse));
    m->rows = rows;
    m->by_columns = false;
    free(target);
    free(offsets);
    free(features);
    free(values);
}

/* An empty row of counts is a reading, and only a dense view can hold NaN. */
static void mark_missing_rows(matrix *m, const int64_t *source)
{
    const int64_t *starts;
    const int32_t *features;
    const double *stored;
    check(rogsure_sparse_arrays(m->sparse, &starts, &features, &stored));
    double *values = resize(NULL, (size_t)(m->rows * m->columns), sizeof *values);
    for (int64_t i = 0; i < m->rows; i++) {
        for (int64_t j = 0; j < m->columns; j++)
            values[i * m->columns + j] = source[i] < 0 ? NAN : 0;
        for (int64_t e = starts[i]; e < starts[i + 1]; e++)
            values[i * m->columns + features[e]] = stored[e];
    }
    rogsure_sparse_free(m->sparse);
    m->sparse = NULL;
    matrix_replace(m, values, m->rows, m->columns);
}

void matrix_take_rows(matrix *m, const int64_t *source, int64_t rows)
{
    if (m->known.classes.count != m->rows)
        texts_free(&m->known.classes);
    texts_take(&m->known.classes, source, rows);
    bool moves = rows != m->rows || (m->sparse && m->by_columns), has_gaps = false;
    for (int64_t i = 0; i < rows; i++) {
        moves |= source[i] != i;
        has_gaps |= source[i] < 0;
    }
    if (moves)
        (m->sparse ? take_sparse_rows : take_dense_rows)(m, source, rows);
    if (m->sparse && has_gaps && m->columns <= WIDEST_UNFOLDED)
        mark_missing_rows(m, source);
}
