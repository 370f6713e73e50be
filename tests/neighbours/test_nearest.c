#include "core/random.h"
#include "linalg/vector.h"
#include "neighbours/nearest.h"
#include "support/check.h"

enum { SAMPLES = 700, WIDTH = 150, NEIGHBOURS = 9 };

/* Nothing left out may score higher than something found. */
static void check_row(const rgs_samples *samples, const rogsure_sparse *nearest, int64_t i)
{
    bool found[SAMPLES] = {false};
    double lowest = INFINITY;
    const float *x = rgs_sample(samples, i, 0);
    assert_int_equal(nearest->offsets[i + 1] - nearest->offsets[i], NEIGHBOURS);
    for (int64_t e = nearest->offsets[i]; e < nearest->offsets[i + 1]; e++) {
        const int32_t j = nearest->indices[e];
        assert_false(j == i || found[j]);
        assert_near(nearest->values[e], rgs_sdot(x, rgs_sample(samples, j, 0), WIDTH), 1e-3);
        found[j] = true;
        lowest = fmin(lowest, nearest->values[e]);
    }
    for (int64_t j = 0; j < SAMPLES; j++)
        if (j != i && !found[j])
            assert_at_most(rgs_sdot(x, rgs_sample(samples, j, 0), WIDTH), lowest + 1e-3);
}

static void finds_the_nearest_on_every_path(void **state)
{
    RGS_SCRATCH(scratch);
    RGS_CONTEXT(context, NULL);
    const int64_t offset[] = {0, 10, WIDTH};
    const rgs_samples samples = {SAMPLES, 2, WIDTH, offset,
                                 RGS_ALLOC(&scratch, float, (SAMPLES) * (WIDTH))};
    rgs_random random = {1};
    for (int64_t e = 0; e < (int64_t)SAMPLES * WIDTH; e++)
        samples.values[e] = (float)rgs_random_normal(&random);
    rgs_products products;
    assert_ok(rgs_products_create(&samples, NULL, &scratch, &products));
    for (int stored = 0; stored < 2; stored++) {
        for (context.isa = RGS_ISA_BASELINE; context.isa <= rgs_isa_supported(); context.isa++) {
            const rgs_search search = {RGS_SCORE_SUM, 200, NEIGHBOURS, SAMPLES};
            rogsure_sparse nearest;
            assert_ok(rgs_nearest(&context, &products, search, &scratch, &nearest));
            for (int64_t i = 0; i < nearest.rows; i++)
                check_row(&samples, &nearest, i);
        }
        assert_ok(rgs_products_store(&context, &products, 0, &scratch));
        assert_true(products.view[1].gram && !products.view[0].gram);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_nearest_on_every_path)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
