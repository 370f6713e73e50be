#include "support/datasets.h"

#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

static void require(rogsure_status status)
{
    if (status != ROGSURE_OK)
        abort();
}

static rgs_matrix new_matrix(rgs_arena *arena, int64_t rows, int64_t columns)
{
    const rgs_matrix matrix = rgs_matrix_alloc(arena, rows, columns);
    require(arena->status);
    return matrix;
}

dataset *dataset_create(int64_t samples, int64_t classes)
{
    rgs_arena memory = {0};
    dataset *set = RGS_ALLOC(&memory, dataset, 1);
    int32_t *truth = RGS_ALLOC(&memory, int32_t, samples);
    require(memory.status);
    *set = (dataset){.memory = memory, .samples = samples, .classes = classes, .truth = truth};
    require(rogsure_data_create(samples, &set->data));
    return set;
}

rgs_matrix *dataset_add_view(dataset *set, int64_t features)
{
    rgs_matrix *view = &set->view[set->views++];
    *view = new_matrix(&set->memory, set->samples, features);
    require(rogsure_data_add_view_f64(set->data, view->values, features, features, 1));
    return view;
}

void dataset_free(dataset *set)
{
    rogsure_data_free(set->data);
    rgs_arena_free(&set->memory);
}

static void copy_rows(const rgs_matrix *from, const int32_t *rows, const rgs_matrix *to)
{
    for (int64_t i = 0; i < to->rows; i++)
        memcpy(rgs_row(to, i), rgs_row(from, rows ? rows[i] : i),
               (size_t)to->columns * sizeof(double));
}

static void keep_clean(dataset *set, int64_t view, const rgs_matrix *from, const int32_t *rows)
{
    set->clean[view] = new_matrix(&set->memory, set->samples, from->columns);
    copy_rows(from, rows, &set->clean[view]);
}

dataset *dataset_rows(const dataset *set, const int32_t *rows, int64_t count)
{
    dataset *part = dataset_create(count, set->classes);
    for (int64_t i = 0; i < count; i++)
        part->truth[i] = set->truth[rows ? rows[i] : i];
    for (int64_t t = 0; t < set->views; t++) {
        copy_rows(&set->view[t], rows, dataset_add_view(part, set->view[t].columns));
        if (set->clean[t].values)
            keep_clean(part, t, &set->clean[t], rows);
    }
    return part;
}

dataset *dataset_view(const dataset *set, int64_t view)
{
    dataset alone = *set;
    alone.views = 1;
    alone.view[0] = set->view[view];
    alone.clean[0] = set->clean[view];
    return dataset_rows(&alone, NULL, set->samples);
}

dataset *dataset_shuffle(dataset *set, uint64_t seed)
{
    int32_t *order = RGS_ALLOC(&set->memory, int32_t, set->samples);
    require(set->memory.status);
    rgs_random random = rgs_random_stream(seed, 1);
    rgs_random_order(&random, order, set->samples);
    dataset *shuffled = dataset_rows(set, order, set->samples);
    dataset_free(set);
    return shuffled;
}

static dataset *sorted_classes(int64_t classes, int64_t each)
{
    dataset *set = dataset_create(classes * each, classes);
    for (int64_t i = 0; i < set->samples; i++)
        set->truth[i] = (int32_t)(i / each);
    return set;
}

/* Fills the rows of one class with unit-length combinations of the basis rows. */
static void span(const rgs_matrix *view, int64_t class, rgs_matrix basis, rgs_matrix weights)
{
    double *block = rgs_row(view, class * weights.rows);
    const int64_t m = view->columns;
    rgs_dgemm(RGS_NN, weights.rows, m, basis.rows, 1, weights.values, basis.rows, basis.values, m,
              0, block, m);
    for (int64_t i = 0; i < weights.rows; i++)
        rgs_dnormalise(block + i * m, m);
}

static rgs_matrix gaussian(rgs_arena *arena, rgs_random *random, int64_t rows, int64_t columns)
{
    const rgs_matrix matrix = new_matrix(arena, rows, columns);
    for (int64_t i = 0; i < rows * columns; i++)
        matrix.values[i] = rgs_random_normal(random);
    return matrix;
}

