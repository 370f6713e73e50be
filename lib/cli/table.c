/* Text tables as views and as lists of classes, with GenePattern's GCT and CLS among them. */
#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "fail.h"

static bool recognises(const file *source)
{
    return strlen(source->bytes) == source->size;
}

static int64_t count_at(const row *r, int64_t column)
{
    return column < r->width ? strtoll(r->cell[column], NULL, 10) : 0;
}

static bool is_gct(const table *t)
{
    static const char *const versions[] = {"#1.2", "#1.3", NULL};
    return t->rows > 3 && is_one_of(t->row[0].cell[0], versions) && row_filled(t->row) == 1;
}

/* Samples, classes and a 1; perhaps a comment with the classes' names; then all the labels. */
static bool is_cls(const table *t)
{
    return (t->rows == 2 || t->rows == 3) && t->row[0].width == 3 && count_at(t->row, 2) == 1 &&
           count_at(t->row, 0) == t->row[t->rows - 1].width && *t->row[t->rows - 2].cell[0] == '#';
}

static bool is_res(const table *t)
{
    return t->row[0].width > 2 && strcmp(t->row[0].cell[0], "Description") == 0 &&
           strcmp(t->row[0].cell[1], "Accession") == 0;
}

/* The second line counts genes and samples, and in version 1.3 the descriptions of each. */
static void unwrap_gct(table *t)
{
    const row sizes = t->row[1];
    const int64_t genes = count_at(&sizes, 0), samples = count_at(&sizes, 1);
    const int64_t of_genes = row_filled(&sizes) > 2 ? count_at(&sizes, 2) : 1;
    const int64_t of_samples = count_at(&sizes, 3);
    table_remove_rows(t, 0, 2);
    table_trim(t);
    if (genes < 1 || samples < 1 || of_genes < 0 || of_samples < 0 ||
        t->rows - 1 - genes != of_samples || t->width - 1 - samples != of_genes)
        fail("%s: line 2 promises %" PRId64 " genes and %" PRId64
             " samples, but a table of %" PRId64 " x %" PRId64 " cells follows",
             t->path, genes, samples, t->rows, t->width);
    note(t->path, "GCT; left out %" PRId64 " column(s) and %" PRId64 " row(s) of descriptions",
         of_genes, of_samples);
    table_remove_rows(t, 1, of_samples);
    for (row *r = t->row; r < t->row + t->rows; r++) {
        table_require_width(t, r);
        r->cell[of_genes] = r->cell[0];
        r->cell += of_genes;
        r->width -= of_genes;
    }
    t->width -= of_genes;
    t->margin += of_genes;
}

static void read_views(file source, const reading *how, harvest *found)
{
    table t = table_split(source, how, false);
    if (is_res(&t))
        fail("%s is a RES file, which is not read; convert it to GCT", t.path);
    if (is_cls(&t))
        fail("%s is a CLS file, which holds classes and no features; give it to --truth", t.path);
    reading settled = *how;
    if (is_gct(&t)) {
        unwrap_gct(&t);
        settled.header = ANSWER_YES;
        settled.id_column = how->id_column ? how->id_column : "1";
        settled.transpose = how->transpose ? how->transpose : ANSWER_YES;
    } else {
        table_trim(&t);
    }
    if (settled.transpose == ANSWER_YES)
        table_transpose(&t);
    table_meet_model(&t, &settled);
    table_find_samples(&t, &settled);
    matrix view = table_to_view(&t, &settled, &found->found_columns);
    view.gap = t.gap;
    view.gaps = t.gaps;
    t.gap = NULL;
    harvest_add(found, view);
    table_free(&t);
}

/* A line such as "s7 van" is one name, unless s7 is a sample. */
static bool last_line_starts_with_id(const file *source)
{
    const char *line = source->bytes + source->size;
    while (line > source->bytes && strchr("\r\n ", line[-1]))
        line--;
    while (line > source->bytes && !strchr("\r\n", line[-1]))
        line--;
    char *word = format_text("%.*s", (int)strcspn(line, " \r\n"), line);
    const bool is_id = source->ids && texts_contain(source->ids, word);
    free(word);
    return is_id;
}

static annotation read_classes(file source, int64_t samples)
{
    table t = table_split(source, &(reading){0}, !last_line_starts_with_id(&source));
    if (is_cls(&t))
        table_remove_rows(&t, 0, t.rows - 1);
    table_trim(&t);
    const annotation known = table_to_classes(&t, &source, samples);
    table_free(&t);
    return known;
}

const format table_format = {recognises, read_views, read_classes};
