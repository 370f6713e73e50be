#include "signal/resample.h"

#include <string.h>

#include "core/numbers.h"
#include "linalg/vector.h"
#include "signal/kernels.h"

enum {
    BLOCK = 8192,     /* output samples between polls */
    FILTER_SPAN = 64, /* in output samples */
    RESOLUTION = 128, /* rows of the table for each output sample; blending them errs by 1e-4 */
};

/* Of the new Nyquist frequency: the stop band of the filter then starts there. */
static const double CUTOFF = 0.92;

/* A sinc with zeros at the integers, under a Blackman window that ends at +-reach. */
static double low_pass(double x, double reach)
{
    const double c = cos(M_PI * x / reach);
    return (x == 0 ? 1 : sin(M_PI * x) / (M_PI * x)) * (0.34 + 0.5 * c + 0.16 * c * c);
}

/* Samples first..first+count-1 of the mean channel. The recording's ends are held beyond it, as
 * zeros would turn an offset into a click. */
static void mix(const rgs_recording *recording, double unit, int64_t first, int64_t count,
                float *restrict mono)
{
    const int64_t channels = recording->channels;
    const int64_t begin = RGS_MAX(-first, 0), end = RGS_MIN(count, recording->length - first);
    const float *samples = (const float *)recording->samples + (first + begin) * channels;
    const double gain = 1 / (unit * (double)channels);
    for (int64_t i = begin; i < end; i++)
        mono[i] = (float)(gain * samples[(i - begin) * channels]);
    for (int64_t channel = 1; channel < channels; channel++)
        for (int64_t i = begin; i < end; i++)
            mono[i] += (float)(gain * samples[(i - begin) * channels + channel]);
    for (int64_t i = 0; i < begin; i++)
        mono[i] = mono[begin];
    for (int64_t i = end; i < count; i++)
        mono[i] = mono[end - 1];
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* Rates in a simple ratio get a row for each phase, and need no blending. */
static rogsure_status design(int64_t from, int64_t to, rgs_arena *memory, rgs_polyphase *filter)
{
    const int64_t divisor = common_divisor(from, to), phases = to / divisor;
    const int64_t width = rgs_round_up(rgs_ceil_div(FILTER_SPAN * from, to), RGS_TAP_LANES);
    const int64_t rows = RGS_MIN(phases, rgs_ceil_div(RESOLUTION * to, from));
    float *taps = RGS_ALLOC_RAW(memory, float, (rows + 2) * width);
    RGS_TRY(memory->status);
    *filter = (rgs_polyphase){phases, from / divisor, rows, width, taps, taps + (rows + 1) * width};
    const double step = CUTOFF * (double)to / (double)from, half = 0.5 * (double)width;
    for (int64_t row = 0; row <= rows; row++) {
        const double centre = half - 1 + (double)row / (double)rows;
        for (int64_t j = 0; j < width; j++)
            *taps++ = (float)(step * low_pass(step * ((double)j - centre), step * half));
    }
    return ROGSURE_OK;
}

static rogsure_status decimate(const rgs_recording *recording, int64_t from, int64_t to,
                               rgs_cancel cancel, const rgs_sound *sound)
{
    RGS_SCRATCH(scratch);
    rgs_polyphase filter;
    RGS_TRY(design(from, to, &scratch, &filter));
    const int64_t block = RGS_MIN(rgs_round_up(BLOCK, filter.phases), sound->length);
    const int64_t taken = block * from / to + filter.width;
    float *mono = RGS_ALLOC_RAW(&scratch, float, taken);
    RGS_TRY(scratch.status);
    const rgs_isa isa = rgs_isa_supported();
    for (int64_t done = 0; done < sound->length; done += block) {
        RGS_TRY(rgs_cancel_poll(cancel));
        mix(recording, sound->unit, done * from / to - filter.width / 2 + 1, taken, mono);
        RGS_DISPATCH(isa, rgs_polyphase_apply)
        (&filter, mono, sound->samples + done, RGS_MIN(block, sound->length - done));
    }
    return ROGSURE_OK;
}

rogsure_status rgs_sound_create(const rgs_recording *recording, int64_t from, int64_t to,
                                rgs_cancel cancel, rgs_arena *memory, rgs_sound *sound)
{
    sound->length = rgs_resampled_length(recording->length, from, to);
    sound->samples = RGS_ALLOC_RAW(memory, float, sound->length);
    RGS_TRY(memory->status);
    int exponent; /* a power of two divides without rounding */
    (void)frexp(recording->peak, &exponent);
    sound->unit = ldexp(1, exponent);
    if (from == to) {
        mix(recording, sound->unit, 0, sound->length, sound->samples);
        return ROGSURE_OK;
    }
    return decimate(recording, from, to, cancel, sound);
}

static int64_t mirror(int64_t row, int64_t rows)
{
    while (row < 0 || row >= rows)
        row = row < 0 ? -1 - row : 2 * rows - 1 - row;
    return row;
}

rogsure_status rgs_stretch(const double *values, int64_t rows, int64_t columns, double lobes,
                           rgs_cancel cancel, double *stretched, int64_t new_rows)
{
    const double ratio = (double)rows / (double)new_rows, spacing = fmax(ratio, 1);
    for (int64_t i = 0; i < new_rows; i++) {
        RGS_TRY(rgs_cancel_poll(cancel));
        double *row = memset(stretched + i * columns, 0, (size_t)columns * sizeof *row);
        const double centre = ((double)i + 0.5) * ratio - 0.5, reach = lobes * spacing;
        double total = 0;
        for (int64_t j = (int64_t)ceil(centre - reach); (double)j < centre + reach; j++) {
            const double weight = low_pass(((double)j - centre) / spacing, lobes);
            rgs_daxpy(weight, values + mirror(j, rows) * columns, row, columns);
            total += weight;
        }
        rgs_dscale(1 / total, row, columns);
    }
    return ROGSURE_OK;
}
