#include "workspace.h"

#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "flags.h"

enum { LISTED_ARRAYS = 12 };

void workspace_add(workspace *all, array a)
{
    all->array = grow(all->array, all->count, sizeof a);
    all->array[all->count++] = a;
}

static void workspace_free(workspace *all)
{
    for (array *a = all->array; a < all->array + all->count; a++)
        array_free(a);
    free(all->array);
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

static _Noreturn void ask_for_name(const workspace *all, const char *problem)
{
    for (array *a = all->array; a < all->array + all->count; a++)
        a->is_used = false;
    fail("%s %s; choose with %s:NAME from: %s", all->path, problem, all->path, list_unused(all));
}

static void require_usable(const workspace *all, const array *a)
{
    if (a->fault)
        fail("%s:%s: %s", all->path, a->numbers.name, a->fault);
}

/* What is sought may be one of the arrays that cannot be used, so those are explained. */
static _Noreturn void refuse_lack(const workspace *all, const char *sought)
{
    int64_t faults = 0;
    for (const array *a = all->array; a < all->array + all->count; a++)
        if (a->fault && faults++ < LISTED_ARRAYS)
            note(all->path, "%s: %s", a->numbers.name, a->fault);
    if (faults == all->count)
        fail("%s holds no variable that can be read", all->path);
    ask_for_name(all, format_text("has no %s", sought));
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
static void choose_named(const workspace *all, const char *name, size_t length, choice *views)
{
    const int64_t before = views->count;
    for (array *a = all->array; a < all->array + all->count; a++) {
        if (!is_part_of(a, name, length))
            continue;
        const bool is_variable = !a->numbers.name[length];
        if (is_variable)
            require_usable(all, a);
        if (a->numbers.rows > 0 && (is_variable || (length_of(a) > 1 && !could_be_classes(a))))
            choose(views, all, a);
    }
    if (views->count == before)
        refuse_lack(all, format_text("array of real numbers named '%.*s'", (int)length, name));
}

static bool has_side(const array *a, int64_t size)
{
    if (is_trajectories(a))
        return a->numbers.rows / 3 == size;
    return a->numbers.rows == size || a->numbers.columns == size || a->height == size;
}

/* Of the vectors as long as a side of `view`, the one named like classes, or else the only one that
 * could be. Sets `is_unclear` if the named ones differ in length. */
static array *find_classes(const workspace *all, const array *view, bool *is_unclear)
{
    array *named = NULL, *other = NULL;
    int64_t others = 0;
    *is_unclear = false;
    for (array *a = all->array; a < all->array + all->count; a++) {
        if (a->is_used || !has_side(view, length_of(a)) || !could_be_classes(a))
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

/* The number of samples, if vectors that are named like classes and suit a matrix tell it; or 0. */
static int64_t count_labels(const workspace *all)
{
    int64_t labels = 0;
    for (const array *a = all->array; a < all->array + all->count; a++) {
        bool is_unclear = false;
        const array *classes = is_matrix(a) ? find_classes(all, a, &is_unclear) : NULL;
        const int64_t count =
            classes && is_named_like_classes(classes) ? length_of(classes) : labels;
        if (is_unclear || (labels > 0 && count != labels))
            ask_for_name(all, "has labels for several sets of samples");
        labels = count;
    }
    return labels;
}

/* The one cell array of matrices; or one set of trajectories; or every matrix that has a row or
 * a column for each label. */
static void choose_unnamed(const workspace *all, choice *views)
{
    const char *cell = NULL;
    for (array *a = all->array; a < all->array + all->count; a++) {
        const char *name = a->numbers.name;
        if (!is_matrix(a) || !strchr(name, '{') || is_indicator_matrix(a))
            continue;
        if (cell && !is_part_of(a, cell, strcspn(cell, "{")))
            ask_for_name(all, "has several cell arrays of matrices");
        cell = name;
    }
    if (cell) {
        choose_named(all, cell, strcspn(cell, "{"), views);
        return;
    }
    const int64_t labels = count_labels(all);
    for (array *a = all->array; a < all->array + all->count; a++)
        if (is_trajectories(a)) { /* the others are the same points in other units */
            choose(views, all, a);
            return;
        }
    bool has_features = false;
    for (array *a = all->array; a < all->array + all->count; a++)
        has_features = has_features || (is_matrix(a) && !is_symmetric(a));
    for (array *a = all->array; a < all->array + all->count; a++)
        if (is_matrix(a) && !is_indicator_matrix(a) && !(has_features && is_symmetric(a)) &&
            (labels == 0 || has_side(a, labels)))
            choose(views, all, a);
    if (views->count == 0)
        refuse_lack(all, "matrix of real numbers");
}

/* Moves the numbers out of `a`. `classes` may be NULL. */
static matrix take_view(const workspace *all, array *a, const reading *how, const array *classes)
{
    require_usable(all, a);
    const int64_t samples = classes ? length_of(classes) : 0;
    const bool is_tracked = is_trajectories(a);
    matrix view = a->numbers;
    view.name = format_text("%s:%s", all->path, a->numbers.name);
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
    const bool seems_turned = classes && is_named_like_classes(classes) && view.rows != samples;
    view.may_be_transposed =
        how->transpose == ANSWER_AUTO && (!all->has_samples_in_rows || seems_turned);
    if (how->transpose == ANSWER_YES)
        matrix_transpose(&view);
    return view;
}

void workspace_take_views(workspace all, const reading *how, harvest *found)
{
    if (all.count == 0)
        fail("%s holds no variables", all.path);
    choice views = {.index = resize(NULL, (size_t)all.count, sizeof *views.index)};
    for (const char *name = all.variables; name;) {
        const size_t length = strcspn(name, ",");
        choose_named(&all, name, length, &views);
        name = name[length] ? name + length + 1 : NULL;
    }
    if (!all.variables)
        choose_unnamed(&all, &views);
    bool is_unclear;
    array *classes = find_classes(&all, &all.array[views.index[0]], &is_unclear);
    for (int64_t t = 0; t < views.count; t++) {
        matrix view = take_view(&all, &all.array[views.index[t]], how, classes);
        if (classes && (view.may_be_transposed || view.rows == length_of(classes))) {
            view.known.classes = classes_of(classes);
            classes->is_used = true;
        }
        harvest_add(found, view);
    }
    if (classes && classes->is_used)
        note(all.path, "%s holds known classes, and is no view", classes->numbers.name);
    char *unused = list_unused(&all);
    if (*unused)
        note(all.path, "left out %s", unused);
    free(unused);
    free(views.index);
    workspace_free(&all);
}

static const array *find_named(const workspace *all)
{
    for (const array *a = all->array; a < all->array + all->count; a++)
        if (is_part_of(a, all->variables, strlen(all->variables)))
            return a;
    ask_for_name(all, format_text("has no variable '%s' for --%s", all->variables, classes_flag));
}

annotation workspace_take_classes(workspace all, int64_t samples)
{
    bool is_unclear;
    const array *classes = all.variables
                               ? find_named(&all)
                               : find_classes(&all, &(array){.numbers.rows = samples}, &is_unclear);
    if (!classes)
        refuse_lack(&all, format_text("one vector of %" PRId64 " classes, as --%s needs", samples,
                                      classes_flag));
    require_usable(&all, classes);
    note(all.path, "%s holds the classes", classes->numbers.name);
    const annotation known = {.classes = classes_of(classes)};
    workspace_free(&all);
    return known;
}
