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
    const size_t size = strlen(text) + 1;
    texts_add(list, memcpy(resize(NULL, size, 1), text, size));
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

/* The slot of a hash table that holds the place of `text` in `list`, or the free one for it. */
static int64_t *find_slot(int64_t *slots, uint64_t mask, const texts *list, const char *text)
{
    uint64_t hash = 0xCBF29CE484222325; /* FNV-1a */
    for (const char *c = text; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001B3;
    for (hash ^= hash >> 32; slots[hash & mask] >= 0; hash++)
        if (strcmp(list->item[slots[hash & mask]], text) == 0)
            break;
    return &slots[hash & mask];
}

int64_t *texts_places(const texts *list, const texts *others)
{
    size_t size = 2;
    while (size < 2 * (size_t)others->count)
        size *= 2;
    int64_t *slots = memset(resize(NULL, size, sizeof *slots), -1, size * sizeof *slots);
    int64_t *places = resize(NULL, (size_t)list->count + 1, sizeof *places);
    for (int64_t i = 0; i < others->count; i++) {
        int64_t *slot = find_slot(slots, size - 1, others, others->item[i]);
        *slot = *slot < 0 ? i : *slot;
        if (list == others)
            places[i] = *slot;
    }
    for (int64_t i = 0; list != others && i < list->count; i++)
        places[i] = *find_slot(slots, size - 1, others, list->item[i]);
    free(slots);
    return places;
}

texts texts_distinct(const texts *list)
{
    texts distinct = {0};
    int64_t *first = texts_places(list, list);
    for (int64_t i = 0; i < list->count; i++)
        if (first[i] == i)
            texts_add_copy(&distinct, list->item[i]);
    free(first);
    if (distinct.count > 0)
        qsort(distinct.item, (size_t)distinct.count, sizeof *distinct.item, compare);
    return distinct;
}

int64_t texts_count_distinct(const texts *list)
{
    int64_t *first = texts_places(list, list), count = 0;
    for (int64_t i = 0; i < list->count; i++)
        count += first[i] == i;
    free(first);
    return count;
}

int64_t texts_find(const texts *sorted, const char *text)
{
    if (sorted->count == 0)
        return -1;
    char **found = bsearch(&text, sorted->item, (size_t)sorted->count, sizeof text, compare);
    return found ? found - sorted->item : -1;
}

void texts_take(texts *list, const int64_t *source, int64_t count)
{
    texts taken = {0};
    for (int64_t i = 0; list->count > 0 && i < count; i++)
        texts_add_copy(&taken, source[i] < 0 ? "" : list->item[source[i]]);
    texts_free(list);
    *list = taken;
}

bool texts_equal(const texts *a, const texts *b)
{
    for (int64_t i = 0; a->count == b->count && i < a->count; i++)
        if (strcmp(a->item[i], b->item[i]) != 0)
            return false;
    return a->count == b->count;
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
    int64_t *place = texts_places(list, others), absent = 0;
    for (int64_t i = 0; i < list->count; i++)
        if (place[i] < 0 && absent++ == 0)
            *first = i;
    free(place);
    return absent;
}

bool texts_overlap(const texts *a, const texts *b)
{
    int64_t first;
    const int64_t shared = a->count - texts_count_absent(a, b, &first);
    return 2 * shared > a->count || 2 * shared > b->count;
}
