/* The scenario language, and fusion of given probabilities. */
#include <stdio.h>
#include <stdlib.h>

#include "core/numbers.h"
#include "core/random.h"
#include "support/check.h"

static rogsure_status try_parse(const char *text, rogsure_scenario **scenario)
{
    return rogsure_scenario_parse(text, (int64_t)strlen(text), scenario);
}

static rogsure_scenario *parse(const char *text)
{
    rogsure_scenario *scenario;
    assert_ok(try_parse(text, &scenario));
    return scenario;
}

static void check_values(const double *found, const double *expected, int count, double tolerance)
{
    for (int i = 0; i < count; i++)
        assert_near(found[i], expected[i], tolerance);
}

static void the_joint_distribution_lies_between_product_and_coupling(void **state)
{
    rogsure_scenario *scenario = parse("feature f: a, b\nfeature g: c, d, e\no = a");
    const double marginals[] = {0.6, 0.4, 0.5, 0.3, 0.2};
    double table[6];
    assert_ok(rogsure_scenario_joint(scenario, marginals, 5, 1, table, 6));
    check_values(table, (double[]){0.5, 0, 0.1, 0, 0.3, 0.1}, 6, 1e-12);
    assert_ok(rogsure_scenario_joint(scenario, marginals, 5, 0.5, table, 6));
    check_values(table, (double[]){0.40, 0.09, 0.11, 0.10, 0.21, 0.09}, 6, 1e-12);
    rogsure_scenario_free(scenario);
}

static const char sky[] = "feature v: fast >= 15\nfeature r: far > 300\nfeature cs: large > 20\n"
                          "feature d: moving >= 90\nfeature ar: long > 1.5\n"
                          "dangerous = not far and ((fast and moving) or large or long)\n"
                          "safe = far and not (fast or moving or large or long)\n";

static void the_fused_report_has_its_reference_values(void **state)
{
    rogsure_scenario *scenario = parse(sky);
    const double pieces[] = {0.7, 0.3, 0.2, 0.8, 0.4, 0.6, 0.75, 0.25, 0.1, 0.9};
    const double expected[][3] = {
        {0.5948, 0.0081, 0.3971}, {0.6974, 0.00405, 0.29855}, {0.8, 0, 0.2}};
    for (int half = 0; half <= 2; half++) {
        double objects[3];
        int32_t decision;
        assert_ok(rogsure_scenario_fuse(scenario, pieces, 10, half / 2.0, NULL, objects, 3,
                                        &decision, 1));
        check_values(objects, expected[half], 3, 1e-9);
        assert_int_equal(decision, 0);
    }
    rogsure_scenario_free(scenario);
}

/* Three features of three classes each. Bit c of the result says whether cell c makes it true. */
static uint32_t write_formula(rgs_random *random, int depth, char **end)
{
    const int64_t kind = depth == 0 ? 0 : rgs_random_below(random, 4);
    if (kind == 0) {
        const int64_t feature = rgs_random_below(random, 3), piece = rgs_random_below(random, 3);
        *end += sprintf(*end, "%c%d", "abc"[feature], (int)piece);
        uint32_t cells = 0;
        for (int c = 0; c < 27; c++)
            cells |= (uint32_t)(c / (int[]){9, 3, 1}[feature] % 3 == piece) << c;
        return cells;
    }
    *end = stpcpy(*end, kind == 1 ? "NOT (" : "(");
    uint32_t cells = write_formula(random, depth - 1, end);
    if (kind > 1) {
        *end = stpcpy(*end, kind == 2 ? " and " : " Or ");
        const uint32_t right = write_formula(random, depth - 1, end);
        cells = kind == 2 ? cells & right : cells | right;
    }
    *end = stpcpy(*end, ")");
    return kind == 1 ? ~cells : cells;
}

