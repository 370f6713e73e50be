/* NumPy's .npy: a magic string, a version, a Python dictionary literal, then the raw array. */
#include "npy.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "output.h"
#include "recode.h"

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

/* What a header says. */
typedef struct layout {
    const char *type;            /* such as '<f8', and the rest of the header */
    const element_type *numbers; /* NULL unless they are real */
    size_t unit, size;           /* the bytes of a number or a character, and of an element */
    bool is_text, is_swapped, by_columns;
    int dimensions;
    int64_t rows, columns; /* a vector is one column */
} layout;

static void parse_type(layout *stored)
{
    const char *text = stored->type;
    if (strlen(text) <= 3 || !strchr("<>|=", text[1]))
        return;
    stored->is_swapped = strchr("<>", text[1]) && text[1] != native_order;
    const size_t count = strtoul(text + 3, NULL, 10);
    for (size_t i = 0; i < sizeof element_types / sizeof *element_types; i++)
        if (element_types[i].kind == text[2] && element_types[i].size == count)
            stored->numbers = &element_types[i];
    stored->is_text = strchr("SU", text[2]) && count > 0 && count <= INT_MAX / 4;
    stored->unit = text[2] == 'S' ? 1 : text[2] == 'U' ? 4 : count;
    stored->size = stored->is_text ? count * stored->unit : count;
}

/* `text` is such as (3, 4). */
static void parse_shape(const char *path, const char *text, layout *stored)
{
    for (char *end; *(text += strspn(text, "(, L")) != ')'; text = end, stored->dimensions++) {
        const int64_t size = strtoll(text, &end, 10);
        if (end == text || size < 0)
            fail("%s: the .npy header has a damaged shape", path);
        if (stored->dimensions < 2)
            *(stored->dimensions == 0 ? &stored->rows : &stored->columns) = size;
    }
}

static void skip(file *rest, size_t size)
{
    rest->bytes += size;
    rest->size -= size;
}

static layout take_header(file *rest)
{
    size_t offset;
    const char *header = split_header(rest, &offset);
    layout stored = {.type = value_of(rest->path, header, "descr"), .rows = 1, .columns = 1};
    stored.by_columns = *value_of(rest->path, header, "fortran_order") == 'T';
    parse_type(&stored);
    parse_shape(rest->path, value_of(rest->path, header, "shape"), &stored);
    skip(rest, offset);
    return stored;
}

/* Why the elements cannot be used, or NULL. */
static char *find_fault(const layout *stored)
{
    const bool is_table = stored->dimensions > 2 || (stored->rows > 1 && stored->columns > 1);
    if (strncmp(stored->type + (*stored->type != '\0'), "|O", 2) == 0)
        return format_text("the array holds pickled Python objects, which are not read; save "
                           "array.astype(float), or array.astype(str) for names");
    if (!stored->numbers && (!stored->is_text || is_table))
        return format_text("the type %.*s does not hold real numbers",
                           (int)strcspn(stored->type, ","), stored->type);
    if (stored->dimensions > 2 || (stored->dimensions == 0 && !stored->is_text))
        return format_text("the array has %d dimensions; reshape it to samples x features",
                           stored->dimensions);
    return stored->rows == 0 || stored->columns == 0 ? format_text("the array is empty") : NULL;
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

/* Returns them in this machine's byte order. Only another array may follow. */
static char *take_elements(file *rest, const layout *stored)
{
    const file all = *rest;
    size_t count, size;
    const bool is_whole = !__builtin_mul_overflow(stored->rows, stored->columns, &count) &&
                          !__builtin_mul_overflow(count, stored->size, &size) && size <= all.size;
    if (is_whole)
        skip(rest, size);
    if (!is_whole || (rest->size > 0 && !recognises(rest)))
        fail("%s: the header promises %" PRId64 " x %" PRId64 " values of %zu bytes, but %zu bytes "
             "follow",
             all.path, stored->rows, stored->columns, stored->size, all.size);
    if (stored->is_swapped)
        swap_bytes(all.bytes, size / stored->unit, stored->unit);
    return all.bytes;
}

static void take_words(file *rest, const layout *stored, array *a)
{
    const char *word = take_elements(rest, stored);
    for (int64_t i = 0; i < stored->rows * stored->columns; i++, word += stored->size)
        array_add_word(a, stored->unit == 4 ? NATIVE_UTF(32) : NULL, word, stored->size);
}

/* The arrays that follow a view: a name for each row, and one text with its settings. */
static void take_appendix(file *rest, matrix *view)
{
    const layout stored = take_header(rest);
    array text = {.fault = find_fault(&stored)};
    if (stored.is_text && !text.fault)
        take_words(rest, &stored, &text);
    if (stored.dimensions == 0 && text.words.count == 1 && !view->settings)
        view->settings = format_text("%s", text.words.item[0]);
    else if (text.words.count == view->rows && view->known.ids.count == 0)
        view->known.ids = texts_copy(&text.words);
    else
        fail("%s: a second array follows the first, and is not one name for each row", rest->path);
    array_free(&text);
}

/* Takes over `storage`, in which `rest` lies. */
static void take_numbers(file *rest, const layout *stored, char *storage, matrix *m)
{
    const element_type *type = stored->numbers;
    char *elements = take_elements(rest, stored);
    m->rows = stored->rows;
    m->columns = stored->columns;
    m->by_columns = stored->by_columns;
    m->is_double = type->as_double;
    while (rest->size > 0)
        take_appendix(rest, m);
    const size_t count = (size_t)(m->rows * m->columns);
    if ((size_t)(elements - storage) % type->size != 0) /* NumPy aligns them; others may not */
        elements = memmove(storage, elements, count * type->size);
    m->storage = storage;
    m->values = elements;
    if (type->convert) {
        m->values = m->storage =
            resize(NULL, count, type->as_double ? sizeof(double) : sizeof(float));
        type->convert(elements, m->storage, count);
        free(storage);
    }
}

array npy_unpack(file source)
{
    file rest = source;
    const layout stored = take_header(&rest);
    array a = {.numbers.name = format_text("%s", source.path), .fault = find_fault(&stored)};
    if (!a.fault && stored.numbers) {
        take_numbers(&rest, &stored, source.bytes, &a.numbers);
        return a;
    }
    if (!a.fault)
        take_words(&rest, &stored, &a);
    free(source.bytes);
    return a;
}

matrix npy_read(file source)
{
    const array a = npy_unpack(source);
    if (a.numbers.rows == 0)
        fail("%s: %s", source.path, a.fault ? a.fault : "the array holds text, not real numbers");
    return a.numbers;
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
    array vector = npy_unpack(source);
    const annotation known = {.classes = classes_of(&vector)};
    array_free(&vector);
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
               const texts *names, const char *settings)
{
    FILE *stream = output_open(path);
    write_header(stream, format_text("{'descr': '%cf8', 'fortran_order': False, 'shape': (%" PRId64
                                     ", %" PRId64 ")}",
                                     native_order, rows, columns));
    (void)fwrite(values, sizeof *values, (size_t)(rows * columns), stream);
    if (names->count > 0)
        write_names(stream, names);
    if (settings) {
        write_header(stream, format_text("{'descr': '|S%zu', 'fortran_order': False, 'shape': ()}",
                                         strlen(settings)));
        (void)fputs(settings, stream);
    }
    output_close(stream, path);
}
