/* Pairing the rows of several tables by their IDs: see docs/join.md. */
#ifndef ROGSURE_JOIN_H
#define ROGSURE_JOIN_H

#include <rogsure/report.h>

ROGSURE_BEGIN_DECLS

/* Lists of rows, and the samples that they make up. The samples are the rows of the first list,
 * then the rows of later views whose IDs are new. */
typedef struct rogsure_join rogsure_join;

typedef enum rogsure_join_role {
    ROGSURE_JOIN_VIEW = 0,  /* a row with a new ID is a new sample */
    ROGSURE_JOIN_LABELS = 1 /* a row with a new ID is left out; add these after the views */
} rogsure_join_role;

ROGSURE_API rogsure_status rogsure_join_create(rogsure_join **join);
ROGSURE_API void rogsure_join_free(rogsure_join *join);

/* Adds a list of `rows` rows, which messages call `name`. The texts are copied. If `ids` is NULL,
 * the rows pair by position with the first list that has as many.
 *
 * IDs that count up from 0 or 1 may be mere row numbers. Set `are_named` if the user gave the IDs a
 * heading or chose them, which says that they are more than that.
 *
 * Rows that cannot be paired beyond doubt are refused with ROGSURE_ERROR_DATA, and a different
 * number of rows without IDs with ROGSURE_ERROR_ARGUMENT. A failure leaves `join` as it was. */
ROGSURE_API rogsure_status rogsure_join_add(rogsure_join *join, rogsure_join_role role,
                                            const char *name, const char *const *ids, int64_t rows,
                                            int32_t are_named);

/* The number of samples so far, and an ID for each; *ids is NULL if no view has any. The IDs live
 * as long as `join`. Either output may be NULL. */
ROGSURE_API rogsure_status rogsure_join_samples(const rogsure_join *join, int64_t *samples,
                                                const char *const **ids);

/* For each of the `samples`, its row in list number `list`, or -1 if the list lacks it.
 * `report` may be NULL. It has the number of "rows" in the list, a sentence on their "pairing" if
 * that is worth telling, and a warning if the list lacks samples. */
ROGSURE_API rogsure_status rogsure_join_rows(const rogsure_join *join, int64_t list, int64_t *rows,
                                             int64_t samples, rogsure_report **report);

ROGSURE_END_DECLS

#endif
