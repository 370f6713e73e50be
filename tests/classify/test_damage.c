/* Gaps, gross errors, outliers and dead sensors, in training samples and in new ones. */
#include "split.h"

#include "core/numbers.h"
#include "support/errors.h"
#include "support/fitting.h"

static const union_shape shapes[] = {{7, 5, 70, {100, 60}, 0, 0, 0, 0},
                                     {10, 3, 70, {20}, 0.02, 0, 0, 0},
                                     {5, 3, 100, {30}, 0.1, 0, 0, 0},
                                     {10, 6, 100, {60, 40}, 0.5, 0, 0, 0}};

enum { SEEDS = 5, RUNS = SEEDS * RGS_LENGTH(shapes) };

static dataset *generate(int run)
{
    union_shape shape = shapes[run / SEEDS];
    shape.seed = 1 + run % SEEDS;
    return dataset_union(shape);
}

typedef enum damage { GAPS, ERRORS, SPIKES, DAMAGE_KINDS } damage;

/* Gaps take 30% of the entries. Errors hit 5%, at 6 times the view's root mean square. */
static void inflict(const dataset *set, damage kind)
{
    rgs_random random = rgs_random_stream(200, kind);
    for (const rgs_matrix *x = set->view; x < set->view + set->views; x++) {
        const int64_t size = x->rows * x->columns;
        double squares = 0;
        for (int64_t i = 0; i < size; i++)
            squares += isnan(x->values[i]) ? 0 : x->values[i] * x->values[i];
        if (kind == SPIKES)
            add_spikes(x, 0.1, 0.5, 1);
        for (int64_t i = 0; i < size; i++) {
            const double draw = rgs_random_uniform(&random);
            if (kind == GAPS && draw < 0.3)
                x->values[i] = NAN;
            if (kind == ERRORS && draw < 0.05)
                x->values[i] += 6 * sqrt(squares / (double)size) * rgs_random_normal(&random);
        }
    }
}

static rogsure_uos *fit_uos(const dataset *set)
{
    rogsure_model *model = fit_set(set, "");
    rogsure_uos *uos;
    assert_ok(rogsure_model_uos(model, &uos));
    rogsure_model_free(model);
    return uos;
}

static double predicted_accuracy(const split *s, const rogsure_uos *uos)
{
    split_predict(s, uos, "");
    for (int64_t i = 0; i < s->fresh->samples; i++) {
        const double *scores = s->scores + i * s->fresh->classes;
        for (int64_t c = 0; c < s->fresh->classes; c++)
            assert_true(scores[c] <= scores[s->labels[i]]);
    }
    return agreement(s->fresh->truth, s->labels, s->fresh->samples);
}

/* The model has never met the damage. Frees `set`. */
static void check_damaged_predictions(dataset *set, double allowed_loss)
{
    const split s = split_set(set);
    rogsure_uos *uos = fit_uos(s.known);
    const double sound = predicted_accuracy(&s, uos);
    for (damage kind = 0; kind < DAMAGE_KINDS; kind++) {
        split damaged = s;
        damaged.fresh = dataset_rows(s.fresh, NULL, s.fresh->samples);
        inflict(damaged.fresh, kind);
        assert_at_least(predicted_accuracy(&damaged, uos), sound - allowed_loss);
        dataset_free(damaged.fresh);
    }
    rogsure_uos_free(uos);
    split_free(&s);
}

/* Under heavy noise errors of this size stand out less, and some samples are not looked at again.
 */
static void damaged_samples_of_subspaces_are_predicted(void **state)
{
    for (int run = 0; run < RUNS; run++)
        check_damaged_predictions(generate(run), shapes[run / SEEDS].noise < 0.5 ? 0.02 : 0.08);
}

static void damaged_real_samples_are_predicted(void **state)
{
    check_damaged_predictions(real_set_or_skip("hopkins_1R2RC", 1), 0.02);
    check_damaged_predictions(real_set_or_skip("hopkins_oc1R2RC", 1), 0.03);
    check_damaged_predictions(real_set_or_skip("handwritten", 1), 0.05);
}

static void subspaces_with_gaps_are_clustered(void **state)
{
    for (int run = 0; run < RUNS; run++) {
        dataset *set = generate(run);
        inflict(set, GAPS);
        assert_at_least(fit_accuracy(set, ""), 0.98);
        dataset_free(set);
    }
}

static void outliers_are_scored_and_harmless(void **state)
{
    for (int run = 0; run < RUNS; run++) {
        dataset *set = generate(run);
        add_outliers(set);
        rogsure_model *model = fit_set(set, "");
        const double *scores;
        int64_t rows, columns, inliers = 0;
        assert_ok(
            rogsure_report_matrix(report_of(model), "outlier_scores", &scores, &rows, &columns));
        assert_at_least(1 - auc(set, scores, -1), 0.99);
        int32_t *labels = RGS_ALLOC(&set->memory, int32_t, set->samples);
        for (int64_t i = 0; i < set->samples; i++)
            if (set->truth[i] >= 0) {
                labels[inliers] = labels_of(model)[i];
                set->truth[inliers++] = set->truth[i];
            }
        assert_at_least(agreement(set->truth, labels, inliers), 0.99);
        rogsure_model_free(model);
        dataset_free(set);
    }
}

static void strangers_get_a_low_confidence(void **state)
{
    for (int run = 0; run < RUNS; run++) {
        const split s = split_set(generate(run));
        const int32_t unseen = (int32_t)s.known->classes - 1;
        int32_t *rows = RGS_ALLOC(&s.known->memory, int32_t, s.known->samples);
        int64_t count = 0;
        for (int32_t i = 0; i < s.known->samples; i++)
            if (s.known->truth[i] != unseen)
                rows[count++] = i;
        dataset *seen = dataset_rows(s.known, rows, count);
        seen->classes--;
        rogsure_uos *uos = fit_uos(seen);
        split_predict(&s, uos, "");
        assert_at_least(auc(s.fresh, s.confidence, unseen), 0.99);
        rogsure_uos_free(uos);
        dataset_free(seen);

        uos = fit_uos(s.known);
        add_outliers(s.fresh);
        split_predict(&s, uos, "");
        assert_at_least(auc(s.fresh, s.confidence, -1), 0.99);
        rogsure_uos_free(uos);
        split_free(&s);
    }
}

/* A sample that has only the dead view then has nothing usable. */
static void known_labels_switch_off_a_dead_sensor(void **state)
{
    dataset *set = generate(0);
    const rgs_matrix *dead = dataset_add_view(set, 10);
    rgs_random random = rgs_random_stream(300, 0);
    for (int64_t i = 0; i < dead->rows * dead->columns; i++)
        dead->values[i] = rgs_random_normal(&random);
    const split s = split_set(set);
    rogsure_uos *uos;
    assert_ok(rogsure_uos_create(s.known->data, s.known->truth, s.known->samples, NULL, &uos));
    fill(s.fresh, 0, 0, NAN);
    fill(s.fresh, 1, 0, NAN);
    s.fresh->truth[0] = -1;
    split_predict(&s, uos, "");
    assert_true(split_accuracy(&s, NULL) == 1);
    rogsure_uos_free(uos);
    split_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_samples_of_subspaces_are_predicted),
        cmocka_unit_test(damaged_real_samples_are_predicted),
        cmocka_unit_test(subspaces_with_gaps_are_clustered),
        cmocka_unit_test(outliers_are_scored_and_harmless),
        cmocka_unit_test(strangers_get_a_low_confidence),
        cmocka_unit_test(known_labels_switch_off_a_dead_sensor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
