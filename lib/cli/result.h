/* What fit or predict found, and printing it. */
#ifndef CLI_RESULT_H
#define CLI_RESULT_H

#include <rogsure/report.h>

#include "input.h"

enum { SCORE_COUNT = 3 };

typedef struct result {
    int32_t *labels; /* one per sample of the input */
    texts names;     /* of the clusters, if the model has any; borrowed */
    int64_t clusters;
    int64_t *sizes;               /* of the clusters, and last the number of unlabelled samples */
    const rogsure_report *report; /* may be NULL */
    struct {
        int32_t *truth, *labels;
        int64_t count;
    } scored; /* the samples whose class is known */
    struct {
        const char *name, *title;
        double value;
    } scores[SCORE_COUNT]; /* only if the input has classes */
} result;

/* Takes over `labels`. */
result result_make(int32_t *labels, int64_t clusters, const rogsure_report *report,
                   const input *in);
void result_free(result *found);

/* The summary goes to standard error; the labels, or one JSON object, to standard output. */
void result_print(const result *found, const input *in, bool json);

/* Quoted and escaped, on standard output. */
void print_json_text(const char *text);
void print_json_texts(const texts *list);

/* The members "report" and "warnings" of a JSON object, each with a comma before it. */
void print_json_report(const rogsure_report *report);
/* Only "warnings", and only if some were given. */
void print_json_warnings(void);

/* Both print on standard error. JSON that is printed later lists these warnings too. */
void give_warning(const char *message, ...) __attribute__((format(printf, 1, 2)));
void print_warnings(const rogsure_report *report);

/* A report entry: a text, or else numbers. One that is absent has neither. */
typedef struct entry {
    const char *name, *text;
    const double *values;
    int64_t rows, columns;
} entry;

entry entry_named(const rogsure_report *report, const char *name);

/* False past the last entry. */
bool entry_at(const rogsure_report *report, int64_t index, entry *item);

static inline const char *comma(int64_t index)
{
    return index > 0 ? ", " : "";
}

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
