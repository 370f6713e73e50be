/* Kinds of easy input that the graph's cut alone gets wrong, each for several seeds. */
#include "core/numbers.h"
#include "core/random.h"
#include "support/fitting.h"

enum { SEEDS = 3, MOST_CLASSES = 100 };

/* Fills one row of class c, which comes as standard normal noise. */
typedef void (*shape)(int32_t c, double *row, int64_t width, rgs_random *random);

/* `sizes` ends at the first 0. */
static dataset *draw(shape place, const int64_t *sizes, int64_t width, uint64_t seed)
{
    int64_t n = 0, k = 0;
    while (sizes[k] > 0)
        n += sizes[k++];
    dataset *set = dataset_create(n, k);
    const rgs_matrix *view = dataset_add_view(set, width);
    rgs_random random = rgs_random_stream(seed, 1);
    for (int32_t c = 0, i = 0; c < k; c++)
        for (int64_t member = 0; member < sizes[c]; member++, i++) {
            set->truth[i] = c;
            for (int64_t j = 0; j < width; j++)
                rgs_row(view, i)[j] = rgs_random_normal(&random);
            place(c, rgs_row(view, i), width, &random);
        }
    return set;
}

/* The fit must be right, and so must its model's predictions. `winner` may be NULL for any. */
static void check_and_free(dataset *set, const char *winner)
{
    rogsure_model *model = fit_set(set, "");
    assert_at_least(agreement(set->truth, labels_of(model), set->samples), 0.98);
    if (winner)
        assert_string_equal(rogsure_report_text(report_of(model), "proposal"), winner);
    rogsure_uos *uos;
    rogsure_predictor *predictor;
    int32_t *predicted = RGS_ALLOC(&set->memory, int32_t, set->samples);
    assert_ok(rogsure_model_uos(model, &uos));
    assert_ok(rogsure_predictor_create(uos, NULL, &predictor));
    assert_ok(rogsure_predict(predictor, set->data, predicted, NULL, set->samples));
    assert_at_least(agreement(set->truth, predicted, set->samples), 0.95);
    rogsure_predictor_free(predictor);
    rogsure_uos_free(uos);
    rogsure_model_free(model);
    dataset_free(set);
}

static void check(shape place, const int64_t *sizes, int64_t width, const char *winner)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        check_and_free(draw(place, sizes, width, seed), winner);
}

static void on_axes(int32_t c, double *row, int64_t width, rgs_random *random)
{
    row[c % width] += 12 * (double)(c / width + (c > 0)); /* NOLINT(bugprone-integer-division) */
}

static void small_blobs_keep_their_clusters(void **state)
{
    for (int64_t width = 1; width <= 64; width *= 4)
        check(on_axes, (int64_t[]){1200, 12, 60, 25, 0}, width, NULL);
}

/* Each small blob is far out in its own direction, but hardly farther than the large one's fringe.
 */
static void satellites(int32_t c, double *row, int64_t width, rgs_random *random)
{
    if (c > 0)
        row[c % width] += c < width ? 10 : -10;
}

static void blobs_of_five_do_not_make_a_large_one_split(void **state)
{
    check(satellites, (int64_t[]){500, 5, 5, 5, 0}, 2, NULL);
    check(satellites, (int64_t[]){500, 6, 6, 6, 6, 6, 6, 6, 6, 0}, 50, NULL);
}

static void overlapping_or_wild(int32_t c, double *row, int64_t width, rgs_random *random)
{
    row[c] += 5;
    if (rgs_random_below(random, 150) == 0)
        for (int64_t j = 0; j < width; j++)
            row[j] *= 1000;
}

static void wild_rows_make_no_blobs(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        dataset *set = draw(overlapping_or_wild, (int64_t[]){60, 60, 60, 60, 60, 0}, 12, seed);
        assert_at_least(fit_accuracy(set, ""), 0.95);
        dataset_free(set);
    }
}

