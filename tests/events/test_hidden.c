/* The objective of a hidden space, against reference values and finite differences. */
#include "events/hidden.h"
#include "events/learning.h"
#include "linalg/blas.h"
#include "linalg/centred.h"
#include "linalg/vector.h"

static double length(const double *values, int64_t count)
{
    return sqrt(rgs_ddot(values, values, count));
}

/* A space with every sensor present, and one feature whose events take turns. */
static rgs_hidden make_space(int64_t samples, int64_t sensors, int64_t dimension, int32_t events,
                             rgs_arena *arena)
{
    const int64_t cells = samples * sensors;
    bool *present = RGS_ALLOC(arena, bool, cells);
    int32_t *of = RGS_ALLOC(arena, int32_t, samples);
    memset(present, true, (size_t)cells);
    for (int32_t i = 0; i < samples; i++)
        of[i] = i % events;
    static const double equal[] = {1, 1, 1};
    const rgs_labels labels = {samples, events, of};
    return (rgs_hidden){.sensors = sensors,
                        .dimension = dimension,
                        .features = 1,
                        .events = events,
                        .projected = rgs_matrix_alloc(arena, samples, sensors * dimension),
                        .costs = equal,
                        .present = present,
                        .labels = RGS_CLONE(arena, rgs_labels, &labels, 1),
                        .smoothing = 1e-9};
}

enum { MAPS = 27, SIZE = MAPS + 12 };

static rgs_hidden reference_space(rgs_arena *arena, double *point)
{
    rgs_hidden space = make_space(12, 3, 3, 3, arena);
    uint64_t state = 2;
    for (int64_t r = 0; r < 3; r++) {
        const rgs_matrix p = fixture_draw(arena, &state, 3, 12);
        for (int64_t i = 0; i < 12; i++)
            memcpy(rgs_row(&space.projected, i) + 3 * r, rgs_row(&p, i), sizeof(double[3]));
    }
    memcpy(point, fixture_draw(arena, &state, 3, 9).values, sizeof(double[MAPS]));
    const rgs_matrix w = fixture_draw(arena, &state, 3, 4);
    for (int64_t t = 0; t < 3; t++)
        for (int64_t j = 0; j < 4; j++)
            point[MAPS + (j < 3 ? 3 * t + j : 9 + t)] = rgs_row(&w, j)[t];
    space.hinge = 2;
    space.commutation = 3;
    space.alignment = 5;
    return space;
}

static double objective(const rgs_hidden *space, const double *point, double *gradient)
{
    double value;
    assert_ok(rgs_hidden_objective(space, point, &value, gradient));
    return value;
}

static void check_gradient(const rgs_hidden *space, double *point)
{
    double gradient[SIZE], unused[SIZE];
    objective(space, point, gradient);
    for (int64_t j = 0; j < SIZE; j++) {
        point[j] += 1e-6;
        const double above = objective(space, point, unused);
        point[j] -= 2e-6;
        const double below = objective(space, point, unused);
        point[j] += 1e-6;
        assert_near(gradient[j], (above - below) / 2e-6, 1e-7);
    }
}

static void objective_and_gradient_match_the_reference(void **state)
{
    RGS_SCRATCH(scratch);
    RGS_CONTEXT(context, NULL);
    double point[SIZE], gradient[SIZE];
    rgs_hidden space = reference_space(&scratch, point);
    assert_ok(rgs_hidden_prepare(&context, &space, NULL, 0, &scratch));
    assert_near(objective(&space, point, gradient), 35.779678, 1e-6);
    assert_near(length(gradient + MAPS, 12), 4.731860, 1e-6);
    assert_near(length(gradient, 9), 24.626016, 1e-6);
    assert_near(length(gradient + 9, 9), 11.263163, 1e-6);
    assert_near(length(gradient + 18, 9), 18.887019, 1e-6);
    check_gradient(&space, point);
}

static void gradient_holds_with_gaps_folds_and_several_features(void **state)
{
    RGS_SCRATCH(scratch);
    RGS_CONTEXT(context, NULL);
    double point[SIZE];
    rgs_hidden space = reference_space(&scratch, point);
    const int32_t only[12] = {0}, pair[12] = {0, 1, -1, 1, 0, 0, 1, -1, 1, 0, 1, 0},
                  folds[12] = {1, 0, 0, 0, 1};
    const rgs_labels labels[] = {{12, 1, only}, {12, 2, pair}};
    bool *present = RGS_CLONE(&scratch, bool, space.present, 36);
    present[3 * 5 + 1] = false;
    memset(rgs_row(&space.projected, 5) + 3, 0, sizeof(double[3]));
    space.present = present;
    space.labels = labels;
    space.costs = (const double[]){1, 0.6, 2.5};
    space.features = 2;
    space.smoothing = 0.5;
    space.ridge = 0.7;
    assert_ok(rgs_hidden_prepare(&context, &space, folds, 1, &scratch));
    check_gradient(&space, point);
}

