/* What formats.h does not have of NumPy's files. */
#ifndef CLI_NPY_H
#define CLI_NPY_H

#include "array.h"

/* Takes over the bytes. Fails only if they are damaged; the array is named by their path. */
array npy_unpack(file source);

/* As npy_write, with the settings of the features as a last array, unless they are NULL. */
void npy_write_features(const char *path, const double *values, int64_t rows, int64_t columns,
                        const texts *names, const char *settings);

#endif
