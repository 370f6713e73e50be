/* Writing a file so that a failure leaves no part of it. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdio.h>

#include "texts.h"

/* Fails if `path` cannot be written, or is one of the inputs. Call it before the long work.
 * NULL, for an output that was not asked for, passes. */
void output_check(const char *path, const texts *inputs);

/* The same for FOLDER/view0.npy and so on. It creates the folder. */
void output_check_views(const char *folder, int64_t views, const texts *inputs);
char *output_view_path(const char *folder, int64_t view); /* the caller frees it */

/* The stream goes to a temporary name; closing checks all its writes, and renames. */
FILE *output_open(const char *path);
void output_close(FILE *stream, const char *path);

#endif
