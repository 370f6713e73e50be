#undef free /* the build sends the readers' calls to forget_and_free */

#include "unwind.h"

#include <search.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "cli/fail.h"
#include "targets.h"

static jmp_buf way_out;
static char message[1024];
static _Thread_local void *live_blocks; /* a search tree */

static int compare_addresses(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void *remember(void *block)
{
    PROMISE(block && tsearch(block, &live_blocks, compare_addresses));
    return block;
}

void forget_and_free(void *block); /* elsewhere <stdlib.h> declares it */

void forget_and_free(void *block)
{
    (void)tdelete(block, &live_blocks, compare_addresses);
    free(block);
}

const char *attempt(void (*read)(file source), const uint8_t *bytes, size_t size)
{
    static texts notes;
    notes_divert(&notes);
    message[0] = '\0';
    if (setjmp(way_out) == 0) {
        const file source = {.path = "input", .bytes = resize(NULL, size + 1, 1), .size = size};
        memcpy(source.bytes, bytes, size);
        source.bytes[size] = '\0';
        read(source);
    }
    tdestroy(live_blocks, free);
    live_blocks = NULL;
    notes = (texts){0};
    return message;
}

void fail(const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    (void)vsnprintf(message, sizeof message, pattern, values);
    va_end(values);
    longjmp(way_out, 1);
}

void fail_usage(const char *pattern, ...) __attribute__((alias("fail")));

void check(rogsure_status status)
{
    if (status != ROGSURE_OK)
        fail("%s", rogsure_last_error());
}

/* The inputs are small, so a request that cannot be met is a finding. */
void require_room(const char *what, double bytes)
{
    PROMISE(bytes < 1e9);
}

void *resize(void *array, size_t count, size_t size)
{
    size_t bytes;
    PROMISE(!__builtin_mul_overflow(count, size, &bytes));
    (void)tdelete(array, &live_blocks, compare_addresses);
    return remember(realloc(array, bytes));
}

char *format_text(const char *pattern, ...)
{
    char *text;
    va_list values;
    va_start(values, pattern);
    PROMISE(vasprintf(&text, pattern, values) >= 0);
    va_end(values);
    return remember(text);
}

void inspect_texts(const texts *list)
{
    const texts distinct = texts_distinct(list);
    for (int64_t i = 0; i < list->count; i++)
        PROMISE(texts_find(&distinct, list->item[i]) >= 0);
}

void inspect_views(const harvest *found)
{
    PROMISE(found->views == 1);
    const matrix *view = found->view;
    PROMISE(view->rows >= 1 && view->columns >= 1);
    for (int64_t i = 0; i < view->rows * view->columns; i++)
        (void)matrix_entry(view, i);
    PROMISE(view->known.ids.count == 0 || view->known.ids.count == view->rows);
    PROMISE(view->known.classes.count == 0 || view->known.classes.count == view->rows);
    inspect_texts(&view->known.ids);
    inspect_texts(&view->known.classes);
    for (int64_t g = 0; g < view->gaps; g++)
        PROMISE(view->gap[g] >= 0 && view->gap[g] < view->rows + view->gaps);
    matrix_free(found->view);
}
