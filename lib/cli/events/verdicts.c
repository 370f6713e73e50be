#include "verdicts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../classes.h"
#include "../fail.h"
#include "../result.h"
#include "../table_cell.h"

enum { TABLE_DECIMALS = 6, JSON_DECIMALS = 15 };

verdicts verdicts_make(const fusion *model, int64_t samples, bool with_pieces)
{
    verdicts found = {.objects_length = samples * model->objects.count,
                      .pieces_length = with_pieces ? samples * model->pieces.count : 0};
    found.objects = resize(NULL, (size_t)found.objects_length, sizeof(double));
    found.pieces = with_pieces ? resize(NULL, (size_t)found.pieces_length, sizeof(double)) : NULL;
    found.decisions = resize(NULL, (size_t)samples, sizeof(int32_t));
    return found;
}

void verdicts_free(verdicts *found)
{
    free(found->objects);
    free(found->pieces);
    free(found->decisions);
}

/* printf would take longer than the prediction. */
static void print_probability(double value, int decimals)
{
    char text[JSON_DECIMALS + sizeof "0."];
    int64_t digits = llround(value * (decimals == TABLE_DECIMALS ? 1e6 : 1e15));
    for (int place = decimals + 1; place > 1; place--, digits /= 10)
        text[place] = (char)('0' + digits % 10);
    text[0] = (char)('0' + digits);
    text[1] = '.';
    (void)fwrite(text, 1, (size_t)decimals + 2, stdout);
}

static void print_row(const double *values, int64_t count, bool json)
{
    for (int64_t j = 0; j < count; j++) {
        (void)fputs(json ? comma(j) : "\t", stdout);
        if (isnan(values[j]))
            (void)fputs(json ? "null" : "nan", stdout);
        else
            print_probability(values[j], json ? JSON_DECIMALS : TABLE_DECIMALS);
    }
}

/* Quoted if it must be. An apostrophe keeps a spreadsheet from taking it for a formula. */
static void print_cell(const char *text)
{
    const bool is_quoted = strpbrk(text, "\t\r\n\"") != NULL;
    if (is_quoted)
        putchar('"');
    if (*text && strchr("=+-@", *text) && cell_kind_of(text, (notation){'.', false}) == CELL_TEXT)
        putchar('\'');
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    if (is_quoted)
        putchar('"');
}

static void print_headings(const texts *names)
{
    for (int64_t j = 0; j < names->count; j++) {
        putchar('\t');
        print_cell(names->item[j]);
    }
}

static void print_table(const verdicts *found, const fusion *model, const input *in)
{
    printf("%sdecision", in->shows_ids ? "id\t" : "");
    print_headings(&model->objects);
    if (found->pieces)
        print_headings(&model->pieces);
    putchar('\n');
    for (int64_t i = 0; i < in->samples; i++) {
        if (in->shows_ids) {
            print_cell(in->ids.item[i]);
            putchar('\t');
        }
        print_cell(found->decisions[i] < 0 ? "-1" : model->objects.item[found->decisions[i]]);
        print_row(found->objects + i * model->objects.count, model->objects.count, false);
        if (found->pieces)
            print_row(found->pieces + i * model->pieces.count, model->pieces.count, false);
        putchar('\n');
    }
}

static void print_json_rows(const char *key, const double *values, int64_t rows, int64_t columns)
{
    printf(", \"%s\": [", key);
    for (int64_t i = 0; i < rows; i++) {
        (void)fputs(i > 0 ? ", [" : "[", stdout);
        print_row(values + i * columns, columns, true);
        putchar(']');
    }
    putchar(']');
}

static void print_json(const verdicts *found, const fusion *model, const input *in)
{
    print_labels(found->decisions, &model->objects, in, true);
    print_accuracy(found->decisions, &model->objects, in, true);
    print_names("objects", &model->objects, true);
    print_json_rows("probabilities", found->objects, in->samples, model->objects.count);
    if (found->pieces) {
        print_names("pieces", &model->pieces, true);
        print_json_rows("piece_probabilities", found->pieces, in->samples, model->pieces.count);
    }
    print_json_warnings();
    printf("}\n");
}

void verdicts_print(const verdicts *found, const fusion *model, const input *in, bool json)
{
    if (json) {
        print_json(found, model, in);
    } else {
        print_table(found, model, in);
        print_accuracy(found->decisions, &model->objects, in, false);
    }
    int64_t undecided = 0;
    for (int64_t i = 0; i < in->samples; i++)
        undecided += found->decisions[i] < 0;
    if (undecided > 0)
        give_warning("no evidence for %" PRId64 " sample%s, decided as -1", undecided,
                     plural(undecided));
}
