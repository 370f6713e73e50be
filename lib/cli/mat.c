/* Which arrays of a .mat file are views, and which holds the classes. */
#include "mat.h"

#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "flags.h"

enum { LISTED_ARRAYS = 12 };

static bool recognises(const file *source)
{
    const bool has_order_mark =
        source->size >= 128 && strlen(source->bytes) < source->size &&
        (!memcmp(source->bytes + 125, "\1IM", 3) || !memcmp(source->bytes + 124, "\1\0MI", 4));
    return has_order_mark || strncmp(source->bytes, "MATLAB 5.0 MAT", 14) == 0 ||
           strncmp(source->bytes, "MATLAB 7.3 MAT", 14) == 0;
}

static char *list_unused(const workspace *all)
{
    char *list = format_text("%s", "");
    int listed = 0;
    for (array *a = all->array; a < all->array + all->count; a++) {
        if (a->is_used || listed++ > LISTED_ARRAYS)
            continue;
        const matrix *m = &a->numbers;
        const char *comma = listed > 1 ? ", " : "";
        char *longer = listed > LISTED_ARRAYS ? format_text("%s, ...", list)
                       : m->rows ? format_text("%s%s%s (%" PRId64 " x %" PRId64 ")", list, comma,
                                               m->name, m->rows, m->columns)
                                 : format_text("%s%s%s", list, comma, m->name);
        free(list);
        list = longer;
    }
    return list;
}

static _Noreturn void ask_for_name(const char *path, const workspace *all, const char *problem)
{
    for (array *a = all->array; a < all->array + all->count; a++)
        a->is_used = false;
    fail("%s %s; choose with %s:NAME from: %s", path, problem, path, list_unused(all));
}

static bool is_part_of(const array *a, const char *name, size_t length)
{
    return strncmp(a->numbers.name, name, length) == 0 && strchr("{.", a->numbers.name[length]);
}

/* Indices of the arrays that are views, in their order. */
typedef struct choice {
    int64_t *index, count;
} choice;

static void choose(choice *views, const workspace *all, array *a)
{
    if (!a->is_used)
        views->index[views->count++] = a - all->array;
    a->is_used = true;
}

/* Of a cell array or struct, the parts that are features; a plain variable as it is. */
static void choose_named(const char *path, const workspace *all, const char *name, size_t length,
                         choice *views)
{
    const int64_t before = views->count;
    for (array *a = all->array; a < all->array + all->count; a++)
        if (is_part_of(a, name, length) && a->numbers.rows > 0 &&
            (!a->numbers.name[length] || (length_of(a) > 1 && !could_be_classes(a))))
            choose(views, all, a);
    if (views->count == before)
        ask_for_name(path, all,
                     format_text("has no array of real numbers named '%.*s'", (int)length, name));
}

static bool has_side(const array *a, int64_t size)
{
    if (is_trajectories(a))
        return a->numbers.rows / 3 == size;
    return a->numbers.rows == size || a->numbers.columns == size || a->height == size;
}

/* The vector named like classes, or else the only one that could be. With `view`, only those as
 * long as one of its sides count. Sets `is_unclear` if the named ones differ in length. */
static array *find_classes(const workspace *all, const array *view, bool *is_unclear)
{
    array *named = NULL, *other = NULL;
    int64_t others = 0;
    *is_unclear = false;
    for (array *a = all->array; a < all->array + all->count; a++) {
        if (a->is_used || !could_be_classes(a) || (view && !has_side(view, length_of(a))))
            continue;
        if (!is_named_like_classes(a)) {
            other = a;
            others++;
        } else if (!named) {
            named = a;
        } else if (length_of(a) != length_of(named)) {
            *is_unclear = true;
        }
    }
    return *is_unclear ? NULL : named ? named : others == 1 ? other : NULL;
}

/* The one cell array of matrices; or one set of trajectories; or every matrix that has a row or
 * a column for each label. */
