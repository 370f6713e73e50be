#include "texts.h"

#include <stdlib.h>
#include <string.h>

#include "fail.h"

void texts_add(texts *list, char *text)
{
    list->item = grow(list->item, list->count, sizeof *list->item);
    list->item[list->count++] = text;
}

void texts_add_copy(texts *list, const char *text)
{
    texts_add(list, format_text("%s", text));
}

void texts_free(texts *list)
{
    for (int64_t i = 0; i < list->count; i++)
        free(list->item[i]);
    free(list->item);
    *list = (texts){0};
}

texts texts_copy(const texts *list)
{
    texts copy = {0};
    for (int64_t i = 0; i < list->count; i++)
        texts_add_copy(&copy, list->item[i]);
    return copy;
}

static int compare(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

texts texts_distinct(const texts *list)
{
    texts distinct = {0};
    if (list->count == 0)
        return distinct;
    char **sorted = resize(NULL, (size_t)list->count, sizeof *sorted);
    memcpy(sorted, list->item, (size_t)list->count * sizeof *sorted);
    qsort(sorted, (size_t)list->count, sizeof *sorted, compare);
    for (int64_t i = 0; i < list->count; i++)
        if (i == 0 || strcmp(sorted[i - 1], sorted[i]) != 0)
            texts_add_copy(&distinct, sorted[i]);
    free(sorted);
    return distinct;
}

int64_t texts_count_distinct(const texts *list)
{
    texts distinct = texts_distinct(list);
    const int64_t count = distinct.count;
    texts_free(&distinct);
    return count;
}

int64_t texts_find(const texts *sorted, const char *text)
{
    if (sorted->count == 0)
        return -1;
    char **found = bsearch(&text, sorted->item, (size_t)sorted->count, sizeof text, compare);
    return found ? found - sorted->item : -1;
}

bool texts_contain(const texts *list, const char *text)
{
    for (int64_t i = 0; i < list->count; i++)
        if (strcmp(list->item[i], text) == 0)
            return true;
    return false;
}

int64_t texts_count_absent(const texts *list, const texts *others, int64_t *first)
{
    texts sorted = texts_distinct(others);
    int64_t absent = 0;
    for (int64_t i = 0; i < list->count; i++)
        if (texts_find(&sorted, list->item[i]) < 0 && absent++ == 0)
            *first = i;
    texts_free(&sorted);
    return absent;
}