static void fusion_is_the_sum_over_the_cells_of_any_formula(void **state)
{
    rgs_random random = rgs_random_stream(1, 0);
    for (int trial = 0; trial < 300; trial++) {
        char text[4096];
        char *end = stpcpy(text, "feature a: a0, a1, a2\nfeature b: b0, b1, b2\n"
                                 "feature c: c0, c1, c2\nfirst = ");
        uint32_t cells[3] = {write_formula(&random, 5, &end)};
        end = stpcpy(end, "\nsecond = ");
        cells[1] = write_formula(&random, 5, &end);
        cells[2] = ~(cells[0] | cells[1]);
        double pieces[9], table[27], objects[3], sums[3] = {0};
        for (double *p = pieces; p < pieces + 9; p += 3) {
            p[0] = rgs_random_uniform(&random);
            p[1] = (1 - p[0]) * rgs_random_uniform(&random);
            p[2] = 1 - p[0] - p[1];
        }
        const double rho = trial % 3 / 2.0;
        rogsure_scenario *scenario = parse(text);
        assert_ok(rogsure_scenario_joint(scenario, pieces, 9, rho, table, 27));
        assert_ok(rogsure_scenario_fuse(scenario, pieces, 9, rho, NULL, objects, 3, NULL, 1));
        for (int o = 0; o < 3; o++)
            for (int c = 0; c < 27; c++)
                sums[o] += cells[o] >> c & 1 ? table[c] : 0;
        check_values(objects, sums, 3, 1e-12);
        rogsure_scenario_free(scenario);
    }
}

static void intervals_are_split_into_disjoint_pieces(void **state)
{
    rogsure_scenario *scenario =
        parse("feature v: slow < 5, steady in [3, 20), fast > 25\n"
              "both = slow and steady\nquick = fast or not slow and steady");
    const char *const names[] = {"slow&steady", "slow", "steady", "fast", "other"};
    for (int j = 0; j < 5; j++)
        assert_string_equal(rogsure_scenario_name(scenario, ROGSURE_SCENARIO_PIECE, j), names[j]);
    const double values[] = {2.9, 3, 5, 20, 25, 25.1, NAN};
    const int32_t expected[] = {2, 0, 1, 2, 2, 1, -1};
    int32_t decisions[7];
    assert_ok(rogsure_scenario_truth(scenario, values, 7, decisions, 7));
    assert_memory_equal(decisions, expected, sizeof expected);
    rogsure_scenario_free(scenario);
}

static void text_is_read_as_editors_save_it(void **state)
{
    rogsure_scenario *scenario = parse("\uFEFFSensors radar\r\n\r\nFEATURE\tv\u00A0from radar:\r\n"
                                       "  \"gro\u00DF 1\" \u2265 1.5e1 # m/s\r\n"
                                       "\u00E9 = not\r\n (\"gro\u00DF 1\"\r\n)");
    assert_string_equal(rogsure_scenario_name(scenario, ROGSURE_SCENARIO_OBJECT, 0), "\u00E9");
    int32_t decisions[2];
    assert_ok(rogsure_scenario_truth(scenario, (double[]){14.9, 15}, 2, decisions, 2));
    assert_true(decisions[0] == 0 && decisions[1] == 1);
    rogsure_scenario_free(scenario);
}

static void a_mistake_is_named_with_its_position(void **state)
{
    const char *const cases[][2] = {
        {"", "line 1, column 1: expected a feature"},
        {"feature v: fast > 1", "expected an object"},
        {"feature v: fast > 1\no = fsat", "line 2, column 5: no event or object above"},
        {"feature v: fast > 1\no = v", "line 2, column 5: 'v' is a feature"},
        {"feature v: fast > 1\no = (fast or fast", "line 2, column 5: this parenthesis"},
        {"feature v: fast > 1\no = fast and", "line 2, column 13: expected an event"},
        {"feature v: fast > 1\no = fast fast", "line 2, column 10: expected 'and', 'or'"},
        {"feature v: fast > 1\no = o", "cannot be defined by itself"},
        {"feature v: fast > 1\nnone = fast", "line 2, column 1: 'none' stands for"},
        {"feature v: fast > 1,5\no = fast",
         "line 1, column 21: expected an event's name (decimals"},
        {"feature v: a in [2, 1]", "line 1, column 14: this interval is empty"},
        {"feature v: a > 1, b", "all intervals or all classes"},
        {"feature v: a, a", "line 1, column 15: 'a' already names"},
        {"sensors s\nfeature v from t: a, b", "line 2, column 16: 't' is not among"},
        {"feature v: gro\xDF, b", "line 1, column 15: byte 0xDF is not text"},
    };
    for (int64_t i = 0; i < RGS_LENGTH(cases); i++) {
        rogsure_scenario *scenario;
        assert_refused(try_parse(cases[i][0], &scenario), ROGSURE_ERROR_DATA, cases[i][1]);
        assert_null(scenario);
    }
}