static void choose_unnamed(const char *path, const workspace *all, choice *views)
{
    const char *cell = NULL;
    bool is_unclear;
    const array *classes = find_classes(all, NULL, &is_unclear);
    for (array *a = all->array; a < all->array + all->count; a++) {
        const char *name = a->numbers.name;
        if (!is_matrix(a) || !strchr(name, '{') || is_indicator_matrix(a))
            continue;
        if (cell && !is_part_of(a, cell, strcspn(cell, "{")))
            ask_for_name(path, all, "has several cell arrays of matrices");
        cell = name;
    }
    if (cell) {
        choose_named(path, all, cell, strcspn(cell, "{"), views);
        return;
    }
    if (is_unclear)
        ask_for_name(path, all, "has labels for several sets of samples");
    for (array *a = all->array; a < all->array + all->count; a++)
        if (is_trajectories(a)) { /* the others are the same points in other units */
            choose(views, all, a);
            return;
        }
    bool has_features = false;
    for (array *a = all->array; a < all->array + all->count; a++)
        has_features = has_features || (is_matrix(a) && !is_symmetric(a));
    const bool is_guided = classes && is_named_like_classes(classes);
    for (array *a = all->array; a < all->array + all->count; a++)
        if (is_matrix(a) && !is_indicator_matrix(a) && !(has_features && is_symmetric(a)) &&
            (!is_guided || has_side(a, length_of(classes))))
            choose(views, all, a);
    if (views->count == 0)
        ask_for_name(path, all,
                     is_guided ? "has no matrix with a row or a column for each label"
                               : "has no matrix of real numbers");
}

/* Moves the numbers out of `a`. `samples` is 0 if unknown. */
static matrix take_view(const char *path, array *a, const reading *how, int64_t samples)
{
    const bool is_tracked = is_trajectories(a);
    matrix view = a->numbers;
    view.name = format_text("%s:%s", path, a->numbers.name);
    a->numbers = (matrix){.name = a->numbers.name};
    if (is_tracked) {
        flatten_trajectories(&view);
        return view;
    }
    if (a->depth) {
        const bool samples_first = how->transpose ? how->transpose == ANSWER_NO
                                                  : samples == a->height && samples != a->depth;
        if (samples_first) {
            view.columns *= a->breadth;
            view.rows = a->height;
        }
        note(view.name, "has 3 dimensions, of which the %s two are joined",
             samples_first ? "last" : "first");
    }
    view.may_be_transposed = how->transpose == ANSWER_AUTO;
    if (how->transpose == ANSWER_YES)
        matrix_transpose(&view);
    return view;
}

static void workspace_free(workspace *all)
{
    for (array *a = all->array; a < all->array + all->count; a++) {
        matrix_free(&a->numbers);
        texts_free(&a->words);
    }
    free(all->array);
}

static void read_views(file source, const reading *how, harvest *found)
{
    workspace all = mat_unpack(source);
    if (all.count == 0)
        fail("%s holds no variables", source.path);
    choice views = {.index = resize(NULL, (size_t)all.count, sizeof *views.index)};
    for (const char *name = source.variables; name;) {
        const size_t length = strcspn(name, ",");
        choose_named(source.path, &all, name, length, &views);
        name = name[length] ? name + length + 1 : NULL;
    }
    if (!source.variables)
        choose_unnamed(source.path, &all, &views);
    bool is_unclear;
    array *classes = find_classes(&all, &all.array[views.index[0]], &is_unclear);
    for (int64_t t = 0; t < views.count; t++) {
        matrix view = take_view(source.path, &all.array[views.index[t]], how,
                                classes ? length_of(classes) : 0);
        if (classes && (view.may_be_transposed || view.rows == length_of(classes))) {
            view.known.classes = classes_of(classes);
            classes->is_used = true;
        }
        harvest_add(found, view);
    }
    if (classes && classes->is_used)
        note(source.path, "%s holds known classes, and is no view", classes->numbers.name);
    char *unused = list_unused(&all);
    if (*unused)
        note(source.path, "left out %s", unused);
    free(unused);
    free(views.index);
    workspace_free(&all);
}

static annotation read_classes(file source, int64_t samples)
{
    workspace all = mat_unpack(source);
    bool is_unclear;
    const array *classes = source.variables ? NULL : find_classes(&all, NULL, &is_unclear);
    for (array *a = all.array; a < all.array + all.count; a++)
        if (!classes && source.variables &&
            is_part_of(a, source.variables, strlen(source.variables)))
            classes = a;
    if (!classes)
        ask_for_name(source.path, &all,
                     format_text("has no such vector of classes as --%s needs", classes_flag));
    note(source.path, "%s holds the classes", classes->numbers.name);
    const annotation known = {.classes = classes_of(classes)};
    workspace_free(&all);
    return known;
}

const format mat_format = {recognises, read_views, read_classes};
