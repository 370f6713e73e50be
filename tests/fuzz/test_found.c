/* Inputs that once broke a parser, through the targets that the fuzzer uses. */
#include "support/check.h"
#include "targets.h"

/* The outcome must contain `words`; if there are none, nothing may be refused. */
static void expect(const char *outcome, const char *words)
{
    if (!strstr(outcome, words) || (!*words && *outcome))
        fail_msg("expected '%s', got '%s'", words, outcome);
}

static void replay_text(fuzz_target *target, const char *text, const char *words)
{
    expect(target((const uint8_t *)text, strlen(text)), words);
}

static void replay_file(fuzz_target *target, const char *path, const char *words)
{
    uint8_t bytes[4096];
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    const size_t size = fread(bytes, 1, sizeof bytes, stream);
    assert_true(feof(stream) && fclose(stream) == 0);
    expect(target(bytes, size), words);
}

static void sound_inputs_get_through_the_targets(void **state)
{
    static const uint8_t npy[] = "\x93NUMPY\1\0\x32\0"
                                 "{'descr':'|u1','fortran_order':False,'shape':(2)}\nab";
    expect(fuzz_npy(npy, sizeof npy - 1), "");
    expect(fuzz_npy(npy, sizeof npy - 2), "promises 2 x 1 values");
    replay_text(fuzz_table, "x\n4\n2\n7\n", "view: ; classes: ; log: .");
    replay_text(fuzz_options, "uos\nsubspace_dimension=1", "");
    replay_text(fuzz_scenario, "feature f: a, b\no = not a", "");
}

static void tables(void **state)
{
    replay_text(fuzz_table, "\"a,b", "a quote is never closed");
    replay_text(fuzz_table, "--skip-lines=9223372036854775807\n1\n", "takes a count");
}

static char *repeat(char *end, const char *text, int count)
{
    for (int i = 0; i < count; i++)
        end = stpcpy(end, text);
    return end;
}

/* The lines times the widest line are billions of cells. */
static void ragged_tables_cost_no_more_than_their_size(void **state)
{
    enum { LINES = 60000 };
    static char text[6 * LINES];
    repeat(stpcpy(repeat(text, "a\n", LINES), "1"), ",", LINES);
    replay_text(fuzz_table, text, "view: ;");
    repeat(repeat(stpcpy(text, "--transpose\n"), "1\n1,1\n", LINES / 2), "1,", LINES);
    replay_text(fuzz_table, text, "view: input, line 1: 1 columns");
}

static void saved_models(void **state)
{
    replay_file(fuzz_saved, "huge-atom.saved", "numbers that are too large");
    replay_file(fuzz_saved, "huge-weight.saved", "numbers that are too large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_inputs_get_through_the_targets),
        cmocka_unit_test(tables),
        cmocka_unit_test(ragged_tables_cost_no_more_than_their_size),
        cmocka_unit_test(saved_models),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
