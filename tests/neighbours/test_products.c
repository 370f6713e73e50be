#include "core/numbers.h"
#include "core/random.h"
#include "linalg/vector.h"
#include "neighbours/products.h"
#include "support/check.h"

/* With one row more than columns, as a working set has. */
static void check_shape(rgs_isa isa, int64_t columns, int64_t width)
{
    const int64_t count = columns + 1, stride = rgs_round_up(columns, 16);
    RGS_SCRATCH(scratch);
    float *values = RGS_ALLOC_RAW(&scratch, float, (count) * (width));
    const float **rows = RGS_ALLOC_RAW(&scratch, const float *, count);
    float *out = RGS_ALLOC(&scratch, float, (count) * (stride));
    float *panel = RGS_ALLOC_RAW(&scratch, float, (width)*RGS_WIDEST_PANEL);
    assert_ok(scratch.status);
    rgs_random random = {1};
    for (int64_t e = 0; e < count * width; e++)
        values[e] = (float)(rgs_random_normal(&random) / sqrt((double)width));
    for (int64_t i = 0; i < count; i++)
        rows[i] = values + (count - 1 - i) * width;
    const rgs_gram_task task = {rows, count, columns, width, out, stride};
    RGS_DISPATCH(isa, rgs_multiply_rows)(&task, 0, columns, panel);
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < columns; j++)
            assert_near(out[i * stride + j], rgs_sdot(rows[i], rows[j], width), 1e-5);
}

static void multiplies_rows_of_every_shape(void **state)
{
    const int64_t widths[] = {1, 7, 16, 21, 300};
    for (rgs_isa isa = RGS_ISA_BASELINE; isa <= rgs_isa_supported(); isa++)
        for (int w = 0; w < RGS_LENGTH(widths); w++)
            for (int64_t columns = 1; columns <= 2 * RGS_WIDEST_PANEL + 1; columns++)
                check_shape(isa, columns, widths[w]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(multiplies_rows_of_every_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
