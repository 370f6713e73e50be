#include "mat.h"

#include <string.h>

static bool recognises(const file *source)
{
    const bool has_order_mark =
        source->size >= 128 && strlen(source->bytes) < source->size &&
        (!memcmp(source->bytes + 125, "\1IM", 3) || !memcmp(source->bytes + 124, "\1\0MI", 4));
    return has_order_mark || strncmp(source->bytes, "MATLAB 5.0 MAT", 14) == 0 ||
           strncmp(source->bytes, "MATLAB 7.3 MAT", 14) == 0;
}

static void read_views(file source, const reading *how, harvest *found)
{
    workspace_take_views(mat_unpack(source), how, found);
}

static annotation read_classes(file source, int64_t samples)
{
    return workspace_take_classes(mat_unpack(source), samples);
}

const format mat_format = {recognises, read_views, read_classes};
