#include "result.h"

#include <math.h>
#include <stdio.h>

#include <rogsure/metrics.h>

#include "fail.h"

/* The summary shortens a longer list; --json has all of it. */
enum { SHOWN_VALUES = 12 };

static const struct {
    const char *name;
    rogsure_status (*compute)(const int32_t *truth, const int32_t *labels, int64_t samples,
                              double *score);
} metrics[] = {{"accuracy", rogsure_accuracy}, {"nmi", rogsure_nmi}, {"ari", rogsure_ari}};
enum { METRIC_COUNT = sizeof metrics / sizeof *metrics };

/* A report entry: a text, or else numbers. */
typedef struct entry {
    const char *name, *text;
    const double *values;
    int64_t rows, columns;
} entry;

static bool find_entry(const rogsure_report *report, int64_t index, entry *item)
{
    *item = (entry){.name = rogsure_report_name(report, index)};
    if (item->name && !(item->text = rogsure_report_text(report, item->name)))
        check(
            rogsure_report_matrix(report, item->name, &item->values, &item->rows, &item->columns));
    return item->name != NULL;
}

static void summarise_entry(const entry *item)
{
    (void)fprintf(stderr, "%s:", item->name);
    if (item->text)
        (void)fprintf(stderr, " %s", item->text);
    else if (item->rows > 1)
        (void)fprintf(stderr, " %" PRId64 " x %" PRId64 " values (see --json)", item->rows,
                      item->columns);
    else
        for (int64_t j = 0; j < item->columns && j <= SHOWN_VALUES; j++)
            (void)fprintf(stderr, j < SHOWN_VALUES ? " %g" : " ...", item->values[j]);
    (void)fputc('\n', stderr);
}

void summarise_report(const rogsure_report *report)
{
    entry item;
    for (int64_t i = 0; find_entry(report, i, &item); i++)
        summarise_entry(&item);
    const char *warning;
    for (int64_t i = 0; (warning = rogsure_report_warning(report, i)); i++)
        (void)fprintf(stderr, "warning: %s\n", warning);
}

static void summarise(const result *found, int64_t samples, const double *scores)
{
    summarise_report(found->report);
    int64_t labelled = 0;
    for (int64_t i = 0; i < samples; i++)
        labelled += found->labels[i] >= 0;
    (void)fprintf(stderr, "labelled %" PRId64 " of %" PRId64 " samples, in %" PRId64 " cluster%s\n",
                  labelled, samples, found->clusters, found->clusters == 1 ? "" : "s");
    for (int m = 0; scores && m < METRIC_COUNT; m++)
        (void)fprintf(stderr, "%s: %.4f\n", metrics[m].name, scores[m]);
}

static const char *comma(int64_t index)
{
    return index > 0 ? ", " : "";
}

static void print_json_text(const char *text)
{
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    putchar('"');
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

static void print_json(const result *found, int64_t samples, const double *scores)
{
    printf("{\"labels\": [");
    for (int64_t i = 0; i < samples; i++)
        printf("%s%" PRId32, comma(i), found->labels[i]);
    printf("], \"clusters\": %" PRId64, found->clusters);
    for (int m = 0; scores && m < METRIC_COUNT; m++)
        printf(", \"%s\": %.17g", metrics[m].name, scores[m]);
    printf(", \"report\": {");
    entry item;
    for (int64_t i = 0; find_entry(found->report, i, &item); i++) {
        printf("%s\"%s\": ", comma(i), item.name);
        if (item.text)
            print_json_text(item.text);
        else
            print_json_numbers(&item);
    }
    printf("}, \"warnings\": [");
    const char *warning;
    for (int64_t i = 0; (warning = rogsure_report_warning(found->report, i)); i++) {
        printf("%s", comma(i));
        print_json_text(warning);
    }
    printf("]}\n");
}

void result_print(const result *found, const input *in, bool json)
{
    double computed[METRIC_COUNT];
    const double *scores = in->truth ? computed : NULL;
    for (int m = 0; scores && m < METRIC_COUNT; m++)
        check(metrics[m].compute(in->truth, found->labels, in->samples, &computed[m]));
    if (json)
        print_json(found, in->samples, scores);
    else
        for (int64_t i = 0; i < in->samples; i++)
            printf("%" PRId32 "\n", found->labels[i]);
    (void)fflush(stdout); /* on a terminal the summary comes last, where it is seen */
    summarise(found, in->samples, scores);
}
