/* An input is a text table, perhaps after a line of flags that starts with "--". It is read as a
 * view, as classes and as a magnetometer's log. */
#include <getopt.h>
#include <math.h>

#include "targets.h"
#include "unwind.h"

/* Included, so that a log can come from memory and be the first of its run. */
static file log_source;
#define file_load(path) log_source
#include "cli/features/magnetic.c" /* NOLINT(bugprone-suspicious-include) */

enum { MOST_WORDS = 16 };

const flag_group features_flags;

void features_check(const recording *item, rogsure_status status)
{
    if (status != ROGSURE_OK)
        fail("%s", rogsure_signal_last_error());
}

static rogsure_signal_config *signal_defaults;

void features_run(const sensor *kind, const arguments *given)
{
    if (!signal_defaults)
        PROMISE(rogsure_signal_config_create(&signal_defaults) == ROGSURE_OK);
    recording item = {.path = log_source.path};
    kind->extract(&item, signal_defaults, &given->reading);
    for (int64_t i = 0; i < item.feature_count; i++)
        PROMISE(isfinite(item.features[i]));
}

/* Takes the line of flags off the file. */
static arguments take_flags(file *source)
{
    static const command reader = {.name = "reader",
                                   .operands = "WORD...",
                                   .groups = {&column_flags, &log_flags, &reading_flags}};
    arguments given = {0};
    time_column = NULL;
    if (strncmp(source->bytes, "--", 2) != 0)
        return given;
    const size_t length = strcspn(source->bytes, "\n"), taken = length + (length < source->size);
    char *line = format_text("%.*s", (int)length, source->bytes), *words[MOST_WORDS + 1] = {""};
    source->size -= taken;
    source->bytes = resize(memmove(source->bytes, source->bytes + taken, source->size + 1),
                           source->size + 1, 1);
    int count = 1;
    while (line && count < MOST_WORDS)
        words[count++] = strsep(&line, " ");
    optind = 0;
    (void)arguments_parse(&reader, count, words, &given);
    return given;
}

static void read_view(file source)
{
    const arguments given = take_flags(&source);
    harvest found = {0};
    table_format.read_views(source, &given.reading, &found);
    const matrix *m = found.view;
    PROMISE(m->names.count == 0 || m->names.count == m->columns);
    for (int64_t i = 0; m->categories && i < m->rows * m->columns; i++) {
        const double count = (double)m->categories[i % m->columns].count;
        PROMISE(count == 0 || !(matrix_entry(m, i) < 0 || matrix_entry(m, i) >= count));
    }
    inspect_views(&found);
}

static void read_classes(file source)
{
    (void)take_flags(&source);
    int64_t lines = 0;
    for (const char *c = source.bytes; *c; c++)
        lines += *c == '\n';
    const int64_t guesses[] = {lines, lines - 1, 3}, guess = guesses[source.size % 3];
    const int64_t samples = guess > 0 ? guess : 1;
    const texts ids = {(char *[]){"s1", "2", "a"}, 3};
    source.ids = source.size % 2 ? &ids : NULL;
    const annotation known = table_format.read_classes(source, samples);
    PROMISE(known.ids.count == 0 || known.ids.count == known.classes.count);
    inspect_texts(&known.classes);
    inspect_texts(&known.ids);
}

static void read_log(file source)
{
    arguments given = take_flags(&source);
    log_source = source;
    first.path = NULL;
    features_magnetic_command.run(&given);
}

const char *fuzz_table(const uint8_t *bytes, size_t size)
{
    static char outcome[512];
    if (memchr(bytes, '\0', size))
        return "not text";
    int length = snprintf(outcome, sizeof outcome, "view: %.150s", attempt(read_view, bytes, size));
    length += sprintf(outcome + length, "; classes: %.150s", attempt(read_classes, bytes, size));
    (void)sprintf(outcome + length, "; log: %.150s.", attempt(read_log, bytes, size));
    return outcome;
}