/* The terms are means over the samples, so copies of all samples change nothing. */
static void blocks_of_samples_add_up(void **state)
{
    RGS_SCRATCH(scratch);
    RGS_CONTEXT(context, NULL);
    double point[SIZE], gradient[SIZE], expected[SIZE];
    rgs_hidden once = reference_space(&scratch, point), copies = once;
    const rgs_hidden larger = make_space(600, 3, 3, 3, &scratch);
    copies.projected = larger.projected;
    copies.present = larger.present;
    copies.labels = larger.labels;
    for (int64_t i = 0; i < 600; i++)
        memcpy(rgs_row(&copies.projected, i), rgs_row(&once.projected, i % 12), sizeof(double[9]));
    assert_ok(rgs_hidden_prepare(&context, &once, NULL, 0, &scratch));
    assert_ok(rgs_hidden_prepare(&context, &copies, NULL, 0, &scratch));
    assert_near(objective(&copies, point, gradient), objective(&once, point, expected), 1e-10);
    for (int64_t j = 0; j < SIZE; j++)
        assert_near(gradient[j], expected[j], 1e-10);
}

/* Replaces two columns Q with Q C^(-1/2), by the closed form of a 2 x 2 matrix's square root. */
static void whiten(double *q, int64_t rows, int64_t stride)
{
    double c[4];
    rgs_dgemm(RGS_TN, 2, 2, rows, 1 / (double)rows, q, stride, q, stride, 0, c, 2);
    const double root = sqrt(c[0] * c[3] - c[1] * c[2]),
                 scale = root * sqrt(c[0] + c[3] + 2 * root);
    for (double *row = q; row < q + rows * stride; row += stride) {
        const double first = row[0], second = row[1];
        row[0] = ((c[3] + root) * first - c[1] * second) / scale;
        row[1] = ((c[0] + root) * second - c[1] * first) / scale;
    }
}

/* Sensors of 4 and 3 columns that both see two classes in a plane, projected at random. */
static rgs_hidden toy_space(rgs_arena *arena)
{
    rgs_hidden space = make_space(200, 2, 2, 2, arena);
    uint64_t state = 4;
    const rgs_matrix plane = fixture_draw(arena, &state, 2, 200);
    for (int64_t i = 0; i < 200; i++)
        rgs_row(&plane, i)[0] += i % 2 ? 1.5 : -1.5;
    rgs_centred x[2];
    for (int64_t r = 0, m = 4; r < 2; r++, m--) {
        const rgs_matrix mixing = fixture_draw(arena, &state, m, 2),
                         noise = fixture_draw(arena, &state, m, 200);
        rgs_dgemm(RGS_NN, 200, m, 2, 1, plane.values, 2, mixing.values, m, 0.1, noise.values, m);
        assert_ok(rgs_centre(noise, arena, &x[r]));
    }
    for (int64_t r = 0, m = 4; r < 2; r++, m--) {
        double *p = space.projected.values + 2 * r;
        rgs_dgemm(RGS_NN, 200, 2, m, 1, x[r].x.values, m, fixture_draw(arena, &state, 2, m).values,
                  2, 0, p, 4);
        whiten(p, 200, 4);
    }
    space.hinge = 10;
    space.alignment = 1;
    space.smoothing = 0.5;
    return space;
}

static double commutator_ratio(const double *point)
{
    double k[4];
    rgs_dgemm(RGS_NN, 2, 2, 2, 1, point, 2, point + 4, 2, 0, k, 2);
    rgs_dgemm(RGS_NN, 2, 2, 2, -1, point + 4, 2, point, 2, 1, k, 2);
    return length(k, 4) / (length(point, 4) * length(point + 4, 4));
}

static void the_penalty_makes_the_maps_commute(void **state)
{
    RGS_SCRATCH(scratch);
    RGS_CONTEXT(context, NULL);
    rgs_hidden space = toy_space(&scratch);
    double point[14], weights[4];
    assert_ok(rgs_hidden_learn(&context, space, NULL, 0, point));
    assert_at_least(commutator_ratio(point), 0.3);
    space.commutation = 1;
    assert_ok(rgs_hidden_learn(&context, space, NULL, 0, point));
    assert_at_most(commutator_ratio(point), 0.1);
    for (int64_t r = 0; r < 2; r++) {
        rgs_hidden_classifier(&space, point, r, weights);
        int64_t right = 0;
        for (int64_t i = 0; i < 200; i++) {
            const double *p = rgs_row(&space.projected, i) + 2 * r;
            right += (rgs_ddot(weights + 2, p, 2) + point[13] >
                      rgs_ddot(weights, p, 2) + point[12]) == i % 2;
        }
        assert_at_least(right, 190);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objective_and_gradient_match_the_reference),
        cmocka_unit_test(gradient_holds_with_gaps_folds_and_several_features),
        cmocka_unit_test(blocks_of_samples_add_up),
        cmocka_unit_test(the_penalty_makes_the_maps_commute),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
