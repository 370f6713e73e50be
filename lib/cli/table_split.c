/* From text to cells: the delimiter, the splitting, and the decimal mark. */
#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "table.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* How much of a file is looked at to tell its delimiter and its decimal mark. */
enum { PROBED_LINES = 200, PROBED_BYTES = 1 << 18, PROBED_CELLS = 100000 };

typedef struct splitter {
    table *table;
    char *end; /* of the cells so far, which overwrite the text that has been parsed */
    int64_t cells, line, width;
    int last_terminator;
    bool merges_delimiters, quotes_hash;
} splitter;

static void add_cell(void *text, size_t length, void *user)
{
    splitter *s = user;
    if (!text && s->merges_delimiters)
        return;
    s->table->cells = grow(s->table->cells, s->cells, sizeof(char *));
    s->table->cells[s->cells++] = s->end;
    s->width++;
    char *end = s->end;
    for (size_t i = 0; text && i < length; i++)
        if ((*end++ = ((const char *)text)[i]) == '\n') {
            s->table->broken_line = s->table->broken_line ? s->table->broken_line : s->line;
            s->line++;
        }
    *end = '\0';
    s->end = end + 1;
}

/* Called for every CR and every LF, so that lines can be counted. */
static void end_line(int terminator, void *user)
{
    splitter *s = user;
    table *t = s->table;
    if (s->width > 0) {
        t->row = grow(t->row, t->rows, sizeof *t->row);
        t->row[t->rows++] =
            (row){.width = s->width, .line = s->line, .quotes_hash = s->quotes_hash};
    }
    const bool completes_crlf = s->width == 0 && s->last_terminator == '\r' && terminator == '\n';
    s->line += !completes_crlf;
    s->last_terminator = terminator;
    s->width = 0;
    s->quotes_hash = false;
}

/* Splits `text` in place. Returns the line on which a quote is left open, or 0. */
static int64_t split(table *t, char *text, size_t size, char delimiter, int64_t first_line)
{
    splitter s = {
        .table = t, .end = text, .line = first_line, .merges_delimiters = delimiter == ' '};
    for (char *tab = text; s.merges_delimiters && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL); /* not strict: titles have stray quotes */
    csv_set_delim(&parser, (unsigned char)delimiter);
    /* libcsv does not tell which cells had quotes, so it is given the text up to each "#. */
    for (const char *start = text, *end = text + size, *stop; start < end; start = stop) {
        s.quotes_hash |= s.width == 0 && start[0] == '"' && start[1] == '#';
        stop = strstr(start + 1, "\"#");
        stop = stop ? stop : end;
        const size_t length = (size_t)(stop - start);
        if (csv_parse(&parser, start, length, add_cell, end_line, &s) != length)
            fail("%s: out of memory", t->path);
    }
    csv_set_opts(&parser, csv_get_opts(&parser) | CSV_STRICT | CSV_STRICT_FINI);
    const bool is_closed = csv_fini(&parser, add_cell, end_line, &s) == 0;
    csv_free(&parser);
    for (int64_t i = 0, first = 0; i < t->rows; first += t->row[i++].width)
        t->row[i].cell = t->cells + first;
    return is_closed ? 0 : s.line;
}

static char *skip_lines(char *text, int64_t count)
{
    for (; count > 0 && *text; count--) {
        text += strcspn(text, "\r\n");
        text += *text == '\r';
        text += *text == '\n';
    }
    return text;
}

static int64_t count_in_line(const char *line, char delimiter, bool before_words)
{
    int64_t count = 0;
    for (; *line && !strchr("\r\n", *line); line++)
        count += *line == delimiter &&
                 (!before_words || isalpha((unsigned char)line[1 + (line[1] == '"')]));
    return count;
}

/* Whether a delimiter parts words, in the last line or in a header as wide. It is then no decimal
 * comma, and any spaces are inside the cells. */
static bool parts_words(const char *first, const char *last, char delimiter)
{
    return count_in_line(last, delimiter, true) > 0 ||
           (count_in_line(first, delimiter, true) > 0 &&
            count_in_line(first, delimiter, false) == count_in_line(last, delimiter, false));
}

/* How many bytes the delimiter turns into numbers, if it has a rival; -1 unless it splits most
 * rows. */
static int64_t try_delimiter(const char *path, const char *text, size_t size, char delimiter,
                             bool has_rival)
{
    table t = {.path = path, .text = format_text("%.*s", (int)size, text)};
    split(&t, t.text, size, delimiter, 1);
    int64_t numeric_bytes = 0, split_rows = 0;
    for (int64_t i = 0; i < t.rows; i++) {
        const row *r = &t.row[i];
        split_rows += r->width > 1;
        for (int64_t j = 0; has_rival && j < r->width; j++) {
            if (cell_kind_of(r->cell[j], (notation){'.', true}) == CELL_NUMBER ||
                cell_kind_of(r->cell[j], (notation){',', true}) == CELL_NUMBER)
                numeric_bytes += (int64_t)strlen(r->cell[j]) + 1;
        }
    }
    const int64_t score = 2 * split_rows > t.rows ? numeric_bytes : -1;
    table_free(&t);
    return score;
}