static void at_random(int32_t c, double *row, int64_t width, rgs_random *random)
{
    rgs_random centre = rgs_random_stream(7, (uint64_t)c);
    for (int64_t j = 0; j < width; j++)
        row[j] += 2 * rgs_random_normal(&centre);
}

static void a_long_tail_of_sizes_ends_in_single_samples(void **state)
{
    int64_t sizes[MOST_CLASSES + 1] = {0};
    for (int64_t c = 0; c < MOST_CLASSES; c++)
        sizes[c] = RGS_MAX(1, 150 / (c + 1));
    check(at_random, sizes, 60, "linkage");
}

static void in_the_small_unit(int32_t c, double *row, int64_t width, rgs_random *random)
{
    row[0] = 1e-3 * (row[0] + 9 * c);
}

static void a_feature_in_small_units_counts(void **state)
{
    check(in_the_small_unit, (int64_t[]){200, 200, 0}, 2, NULL);
    check(in_the_small_unit, (int64_t[]){200, 200, 0}, 6, NULL);
}

/* The model must weigh the views as the winner did, or the narrow one decides its predictions. */
static void a_narrow_noisy_view_does_not_outvote_a_wide_one(void **state)
{
    dataset *set = dataset_create(400, 10);
    const rgs_matrix *wide = dataset_add_view(set, 150), *narrow = dataset_add_view(set, 2);
    rgs_random random = {3};
    for (int64_t i = 0; i < set->samples; i++) {
        rgs_random usual = rgs_random_stream(5, (uint64_t)(set->truth[i] = (int32_t)(i % 10)));
        for (const rgs_matrix *view = wide; view <= narrow; view++)
            for (int64_t j = 0; j < view->columns; j++)
                rgs_row(view, i)[j] =
                    (rgs_random_uniform(&usual) < 0.4) != (rgs_random_uniform(&random) < 0.1);
    }
    check_and_free(set, NULL);
}

static void beside_idle_answers(int32_t c, double *row, int64_t width, rgs_random *random)
{
    for (int64_t j = 0; j < width; j++)
        row[j] = j < 2 ? 100 * (row[j] + 6 * c) : row[j] > 0;
}

static void idle_yes_no_features_make_no_clusters(void **state)
{
    check(beside_idle_answers, (int64_t[]){200, 200, 0}, 3, NULL);
    check(beside_idle_answers, (int64_t[]){150, 150, 150, 150, 0}, 6, NULL);
}

static void opposite_points(int32_t c, double *row, int64_t width, rgs_random *random)
{
    for (int64_t j = 0; j < width; j++)
        row[j] = 0.02 * row[j] + (c ? 1 : -1);
}

/* The two signs of a line are two tight blobs as well, but then there are twice as many blobs. */
static void signed_axes(int32_t c, double *row, int64_t width, rgs_random *random)
{
    for (int64_t j = 0; j < width; j++)
        row[j] *= 0.001;
    row[c] += rgs_random_below(random, 2) ? 1 : -1;
}

static void blobs_about_the_origin_and_lines_through_it_are_told_apart(void **state)
{
    check(opposite_points, (int64_t[]){40, 40, 0}, 3, "centres");
    check(signed_axes, (int64_t[]){80, 80, 0}, 10, NULL);
}

static void drifting(int32_t c, double *row, int64_t width, rgs_random *random)
{
    const double drift = 4 * rgs_random_normal(random);
    for (int64_t j = 0; j < width; j++)
        row[j] += drift + 10 * (j == c) * (c > 0);
}

static void long_clusters_keep_their_small_neighbours(void **state)
{
    check(drifting, (int64_t[]){1500, 400, 80, 30, 0}, 8, NULL);
}

static void rings(int32_t c, double *row, int64_t width, rgs_random *random)
{
    const double angle = 2 * M_PI * rgs_random_uniform(random);
    row[0] = 50 + (1 + c) * cos(angle) + 0.09 * row[0];
    row[1] = 20 * ((1 + c) * sin(angle) + 0.09 * row[1]);
}

