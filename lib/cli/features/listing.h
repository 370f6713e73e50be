/* From the operands of `features` to the recordings, in the order of the rows. */
#ifndef CLI_FEATURES_LISTING_H
#define CLI_FEATURES_LISTING_H

#include "../texts.h"

/* Adds a file, or the files in and below a folder that have one of `extensions` (a list that ends
 * with NULL), in natural order. */
void listing_add(texts *paths, const char *path, const char *const *extensions);

/* The same for each line of a file; "-" is standard input. */
void listing_add_lines(texts *paths, const char *list_path, const char *const *extensions);

/* The paths without the folders that all of them share. */
texts listing_names(const texts *paths);

#endif
