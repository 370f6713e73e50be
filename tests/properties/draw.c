/* Random problems, options and layouts. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/numbers.h"
#include "properties/trial.h"

#define PICK(random, array) ((array)[rgs_random_below(random, sizeof(array) / sizeof *(array))])

typedef struct entry {
    double value, chance; /* `chance` is uniform in [0, 1) */
    int64_t view, row, column;
} entry;

/* Each kind of values says what becomes of an entry of noisy lines through the origin. */
#define KINDS(X)                                                     \
    X(all_equal, (double)e.column + 1)                               \
    X(all_zero, 0)                                                   \
    X(all_missing, NAN)                                              \
    X(constant, 3)                                                   \
    X(huge, 1e150 * e.value)                                         \
    X(tiny, 1e-150 * e.value)                                        \
    X(near_overflow, 1e306 * e.value)                                \
    X(subnormal, 1e-315 * e.value)                                   \
    X(unlike_views, e.view % 2 ? 1e100 * e.value : 1e-100 * e.value) \
    X(unlike_rows, e.row % 3 ? e.value : 1e60 * e.value)             \
    X(unlike_columns, e.column % 3 ? e.value : 1e60 * e.value)       \
    X(far_from_origin, 1e9 + e.value)                                \
    X(gaps, e.chance < 0.2 ? NAN : e.value)                          \
    X(mostly_missing, e.chance < 0.9 ? NAN : e.value)                \
    X(missing_rows, (e.row + e.view) % 3 ? e.value : NAN)            \
    X(missing_view, e.view ? e.value : NAN)                          \
    X(zero_view, e.view ? e.value : 0)                               \
    X(zero_rows, e.row % 2 ? e.value : 0)                            \
    X(mostly_zero, e.chance < 0.9 ? 0 : e.value)                     \
    X(bits, e.value > 0)                                             \
    X(counts, floor(fabs(3 * e.value)))                              \
    X(two_points, e.row % 2 ? 1 : (double)e.column)                  \
    X(one_line, (double)((e.row + 1) * (e.column + 1)))              \
    X(orthogonal, e.row == e.column)                                 \
    X(spikes, e.chance < 0.05 ? 1e4 : e.value)                       \
    X(infinity, e.row == 1 && e.column == 0 ? INFINITY : e.value)

#define DEFINE(name, formula)   \
    static double name(entry e) \
    {                           \
        return formula;         \
    }
KINDS(DEFINE)

#define LIST(name, formula) {#name, name},
static const struct kind {
    const char *name;
    double (*value)(entry e);
} kinds[] = {KINDS(LIST)};

static void fill_view(rgs_random *random, dataset *set, int64_t features, const struct kind *kind)
{
    const rgs_matrix *view = dataset_add_view(set, features);
    const uint64_t lines = rgs_random_bits(random);
    for (int64_t i = 0; i < set->samples; i++) {
        rgs_random line = rgs_random_stream(lines, (uint64_t)set->truth[i]);
        const double along = 0.5 + rgs_random_uniform(random);
        for (int64_t j = 0; j < features; j++) {
            const double x = along * rgs_random_normal(&line) + 0.05 * rgs_random_normal(random);
            const entry e = {(float)x, rgs_random_uniform(random), set->views - 1, i, j};
            view->values[i * features + j] = kind ? kind->value(e) : e.value;
        }
    }
}

problem draw_problem(rgs_random *random)
{
    static const int64_t samples[] = {1, 2, 3, 4, 5, 8, 17, 33, 49, 70};
    static const int64_t features[] = {1, 1, 2, 3, 4, 7, 16, 17, 40};
    const bool ordinary = rgs_random_below(random, 5) == 0;
    const int64_t n = ordinary ? 24 + rgs_random_below(random, 40) : PICK(random, samples);
    const int64_t clusters[] = {1, 2, 2, 3, 3, 5, RGS_MAX(n - 1, 1), n};
    const int64_t k = ordinary ? 2 + rgs_random_below(random, 2) : PICK(random, clusters);
    const struct kind *kind =
        ordinary || !rgs_random_below(random, 4) ? NULL : &PICK(random, kinds);

    dataset *set = dataset_create(n, RGS_MIN(k, n));
    for (int64_t i = 0; i < n; i++)
        set->truth[i] = (int32_t)(i % set->classes);
    for (int64_t views = 1 + rgs_random_below(random, 3); views > 0; views--)
        fill_view(random, set, PICK(random, features) + (ordinary ? 3 : 0), kind);
    return (problem){set, kind ? kind->name : "plain", ordinary};
}

/* An end of the range "LOW..HIGH", or a value between them. */
static double draw_number(rgs_random *random, const char *name, const char *range, bool whole)
{
    const double low = strtod(range, NULL);
    double high = strtod(strstr(range, "..") + 2, NULL);
    /* More of these only takes longer. */
    if (strstr(name, "iterations") || strstr("restarts frames points", name))
        high = 30;
    const double start = low > 0 ? low : whole ? 1 : 1e-3;
    const double between = start * pow(fmin(high, 1e4) / start, rgs_random_uniform(random));
    const double values[] = {low, high, between, between, fmin(low + 1, high)};
    const double value = PICK(random, values);
    return whole ? floor(value) : value;
}