static void noisy_rings_are_followed_in_any_units(void **state)
{
    check(rings, (int64_t[]){400, 600, 0}, 2, "neighbours");
}

static void crossing(int32_t c, double *row, int64_t width, rgs_random *random)
{
    row[0] = 3 * rgs_random_uniform(random);
    row[1] = 4 + (c ? -1.2 : 0.8) * (row[0] - 1.3) + 0.002 * row[1];
}

static void lines_may_cross_anywhere(void **state)
{
    check(crossing, (int64_t[]){400, 400, 0}, 2, "mixture");
}

static void touching(int32_t c, double *row, int64_t width, rgs_random *random)
{
    row[c] += 3.5;
}

static void near_copies_take_no_cluster(void **state)
{
    enum { EACH = 70, COPIES = 25, WIDTH = 10, ORIGINALS = 3 * EACH };
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        dataset *set = draw(touching, (int64_t[]){EACH, EACH, EACH + COPIES, 0}, WIDTH, seed);
        for (int64_t i = ORIGINALS; i < set->samples; i++)
            for (int64_t j = 0; j < WIDTH; j++)
                rgs_row(set->view, i)[j] =
                    rgs_row(set->view, 0)[j] + 0.01 * rgs_row(set->view, i)[j];
        rogsure_model *model = fit_set(set, "");
        assert_at_least(agreement(set->truth, labels_of(model), ORIGINALS), 0.94);
        rogsure_model_free(model);
        dataset_free(set);
    }
}

static void the_option_fixes_the_proposal(void **state)
{
    const char *const options[] = {"proposal=graph",   "proposal=centres",    "proposal=linkage",
                                   "proposal=mixture", "proposal=neighbours", "proposal=subspaces"};
    dataset *set = draw(on_axes, (int64_t[]){300, 300, 0}, 2, 0);
    for (int64_t o = 0; o < RGS_LENGTH(options); o++) {
        rogsure_model *model = fit_set(set, options[o]);
        assert_string_equal(rogsure_report_text(report_of(model), "proposal"),
                            strchr(options[o], '=') + 1);
        assert_at_least(agreement(set->truth, labels_of(model), set->samples), 0.99);
        rogsure_model_free(model);
    }
    dataset_free(set);
}

static void counts_blobs_and_rings(void **state)
{
    dataset *sets[] = {draw(on_axes, (int64_t[]){900, 30, 60, 25, 0}, 2, 0),
                       draw(rings, (int64_t[]){700, 1000, 0}, 2, 0)};
    for (int64_t s = 0; s < RGS_LENGTH(sets); s++) {
        assert_at_least(fit_accuracy(sets[s], "clusters=auto"), 0.99);
        dataset_free(sets[s]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_blobs_keep_their_clusters),
        cmocka_unit_test(wild_rows_make_no_blobs),
        cmocka_unit_test(a_narrow_noisy_view_does_not_outvote_a_wide_one),
        cmocka_unit_test(blobs_of_five_do_not_make_a_large_one_split),
        cmocka_unit_test(a_long_tail_of_sizes_ends_in_single_samples),
        cmocka_unit_test(a_feature_in_small_units_counts),
        cmocka_unit_test(idle_yes_no_features_make_no_clusters),
        cmocka_unit_test(blobs_about_the_origin_and_lines_through_it_are_told_apart),
        cmocka_unit_test(long_clusters_keep_their_small_neighbours),
        cmocka_unit_test(noisy_rings_are_followed_in_any_units),
        cmocka_unit_test(lines_may_cross_anywhere),
        cmocka_unit_test(near_copies_take_no_cluster),
        cmocka_unit_test(the_option_fixes_the_proposal),
        cmocka_unit_test(counts_blobs_and_rings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
