/* A view of sound recordings. */
#include <stdlib.h>

#include "../fail.h"
#include "../flags.h"
#include "../formats.h"
#include "sound.h"
#include "view.h"

static int64_t first_rate;

static void extract(recording *item, const rogsure_signal_config *config, const reading *how)
{
    const sound heard = sound_read(item->path);
    if (first_rate == 0) {
        first_rate = heard.rate;
        item->settings = resize(NULL, ROGSURE_SIGNAL_SETTINGS_SIZE, 1);
        features_check(item, rogsure_audio_settings(first_rate, config, item->settings,
                                                    ROGSURE_SIGNAL_SETTINGS_SIZE));
    }
    rogsure_audio *extractor;
    features_check(item, rogsure_audio_create(first_rate, config, &extractor));
    item->length = heard.length;
    int64_t rate;
    features_check(item, rogsure_audio_shape(extractor, &rate, NULL, &item->feature_count));
    item->features = resize(NULL, (size_t)item->feature_count, sizeof *item->features);
    features_check(item, rogsure_audio_features(extractor, heard.samples, heard.length,
                                                heard.channels, heard.rate, item->features,
                                                item->feature_count, &item->event));
    note(item->path, "%d channel(s) at %d Hz, analysed at rate=%" PRId64, heard.channels,
         heard.rate, rate);
    rogsure_audio_free(extractor);
    free(heard.samples);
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
    .details = "A SOUND is a WAV, FLAC, MP3 or Ogg file, or a folder of them in natural order.\n"
               "Their paths go to standard output, in the order of the rows.\n",
    .examples = "  rogsure features audio microphone/ -o audio.npy\n",
    .groups = {&features_flags, &json_flags},
    .run = run,
};
