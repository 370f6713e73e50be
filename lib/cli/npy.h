/* Reading and writing NumPy's .npy files. */
#ifndef CLI_NPY_H
#define CLI_NPY_H

#include "array.h"

/* Takes over the bytes. Fails only if they are damaged; the array is named by their path. */
array npy_unpack(file source);

/* The same, but fails unless they hold numbers. */
matrix npy_read(file source);

/* Writes row-major doubles under a temporary name, then renames. Any `names` follow as a second
 * array, and become IDs when the file is read. The `settings` of features, unless NULL, come last.
 * numpy.load stops after the first. */
void npy_write(const char *path, const double *values, int64_t rows, int64_t columns,
               const texts *names, const char *settings);

#endif