static const char *draw_word(rgs_random *random, const char *range)
{
    const char *word = range;
    for (int64_t seen = 2; (range = strchr(range, '|')); seen++) {
        range++;
        if (rgs_random_below(random, seen) == 0)
            word = range;
    }
    return word;
}

void draw_options(rgs_random *random, const char *(*describe)(int64_t, rogsure_option_field),
                  const char *groups, char *text)
{
    for (int64_t wanted = rgs_random_below(random, 4); wanted > 0;) {
        const int64_t i = rgs_random_below(random, 1000);
        const char *name = describe(i, ROGSURE_OPTION_NAME);
        if (!name || !strstr(groups, describe(i, ROGSURE_OPTION_GROUP)) ||
            strstr("method clusters threads memory_limit", name))
            continue;
        const char *type = describe(i, ROGSURE_OPTION_TYPE);
        const char *range = describe(i, ROGSURE_OPTION_RANGE);
        const size_t used = strlen(text), room = TEXT_SIZE - used;
        if (strstr(type, "choice")) {
            const char *word = draw_word(random, range);
            (void)snprintf(text + used, room, " %s=%.*s", name, (int)strcspn(word, "|"), word);
        } else {
            const double value = draw_number(random, name, range, strstr(type, "integer"));
            (void)snprintf(text + used, room, " %s=%.10g", name, value);
        }
        wanted--;
    }
}

rogsure_status sparse_of(const rgs_matrix *view, int64_t columns, rogsure_sparse **matrix)
{
    RGS_SCRATCH(scratch);
    const int64_t size = view->rows * view->columns;
    int64_t *offsets = RGS_ALLOC(&scratch, int64_t, view->rows + 1), count = 0;
    int32_t *indices = RGS_ALLOC(&scratch, int32_t, size);
    double *values = RGS_ALLOC(&scratch, double, size);
    RGS_TRY(scratch.status);
    for (int64_t e = 0; e < size; e++) {
        values[count] = view->values[e];
        indices[count] = (int32_t)(e % view->columns % columns);
        count += values[count] != 0;
        offsets[e / view->columns + 1] = count;
    }
    return rogsure_sparse_create(view->rows, columns, offsets, indices, values, matrix);
}

/* Whether no value changes over `step` entries, within runs of `run`. */
static bool repeats(const rgs_matrix *view, int64_t step, int64_t run)
{
    for (int64_t e = 0; e < view->rows * view->columns; e++)
        if (e % run >= step && view->values[e] != view->values[e - step])
            return false;
    return true;
}

static bool fits_floats(const rgs_matrix *view)
{
    for (int64_t e = 0; e < view->rows * view->columns; e++)
        if (!isnan(view->values[e]) && (float)view->values[e] != view->values[e])
            return false;
    return true;
}

stored_view draw_layout(rgs_random *random, const rgs_matrix *view, rogsure_data *data)
{
    const int64_t n = view->rows, m = view->columns;
    stored_view stored = {0};
    if (rgs_random_below(random, 4) == 0 && sparse_of(view, m, &stored.sparse) == ROGSURE_OK) {
        assert_ok(rogsure_data_add_view_sparse(data, stored.sparse));
        return stored;
    }
    /* C order, Fortran order, both padded, and both reversed. */
    const int64_t strides[][2] = {{m, 1},  {1, n},  {m + 3, 1}, {2, 2 * n + 1},
                                  {-m, 1}, {m, -1}, {-1, -n}};
    const int64_t *stride = PICK(random, strides);
    const int64_t down = repeats(view, m, n * m) ? 0 : stride[0];
    const int64_t across = repeats(view, 1, m) ? 0 : stride[1];
    const int64_t first = RGS_MAX(-down, 0) * (n - 1) + RGS_MAX(-across, 0) * (m - 1);
    const bool as_floats = rgs_random_below(random, 2) && fits_floats(view);

    stored.size = (size_t)(llabs(down) * n + llabs(across) * m + 1) * sizeof(double);
    stored.pages =
        mmap(NULL, stored.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(stored.pages, 0x7f, stored.size);
    float *floats = (float *)stored.pages + first;
    double *doubles = (double *)stored.pages + first;
    for (int64_t e = 0; e < n * m; e++) {
        const int64_t at = e / m * down + e % m * across;
        if (as_floats)
            floats[at] = (float)view->values[e];
        else
            doubles[at] = view->values[e];
    }
    assert_int_equal(mprotect(stored.pages, stored.size, PROT_READ), 0);
    assert_ok(as_floats ? rogsure_data_add_view_f32(data, floats, m, down, across)
                        : rogsure_data_add_view_f64(data, doubles, m, down, across));
    return stored;
}
