/* NumPy's .npy: a magic string, a version, a Python dictionary literal, then the raw array. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "formats.h"
#include "output.h"

#define MAGIC "\x93NUMPY"
enum { MAGIC_SIZE = sizeof MAGIC - 1, LENGTH_OFFSET = MAGIC_SIZE + 2, WRITTEN_HEADER_SIZE = 128 };

static const char native_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

/* IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction. */
static float from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                            : exponent == 0 ? ldexpf((float)fraction, -24)
                                            : ldexpf((float)(fraction + 1024), exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

#define CONVERTER(name, from, to, convert)                       \
    static void name(const void *in, void *out, size_t count)    \
    {                                                            \
        for (size_t i = 0; i < count; i++)                       \
            ((to *)out)[i] = (to)convert(((const from *)in)[i]); \
    }
CONVERTER(widen_i1, int8_t, float, +)
CONVERTER(widen_u1, uint8_t, float, +)
CONVERTER(widen_i2, int16_t, float, +)
CONVERTER(widen_u2, uint16_t, float, +)
CONVERTER(widen_f2, uint16_t, float, from_half)
CONVERTER(widen_i4, int32_t, double, +)
CONVERTER(widen_u4, uint32_t, double, +)
CONVERTER(round_i8, int64_t, double, +)
CONVERTER(round_u8, uint64_t, double, +)
CONVERTER(round_long, long double, double, +)

typedef struct element_type {
    char kind;
    bool as_double;
    size_t size;
    void (*convert)(const void *in, void *out, size_t count); /* NULL if usable as it is */
} element_type;

static const element_type element_types[] = {
    {'f', false, 4, NULL},     {'f', true, 8, NULL},
    {'f', false, 2, widen_f2}, {'f', true, sizeof(long double), round_long},
    {'i', false, 1, widen_i1}, {'u', false, 1, widen_u1},
    {'i', false, 2, widen_i2}, {'u', false, 2, widen_u2},
    {'i', true, 4, widen_i4},  {'u', true, 4, widen_u4},
    {'i', true, 8, round_i8},  {'u', true, 8, round_u8},
    {'b', false, 1, widen_u1},
};

static bool recognises(const file *source)
{
    return source->size >= MAGIC_SIZE && memcmp(source->bytes, MAGIC, MAGIC_SIZE) == 0;
}

/* Returns the dictionary as a string, and where the array starts. */
static const char *split_header(const file *source, size_t *offset)
{
    const unsigned char *bytes = (const unsigned char *)source->bytes;
    const int version = bytes[MAGIC_SIZE];
    const size_t start = LENGTH_OFFSET + (version == 1 ? 2 : 4);
    if (source->size < start)
        fail("%s: the .npy header is cut short", source->path);
    if (version < 1 || version > 3)
        fail("%s: .npy version %d is not supported", source->path, version);
    size_t length = 0;
    for (size_t i = start; i > LENGTH_OFFSET; i--)
        length = length << 8 | bytes[i - 1];
    if (length == 0 || length > source->size - start)
        fail("%s: the .npy header is cut short", source->path);
    *offset = start + length;
    source->bytes[*offset - 1] = '\0'; /* was the closing newline */
    return source->bytes + start;
}

static const char *value_of(const char *path, const char *header, const char *key)
{
    const char *value = strstr(header, key);
    if (!value || !(value = strchr(value, ':')))
        fail("%s: the .npy header has no '%s'", path, key);
    return value + strspn(value, ": ");
}

/* `text` is such as '<f8'. */
static const element_type *parse_type(const char *path, const char *text, bool *swapped)
{
    if (strlen(text) > 3 && strchr("<>|=", text[1])) {
        *swapped = strchr("<>", text[1]) && text[1] != native_order;
        const size_t size = strtoul(text + 3, NULL, 10);
        for (size_t i = 0; i < sizeof element_types / sizeof *element_types; i++)
            if (element_types[i].kind == text[2] && element_types[i].size == size)
                return &element_types[i];
    }
    fail("%s: the type %.*s does not hold real numbers", path, (int)strcspn(text, ","), text);
}

/* `text` is such as (3, 4). A vector becomes one column. */
static void parse_shape(const char *text, matrix *result)
{
    int64_t sizes[] = {1, 1};
    int dimensions = 0;
    for (char *end; *(text += strspn(text, "(, L")) != ')'; text = end, dimensions++) {
        const int64_t size = strtoll(text, &end, 10);
        if (end == text || size < 0)
            fail("%s: the .npy header has a damaged shape", result->name);
        if (size == 0)
            fail("%s: the array is empty", result->name);
        if (dimensions < 2)
            sizes[dimensions] = size;
    }
    if (dimensions < 1 || dimensions > 2)
        fail("%s: the array has %d dimensions; reshape it to samples x features", result->name,
             dimensions);
    result->rows = sizes[0];
    result->columns = sizes[1];
}

static void swap_bytes(char *elements, size_t count, size_t size)
{
    for (char *element = elements; element < elements + count * size; element += size)
        for (size_t low = 0, high = size - 1; low < high; low++, high--) {
            const char byte = element[low];
            element[low] = element[high];
            element[high] = byte;
        }
}

/* A second array, with one byte string a row. */
static texts read_names(file rest, int64_t rows)
{
    size_t offset;
    const char *header = split_header(&rest, &offset), *type = value_of(rest.path, header, "descr");
    const size_t width = strncmp(type, "'|S", 3) == 0 ? strtoul(type + 3, NULL, 10) : 0;
    if (width == 0 || width > PATH_MAX || width * (size_t)rows != rest.size - offset)
        fail("%s: a second array follows the first, and is not one name for each row", rest.path);
    texts names = {0};
    for (const char *name = rest.bytes + offset; names.count < rows; name += width)
        texts_add(&names, format_text("%.*s", (int)width, name));
    return names;
}

matrix npy_read(file source)
{
    const char *path = source.path;
    size_t offset, count, size;
    bool swapped;
    const char *header = split_header(&source, &offset);
    const element_type *type = parse_type(path, value_of(path, header, "descr"), &swapped);
    matrix result = {
        .name = format_text("%s", path), .storage = source.bytes, .is_double = type->as_double};
    result.by_columns = *value_of(path, header, "fortran_order") == 'T';
    parse_shape(value_of(path, header, "shape"), &result);
    const bool is_whole = !__builtin_mul_overflow(result.rows, result.columns, &count) &&
                          !__builtin_mul_overflow(count, type->size, &size) &&
                          size <= source.size - offset;
    const size_t end = is_whole ? offset + size : source.size;
    const file rest = {.path = path, .bytes = source.bytes + end, .size = source.size - end};
    if (recognises(&rest))
        result.known.ids = read_names(rest, result.rows);
    else if (!is_whole || rest.size > 0)
        fail("%s: the header promises %" PRId64 " x %" PRId64 " values of %zu bytes, but %zu bytes "
             "follow",
             path, result.rows, result.columns, type->size, source.size - offset);

    char *elements = source.bytes + offset;
    if (offset % type->size != 0) /* NumPy aligns the array, but other writers may not */
        elements = memmove(source.bytes, elements, size);
    if (swapped)
        swap_bytes(elements, count, type->size);
    result.values = elements;
    if (type->convert) {
        result.values = result.storage =
            resize(NULL, count, type->as_double ? sizeof(double) : sizeof(float));
        type->convert(elements, result.storage, count);
        free(source.bytes);
    }
    return result;
}

static void read_views(file source, const reading *how, harvest *found)
{
    matrix view = npy_read(source);
    if (how->transpose == ANSWER_YES || (how->id_column && strcmp(how->id_column, "none") == 0))
        texts_free(&view.known.ids);
    if (how->transpose == ANSWER_YES)
        matrix_transpose(&view);
    harvest_add(found, view);
}

static annotation read_classes(file source, int64_t samples)
{
    matrix vector = npy_read(source);
    const annotation known = {.classes = classes_of_vector(&vector)};
    matrix_free(&vector);
    return known;
}

const format npy_format = {recognises, read_views, read_classes};

static void write_header(FILE *stream, char *dictionary)
{
    const int length = WRITTEN_HEADER_SIZE - LENGTH_OFFSET - 2;
    (void)fprintf(stream, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, length, 0, length - 1, dictionary);
    free(dictionary);
}

static void write_names(FILE *stream, const texts *names)
{
    size_t width = 1;
    for (int64_t i = 0; i < names->count; i++)
        width = strlen(names->item[i]) > width ? strlen(names->item[i]) : width;
    write_header(stream,
                 format_text("{'descr': '|S%zu', 'fortran_order': False, 'shape': (%" PRId64 ",)}",
                             width, names->count));
    char *padded = resize(NULL, width, 1);
    for (int64_t i = 0; i < names->count; i++)
        (void)fwrite(strncpy(padded, names->item[i], width), 1, width, stream);
    free(padded);
}

void npy_write(const char *path, const double *values, int64_t rows, int64_t columns,
               const texts *names)
{
    FILE *stream = output_open(path);
    write_header(stream, format_text("{'descr': '%cf8', 'fortran_order': False, 'shape': (%" PRId64
                                     ", %" PRId64 ")}",
                                     native_order, rows, columns));
    (void)fwrite(values, sizeof *values, (size_t)(rows * columns), stream);
    if (names->count > 0)
        write_names(stream, names);
    output_close(stream, path);
}
