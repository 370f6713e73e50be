/* Missing marks: one far value, such as -9999, that a table repeats where it has no reading. */
#ifndef RGS_PREPARE_MARKS_H
#define RGS_PREPARE_MARKS_H

#include "prepare/gross.h"

/* Narrows the rule's bounds so that they leave out the marks of `rows`, if there are any. */
rogsure_status rgs_find_marks(const rgs_matrix *rows, rgs_gross_rule *rule);

#endif
