/* Reading every array of a .mat file through matio. */
#include <matio.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef CLI_HAS_HDF5
#include <hdf5.h>
#endif

#include "fail.h"
#include "mat.h"
#include "recode.h"

enum { HEADER_SIZE = 128 };

#define OBJECT_FAULT                                                                              \
    "it is a MATLAB object, such as a string, a categorical or a table, which is not read; save " \
    "it as numbers, or by cellstr"

/* For matio's log and the signal handler, neither of which is passed a context. */
static char *damage_message;

static _Noreturn void refuse_damage(const char *detail)
{
    fail("%s (%.*s)", damage_message, (int)strcspn(detail, "\n"), detail);
}

/* matio passes over a variable whose class it does not support, and the rest is sound. */
static void on_log(int level, char *message)
{
    if (level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL | MATIO_LOG_LEVEL_WARNING) &&
        !strstr(message, "is not a supported class"))
        refuse_damage(message);
}

/* matio and HDF5 trust the sizes in a file, and some wrong ones crash them. */
static void on_crash(int number)
{
    (void)!write(STDERR_FILENO, "rogsure: ", strlen("rogsure: "));
    (void)!write(STDERR_FILENO, damage_message, strlen(damage_message));
    (void)!write(STDERR_FILENO, "\n", 1);
    _Exit(EXIT_FAILURE);
}

static void handle_crashes(void (*handler)(int))
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        (void)signal(signals[i], handler);
}

static double *to_doubles(const void *data, enum matio_types type, size_t count)
{
    double *values = resize(NULL, count + 1, sizeof *values);
#define WIDEN(code, from)                                \
    case code:                                           \
        for (size_t i = 0; i < count; i++)               \
            values[i] = (double)((const from *)data)[i]; \
        return values;
    switch (type) {
        WIDEN(MAT_T_DOUBLE, double)
        WIDEN(MAT_T_SINGLE, float)
        WIDEN(MAT_T_INT8, int8_t)
        WIDEN(MAT_T_UINT8, uint8_t)
        WIDEN(MAT_T_UTF8, uint8_t)
        WIDEN(MAT_T_INT16, int16_t)
        WIDEN(MAT_T_UINT16, uint16_t)
        WIDEN(MAT_T_INT32, int32_t)
        WIDEN(MAT_T_UINT32, uint32_t)
        WIDEN(MAT_T_INT64, int64_t)
        WIDEN(MAT_T_UINT64, uint64_t)
    default: refuse_damage("numbers of an unknown type");
    }
#undef WIDEN
}

/* MATLAB's compressed columns are the compressed rows of the transpose. */
static void read_sparse(const matvar_t *variable, array *a)
{
    const matrix *m = &a->numbers;
    const mat_sparse_t *stored = variable->data;
    if (stored->njc != m->columns + 1 || stored->jc[m->columns] > stored->nir ||
        stored->jc[m->columns] > stored->ndata)
        refuse_damage("a sparse matrix contradicts its size");
    int64_t *offsets = resize(NULL, stored->njc, sizeof *offsets);
    for (size_t j = 0; j < stored->njc; j++)
        offsets[j] = stored->jc[j];
    double *values = to_doubles(stored->data, variable->data_type, stored->jc[m->columns]);
    array_set_sparse(a, offsets, (const int32_t *)stored->ir, values);
    free(values);
    free(offsets);
}

static size_t count_elements(const matvar_t *variable)
{
    size_t count = variable->rank > 0 && variable->dims;
    for (int d = 0; count && d < variable->rank; d++)
        if (__builtin_mul_overflow(count, variable->dims[d], &count))
            refuse_damage("an impossible size");
    return count;
}

