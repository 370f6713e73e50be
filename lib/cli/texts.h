/* Lists of strings: the IDs of samples, and their classes. */
#ifndef CLI_TEXTS_H
#define CLI_TEXTS_H

#include <stdbool.h>
#include <stdint.h>
#include <strings.h>

/* Owns its items. All zero is the empty list. */
typedef struct texts {
    char **item;
    int64_t count;
} texts;

/* Takes over `text`. */
void texts_add(texts *list, char *text);
void texts_add_copy(texts *list, const char *text);
texts texts_copy(const texts *list);
void texts_free(texts *list);

/* Copies of the different items, in natural order (2 before 10). */
texts texts_distinct(const texts *list);
int64_t texts_count_distinct(const texts *list);

/* The place of `text` in a result of texts_distinct, or -1. */
int64_t texts_find(const texts *sorted, const char *text);

/* For each item of `list`, its first place among `others`, or -1. The caller frees the array. */
int64_t *texts_places(const texts *list, const texts *others);

/* Item i becomes the item source[i], or "" if that is -1. An empty list stays so. */
void texts_take(texts *list, const int64_t *source, int64_t count);

/* Whether most items of the shorter list are in the other. */
bool texts_overlap(const texts *a, const texts *b);

bool texts_equal(const texts *a, const texts *b);
bool texts_contain(const texts *list, const char *text);

/* How many items of `list` are not among `others`. `first` gets the place of the first, if any. */
int64_t texts_count_absent(const texts *list, const texts *others, int64_t *first);

/* Whether `word` is in a list that ends with NULL, whatever the case. */
static inline bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words;
}

#endif