static rgs_matrix orthonormal(rgs_matrix basis)
{
    for (int64_t i = 0; i < basis.rows; i++) {
        double *row = rgs_row(&basis, i);
        for (const double *other = basis.values; other < row; other += basis.columns)
            rgs_daxpy(-rgs_ddot(row, other, basis.columns), other, row, basis.columns);
        rgs_dnormalise(row, basis.columns);
    }
    return basis;
}

dataset *dataset_union(union_shape shape)
{
    dataset *set = sorted_classes(shape.subspaces, shape.each);
    rgs_random random = rgs_random_stream(shape.seed, 0);
    for (int64_t t = 0; t < DATASET_MAX_VIEWS && shape.features[t] > 0; t++) {
        const int64_t m = shape.features[t];
        const rgs_matrix *view = dataset_add_view(set, m);
        for (int64_t c = 0; c < shape.subspaces; c++) {
            RGS_SCRATCH(scratch);
            const rgs_matrix basis = orthonormal(gaussian(&scratch, &random, shape.dimension, m));
            span(view, c, basis, gaussian(&scratch, &random, shape.each, shape.dimension));
        }
        keep_clean(set, t, view, NULL);
        for (int64_t i = 0; i < set->samples * m; i++) {
            double error = shape.noise * rgs_random_normal(&random);
            if (rgs_random_uniform(&random) < shape.gross_share)
                error += 3 * shape.gross_size * rgs_random_normal(&random);
            view->values[i] += error / sqrt((double)m);
        }
    }
    return dataset_shuffle(set, shape.seed);
}

dataset *dataset_gross(int64_t each, double share, double size, uint64_t seed)
{
    return dataset_union((union_shape){7, 5, each, {100, 60}, 0, share, size, seed});
}

rgs_matrix fixture_draw(rgs_arena *arena, uint64_t *state, int64_t length, int64_t count)
{
    const rgs_matrix drawn = new_matrix(arena, count, length);
    for (int64_t i = 0; i < count * length; i++) {
        *state = 6364136223846793005U * *state + 1442695040888963407U;
        drawn.values[i] = (double)(*state >> 11) * 0x1p-52 - 1;
    }
    return drawn;
}

static const rgs_matrix *add_fixture_view(dataset *set, uint64_t *state, int64_t features)
{
    const rgs_matrix *view = dataset_add_view(set, features);
    for (int64_t c = 0; c < set->classes; c++) {
        const rgs_matrix basis = fixture_draw(&set->memory, state, features, 3);
        span(view, c, basis, fixture_draw(&set->memory, state, 3, set->samples / set->classes));
    }
    keep_clean(set, set->views - 1, view, NULL);
    return view;
}

dataset *dataset_noisy_fixture(void)
{
    dataset *set = sorted_classes(3, 20);
    uint64_t state = 1;
    for (int64_t m = 20; m >= 15; m -= 5) {
        const rgs_matrix *view = add_fixture_view(set, &state, m);
        const rgs_matrix noise = fixture_draw(&set->memory, &state, m, set->samples);
        rgs_daxpy(0.05, noise.values, view->values, m * set->samples);
        for (int64_t i = 0; i < set->samples; i++)
            rgs_dnormalise(rgs_row(view, i), m);
    }
    return set;
}

dataset *dataset_gross_fixture(void)
{
    dataset *set = sorted_classes(3, 30);
    uint64_t state = 2;
    for (int64_t m = 60; m >= 40; m -= 20) {
        const rgs_matrix *view = add_fixture_view(set, &state, m);
        const rgs_matrix chance = fixture_draw(&set->memory, &state, m, set->samples);
        const rgs_matrix error = fixture_draw(&set->memory, &state, m, set->samples);
        for (int64_t i = 0; i < m * set->samples; i++)
            view->values[i] += chance.values[i] > 0.9 ? 0.5 * error.values[i] : 0;
    }
    return set;
}
