#include <locale.h>
#include <stdio.h>

#include "core/context.h"
#include "support/check.h"

static const char *describe(rgs_option option, rogsure_option_field field)
{
    return rogsure_option_describe(option, field);
}

static void every_entry_of_the_table_is_valid(void **state)
{
    rogsure_config *config = make_config(" ");
    for (rgs_option option = 0; option < rogsure_option_count(); option++) {
        for (rogsure_option_field field = 0; field <= ROGSURE_OPTION_HELP; field++)
            assert_true(strlen(describe(option, field)) > 0);
        const char *name = describe(option, ROGSURE_OPTION_NAME);
        rgs_option found;
        assert_ok(rgs_option_find(name, &found));
        assert_int_equal(found, option); /* no name is used twice */
        assert_ok(rogsure_config_set(config, name, describe(option, ROGSURE_OPTION_DEFAULT)));
        assert_ok(rogsure_config_set(config, name, describe(option, ROGSURE_OPTION_PAPER)));
    }
    assert_null(rogsure_option_describe(-1, ROGSURE_OPTION_NAME));
    assert_null(rogsure_option_describe(rogsure_option_count(), ROGSURE_OPTION_NAME));
    assert_null(rogsure_option_describe(0, ROGSURE_OPTION_HELP + 1));
    rogsure_config_free(config);
}

static void every_word_of_a_choice_gives_its_position(void **state)
{
    rogsure_config *config = make_config(" ");
    for (rgs_option option = 0; option < RGS_OPTION_COUNT; option++) {
        if (!strstr(describe(option, ROGSURE_OPTION_TYPE), "choice"))
            continue;
        const char *name = rgs_option_name(option), *range = describe(option, ROGSURE_OPTION_RANGE);
        assert_refused(rogsure_config_set(config, name, ""), ROGSURE_ERROR_OPTION, range);
        char words[RGS_MESSAGE_SIZE];
        (void)snprintf(words, sizeof words, "%s", range);
        int position = 0;
        for (const char *word = strtok(words, "|"); word; word = strtok(NULL, "|")) {
            assert_ok(rogsure_config_set(config, name, word));
            assert_int_equal(rgs_option_integer(config, option), position++);
        }
    }
    rogsure_config_free(config);
}

static bool has_value(const rogsure_config *config, rgs_option option, const char *text)
{
    rogsure_config *set = make_config("%s=%s", rgs_option_name(option), text);
    const double wanted = rgs_option_number(set, option), value = rgs_option_number(config, option);
    rogsure_config_free(set);
    return value == wanted || (isnan(value) && isnan(wanted));
}

static void the_paper_preset_changes_only_unset_options(void **state)
{
    rogsure_config *paper = make_config("preset=paper");
    for (rgs_option option = 0; option < RGS_OPTION_COUNT; option++) {
        if (option == RGS_OPT_PRESET)
            continue;
        const char *usual = describe(option, ROGSURE_OPTION_DEFAULT);
        assert_true(has_value(NULL, option, usual));
        assert_true(has_value(paper, option, describe(option, ROGSURE_OPTION_PAPER)));
        rogsure_config *mixed = make_config("%s=%s preset=paper", rgs_option_name(option), usual);
        assert_true(has_value(mixed, option, usual));
        rogsure_config_free(mixed);
    }
    rogsure_config_free(paper);
}

static void values_are_read_back(void **state)
{
    rogsure_config *config = make_config("method=gmm clusters=7");
    assert_true(rgs_option_is(config, RGS_OPT_METHOD, RGS_METHOD_GMM));
    assert_false(rgs_option_is(config, RGS_OPT_METHOD, RGS_METHOD_HCA));
    assert_int_equal(rgs_option_integer(config, RGS_OPT_CLUSTERS), 7);
    assert_ok(rogsure_config_set_int(config, "seed", UINT32_MAX));
    assert_int_equal(rgs_option_integer(config, RGS_OPT_SEED), UINT32_MAX);
    assert_ok(rogsure_config_set_double(config, "memory_limit", 2.5));
    assert_near(rgs_option_number(config, RGS_OPT_MEMORY_LIMIT), 2.5, 0);
    assert_ok(rogsure_config_set(config, "clusters", "auto"));
    assert_near(rgs_option_or(config, RGS_OPT_CLUSTERS, -3), -3, 0);
    rogsure_config_free(config);
}

