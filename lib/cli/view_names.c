#include "view_names.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "arguments.h"
#include "fail.h"

/* How much a word of one name says for another. A shorter word lies within others by chance. */
enum { PART_OF_WORD = 1, SAME_WORD = 2, SAME_NAME = INT32_MAX, SHORTEST_PART = 3 };

/* day1/all.mat:X becomes day1/all/X. A pipe's name says nothing. */
static char *route_to(const char *name)
{
    static const char *const packings[] = {".gz", ".bz2", ".xz", ".zst", ".zip", NULL};
    if (strncmp(name, "/dev/fd/", strlen("/dev/fd/")) == 0)
        return format_text("%s", "");
    const int length = path_length(name);
    char *path = format_text("%.*s", length, name);
    char *base = basename(path);
    for (bool is_packed = true; is_packed;) {
        char *dot = strrchr(base, '.');
        is_packed = dot && dot > base && is_one_of(dot, packings);
        if (dot && dot > base && isalpha((unsigned char)dot[1]))
            *dot = '\0';
    }
    char *route =
        format_text("%s%s%s", path, name[length] ? "/" : "", name[length] ? name + length + 1 : "");
    free(path);
    return route;
}

static const char *last_steps(const char *route, int steps)
{
    const char *start = route + strlen(route);
    while (start > route && (start[-1] != '/' || --steps > 0))
        start--;
    return start;
}

texts view_names(const texts *sources)
{
    const int64_t views = sources->count;
    texts names = {0};
    for (int steps = 1, is_whole = false; !is_whole; steps++) {
        is_whole = true;
        for (int64_t t = 0; t < views; t++) {
            char *route = route_to(sources->item[t]);
            texts_add_copy(&names, last_steps(route, steps));
            is_whole &= last_steps(route, steps) == route;
            free(route);
        }
        if (texts_count_distinct(&names) == views)
            return names;
        texts_free(&names);
    }
    while (names.count < views)
        texts_add_copy(&names, "");
    return names;
}

static bool is_letter(char c)
{
    return isalpha((unsigned char)c) || (unsigned char)c > SCHAR_MAX;
}

/* The runs of letters and, if asked for, of digits. */
static texts words_of(const char *name, bool with_numbers)
{
    texts words = {0};
    while (*name) {
        int length = with_numbers ? (int)strspn(name, "0123456789") : 0;
        while (is_letter(*name) && is_letter(name[length]))
            length++;
        if (length > 0)
            texts_add(&words, format_text("%.*s", length, name));
        name += length > 0 ? length : 1;
    }
    return words;
}

static int64_t word_likeness(const char *a, const char *b)
{
    if (strcasecmp(a, b) == 0)
        return SAME_WORD;
    const size_t shared = strlen(a) < strlen(b) ? strlen(a) : strlen(b);
    const bool share_an_end = strncasecmp(a, b, shared) == 0 ||
                              strcasecmp(a + strlen(a) - shared, b + strlen(b) - shared) == 0;
    return shared >= SHORTEST_PART && is_letter(*a) && share_an_end ? PART_OF_WORD : 0;
}

/* Numbers tell view1 from view2. Elsewhere they count days or batches. */
static bool needs_numbers(const texts *known, int64_t t)
{
    texts own = words_of(known->item[t], false);
    int64_t alike = 0, first;
    for (int64_t other = 0; other < known->count; other++) {
        texts words = words_of(known->item[other], false);
        alike += words.count == own.count && texts_count_absent(&words, &own, &first) == 0;
        texts_free(&words);
    }
    texts_free(&own);
    return alike > 1;
}

static int64_t likeness(const char *name, const char *known_name, const texts *known_words)
{
    if (*name && strcmp(name, known_name) == 0)
        return SAME_NAME;
    texts words = words_of(name, true);
    int64_t sum = 0;
    for (int64_t k = 0; k < known_words->count; k++) {
        int64_t best = 0;
        for (int64_t w = 0; w < words.count; w++) {
            const int64_t score = word_likeness(words.item[w], known_words->item[k]);
            best = score > best ? score : best;
        }
        sum += best;
    }
    texts_free(&words);
    return sum;
}

/* The place of the one highest of `count` scores, or -1. */
static int64_t clear_winner(const int64_t *scores, int64_t count, int64_t stride)
{
    int64_t winner = -1, best = 0;
    for (int64_t i = 0; i < count; i++)
        if (scores[i * stride] >= best) {
            winner = scores[i * stride] > best ? i : -1;
            best = scores[i * stride];
        }
    return winner;
}

int64_t *view_places(const texts *given, const texts *known)
{
    const int64_t width = known->count;
    int64_t *scores = resize(NULL, (size_t)(given->count * width) + 1, sizeof *scores);
    for (int64_t t = 0; t < width; t++) {
        texts words = words_of(known->item[t], needs_numbers(known, t));
        for (int64_t v = 0; v < given->count; v++)
            scores[v * width + t] = likeness(given->item[v], known->item[t], &words);
        texts_free(&words);
    }
    int64_t *places = resize(NULL, (size_t)given->count, sizeof *places);
    for (int64_t v = 0; v < given->count; v++) {
        const int64_t t = clear_winner(scores + v * width, width, 1);
        places[v] = t >= 0 && clear_winner(scores + t, given->count, width) == v ? t : -1;
    }
    free(scores);
    return places;
}
