/* The parts of the page, and the markup that they share. */
#ifndef CLI_PAGE_FIGURES_H
#define CLI_PAGE_FIGURES_H

#include <stdio.h>
#include <string.h>

#include "../fail.h"
#include "page.h"

typedef struct page {
    FILE *out;
    const input *in;
    const rogsure_model *model;
    const result *found;
    const rogsure_sparse *graph; /* NULL for a method that has none */
    int64_t *order;              /* the samples by cluster, the unlabelled last */
} page;

void draw_sizes(const page *p);
void draw_spectrum(const page *p);
void draw_matrices(const page *p);
void draw_components(const page *p);
void draw_edge_map(const page *p);
void draw_confusion(const page *p);

/* Writes markup as it is. Text from a file, or about one, goes through put_text. */
void put(const page *p, const char *pattern, ...) __attribute__((format(printf, 2, 3)));

/* Escapes `text`, and ends it with an ellipsis after `limit` characters. */
void put_text(const page *p, const char *text, int limit);
enum { WHOLE_TEXT = INT32_MAX };

/* A page is passed on to others, who should not learn the user's folders. */
static inline const char *without_folders(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* A titled card, and the sentences below its picture. */
void open_card(const page *p, const char *title);
void close_card(const page *p, const char *caption, ...) __attribute__((format(printf, 2, 3)));

/* `title` is what a screen reader says. */
void open_svg(const page *p, double width, double height, const char *title);

/* `anchor` is "start", "middle" or "end". */
void put_number(const page *p, double x, double y, const char *anchor, double value);

/* 0xRRGGBB, for COLOUR; grey for -1. */
unsigned cluster_colour(int64_t cluster);
#define COLOUR "#%06x"

/* The smallest of 1, 2 or 5 times a power of ten that divides `range` into at most `parts`. */
double round_step(double range, double parts);

#endif