static void read_numbers(const matvar_t *variable, array *a)
{
    const size_t count = count_elements(variable);
    if (variable->isComplex)
        a->fault = format_text("the array holds complex numbers");
    else if (variable->rank > 3)
        a->fault = format_text("the array has %d dimensions; reshape it to samples x features",
                               variable->rank);
    if (a->fault || variable->rank < 2 || !count || !variable->data)
        return;
    matrix *m = &a->numbers;
    m->is_double = m->by_columns = true;
    m->columns = (int64_t)variable->dims[variable->rank - 1];
    m->rows = (int64_t)count / m->columns;
    a->height = (int64_t)variable->dims[0];
    a->breadth = (int64_t)variable->dims[1];
    a->depth = variable->rank == 3 ? m->columns : 0;
    if (variable->class_type == MAT_C_SPARSE)
        read_sparse(variable, a);
    else if (variable->data_size <= 0 || variable->nbytes / (size_t)variable->data_size < count)
        refuse_damage("an array is shorter than its size");
    else
        m->values = m->storage = to_doubles(variable->data, variable->data_type, count);
}

/* The characters lie column by column, and blanks fill up the rows of a matrix. */
static void read_words(const matvar_t *variable, size_t rows, array *a)
{
    const char *units = variable->data ? variable->data : "", *encoding = NULL;
    size_t size = variable->data ? variable->nbytes : 0, unit = 1;
    char *widened = NULL;
    if (variable->data_type == MAT_T_UINT16 || variable->data_type == MAT_T_UTF16) {
        encoding = NATIVE_UTF(16);
        unit = 2;
    } else if (variable->data_type == MAT_T_UINT32 || variable->data_type == MAT_T_UTF32) {
        encoding = NATIVE_UTF(32);
        unit = 4;
    } else if (size > count_elements(variable)) { /* some characters take several bytes */
        encoding = NATIVE_UTF(32);
        unit = 4;
        units = widened = recode("UTF-8", encoding, units, &size);
    }
    if (!units) {
        a->fault = a->fault ? a->fault : format_text("it is not valid text");
        texts_free(&a->words);
        return;
    }
    const size_t width = size / unit / rows;
    char *row = resize(NULL, width + 1, unit);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < width; j++)
            memcpy(row + j * unit, units + (j * rows + i) * unit, unit);
        array_add_word(a, encoding, row, width * unit);
    }
    for (int64_t i = 0; rows > 1 && i < a->words.count; i++)
        for (char *word = a->words.item[i], *end = strchr(word, '\0'); end > word && *--end == ' ';)
            *end = '\0';
    free(row);
    free(widened);
}

static bool holds_only_words(matvar_t *cell)
{
    for (size_t i = 0; i < count_elements(cell); i++) {
        const matvar_t *part = Mat_VarGetCell(cell, (int)i);
        if (!part || part->class_type != MAT_C_CHAR)
            return false;
    }
    return true;
}

/* Takes over `name`. */
static array read_array(matvar_t *variable, char *name)
{
    array a = {.numbers.name = name};
    const size_t count = count_elements(variable);
    const enum matio_classes class = variable->class_type;
    for (size_t i = 0; class == MAT_C_CELL && i < count; i++)
        read_words(Mat_VarGetCell(variable, (int)i), 1, &a);
    if (class == MAT_C_CHAR && count > 0 && count <= variable->nbytes)
        read_words(variable, variable->dims[0], &a);
    else if (class >= MAT_C_SPARSE && class <= MAT_C_UINT64)
        read_numbers(variable, &a);
    else if (class == MAT_C_OBJECT || class == MAT_C_OPAQUE || (class == MAT_C_EMPTY && count > 0))
        a.fault = format_text(OBJECT_FAULT);
    return a;
}

/* Takes over `name`. */
static void unpack(matvar_t *variable, char *name, workspace *all)
{
    if (!variable)
        refuse_damage("a part of a variable is absent");
    const size_t count = count_elements(variable);
    const enum matio_classes class = variable->class_type;
    if (class == MAT_C_CELL && !holds_only_words(variable)) {
        for (size_t i = 0; i < count; i++)
            unpack(Mat_VarGetCell(variable, (int)i), format_text("%s{%zu}", name, i + 1), all);
        free(name);
    } else if (class == MAT_C_STRUCT && count == 1) {
        char *const *fields = Mat_VarGetStructFieldnames(variable);
        for (size_t i = 0; i < Mat_VarGetNumberOfFields(variable); i++)
            unpack(Mat_VarGetStructFieldByIndex(variable, i, 0),
                   format_text("%s.%s", name, fields[i]), all);
        free(name);
    } else {
        workspace_add(all, read_array(variable, name));
    }
}