/* Features with the classes aN and bN, and an object that is "aN or" all of them. */
static char *many_features(int count)
{
    char *text = malloc(64 * (size_t)count), *end = text;
    for (int k = 0; k < count; k++)
        end += sprintf(end, "feature f%d: a%d, b%d\n", k, k, k);
    for (int k = 0; k < count; k++)
        end += sprintf(end, "%s a%d", k == 0 ? "any =" : " or", k);
    return text;
}

static void fusion_needs_no_table_but_the_table_has_a_limit(void **state)
{
    char *text = many_features(100);
    rogsure_scenario *scenario = parse(text);
    double pieces[200], objects[2], cell;
    for (int j = 0; j < 200; j++)
        pieces[j] = j % 2 ? 0.99 : 0.01;
    assert_ok(rogsure_scenario_fuse(scenario, pieces, 200, 0, NULL, objects, 2, NULL, 1));
    assert_near(objects[1], pow(0.99, 100), 1e-12);
    assert_refused(rogsure_scenario_joint(scenario, pieces, 200, 0, &cell, 1),
                   ROGSURE_ERROR_TOO_LARGE, "16777216 cells");
    rogsure_scenario_free(scenario);
    free(text);
}

static void texts_past_a_limit_are_refused(void **state)
{
    rogsure_scenario *scenario;
    char *text = many_features(ROGSURE_SCENARIO_MAX_FEATURES + 1);
    assert_refused(try_parse(text, &scenario), ROGSURE_ERROR_TOO_LARGE, "256 features");
    assert_refused(rogsure_scenario_parse(text, ROGSURE_SCENARIO_MAX_BYTES + 1, &scenario),
                   ROGSURE_ERROR_TOO_LARGE, "bytes of a scenario");
    char *end = stpcpy(text, "feature f: a, b\no = ");
    memset(end, '(', 1000);
    assert_refused(try_parse(text, &scenario), ROGSURE_ERROR_TOO_LARGE,
                   "line 2, column 69: the limit is 64 nested");
    free(text);

    /* Pairing the first half of the features with the second makes 2^30 nodes. */
    text = realloc(many_features(60), 8192);
    end = text + strlen(text);
    for (int k = 0; k < 30; k++)
        end += sprintf(end, "%s a%d and a%d", k == 0 ? "\npair =" : " or", k, k + 30);
    assert_refused(try_parse(text, &scenario), ROGSURE_ERROR_TOO_LARGE, "too intricate");
    free(text);
}

static void given_probabilities_are_checked(void **state)
{
    rogsure_scenario *s = parse("feature f: a, b\no = a");
    double objects[4];
    int32_t decisions[2];
    assert_refused(rogsure_scenario_fuse(s, (double[]){0.5, 0.4}, 2, 0, NULL, objects, 2, NULL, 1),
                   ROGSURE_ERROR_DATA, "sum to 0.9");
    assert_refused(rogsure_scenario_fuse(s, (double[]){-1, 2}, 2, 0, NULL, objects, 2, NULL, 1),
                   ROGSURE_ERROR_DATA, "negative");
    assert_refused(rogsure_scenario_fuse(s, (double[]){0, 1}, 2, NAN, NULL, objects, 2, NULL, 1),
                   ROGSURE_ERROR_ARGUMENT, "rho");
    assert_ok(rogsure_scenario_fuse(s, (double[]){NAN, 1, 0.2, 0.8}, 4, 0, NULL, objects, 4,
                                    decisions, 2));
    assert_true(isnan(objects[0]) && decisions[0] == -1 && decisions[1] == 1);
    rogsure_scenario_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_joint_distribution_lies_between_product_and_coupling),
        cmocka_unit_test(the_fused_report_has_its_reference_values),
        cmocka_unit_test(fusion_is_the_sum_over_the_cells_of_any_formula),
        cmocka_unit_test(intervals_are_split_into_disjoint_pieces),
        cmocka_unit_test(text_is_read_as_editors_save_it),
        cmocka_unit_test(a_mistake_is_named_with_its_position),
        cmocka_unit_test(fusion_needs_no_table_but_the_table_has_a_limit),
        cmocka_unit_test(texts_past_a_limit_are_refused),
        cmocka_unit_test(given_probabilities_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
