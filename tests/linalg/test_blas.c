#include "core/numbers.h"
#include "core/random.h"
#include "linalg/blas.h"
#include "support/check.h"

/* Sizes on both sides of the tile and task edges, thin ones and empty ones. */
static const int64_t shapes[][3] = {
    {1, 1, 1},      {0, 3, 2},     {3, 0, 2},     {3, 2, 0},    {96, 96, 28},  {97, 95, 29},
    {193, 200, 57}, {1, 3000, 99}, {3000, 1, 99}, {5, 7, 9000}, {400, 385, 3},
};

/* A matrix with padded rows, in both precisions. Its entries are small integers, so that every
 * product is exact and the order of summation cannot matter. */
typedef struct operand {
    int64_t stride, size;
    double *doubles;
    float *floats;
} operand;

static operand draw(rgs_arena *arena, uint64_t seed, int64_t rows, int64_t columns, bool transposed)
{
    operand x = {.stride = (transposed ? rows : columns) + 3};
    x.size = (transposed ? columns : rows) * x.stride;
    x.doubles = RGS_ALLOC(arena, double, x.size);
    x.floats = RGS_ALLOC(arena, float, x.size);
    assert_ok(arena->status);
    rgs_random random = rgs_random_stream(seed, 0);
    for (int64_t i = 0; i < x.size; i++)
        x.doubles[i] = x.floats[i] = (float)(rgs_random_below(&random, 9) - 4);
    return x;
}

static void multiply_plainly(rgs_layout layout, int64_t m, int64_t n, int64_t k, double alpha,
                             operand a, operand b, double beta, operand c)
{
    for (int64_t i = 0; i < m; i++)
        for (int64_t j = 0; j < n; j++) {
            double sum = 0;
            for (int64_t l = 0; l < k; l++)
                sum += a.doubles[layout & RGS_TN ? l * a.stride + i : i * a.stride + l] *
                       b.doubles[layout & RGS_NT ? j * b.stride + l : l * b.stride + j];
            c.doubles[i * c.stride + j] = alpha * sum + beta * c.doubles[i * c.stride + j];
        }
}

/* Covers the padding, which must be left alone. */
static void assert_same(operand result, operand expected)
{
    int64_t wrong = 0;
    for (int64_t i = 0; i < expected.size; i++)
        wrong +=
            result.doubles[i] != expected.doubles[i] || result.floats[i] != expected.doubles[i];
    assert_int_equal(wrong, 0);
}

static void check_gemm(rgs_context *context, rgs_layout layout, int64_t m, int64_t n, int64_t k)
{
    RGS_SCRATCH(scratch);
    const operand a = draw(&scratch, 1, m, k, layout & RGS_TN);
    const operand b = draw(&scratch, 2, k, n, layout & RGS_NT);
    const operand expected = draw(&scratch, 3, m, n, false);
    multiply_plainly(layout, m, n, k, 2, a, b, -3, expected);

    operand c = draw(&scratch, 3, m, n, false);
    rgs_dgemm(layout, m, n, k, 2, a.doubles, a.stride, b.doubles, b.stride, -3, c.doubles,
              c.stride);
    rgs_sgemm(layout, m, n, k, 2, a.floats, a.stride, b.floats, b.stride, -3, c.floats, c.stride);
    assert_same(c, expected);

    c = draw(&scratch, 3, m, n, false);
    assert_ok(rgs_dgemm_parallel(context, layout, m, n, k, 2, a.doubles, a.stride, b.doubles,
                                 b.stride, -3, c.doubles, c.stride));
    assert_ok(rgs_sgemm_parallel(context, layout, m, n, k, 2, a.floats, a.stride, b.floats,
                                 b.stride, -3, c.floats, c.stride));
    assert_same(c, expected);
}

static void gemm_agrees_with_plain_loops(void **state)
{
    rogsure_config *config = make_config("threads=3");
    RGS_CONTEXT(context, config);
    for (int64_t s = 0; s < RGS_LENGTH(shapes); s++)
        for (rgs_layout layout = RGS_NN; layout <= RGS_TT; layout++)
            check_gemm(&context, layout, shapes[s][0], shapes[s][1], shapes[s][2]);
    rogsure_config_free(config);
}

static void gram_agrees_with_plain_loops(void **state)
{
    rogsure_config *config = make_config("threads=3");
    RGS_CONTEXT(context, config);
    for (int64_t s = 0; s < RGS_LENGTH(shapes); s++)
        for (rgs_layout layout = RGS_NT; layout <= RGS_TN; layout++) {
            RGS_SCRATCH(scratch);
            const int64_t n = RGS_MIN(shapes[s][0], 300), k = shapes[s][2];
            const operand a = draw(&scratch, 1, n, k, layout == RGS_TN);
            const operand expected = draw(&scratch, 3, n, n, false);
            const operand c = draw(&scratch, 3, n, n, false);
            multiply_plainly(layout, n, n, k, 1, a, a, 0, expected);
            assert_ok(rgs_dgram(&context, layout, n, k, a.doubles, a.stride, c.doubles, c.stride));
            assert_ok(rgs_sgram(&context, layout, n, k, a.floats, a.stride, c.floats, c.stride));
            assert_same(c, expected);
        }
    rogsure_config_free(config);
}

static void beta_zero_ignores_what_the_result_held(void **state)
{
    const double a[] = {2, 3};
    for (int64_t k = 0; k <= 1; k++) {
        double c = NAN;
        rgs_dgemm(RGS_NT, 1, 1, k, 1, a, k, a + 1, k, 0, &c, 1);
        assert_near(c, 6.0 * (double)k, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemm_agrees_with_plain_loops),
        cmocka_unit_test(gram_agrees_with_plain_loops),
        cmocka_unit_test(beta_zero_ignores_what_the_result_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