#ifdef CLI_HAS_HDF5
static herr_t keep_bytes(hid_t from, hid_t to, H5T_cdata_t *state, size_t count, size_t stride,
                         size_t other_stride, void *bytes, void *others, hid_t transfer)
{
    return 0;
}

/* Python's writers, such as hdf5storage, store the name of a class without a closing NUL. matio
 * 1.5.23 lets HDF5 put one over the last letter, and then does not know "doubl". */
static void keep_class_names(void)
{
    for (size_t size = strlen("cell"); size <= strlen("logical"); size++) {
        const hid_t padded = H5Tcopy(H5T_C_S1), closed = H5Tcopy(H5T_C_S1);
        H5Tset_size(padded, size);
        H5Tset_size(closed, size);
        H5Tset_strpad(padded, H5T_STR_NULLPAD);
        H5Tregister(H5T_PERS_HARD, "keep", padded, closed, keep_bytes);
        H5Tclose(padded);
        H5Tclose(closed);
    }
}
#endif

/* A small file of version 7.3 can declare arrays of any size. */
static void check_declared_size(mat_t *opened, const char *path)
{
    double bytes = 0;
    for (matvar_t *variable; (variable = Mat_VarReadNextInfo(opened)); Mat_VarFree(variable))
        require_room(path, bytes += (double)Mat_VarGetSize(variable));
    Mat_Rewind(opened);
}

workspace mat_unpack(file source)
{
    struct stat status;
    if (stat(source.path, &status) != 0 || !S_ISREG(status.st_mode))
        fail("%s: a .mat file cannot be read from a pipe", source.path);
    if ((size_t)status.st_size != source.size)
        fail("%s: a .mat file cannot be read from an archive; unpack it", source.path);
    damage_message =
        format_text("%s is damaged, or is a kind of .mat file that cannot be read", source.path);
    Mat_LogInitFunc("rogsure", on_log);
    handle_crashes(on_crash);
    mat_t *opened = Mat_Open(source.path, MAT_ACC_RDONLY);
    if (!opened || source.size < HEADER_SIZE)
        refuse_damage("it does not open");
    mat_outline outline = {.contents = SIZE_MAX, .variables = INT64_MAX};
    if (Mat_GetVersion(opened) == MAT_FT_MAT5)
        outline = mat_walk(&source);
    if (outline.damage)
        refuse_damage(outline.damage);
    if (Mat_GetVersion(opened) == MAT_FT_MAT73) {
#ifdef CLI_HAS_HDF5
        keep_class_names();
#endif
        check_declared_size(opened, source.path);
    }
    free(source.bytes);
    workspace all = {.path = source.path, .variables = source.variables};
    for (matvar_t *variable; outline.variables-- > 0 && (variable = Mat_VarReadNext(opened));
         Mat_VarFree(variable))
        if (variable->name && *variable->name && variable->class_type != MAT_C_OPAQUE)
            unpack(variable, format_text("%s", variable->name), &all);
    for (int64_t i = 0; i < outline.objects.count; i++)
        workspace_add(&all, (array){.numbers.name = format_text("%s", outline.objects.item[i]),
                                    .fault = format_text(OBJECT_FAULT)});
    texts_free(&outline.objects);
    for (const array *a = all.array; a && a < all.array + all.count; a++)
        if (a->numbers.values &&
            (size_t)length_of(a) > outline.contents) /* matio pads it with zeros */
            refuse_damage("an array is larger than the file");
    Mat_Close(opened);
    handle_crashes(SIG_DFL);
    free(damage_message);
    return all;
}
