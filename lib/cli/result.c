#include "result.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <rogsure/metrics.h>

#include "classes.h"
#include "fail.h"

/* The summary shortens a longer list of sizes. */
enum { SHOWN_VALUES = 12 };
enum { LONGEST_WARNING = 1024 };

static const struct {
    const char *name, *title;
    rogsure_status (*compute)(const int32_t *truth, const int32_t *labels, int64_t samples,
                              double *score);
} metrics[SCORE_COUNT] = {{"accuracy", "Accuracy", rogsure_accuracy},
                          {"nmi", "NMI", rogsure_nmi},
                          {"ari", "ARI", rogsure_ari}};

static void gather_scored(result *found, const input *in)
{
    found->scored.truth = resize(NULL, (size_t)in->samples, sizeof(int32_t));
    found->scored.labels = resize(NULL, (size_t)in->samples, sizeof(int32_t));
    for (int64_t i = 0; i < in->samples; i++)
        if (in->truth[i] >= 0) {
            found->scored.truth[found->scored.count] = in->truth[i];
            found->scored.labels[found->scored.count++] = found->labels[i];
        }
}

result result_make(int32_t *labels, int64_t clusters, const rogsure_report *report, const input *in)
{
    result found = {.labels = labels, .clusters = clusters, .report = report};
    found.sizes = zeros((size_t)clusters + 1, sizeof *found.sizes);
    for (int64_t i = 0; i < in->samples; i++)
        found.sizes[labels[i] < 0 ? clusters : labels[i]]++;
    if (in->truth)
        gather_scored(&found, in);
    for (int m = 0; in->truth && m < SCORE_COUNT; m++) {
        found.scores[m].name = metrics[m].name;
        found.scores[m].title = metrics[m].title;
        check(metrics[m].compute(found.scored.truth, found.scored.labels, found.scored.count,
                                 &found.scores[m].value));
    }
    return found;
}

void result_free(result *found)
{
    free(found->labels);
    free(found->sizes);
    free(found->scored.truth);
    free(found->scored.labels);
}

entry entry_named(const rogsure_report *report, const char *name)
{
    entry item = {.name = name, .text = rogsure_report_text(report, name)};
    if (rogsure_report_matrix(report, name, &item.values, &item.rows, &item.columns) != ROGSURE_OK)
        return (entry){.name = name, .text = item.text};
    return item;
}

bool entry_at(const rogsure_report *report, int64_t index, entry *item)
{
    const char *name = rogsure_report_name(report, index);
    if (name)
        *item = entry_named(report, name);
    return name != NULL;
}

static texts given_warnings;

void give_warning(const char *message, ...)
{
    char text[LONGEST_WARNING];
    va_list values;
    va_start(values, message);
    (void)vsnprintf(text, sizeof text, message, values);
    va_end(values);
    (void)fprintf(stderr, "warning: %s\n", text);
    texts_add_copy(&given_warnings, text);
}

void print_warnings(const rogsure_report *report)
{
    const char *warning;
    for (int64_t i = 0; (warning = rogsure_report_warning(report, i)); i++)
        give_warning("%s", warning);
}

static void summarise_clusters(const result *found)
{
    const int64_t k = found->clusters;
    (void)fprintf(stderr, "%" PRId64 " cluster%s of size%s ", k, plural(k), plural(k));
    for (int64_t c = 0; c < k && c <= SHOWN_VALUES; c++)
        (void)fprintf(stderr, c < SHOWN_VALUES ? "%s%" PRId64 : "%s...", comma(c), found->sizes[c]);
    if (found->sizes[k] > 0)
        (void)fprintf(stderr, "; %" PRId64 " sample%s in none", found->sizes[k],
                      plural(found->sizes[k]));
    (void)fputc('\n', stderr);
}

static void summarise(const result *found, const input *in)
{
    summarise_clusters(found);
    const char *geometry = rogsure_report_text(found->report, "geometry");
    if (geometry)
        (void)fprintf(stderr, "geometry: %s\n", geometry);
    const char *proposal = rogsure_report_text(found->report, "proposal");
    if (proposal)
        (void)fprintf(stderr, "proposal: %s\n", proposal);
    const entry weights = entry_named(found->report, "view_weights");
    for (int64_t t = 0; weights.columns > 1 && t < weights.columns; t++)
        (void)fprintf(stderr, "%s%.3g%s", t > 0 ? "" : "view weights: ", weights.values[t],
                      t + 1 < weights.columns ? ", " : "\n");
    print_warnings(found->report);
    for (int m = 0; in->truth && m < SCORE_COUNT; m++)
        (void)fprintf(stderr, "%s: %.4f\n", found->scores[m].name, found->scores[m].value);
}

void print_json_text(const char *text)
{
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    putchar('"');
}

void print_json_texts(const texts *list)
{
    putchar('[');
    for (int64_t i = 0; i < list->count; i++) {
        printf("%s", comma(i));
        print_json_text(list->item[i]);
    }
    putchar(']');
}

/* A number, a list or a list of rows. JSON has no NaN or infinity, so those become null. */
static void print_json_numbers(const entry *item)
{
    const bool has_rows = item->rows > 1, is_list = item->rows * item->columns > 1;
    printf("%s", has_rows ? "[" : "");
    for (int64_t i = 0; i < item->rows; i++) {
        printf("%s%s", comma(i), is_list ? "[" : "");
        for (int64_t j = 0; j < item->columns; j++) {
            const double value = item->values[i * item->columns + j];
            printf(isfinite(value) ? "%s%.17g" : "%snull", comma(j), value);
        }
        printf("%s", is_list ? "]" : "");
    }
    printf("%s", has_rows ? "]" : "");
}

void print_json_report(const rogsure_report *report)
{
    printf(", \"report\": {");
    entry item;
    for (int64_t i = 0; entry_at(report, i, &item); i++) {
        printf("%s\"%s\": ", comma(i), item.name);
        if (item.text)
            print_json_text(item.text);
        else
            print_json_numbers(&item);
    }
    putchar('}');
    texts all = texts_copy(&given_warnings);
    const char *warning;
    for (int64_t i = 0; (warning = rogsure_report_warning(report, i)); i++)
        texts_add_copy(&all, warning);
    print_names("warnings", &all, true);
    texts_free(&all);
}

void print_json_warnings(void)
{
    if (given_warnings.count > 0)
        print_names("warnings", &given_warnings, true);
}

/* Finishes the object that print_labels began. */
static void print_json(const result *found, const input *in)
{
    printf(", \"clusters\": %" PRId64, found->clusters);
    for (int m = 0; in->truth && m < SCORE_COUNT; m++)
        printf(", \"%s\": %.17g", found->scores[m].name, found->scores[m].value);
    print_json_report(found->report);
    printf("}\n");
}

void result_print(const result *found, const input *in, bool json)
{
    print_labels(found->labels, &found->names, in, json);
    if (json)
        print_json(found, in);
    (void)fflush(stdout); /* on a terminal the summary comes last, where it is seen */
    summarise(found, in);
}
