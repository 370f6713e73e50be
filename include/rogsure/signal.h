/* librogsure-signal: one row of features from each raw recording. See docs/signal.md.
 *
 * A library of its own (pkg-config: rogsure-signal) that needs nothing of librogsure but these
 * types. The rules of base.h hold, with rogsure_signal_last_error() for the messages. A result
 * depends on its recording and the options alone, never on earlier calls. */
#ifndef ROGSURE_SIGNAL_H
#define ROGSURE_SIGNAL_H

#include <rogsure/config.h>

/* Input beyond these limits is refused with ROGSURE_ERROR_TOO_LARGE. */
#define ROGSURE_SIGNAL_MAX_LENGTH 2000000000 /* samples per channel or axis */
#define ROGSURE_SIGNAL_MAX_CHANNELS 1024     /* and axes */
#define ROGSURE_SIGNAL_MAX_RATE 10000000     /* Hz */

ROGSURE_BEGIN_DECLS

/* The message of this thread's latest failure in this library. Valid until the next one. */
ROGSURE_API const char *rogsure_signal_last_error(void);

/* Options work as in config.h. Their groups are "general", "audio" and "series". */
typedef struct rogsure_signal_config rogsure_signal_config;

ROGSURE_API rogsure_status rogsure_signal_config_create(rogsure_signal_config **config);
ROGSURE_API void rogsure_signal_config_free(rogsure_signal_config *config);
ROGSURE_API rogsure_status rogsure_signal_config_set(rogsure_signal_config *config,
                                                     const char *name, const char *value);
ROGSURE_API rogsure_status rogsure_signal_config_set_int(rogsure_signal_config *config,
                                                         const char *name, int64_t value);
ROGSURE_API rogsure_status rogsure_signal_config_set_double(rogsure_signal_config *config,
                                                            const char *name, double value);
ROGSURE_API rogsure_status rogsure_signal_config_on_cancel(rogsure_signal_config *config,
                                                           rogsure_cancel_callback callback,
                                                           void *user);
ROGSURE_API int64_t rogsure_signal_option_count(void);
ROGSURE_API const char *rogsure_signal_option_describe(int64_t index, rogsure_option_field field);

/* The part of a recording that its features describe. The caller allocates it, so its layout is
 * part of the ABI: four int64_t, and never more. */
typedef struct rogsure_signal_event {
    int64_t start, end; /* the samples start..end-1, per channel, at the recording's own rate */
    int64_t found;      /* 0 if nothing stood out, or detect=off: the whole recording was used */
    int64_t clipped;    /* values on a flat top: three or more in a row at a channel's extreme */
} rogsure_signal_event;

/* Audio. An extractor holds the FFT plan, the mel bank and the other tables for one analysis
 * rate: the option `rate`, by default the lower of 64,000 Hz and `sample_rate`. It keeps no
 * reference to the config. One thread at a time may use it. */
typedef struct rogsure_audio rogsure_audio;

ROGSURE_API rogsure_status rogsure_audio_create(int64_t sample_rate,
                                                const rogsure_signal_config *config,
                                                rogsure_audio **audio);
ROGSURE_API void rogsure_audio_free(rogsure_audio *audio);

/* The analysis rate in Hz, the MFCCs per frame (25) and the features per recording (2,900).
 * Any output may be NULL. */
ROGSURE_API rogsure_status rogsure_audio_shape(const rogsure_audio *audio, int64_t *rate,
                                               int64_t *coefficients, int64_t *features);

/* The calls below take `samples` as length x channels, interleaved, and average the channels.
 * Recordings may differ in `sample_rate` as long as their features stay comparable. So one below
 * the analysis rate is refused with ROGSURE_ERROR_DATA, and so is one that rate=auto would analyse
 * at another rate; the message names the `rate` to set. NaN and infinity are refused too.
 * Time and memory are linear in `length`. */

/* Finds the event and stretches its MFCCs to a fixed number of frames: `features` is frames x
 * coefficients. `event` may be NULL. A silent recording is refused with ROGSURE_ERROR_DATA. */
ROGSURE_API rogsure_status rogsure_audio_features(rogsure_audio *audio, const float *samples,
                                                  int64_t length, int64_t channels,
                                                  int64_t sample_rate, double *features,
                                                  int64_t features_length,
                                                  rogsure_signal_event *event);

/* The number of frames that rogsure_audio_mfcc gives: at least 1, as the last is zero-padded. */
ROGSURE_API rogsure_status rogsure_audio_frame_count(const rogsure_audio *audio, int64_t length,
                                                     int64_t sample_rate, int64_t *frames);

/* The MFCCs of every frame of the recording: `mfcc` is frames x coefficients. */
ROGSURE_API rogsure_status rogsure_audio_mfcc(rogsure_audio *audio, const float *samples,
                                              int64_t length, int64_t channels, int64_t sample_rate,
                                              double *mfcc, int64_t mfcc_length);

/* Magnetometer logs and other evenly sampled series. */

/* The option `points`: the features per axis (100). */
ROGSURE_API rogsure_status rogsure_series_points(const rogsure_signal_config *config,
                                                 int64_t *points);

/* Subtracts the ambient field, finds the event, resamples it and scales it to [-1, 1].
 * `samples` is length x axes and must be finite; `features` is axes x points. `ambient` has one
 * value per axis, or is NULL to estimate it from the quiet ends. `event` may be NULL.
 * Time and memory are linear in length x axes. */
ROGSURE_API rogsure_status rogsure_series_features(const double *samples, int64_t length,
                                                   int64_t axes, const double *ambient,
                                                   const rogsure_signal_config *config,
                                                   double *features, int64_t features_length,
                                                   rogsure_signal_event *event);

/* Settings say how features are made. Give them to rogsure_data_describe_view, and a model refuses
 * features that were made otherwise. They are lines of "key=value": the kind of features, and each
 * option that bears on them, with what "auto" came to. `settings` gets the text and its NUL. */

/* Room for any settings, apart from the names of axes: add each one's length and a byte. */
#define ROGSURE_SIGNAL_SETTINGS_SIZE 1024

/* Of an extractor that rogsure_audio_create makes from the same two arguments. */
ROGSURE_API rogsure_status rogsure_audio_settings(int64_t sample_rate,
                                                  const rogsure_signal_config *config,
                                                  char *settings, int64_t settings_size);

/* `axis_names` has a name for each axis, whose case does not count, or is NULL. */
ROGSURE_API rogsure_status rogsure_series_settings(const char *const *axis_names, int64_t axes,
                                                   const rogsure_signal_config *config,
                                                   char *settings, int64_t settings_size);

ROGSURE_END_DECLS

#endif
