/* Views are named after their files, and new files rarely have the very names of the fit's. */
#ifndef CLI_VIEW_NAMES_H
#define CLI_VIEW_NAMES_H

#include "formats.h"

/* Each view's variable or file stem, after as many of its folders as tell the views apart. The
 * names are empty where nothing does. */
texts view_names(const matrix *view, int64_t views);

/* For each given name, the place of the known one that it is most like, or -1: new_audio is like
 * audio. No place comes twice. The caller frees the result. */
int64_t *view_places(const texts *given, const texts *known);

#endif
