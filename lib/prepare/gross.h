/* Telling, without labels, whether a view has gross errors or missing marks, and taking their force
 * away. */
#ifndef RGS_PREPARE_GROSS_H
#define RGS_PREPARE_GROSS_H

#include "core/archive.h"
#include "core/matrix.h"

/* Zero is the rule that changes nothing. */
typedef struct rgs_gross_rule {
    bool detected;  /* there are bounds */
    bool scattered; /* for errors that fall anywhere, not only for missing marks; not saved */
    int64_t features;
    double *low, *high; /* per feature: an entry outside low..high is gross */
} rgs_gross_rule;

/* `rows` are raw samples of one view, and may hold NaN; a thousand are plenty. The rule's arrays
 * live in `arena`. The view's units do not matter. Workers may call this. */
rogsure_status rgs_gross_detect(const rgs_matrix *rows, rgs_arena *arena, rgs_gross_rule *rule);

/* Turns the gross entries of one raw row into NaN and returns their number. */
int64_t rgs_gross_apply(const rgs_gross_rule *rule, double *row);

rogsure_status rgs_gross_transfer(rgs_archive *archive, rgs_gross_rule *rule, int64_t features);

#endif
