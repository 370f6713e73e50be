/* Sound files, read by libsndfile. */
#include <pthread.h>
#include <sndfile.h>
#include <stdlib.h>

#include "../fail.h"
#include "../flags.h"
#include "../formats.h"
#include "truncation.h"
#include "view.h"

enum { LOG_SIZE = 16384 };

static int64_t first_rate;

/* libsndfile keeps the reason for a failed open in a global. */
static SNDFILE *open_sound(const char *path, SF_INFO *about)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    SNDFILE *sound = sf_open(path, SFM_READ, about);
    const char *reason = sound ? NULL : format_text("%s", sf_strerror(NULL));
    pthread_mutex_unlock(&lock);
    if (!sound)
        fail("cannot read %s as sound: %s", path, reason);
    return sound;
}

/* The caller frees the samples. */
static float *read_sound(const char *path, SF_INFO *about)
{
    SNDFILE *sound = open_sound(path, about);
    char log[LOG_SIZE];
    sf_command(sound, SFC_GET_LOG_INFO, log, sizeof log);
    if (truncation_is_logged(log))
        fail("%s is cut short: its header promises more sound than it holds", path);
    if (about->frames < 1)
        fail("%s holds no sound", path);
    if (about->frames > ROGSURE_SIGNAL_MAX_LENGTH)
        fail("%s is cut short, or has more than %d samples", path, ROGSURE_SIGNAL_MAX_LENGTH);
    const size_t count = (size_t)about->frames * (size_t)about->channels;
    require_room(path, (double)count * sizeof(float));
    float *samples = resize(NULL, count, sizeof *samples);
    const int64_t got = sf_readf_float(sound, samples, about->frames);
    if (got != about->frames)
        fail("%s is cut short or damaged: only %" PRId64 " of %" PRId64 " samples can be read",
             path, got, (int64_t)about->frames);
    sf_close(sound);
    return samples;
}

static void extract(recording *item, const rogsure_signal_config *config, const reading *how)
{
    SF_INFO about = {0};
    float *samples = read_sound(item->path, &about);
    if (first_rate == 0)
        first_rate = about.samplerate;
    rogsure_audio *extractor;
    features_check(item, rogsure_audio_create(first_rate, config, &extractor));
    item->length = about.frames;
    int64_t rate;
    features_check(item, rogsure_audio_shape(extractor, &rate, NULL, &item->feature_count));
    item->features = resize(NULL, (size_t)item->feature_count, sizeof *item->features);
    features_check(item, rogsure_audio_features(extractor, samples, about.frames, about.channels,
                                                about.samplerate, item->features,
                                                item->feature_count, &item->event));
    note(item->path, "%d channel(s) at %d Hz, analysed at rate=%" PRId64, about.channels,
         about.samplerate, rate);
    rogsure_audio_free(extractor);
    free(samples);
}

static void run(arguments *given)
{
    static const char *const extensions[] = {"wav",  "flac", "ogg", "opus", "mp3",  "aif",
                                             "aiff", "au",   "caf", "w64",  "rf64", NULL};
    features_run(&(sensor){extensions, extract}, given);
}

const command features_audio_command = {
    .name = "features audio",
    .operands = "SOUND...",
    .summary = "make a view of sound recordings",
    .details = "A SOUND is a WAV, FLAC, AIFF or Ogg file, or a folder of them in natural order.\n"
               "Their paths go to standard output, in the order of the rows.\n",
    .examples = "  rogsure features audio microphone/ -o audio.npy\n",
    .groups = {&features_flags, &json_flags},
    .run = run,
};
