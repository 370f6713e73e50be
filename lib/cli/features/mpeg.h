/* Where the sound of an MP3 file starts. The Python package compiles this too. */
#ifndef CLI_FEATURES_MPEG_H
#define CLI_FEATURES_MPEG_H

#include <stdint.h>

/* The offset of the first frame, after any tags and stray bytes; `size` if there is none. */
int64_t mpeg_first_frame(const unsigned char *bytes, int64_t size);

#endif
