/* The arrays of a .mat or .npz file: which are views, and which holds the classes. */
#ifndef CLI_WORKSPACE_H
#define CLI_WORKSPACE_H

#include "array.h"

typedef struct workspace {
    const char *path, *variables; /* as in its `file` */
    bool has_samples_in_rows;     /* by the format's custom, unless named classes say otherwise */
    array *array;
    int64_t count;
} workspace;

void workspace_add(workspace *all, array a);

/* These do the work of a `format`, and free the workspace. */
void workspace_take_views(workspace all, const reading *how, harvest *found);
annotation workspace_take_classes(workspace all, int64_t samples);

#endif
