#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"

enum { MOST_IDS = 8, TEXT_SIZE = 256 };

/* A list is its IDs with commas between them. It starts with = if they are named, and with > if it
 * holds labels. #3 is three rows without IDs. Lists are called a, b and c. */
static rogsure_status add(rogsure_join *join, int index, const char *spelt)
{
    const rogsure_join_role role = *spelt == '>' ? ROGSURE_JOIN_LABELS : ROGSURE_JOIN_VIEW;
    const char name[] = {(char)('a' + index), '\0'}, *ids[MOST_IDS];
    char copy[TEXT_SIZE], *rest = copy;
    (void)snprintf(copy, sizeof copy, "%s", spelt + strspn(spelt, ">="));
    if (*copy == '#')
        return rogsure_join_add(join, role, name, NULL, copy[1] - '0', 0);
    int64_t rows = 0;
    while (rest)
        ids[rows++] = strsep(&rest, ",");
    return rogsure_join_add(join, role, name, ids, rows, strchr(spelt, '=') != NULL);
}

/* The samples' IDs, then the rows of each list. The caller frees it. */
static char *outcome(const rogsure_join *join, int lists)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    int64_t samples, rows[MOST_IDS];
    const char *const *ids;
    assert_ok(rogsure_join_samples(join, &samples, &ids));
    for (int64_t s = 0; ids && s < samples; s++)
        (void)fprintf(out, "%s ", ids[s]);
    for (int l = 0; l < lists; l++) {
        assert_ok(rogsure_join_rows(join, l, rows, samples, NULL));
        (void)fputc('|', out);
        for (int64_t s = 0; s < samples; s++)
            (void)fputc(rows[s] < 0 ? '-' : (int)('0' + rows[s]), out);
    }
    assert_int_equal(fclose(out), 0);
    return text;
}

static rogsure_join *join_of(const char *const *lists, int count)
{
    rogsure_join *join;
    assert_ok(rogsure_join_create(&join));
    for (int l = 0; l < count; l++)
        assert_ok(add(join, l, lists[l]));
    return join;
}

static void rows_pair_up(void **state)
{
    static const struct {
        const char *list[3], *expected;
    } cases[] = {
        {{"x,y,z", "z,x,y"}, "x y z |012|120"},
        {{"x,y,z", "w,y"}, "x y z w |012-|-1-0"},
        {{"x,y", "y,z", "z,w,x"}, "x y z w |01--|-01-|2-01"},
        {{"x,y", ">w,y,x"}, "x y |01|21"},
        {{"x,y", "y,z", ">z,x"}, "x y z |01-|-01|1-0"},
        {{"x,x,y", "x,x,y"}, "x x y |012|012"},
        /* without IDs */
        {{"#2", "#2"}, "|01|01"},
        {{"#2", "x,y", "y,x"}, "x y |01|01|10"},
        {{"x,y", "z,y,x", ">#3"}, "x y z |01-|210|210"},
        /* row numbers */
        {{"0,1,2", "1,2,3"}, "0 1 2 |012|012"},
        {{"=0,1,2", "=1,2,3"}, "0 1 2 |012|012"},
        {{"0,1,2", "2,0,1"}, "0 1 2 |012|120"},
        {{"0,1,2", "2,0"}, "0 1 2 |012|1-0"},
        {{"0,1,2", "0,1,0"}, "0 1 0 |012|012"},
        {{"0,1", "x,y", "y,x"}, "x y |01|01|10"},
        {{"=1,2,3", "=2,3,4"}, "1 2 3 4 |012-|-012"},
        {{"=1,2,3", "=1,2"}, "1 2 3 |012|01-"},
        /* other spellings */
        {{"007,100,020", "100,7.0,20"}, "007 100 020 |012|102"},
        {{"1.5,1.50", "1.50,1.5"}, "1.5 1.50 |01|10"},
        {{"a.wav,b.wav", "b.csv,a.csv", ">b,a"}, "a.wav b.wav |01|10|10"},
        {{"me@x.com,me@x.org", "me@x.org"}, "me@x.com me@x.org |01|-0"},
        {{"car1.wav,bus2.wav", "car1.csv,van2.csv"}, "car1.wav bus2.wav van2.csv |01-|0-1"},
        {{"mic_07.wav,mic_08.wav", "mag8.csv,mag9.csv", ">mic_09.wav,mic_07.wav"},
         "mic_07.wav mic_08.wav mag9.csv |01-|-01|1-0"},
    };
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        const int lists = cases[c].list[2] ? 3 : 2;
        rogsure_join *join = join_of(cases[c].list, lists);
        char *found = outcome(join, lists);
        assert_string_equal(found, cases[c].expected);
        free(found);
        rogsure_join_free(join);
    }
}

static void doubt_is_refused_and_changes_nothing(void **state)
{
    static const struct {
        const char *first, *second, *words;
        rogsure_status status;
    } cases[] = {
        {"x,y", "v,w", "a and b have no ID in common", ROGSURE_ERROR_DATA},
        {"x,y,x", "y,x,x", "b repeats the ID 'x'", ROGSURE_ERROR_DATA},
        {"x,y,y", "y,x", "a repeats the ID 'y'", ROGSURE_ERROR_DATA},
        {"x,y,z", ">y,,x", "b has no ID in row 2", ROGSURE_ERROR_DATA},
        {"0,1,2", "5,2,0", "a may be mere row numbers, and b shares only 2", ROGSURE_ERROR_DATA},
        {"0,1,2", "0,1", "b has 2 rows, but a has 3", ROGSURE_ERROR_ARGUMENT},
        {"x,y,z", "#2", "b has 2 rows, but a has 3", ROGSURE_ERROR_ARGUMENT},
    };
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        rogsure_join *join = join_of(&cases[c].first, 1);
        char *before = outcome(join, 1);
        assert_refused(add(join, 1, cases[c].second), cases[c].status, cases[c].words);
        char *after = outcome(join, 1);
        assert_string_equal(before, after);
        free(before);
        free(after);
        rogsure_join_free(join);
    }
}

static void views_come_before_labels(void **state)
{
    rogsure_join *join = join_of(NULL, 0);
    assert_refused(add(join, 0, ">x"), ROGSURE_ERROR_ARGUMENT, "before any labels");
    assert_ok(add(join, 0, "x"));
    assert_ok(add(join, 1, ">x"));
    assert_refused(add(join, 2, "x"), ROGSURE_ERROR_ARGUMENT, "before any labels");
    rogsure_join_free(join);
}

static void the_report_says_what_was_done(void **state)
{
    rogsure_join *join = join_of((const char *[]){"x,y,z", "z,x", "#3"}, 3);
    int64_t rows[3];
    rogsure_report *report[3];
    for (int l = 0; l < 3; l++)
        assert_ok(rogsure_join_rows(join, l, rows, 3, &report[l]));
    assert_null(rogsure_report_text(report[0], "pairing"));
    assert_null(rogsure_report_warning(report[0], 0));
    assert_non_null(strstr(rogsure_report_text(report[1], "pairing"), "order of a, by ID"));
    assert_non_null(strstr(rogsure_report_warning(report[1], 0), "b lacks 1 of the 3 IDs"));
    assert_non_null(strstr(rogsure_report_text(report[2], "pairing"), "it has no IDs"));
    for (int l = 0; l < 3; l++)
        rogsure_report_free(report[l]);
    rogsure_join_free(join);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_pair_up),
        cmocka_unit_test(doubt_is_refused_and_changes_nothing),
        cmocka_unit_test(views_come_before_labels),
        cmocka_unit_test(the_report_says_what_was_done),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
