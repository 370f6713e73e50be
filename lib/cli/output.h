/* Writing a file so that a failure leaves no part of it. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdio.h>

/* The stream goes to a temporary name; closing checks all its writes, and renames. */
FILE *output_open(const char *path);
void output_close(FILE *stream, const char *path);

#endif
