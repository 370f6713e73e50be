/* Reading every array of a .mat file through matio. */
#include <matio.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "fail.h"
#include "mat.h"

enum { HEADER_SIZE = 128, TAG_SIZE = 8, ORDER_OFFSET = 126 };

/* For matio's log and the signal handler, neither of which is passed a context. */
static char *damage_message;

static _Noreturn void refuse_damage(const char *detail)
{
    fail("%s (%.*s)", damage_message, (int)strcspn(detail, "\n"), detail);
}

static void on_log(int level, char *message)
{
    if (level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL | MATIO_LOG_LEVEL_WARNING))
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

static uint32_t word_at(const file *source, size_t offset)
{
    const unsigned char *bytes = (const unsigned char *)source->bytes + offset;
    const bool is_little_endian = source->bytes[ORDER_OFFSET] == 'I';
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 | bytes[is_little_endian ? 3 - i : i];
    return word;
}

static size_t inflated_size(char *bytes, uint32_t size)
{
    unsigned char discarded[1 << 15];
    z_stream stream = {.next_in = (unsigned char *)bytes, .avail_in = size};
    int status = inflateInit(&stream);
    while (status == Z_OK) {
        stream.next_out = discarded;
        stream.avail_out = sizeof discarded;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    if (status != Z_STREAM_END)
        refuse_damage("a compressed variable fails its checksum");
    return stream.total_out;
}

/* matio neither checks a version 5 file's checksums nor always notices that it is cut short.
 * Returns the size of the contents once inflated. */
static size_t verify_elements(const file *source)
{
    size_t contents = 0;
    for (size_t offset = HEADER_SIZE; offset < source->size;) {
        const size_t left = source->size - offset;
        if (left < TAG_SIZE || word_at(source, offset + 4) > left - TAG_SIZE)
            refuse_damage("it is cut short");
        const uint32_t size = word_at(source, offset + 4);
        const bool is_compressed = word_at(source, offset) == MAT_T_COMPRESSED;
        contents += is_compressed ? inflated_size(source->bytes + offset + TAG_SIZE, size) : size;
        require_room(source->path, (double)contents);
        offset += TAG_SIZE + (size_t)size;
    }
    return contents;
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
static void read_sparse(const matvar_t *variable, matrix *m)
{
    const mat_sparse_t *stored = variable->data;
    if (stored->njc != m->columns + 1 || stored->jc[m->columns] > stored->nir ||
        stored->jc[m->columns] > stored->ndata)
        refuse_damage("a sparse matrix contradicts its size");
    int64_t *offsets = resize(NULL, stored->njc, sizeof *offsets);
    for (size_t j = 0; j < stored->njc; j++)
        offsets[j] = stored->jc[j];
    double *values = to_doubles(stored->data, variable->data_type, stored->jc[m->columns]);
    check_file(m->name, rogsure_sparse_create(m->columns, m->rows, offsets,
                                              (const int32_t *)stored->ir, values, &m->sparse));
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
    if (variable->isComplex || variable->rank < 2 || variable->rank > 3 || !count ||
        !variable->data)
        return;
    matrix *m = &a->numbers;
    m->is_double = m->by_columns = true;
    m->columns = (int64_t)variable->dims[variable->rank - 1];
    m->rows = (int64_t)count / m->columns;
    a->height = (int64_t)variable->dims[0];
    a->breadth = (int64_t)variable->dims[1];
    a->depth = variable->rank == 3 ? m->columns : 0;
    if (variable->class_type == MAT_C_SPARSE)
        read_sparse(variable, m);
    else if (variable->data_size <= 0 || variable->nbytes / (size_t)variable->data_size < count)
        refuse_damage("an array is shorter than its size");
    else
        m->values = m->storage = to_doubles(variable->data, variable->data_type, count);
}

/* Code units above ASCII are shown by their numbers, which keeps different names apart. */
static char *read_word(const matvar_t *variable)
{
    char *word = format_text("%s", "");
    if (!variable->data)
        return word;
    const bool is_wide = variable->data_type == MAT_T_UINT16 || variable->data_type == MAT_T_UTF16;
    for (size_t i = 0; i < variable->nbytes / (is_wide ? 2 : 1); i++) {
        const unsigned unit =
            is_wide ? ((const uint16_t *)variable->data)[i] : ((const uint8_t *)variable->data)[i];
        char *longer = is_wide && unit > 127 ? format_text("%s\\u%04x", word, unit)
                                             : format_text("%s%c", word, (int)unit);
        free(word);
        word = longer;
    }
    return word;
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
        array a = {.numbers.name = name};
        for (size_t i = 0; class == MAT_C_CELL && i < count; i++)
            texts_add(&a.words, read_word(Mat_VarGetCell(variable, (int)i)));
        if (class >= MAT_C_SPARSE && class <= MAT_C_UINT64)
            read_numbers(variable, &a);
        all->array = resize(all->array, (size_t)all->count + 1, sizeof a);
        all->array[all->count++] = a;
    }
}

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
    damage_message =
        format_text("%s is damaged, or is a kind of .mat file that cannot be read", source.path);
    Mat_LogInitFunc("rogsure", on_log);
    handle_crashes(on_crash);
    mat_t *opened = Mat_Open(source.path, MAT_ACC_RDONLY);
    if (!opened || source.size < HEADER_SIZE)
        refuse_damage("it does not open");
    const size_t contents =
        Mat_GetVersion(opened) == MAT_FT_MAT5 ? verify_elements(&source) : SIZE_MAX;
    if (Mat_GetVersion(opened) == MAT_FT_MAT73)
        check_declared_size(opened, source.path);
    free(source.bytes);
    workspace all = {0};
    for (matvar_t *variable; (variable = Mat_VarReadNext(opened)); Mat_VarFree(variable))
        if (variable->name && *variable->name) /* MATLAB keeps its objects in a nameless one */
            unpack(variable, format_text("%s", variable->name), &all);
    for (const array *a = all.array; a && a < all.array + all.count; a++)
        if (a->numbers.values && (size_t)length_of(a) > contents) /* matio pads it with zeros */
            refuse_damage("an array is larger than the file");
    Mat_Close(opened);
    handle_crashes(SIG_DFL);
    free(damage_message);
    return all;
}
