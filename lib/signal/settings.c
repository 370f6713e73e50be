/* The text that says how features are made: what two rows must share to be comparable. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/options.h"
#include "core/plain_locale.h"
#include "signal/audio.h"

typedef struct writer {
    char *text;
    int64_t room, used; /* `used` goes on counting when the room is full */
} writer;

RGS_PRINTF(2) static void append(writer *out, const char *format, ...)
{
    const int64_t start = out->used < out->room ? out->used : 0;
    const int64_t left = out->used < out->room ? out->room - start : 0;
    va_list values;
    va_start(values, format);
    out->used += vsnprintf(out->text + start, (size_t)left, format, values);
    va_end(values);
}

/* `chosen` has what each option's "auto" came to. */
static void append_group(writer *out, const rogsure_signal_config *config, const char *group,
                         const double chosen[RGS_OPTION_COUNT])
{
    append(out, "features=%s\n", group);
    const bool detects = rgs_option_is(config, RGS_OPT_DETECT, RGS_DETECT_ON);
    for (rgs_option option = 0; option < RGS_OPTION_COUNT; option++) {
        const bool matters =
            option == RGS_OPT_DETECT || (option == RGS_OPT_EDGE && detects) ||
            strcmp(rogsure_signal_option_describe(option, ROGSURE_OPTION_GROUP), group) == 0;
        if (!matters)
            continue;
        const double value = rgs_option_or(config, option, chosen[option]);
        if (strcmp(rogsure_signal_option_describe(option, ROGSURE_OPTION_TYPE), "choice") == 0)
            append(out, "%s=%s\n", rgs_option_name(option), rgs_option_word(option, (int)value));
        else
            append(out, "%s=%.15g\n", rgs_option_name(option), value + 0.0); /* -0 becomes 0 */
    }
}

static rogsure_status check_room(const writer *out)
{
    if (out->used >= out->room)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT,
                        "settings has room for %" PRId64 " bytes, but %" PRId64 " are needed",
                        out->room, out->used + 1);
    return ROGSURE_OK;
}

rogsure_status rogsure_audio_settings(int64_t sample_rate, const rogsure_signal_config *config,
                                      char *settings, int64_t settings_size)
{
    RGS_REQUIRE(settings);
    rogsure_audio *audio;
    RGS_TRY(rogsure_audio_create(sample_rate, config, &audio));
    const double chosen[RGS_OPTION_COUNT] = {
        [RGS_OPT_RATE] = (double)audio->rate,
        [RGS_OPT_FILTERS] = (double)audio->mfcc.bank.filters,
        [RGS_OPT_HIGH_FREQUENCY] = audio->mfcc.bank.high_frequency,
        [RGS_OPT_COEFFICIENTS] = (double)audio->mfcc.coefficients,
        [RGS_OPT_LIFTER] = audio->mfcc.lifter,
    };
    rogsure_audio_free(audio);
    RGS_PLAIN_LOCALE();
    writer out = {settings, settings_size, 0};
    append_group(&out, config, "audio", chosen);
    return check_room(&out);
}

rogsure_status rogsure_series_settings(const char *const *axis_names, int64_t axes,
                                       const rogsure_signal_config *config, char *settings,
                                       int64_t settings_size)
{
    RGS_REQUIRE(settings);
    RGS_TRY(rgs_check_count("axes", axes, ROGSURE_SIGNAL_MAX_CHANNELS));
    RGS_PLAIN_LOCALE();
    writer out = {settings, settings_size, 0};
    append_group(&out, config, "series", (const double[RGS_OPTION_COUNT]){0});
    for (int64_t axis = 0; axis_names && axis < axes; axis++) {
        RGS_REQUIRE(axis_names[axis]);
        append(&out, "%s", axis == 0 ? "axes=" : "");
        for (const unsigned char *c = (const unsigned char *)axis_names[axis]; *c; c++)
            append(&out, "%c", iscntrl(*c) ? ' ' : tolower(*c));
        append(&out, "%c", axis < axes - 1 ? ',' : '\n');
    }
    return check_room(&out);
}
