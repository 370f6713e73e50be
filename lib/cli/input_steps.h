/* The steps that bring the files of a run to the same samples in the same order. */
#ifndef CLI_INPUT_STEPS_H
#define CLI_INPUT_STEPS_H

#include "input.h"

/* input_align.c. Settles each view's IDs, which side counts its samples, and what empty rows are.
 */
void align_views(matrix *view, int64_t views);

/* input_join.c. Pairs the rows of the views, and sets the samples and their IDs. */
void join_views(input *in, const arguments *given);

/* Gives the list a class for each sample, which is empty where the file `name` has none. */
void join_classes(input *in, annotation *known, const char *name);

/* input_rows.c. Row i, with its class, becomes the row source[i], or missing if that is -1. A
 * sparse matrix ends up stored by rows. */
void matrix_take_rows(matrix *m, const int64_t *source, int64_t rows);

/* input_data.c. Sets the data. Its views get their own names, or those of a `model` to apply. */
void make_data(input *in, const rogsure_inputs *model);
/* For each path, the model's view that it is named like, or -1. The caller frees the array. */
int64_t *places_of_paths(const arguments *given);

/* input_classes.c. Both set the truth; the second takes over `known`. */
void classes_from_views(input *in);
void classes_from_file(input *in, annotation known, const char *name);

#endif
