/* Reads chosen rows of a NumPy file, and no others. It takes a matrix of float32 or float64 in C
 * order, on a little-endian machine. */
#ifndef EXAMPLES_NPY_ROWS_H
#define EXAMPLES_NPY_ROWS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct npy_file {
    const char *path;
    FILE *stream;
    int64_t rows, columns;
    int64_t start, row_size; /* in bytes */
    bool is_double;
} npy_file;

enum { NPY_HEADER = 1024 };

/* Both calls return what is wrong with the file, or NULL. The caller closes `stream`. This one
 * takes an array of any type and shape, and leaves them to be read from `header`. */
static inline const char *npy_open_any(const char *path, npy_file *file, char header[NPY_HEADER])
{
    *file = (npy_file){.path = path, .stream = fopen(path, "rb")};
    if (!file->stream)
        return "cannot be opened";
    unsigned char lead[10];
    if (fread(lead, sizeof lead, 1, file->stream) != 1 || memcmp(lead, "\x93NUMPY\1", 7) != 0 ||
        !fgets(header, NPY_HEADER, file->stream))
        return "is not a .npy file of version 1";
    file->start = (int64_t)sizeof lead + lead[8] + INT64_C(256) * lead[9];
    return NULL;
}

static inline const char *npy_open(const char *path, npy_file *file)
{
    char header[NPY_HEADER] = "";
    const char *problem = npy_open_any(path, file, header);
    if (problem)
        return problem;
    file->is_double = strstr(header, "'<f8'") != NULL;
    char *shape = strchr(header, '(');
    if (!shape || !strstr(header, "False") || !(file->is_double || strstr(header, "'<f4'")))
        return "must hold float32 or float64 in C order";
    file->rows = strtoll(shape + 1, &shape, 10);
    file->columns = *shape == ',' ? strtoll(shape + 1, &shape, 10) : 0;
    if (*shape != ')' || file->rows < 1 || file->rows > INT32_MAX || file->columns < 1 ||
        file->columns > INT32_MAX / 8)
        return "must hold a matrix with one row per sample";
    file->row_size = file->columns * (file->is_double ? 8 : 4);
    return NULL;
}

static inline bool npy_read(const npy_file *file, int64_t first, int64_t count, char *rows)
{
    return fseek(file->stream, file->start + first * file->row_size, SEEK_SET) == 0 &&
           fread(rows, (size_t)file->row_size, (size_t)count, file->stream) == (size_t)count;
}

#endif
