/* What a computation chose and found, and whether to trust it.
 *
 * A report holds named entries, each a text or a matrix of numbers, and warnings. Every iterative
 * call enters "converged" (1 or 0); a 0 comes with a warning. docs/report.md lists the entries. */
#ifndef ROGSURE_REPORT_H
#define ROGSURE_REPORT_H

#include <rogsure/base.h>

ROGSURE_BEGIN_DECLS

/* Immutable. Texts and arrays taken from it live as long as it does. */
typedef struct rogsure_report rogsure_report;

ROGSURE_API void rogsure_report_free(rogsure_report *report);

/* The name of entry `index`, or NULL past the last. */
ROGSURE_API const char *rogsure_report_name(const rogsure_report *report, int64_t index);

/* Warning `index` as a sentence, or NULL past the last. */
ROGSURE_API const char *rogsure_report_warning(const rogsure_report *report, int64_t index);

/* The text entered under `name`; NULL if there is no such entry or it holds numbers. */
ROGSURE_API const char *rogsure_report_text(const rogsure_report *report, const char *name);

/* The entry `name`, which must be a single number. */
ROGSURE_API rogsure_status rogsure_report_number(const rogsure_report *report, const char *name,
                                                 double *value);

/* The entry `name` as a matrix; a number is 1 x 1 and a list has one row. */
ROGSURE_API rogsure_status rogsure_report_matrix(const rogsure_report *report, const char *name,
                                                 const double **values, int64_t *rows,
                                                 int64_t *columns);

ROGSURE_END_DECLS

#endif
