/* The file formats. A new one defines a `format` and joins the list in input.c. */
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A whole file, with a NUL after its `size` bytes. */
typedef struct file {
    const char *path;
    char *bytes;
    size_t size;
} file;

/* Samples in rows, at least 1 x 1, contiguous in either order. */
typedef struct matrix {
    const char *name;
    void *storage; /* holds `values`; the owner of the matrix frees it */
    const void *values;
    bool is_double, by_columns;
    int64_t rows, columns;
} matrix;

typedef struct format {
    bool (*recognises)(const file *source);
    matrix (*read)(file source); /* takes over the bytes */
} format;

extern const format npy_format, table_format;

/* Writes row-major doubles under a temporary name, then renames. */
void npy_write(const char *path, const double *values, int64_t rows, int64_t columns);

#endif
