/* NumPy's .npz: a zip archive with a .npy file for each variable. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "npy.h"
#include "workspace.h"

/* file_load has unpacked every other archive. */
static bool recognises(const file *source)
{
    return strncmp(source->bytes, "PK\3\4", 4) == 0;
}

static const array *find(const workspace *all, const char *name)
{
    for (const array *a = all->array; a < all->array + all->count; a++)
        if (strcmp(a->numbers.name, name) == 0)
            return a;
    return NULL;
}

static void require_sound(const workspace *all, bool is_sound)
{
    if (!is_sound)
        fail("%s is damaged: the parts of its sparse matrix contradict each other", all->path);
}

/* An entry of a part of a sparse matrix, which is a count or a position up to `most`. */
static int64_t position(const workspace *all, const array *part, int64_t index, int64_t most)
{
    require_sound(all, part && part->numbers.values && index < length_of(part));
    const double value = matrix_entry(&part->numbers, index);
    require_sound(all, value >= 0 && value <= (double)most && value == floor(value));
    return (int64_t)value;
}

/* scipy.sparse.save_npz writes the parts of one matrix as variables. */
static array join_sparse(const workspace *all, const char *layout)
{
    array joined = {.numbers = {.name = format_text("%s", layout), .is_double = true}};
    matrix *m = &joined.numbers;
    m->by_columns = strcmp(layout, "csc") == 0;
    if (!m->by_columns && strcmp(layout, "csr") != 0)
        fail("%s is a SciPy sparse matrix in the format %.10s, which is not read; save "
             "matrix.tocsr()",
             all->path, layout);
    const array *data = find(all, "data"), *starts = find(all, "indptr");
    const array *places = find(all, "indices"), *shape = find(all, "shape");
    if (data->fault)
        fail("%s: %s", all->path, data->fault);
    m->rows = position(all, shape, 0, INT32_MAX);
    m->columns = position(all, shape, 1, INT32_MAX);
    const int64_t lines = m->by_columns ? m->columns : m->rows;
    const int64_t entries = position(all, starts, lines, data->numbers.rows);
    int64_t *offsets = resize(NULL, (size_t)lines + 1, sizeof *offsets);
    int32_t *indices = resize(NULL, (size_t)entries + 1, sizeof *indices);
    double *values = resize(NULL, (size_t)entries + 1, sizeof *values);
    for (int64_t i = 0; i <= lines; i++)
        offsets[i] = position(all, starts, i, entries);
    for (int64_t e = 0; e < entries; e++) {
        indices[e] = (int32_t)position(all, places, e, INT32_MAX);
        values[e] = matrix_entry(&data->numbers, e);
    }
    array_set_sparse(&joined, offsets, indices, values);
    free(offsets);
    free(indices);
    free(values);
    return joined;
}

static array unpack_member(file *member, const char *file_name)
{
    const char *ending = strrchr(file_name, '.');
    char *name = ending && strcmp(ending, ".npy") == 0
                     ? format_text("%.*s", (int)(ending - file_name), file_name)
                     : format_text("%s", file_name);
    if (!npy_format.recognises(member))
        return (array){.numbers.name = name, .fault = format_text("it is no NumPy array")};
    char *path = format_text("%s:%s", member->path, name);
    array a = npy_unpack((file){.path = path, .bytes = member->bytes, .size = member->size});
    member->bytes = NULL;
    free(path);
    free(a.numbers.name);
    a.numbers.name = name;
    return a;
}

static workspace unpack(file source)
{
    file_list members = archive_members(&source);
    free(source.bytes);
    workspace all = {source.path, source.variables, .has_samples_in_rows = true};
    for (int64_t i = 0; i < members.names.count; i++)
        workspace_add(&all, unpack_member(&members.item[i], members.names.item[i]));
    file_list_free(&members);
    const array *layout = find(&all, "format");
    if (layout && layout->words.count == 1 && find(&all, "shape") && find(&all, "data")) {
        const array joined = join_sparse(&all, layout->words.item[0]);
        while (all.count > 0)
            array_free(&all.array[--all.count]);
        workspace_add(&all, joined);
    }
    return all;
}

static void read_views(file source, const reading *how, harvest *found)
{
    workspace_take_views(unpack(source), how, found);
}

static annotation read_classes(file source, int64_t samples)
{
    return workspace_take_classes(unpack(source), samples);
}

const format npz_format = {recognises, read_views, read_classes};
