#include "core/numbers.h"
#include "core/random.h"
#include "support/check.h"

enum { VIEWS = ROGSURE_WAVELET_VIEWS, MOST_TAPS = 8 };

static const int64_t taps[VIEWS] = {6, 4, 8};

static double tap(int64_t view, int64_t j)
{
    const double a = sqrt(7), b = sqrt(3), divisors[VIEWS] = {16 * sqrt(2), 4 * sqrt(2), 1};
    const double filters[VIEWS][MOST_TAPS] = {
        {1 - a, 5 + a, 14 + 2 * a, 14 - 2 * a, 1 - a, a - 3},
        {1 + b, 3 + b, 3 - b, 1 - b},
        {0.0322231006040427, -0.012603967262037833, -0.09921954357684722, 0.29785779560527736,
         0.8037387518059161, 0.49761866763201545, -0.02963552764599851, -0.07576571478927333}};
    return filters[view][j] / divisors[view];
}

typedef struct album {
    dataset *set;
    int64_t height, width;
    rgs_matrix pixels, views; /* view t of image i is row t * images + i */
} album;

static album random_album(int64_t images, int64_t height, int64_t width)
{
    dataset *set = dataset_create(images, 1);
    const album made = {set, height, width, *dataset_add_view(set, height * width),
                        rgs_matrix_alloc(&set->memory, VIEWS * images,
                                         rgs_ceil_div(height, 2) * rgs_ceil_div(width, 2))};
    rgs_random random = rgs_random_stream((uint64_t)height, (uint64_t)width);
    for (int64_t p = 0; p < images * height * width; p++)
        made.pixels.values[p] = rgs_random_uniform(&random);
    return made;
}

static rogsure_status filter(const album *a, const rogsure_config *config)
{
    return rogsure_wavelet_views(a->set->data, config, a->height, a->width, a->views.values,
                                 a->views.rows * a->views.columns);
}

/* One pixel of a view, as a double sum over the image. */
static double direct(const album *a, int64_t view, int64_t image, int64_t pixel)
{
    const int64_t half = rgs_ceil_div(a->width, 2), lead = taps[view] / 2 - 1;
    double sum = 0;
    for (int64_t i = 0; i < taps[view]; i++)
        for (int64_t j = 0; j < taps[view]; j++) {
            const int64_t y = (2 * (pixel / half) + i + (a->height - 1) * lead) % a->height;
            const int64_t x = (2 * (pixel % half) + j + (a->width - 1) * lead) % a->width;
            sum += tap(view, i) * tap(view, j) * rgs_row(&a->pixels, image)[y * a->width + x];
        }
    return sum;
}

static void assert_as_direct(const album *a, const rogsure_config *config)
{
    assert_ok(filter(a, config));
    for (int64_t r = 0; r < a->views.rows; r++)
        for (int64_t p = 0; p < a->views.columns; p++) {
            const double expected = direct(a, r / a->set->samples, r % a->set->samples, p);
            if (isnan(expected))
                assert_true(isnan(rgs_row(&a->views, r)[p]));
            else
                assert_near(rgs_row(&a->views, r)[p], expected, 1e-14);
        }
}

/* The images are single rows with one bright pixel, so a view's first pixel spells its filter. */
static void the_filters_are_orthonormal(void **state)
{
    enum { SIZE = 16 };
    const album a = random_album(SIZE, 1, SIZE);
    for (int64_t i = 0; i < SIZE; i++)
        for (int64_t x = 0; x < SIZE; x++)
            rgs_row(&a.pixels, i)[x] = i == x ? sqrt(0.5) : 0;
    assert_ok(filter(&a, NULL));
    for (int64_t t = 0; t < VIEWS; t++) {
        double sum = 0, products[SIZE / 2] = {0};
        for (int64_t i = 0; i < SIZE; i++) {
            const double *response = rgs_row(&a.views, t * SIZE + i);
            sum += response[0];
            for (int64_t shift = 0; shift < SIZE / 2; shift++)
                products[shift] += response[0] * response[shift];
        }
        assert_near(sum, sqrt(2), 1e-11);
        for (int64_t shift = 0; shift < SIZE / 2; shift++)
            assert_near(products[shift], shift == 0, 1e-11);
    }
    dataset_free(a.set);
}

static void any_size_matches_the_direct_sums(void **state)
{
    const int64_t sizes[] = {1, 2, 3, 4, 5, 7, 8, 9, 34, 37};
    rogsure_config *baseline = make_config("instructions=baseline");
    for (int64_t h = 0; h < RGS_LENGTH(sizes); h++)
        for (int64_t w = 0; w < RGS_LENGTH(sizes); w++) {
            const album a = random_album(2, sizes[h], sizes[w]);
            assert_as_direct(&a, NULL);
            assert_as_direct(&a, baseline);
            dataset_free(a.set);
        }
    rogsure_config_free(baseline);
}

static void threads_change_nothing(void **state)
{
    const album a = random_album(300, 61, 50), b = random_album(300, 61, 50);
    rogsure_config *one = make_config("threads=1"), *three = make_config("threads=3");
    assert_ok(filter(&a, one));
    assert_ok(filter(&b, three));
    const size_t bytes = (size_t)(a.views.rows * a.views.columns) * sizeof(double);
    assert_memory_equal(a.views.values, b.views.values, bytes);
    rogsure_config_free(one);
    rogsure_config_free(three);
    dataset_free(a.set);
    dataset_free(b.set);
}

static void a_missing_pixel_stays_local(void **state)
{
    const album a = random_album(2, 20, 21);
    a.pixels.values[30] = NAN;
    assert_as_direct(&a, NULL);
    dataset_free(a.set);
}

static void bad_input_is_refused(void **state)
{
    const album a = random_album(2, 4, 6);
    const rogsure_data *data = a.set->data;
    double *out = a.views.values;
    assert_refused(rogsure_wavelet_views(NULL, NULL, 4, 6, out, 36), ROGSURE_ERROR_ARGUMENT,
                   "images");
    assert_refused(rogsure_wavelet_views(data, NULL, 4, 6, NULL, 36), ROGSURE_ERROR_ARGUMENT,
                   "views");
    assert_refused(rogsure_wavelet_views(data, NULL, 4, 6, out, 35), ROGSURE_ERROR_ARGUMENT, "36");
    assert_refused(rogsure_wavelet_views(data, NULL, 5, 6, out, 54), ROGSURE_ERROR_ARGUMENT,
                   "30 pixels");
    assert_refused(rogsure_wavelet_views(data, NULL, -4, -6, out, 36), ROGSURE_ERROR_ARGUMENT,
                   "rows");
    assert_refused(rogsure_wavelet_views(data, NULL, 4, INT64_MAX, out, 36),
                   ROGSURE_ERROR_TOO_LARGE, "columns");
    a.pixels.values[25] = INFINITY;
    assert_refused(filter(&a, NULL), ROGSURE_ERROR_DATA, "row 1, column 1");
    dataset_add_view(a.set, 24);
    assert_refused(filter(&a, NULL), ROGSURE_ERROR_ARGUMENT, "one view");
    dataset_free(a.set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_filters_are_orthonormal),
        cmocka_unit_test(any_size_matches_the_direct_sums),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(a_missing_pixel_stays_local),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