static void a_refused_value_is_named_and_changes_nothing(void **state)
{
    rogsure_config *config = make_config("clusters=7");
    const char *bad[] = {"", "0", "100001", "2.5", "7x", "nan", "inf", "autos", "1,2"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_refused(rogsure_config_set(config, "clusters", bad[i]), ROGSURE_ERROR_OPTION,
                       "option 'clusters' takes");
    assert_refused(rogsure_config_set_int(config, "clusters", INT64_MAX), ROGSURE_ERROR_OPTION,
                   "1..100000");
    assert_refused(rogsure_config_set_double(config, "clusters", NAN), ROGSURE_ERROR_OPTION, "nan");
    assert_int_equal(rgs_option_integer(config, RGS_OPT_CLUSTERS), 7);
    assert_refused(rogsure_config_set(config, "method", "gm"), ROGSURE_ERROR_OPTION, "not 'gm'");
    assert_refused(rogsure_config_set_int(config, "method", 1), ROGSURE_ERROR_OPTION, "one of");
    assert_refused(rogsure_config_set(config, "seed", "auto"), ROGSURE_ERROR_OPTION, "not 'auto'");
    assert_refused(rogsure_config_set(config, "sead", "1"), ROGSURE_ERROR_OPTION, "named 'sead'");
    assert_refused(rogsure_config_set(config, "seed", NULL), ROGSURE_ERROR_ARGUMENT, "value");
    assert_refused(rogsure_config_set(NULL, "seed", "1"), ROGSURE_ERROR_ARGUMENT, "config");
    rogsure_config_free(config);
}

static void a_list_has_one_value_or_one_per_view(void **state)
{
    const rgs_option option = RGS_OPT_VIEW_WEIGHTS;
    const char *name = rgs_option_name(option);
    rogsure_config *config = make_config("%s=1,2,3", name);
    double values[3];
    assert_ok(rgs_option_per_view(config, option, 3, values));
    assert_memory_equal(values, ((double[]){1, 2, 3}), sizeof values);
    assert_refused(rgs_option_per_view(config, option, 2, values), ROGSURE_ERROR_OPTION,
                   "3 values, but there are 2 views");
    assert_ok(rogsure_config_set_list(config, name, (double[]){2}, 1));
    assert_ok(rgs_option_per_view(config, option, 3, values));
    assert_memory_equal(values, ((double[]){2, 2, 2}), sizeof values);
    assert_refused(rogsure_config_set(config, name, "1,,3"), ROGSURE_ERROR_OPTION, "'1,,3'");
    assert_refused(rogsure_config_set_list(config, name, values, 0), ROGSURE_ERROR_ARGUMENT,
                   "at least 1");
    rogsure_config_free(config);
}

static void the_decimal_mark_is_a_point_in_every_locale(void **state)
{
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8") && !setlocale(LC_NUMERIC, "fr_FR.UTF-8"))
        skip();
    rogsure_config *config = make_config("memory_limit=2.5");
    assert_near(rgs_option_number(config, RGS_OPT_MEMORY_LIMIT), 2.5, 0);
    assert_refused(rogsure_config_set(config, "memory_limit", "2,5"), ROGSURE_ERROR_OPTION,
                   "the decimal mark is a point");
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    rogsure_config_free(config);
}

static void limits_on_memory_and_clusters_give_their_figures(void **state)
{
    rogsure_config *config = make_config("memory_limit=2e6 clusters=5");
    RGS_CONTEXT(context, config);
    assert_ok(rgs_check_memory(&context, "W", 2e6));
    assert_refused(rgs_check_memory(&context, "W", 3e6), ROGSURE_ERROR_TOO_LARGE, "about 3 MB");
    int64_t clusters;
    assert_ok(rgs_read_clusters(&context, 5, false, &clusters));
    assert_int_equal(clusters, 5);
    assert_refused(rgs_read_clusters(&context, 4, true, &clusters), ROGSURE_ERROR_OPTION, "only 4");
    assert_ok(rogsure_config_set(config, "clusters", "auto"));
    assert_refused(rgs_read_clusters(&context, 4, false, &clusters), ROGSURE_ERROR_OPTION,
                   "cannot estimate");
    rogsure_config_free(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_entry_of_the_table_is_valid),
        cmocka_unit_test(every_word_of_a_choice_gives_its_position),
        cmocka_unit_test(the_paper_preset_changes_only_unset_options),
        cmocka_unit_test(values_are_read_back),
        cmocka_unit_test(a_refused_value_is_named_and_changes_nothing),
        cmocka_unit_test(a_list_has_one_value_or_one_per_view),
        cmocka_unit_test(the_decimal_mark_is_a_point_in_every_locale),
        cmocka_unit_test(limits_on_memory_and_clusters_give_their_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
