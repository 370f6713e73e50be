/* Views are named after their files, and new files rarely have the very names of the fit's. */
#ifndef CLI_VIEW_NAMES_H
#define CLI_VIEW_NAMES_H

#include "texts.h"

/* The variable or stem of each FILE or FILE:NAME, after as many of its folders as tell them apart.
 * The names are empty where nothing does. */
texts view_names(const texts *sources);

/* For each given name, the place of the known one that it is most like, or -1: new_audio is like
 * audio. No place comes twice. The caller frees the result. */
int64_t *view_places(const texts *given, const texts *known);

#endif
