/* Sound files, read by libsndfile and, if they are MP3, libmpg123. */
#ifndef CLI_FEATURES_SOUND_H
#define CLI_FEATURES_SOUND_H

#include <stdint.h>

typedef struct sound {
    float *samples; /* length x channels; the caller frees them */
    int64_t length;
    int channels, rate;
} sound;

/* Reads all of the file, or fails. Any thread may call it. */
sound sound_read(const char *path);

#endif
