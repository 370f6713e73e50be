/* Bringing the files of a run to the same samples in the same order. */
#ifndef CLI_INPUT_ALIGN_H
#define CLI_INPUT_ALIGN_H

#include "formats.h"

/* Settles which side of each view counts the samples, and what its empty rows are; then orders
 * all views like the first that has IDs. Returns that one's IDs, which may be none. */
const texts *align_views(matrix *view, int64_t views);

/* Orders the rows of `m` by `ids`. Fails unless it has as many as `first`. */
void align_rows(matrix *m, const matrix *first, const texts *ids);

/* Orders the classes of the file `name` by `ids`. */
void align_classes(annotation *known, const char *name, const texts *ids);

#endif