/* Of the delimiters that split most rows, the one that turns the most text into numbers. */
static char guess_delimiter(const char *path, char *text, char decimal_mark, bool is_names)
{
    char *end = text, *last_line = text;
    int lines = 0;
    for (; *end && lines < PROBED_LINES && (lines < 8 || end - text < PROBED_BYTES); lines++) {
        last_line = strchr("\r\n", *end) ? last_line : end;
        end = skip_lines(end, 1);
    }
    const bool spaces_are_in_names = is_names && isalpha((unsigned char)*last_line);
    const size_t size = (size_t)(end - text);
    char best = '\0';
    int64_t most = -1;
    static const char candidates[] = "\t;,| ";
    int present = 0;
    for (const char *c = candidates; *c; c++)
        present += memchr(text, *c, size) != NULL;
    for (const char *c = candidates; *c; c++) {
        if (*c == ' ' &&
            (best == '\t' || spaces_are_in_names || parts_words(text, last_line, best)))
            break;
        if (!memchr(text, *c, size) || (*c == decimal_mark && !memchr(text, '"', size)))
            continue;
        const int64_t score = try_delimiter(path, text, size, *c, present > 1);
        if (score > most) {
            best = *c;
            most = score;
        }
    }
    const char for_one_column = decimal_mark == ',' ? ';' : ',';
    return (char)(best ? best : for_one_column);
}

/* One column of decimal commas looks like two of whole numbers, until a fraction starts with 0. */
static void refuse_split_decimals(const table *t)
{
    const row *telling = NULL;
    for (const row *r = t->row + 1; r < t->row + t->rows; r++) {
        const char *fraction = r->cell[r->width - 1];
        if (r->width > 2 || strchr(r->cell[0], '.') || strchr(fraction, '.'))
            return;
        if (r->width == 2 && fraction[0] == '0' && isdigit((unsigned char)fraction[1]))
            telling = r;
    }
    if (telling)
        table_refuse_cell(
            t, telling, 1,
            "may be the decimals of the cell before; give --decimal comma or --decimal point");
}

/* A number such as 1,234 or 1.234 fits both marks, so the others decide. A few dozen rows
 * that agree are enough. */
static notation guess_notation(const table *t, char delimiter)
{
    if (delimiter == ',')
        refuse_split_decimals(t);
    int64_t points = 0, commas = 0, seen = 0, doubtful_column = 0;
    const row *doubtful = NULL;
    for (const row *r = t->row; r < t->row + t->rows && seen < PROBED_CELLS; seen += r++->width) {
        if (r - t->row >= PROBED_ROWS / 2 && (points > 0) != (commas > 0) &&
            points + commas >= r - t->row)
            break;
        for (int64_t j = 0; j < r->width; j++) {
            const char *text = r->cell[j];
            if (!strpbrk(text, ".,"))
                continue;
            const bool point = cell_kind_of(text, (notation){'.', true}) == CELL_NUMBER;
            const bool comma = cell_kind_of(text, (notation){',', true}) == CELL_NUMBER;
            points += point && !comma;
            commas += comma && !point;
            if (point && comma && !doubtful && strpbrk(text, delimiter == ';' ? ".," : ",")) {
                doubtful = r;
                doubtful_column = j;
            }
        }
    }
    if (doubtful && points + commas == 0)
        table_refuse_cell(
            t, doubtful, doubtful_column,
            "may have decimals or thousands; give --decimal point or --decimal comma");
    if (commas > points)
        note(t->path, "the decimal mark is a comma");
    /* Where both marks are plainly decimal, neither can be trusted to separate thousands. */
    return (notation){commas > points ? ',' : '.', (points > 0) != (commas > 0)};
}

table table_split(file source, const reading *how, bool is_names)
{
    table t = {.path = source.path, .text = source.bytes};
    const size_t mark = strlen(BYTE_ORDER_MARK);
    char *text = t.text + (strncmp(t.text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
    text = skip_lines(text, how->skipped_lines);
    char delimiter = how->delimiter;
    if (!delimiter)
        delimiter = guess_delimiter(t.path, text, how->decimal_mark, is_names);
    const size_t size = source.size - (size_t)(text - t.text);
    const int64_t open_quote = split(&t, text, size, delimiter, how->skipped_lines + 1);
    if (open_quote)
        fail("%s, line %" PRId64 ": a quote is never closed", t.path, open_quote);
    if (t.broken_line)
        note(t.path, "line %" PRId64 ": a quoted cell runs on into the next line", t.broken_line);
    t.rows -= how->footer_rows;
    if (t.rows <= 0)
        fail("%s: the file is empty%s", t.path,
             how->skipped_lines || how->footer_rows ? " but for the skipped lines" : "");
    if (how->skipped_lines || how->footer_rows)
        note(t.path, "skipped %" PRId64 " lines at the top and %" PRId64 " at the end",
             how->skipped_lines, how->footer_rows);
    t.style =
        how->decimal_mark ? (notation){how->decimal_mark, true} : guess_notation(&t, delimiter);
    return t;
}

void table_free(table *t)
{
    free(t->text);
    free(t->cells);
    free(t->row);
    free(t->is_text);
    free(t->gap);
    free(t->column_line);
    free(t->feature);
    matrix_free(&t->fitted);
}
