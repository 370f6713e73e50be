/* Text tables: comma-separated numbers, one sample a line. */
#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "formats.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct table {
    const char *path;
    double *values;
    size_t count, capacity;
    int64_t rows, columns;
    int64_t line, cells; /* the current line, from 1, and its cells so far */
    int last_terminator;
} table;

static bool recognises(const file *source)
{
    return strlen(source->bytes) == source->size;
}

/* The command never sets a locale, so strtod expects a decimal point. */
static double parse_cell(const table *t, const char *text)
{
    char *end;
    const double value = strtod(text, &end);
    if (*end != '\0' || isinf(value))
        fail("%s, line %" PRId64 ", column %" PRId64 ": '%.40s' is not a %snumber", t->path,
             t->line, t->cells, text, *end ? "" : "finite ");
    return end == text ? NAN : value;
}

static void add_cell(void *text, size_t length, void *user)
{
    table *t = user;
    t->cells++;
    if (t->count == t->capacity) {
        t->capacity = 2 * t->capacity + 1024;
        t->values = resize(t->values, t->capacity, sizeof *t->values);
    }
    t->values[t->count++] = parse_cell(t, length > 0 ? text : "");
}

/* Called for every CR and every LF, so that lines can be counted. */
static void end_line(int terminator, void *user)
{
    table *t = user;
    if (t->cells > 0) {
        if (t->rows > 0 && t->cells != t->columns)
            fail("%s, line %" PRId64 ": %" PRId64 " columns, but the lines before have %" PRId64,
                 t->path, t->line, t->cells, t->columns);
        t->columns = t->cells;
        t->rows++;
    }
    const bool completes_crlf = t->cells == 0 && t->last_terminator == '\r' && terminator == '\n';
    t->line += !completes_crlf;
    t->last_terminator = terminator;
    t->cells = 0;
}

static matrix read_table(file source)
{
    const size_t mark = strlen(BYTE_ORDER_MARK);
    const size_t start = strncmp(source.bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    const size_t size = source.size - start;
    table t = {.path = source.path, .line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
    if (csv_parse(&parser, source.bytes + start, size, add_cell, end_line, &t) != size ||
        csv_fini(&parser, add_cell, end_line, &t) != 0)
        fail("%s, line %" PRId64 ", column %" PRId64 ": %s", t.path, t.line, t.cells + 1,
             csv_error(&parser) == CSV_EPARSE ? "a stray or unclosed quote" : "out of memory");
    csv_free(&parser);
    free(source.bytes);
    if (t.rows == 0)
        fail("%s: the file is empty", t.path);
    return (matrix){.name = t.path,
                    .storage = t.values,
                    .values = t.values,
                    .is_double = true,
                    .rows = t.rows,
                    .columns = t.columns};
}

const format table_format = {recognises, read_table};
