#include "signal/mfcc.h"

#include <float.h>
#include <string.h>

#include "core/numbers.h"
#include "core/options.h"
#include "linalg/vector.h"

enum { USUAL_COEFFICIENTS = 25, MAX_WINDOW = 1 << 22, FRAMES_PER_POLL = 64 };

static rogsure_status choose_frames(const rogsure_signal_config *config, int64_t rate,
                                    rgs_mfcc *mfcc)
{
    mfcc->window = llround(rgs_option_number(config, RGS_OPT_WINDOW) * (double)rate);
    mfcc->step = llround(rgs_option_number(config, RGS_OPT_STEP) * (double)rate);
    if (mfcc->window < 3 || mfcc->window > MAX_WINDOW || mfcc->step < 1)
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "at %" PRId64 " Hz the options window and step come to %" PRId64
                        " and %" PRId64 " samples; they need 3 to %d, and at least 1",
                        rate, mfcc->window, mfcc->step, MAX_WINDOW);
    for (mfcc->fft_size = 4; mfcc->fft_size < mfcc->window;)
        mfcc->fft_size *= 2;
    return ROGSURE_OK;
}

static void fill_tables(const rogsure_signal_config *config, const rgs_mfcc *mfcc)
{
    const double swing = rgs_option_is(config, RGS_OPT_TAPER, RGS_TAPER_HAMMING) ? 0.46
                         : rgs_option_is(config, RGS_OPT_TAPER, RGS_TAPER_HANN)  ? 0.5
                                                                                 : 0;
    for (int64_t i = 0; i < mfcc->window; i++)
        mfcc->taper[i] =
            (float)(1 - swing - swing * cos(2 * M_PI * (double)i / (double)(mfcc->window - 1)));

    const double lifter = mfcc->lifter, filters = (double)mfcc->bank.filters;
    for (int64_t c = 0; c < mfcc->coefficients; c++) {
        const double lift = lifter > 0 ? 1 + 0.5 * lifter * sin(M_PI * (double)c / lifter) : 1;
        const double weight = lift * sqrt((c == 0 ? 1 : 2) / filters);
        for (int64_t f = 0; f < mfcc->bank.filters; f++)
            mfcc->cosines[f * mfcc->coefficients + c] =
                weight * cos(M_PI * (double)c * ((double)f + 0.5) / filters);
    }
}

rogsure_status rgs_mfcc_create(const rogsure_signal_config *config, int64_t rate, rgs_arena *memory,
                               rgs_mfcc *mfcc)
{
    RGS_TRY(choose_frames(config, rate, mfcc));
    RGS_TRY(rgs_mel_bank_create(config, rate, mfcc->fft_size, memory, &mfcc->bank));
    const int64_t filters = mfcc->bank.filters;
    mfcc->coefficients = (int64_t)rgs_option_or(config, RGS_OPT_COEFFICIENTS,
                                                fmin(USUAL_COEFFICIENTS, (double)filters));
    if (mfcc->coefficients > filters)
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "option 'coefficients' is %" PRId64 ", but there are only %" PRId64
                        " filters",
                        mfcc->coefficients, filters);
    /* Cepstra fall off with their index; by default the weights rise to the last to offset that. */
    mfcc->lifter = rgs_option_or(config, RGS_OPT_LIFTER, 2 * (double)mfcc->coefficients);
    mfcc->preemphasis = (float)rgs_option_number(config, RGS_OPT_PREEMPHASIS);
    mfcc->floor = pow(10, -0.1 * rgs_option_number(config, RGS_OPT_DYNAMIC_RANGE));
    mfcc->log_energy = rgs_option_is(config, RGS_OPT_LEVEL, RGS_LEVEL_ENERGY);

    size_t plan_size = 0;
    (void)kiss_fftr_alloc((int)mfcc->fft_size, 0, NULL, &plan_size);
    char *plan = RGS_ALLOC(memory, char, (int64_t)plan_size);
    mfcc->taper = RGS_ALLOC(memory, float, mfcc->window);
    mfcc->cosines = RGS_ALLOC(memory, double, (filters * mfcc->coefficients));
    mfcc->frame = RGS_ALLOC(memory, float, mfcc->fft_size);
    mfcc->power = RGS_ALLOC(memory, float, mfcc->fft_size / 2 + 1);
    mfcc->spectrum = RGS_ALLOC(memory, kiss_fft_cpx, mfcc->fft_size / 2 + 1);
    RGS_TRY(memory->status);
    mfcc->fft = kiss_fftr_alloc((int)mfcc->fft_size, 0, plan, &plan_size);
    fill_tables(config, mfcc);
    return ROGSURE_OK;
}

int64_t rgs_mfcc_frame_count(const rgs_mfcc *mfcc, int64_t length)
{
    return 1 + rgs_ceil_div(RGS_MAX(length - mfcc->window, 0), mfcc->step);
}

/* Leaves the frame's |FFT|^2 in mfcc->power, and returns its sum. */
static double power_spectrum(rgs_mfcc *mfcc, const rgs_sound *sound, int64_t start)
{
    const int64_t count = RGS_MAX(RGS_MIN(mfcc->window, sound->length - start), 0);
    const float *samples = sound->samples, *taper = mfcc->taper, preemphasis = mfcc->preemphasis;
    float *restrict frame = mfcc->frame;
    if (start == 0)
        frame[0] = taper[0] * samples[0];
    for (int64_t i = start == 0; i < count; i++)
        frame[i] = taper[i] * (samples[start + i] - preemphasis * samples[start + i - 1]);
    memset(frame + count, 0, (size_t)(mfcc->window - count) * sizeof *frame);
    kiss_fftr(mfcc->fft, frame, mfcc->spectrum);

    const kiss_fft_cpx *spectrum = mfcc->spectrum;
    float *power = mfcc->power, total = 0;
    const int64_t bins = mfcc->fft_size / 2 + 1;
#pragma omp simd reduction(+ : total)
    for (int64_t k = 0; k < bins; k++) {
        power[k] = spectrum[k].r * spectrum[k].r + spectrum[k].i * spectrum[k].i;
        total += power[k];
    }
    return total;
}

/* In the recording's own units. Nothing at all counts as DBL_EPSILON, to stay finite. */
static double log_power(double power, double floor, double log_unit)
{
    const double raised = RGS_MAX(power, floor);
    return raised > 0 ? log(raised) + log_unit : log(DBL_EPSILON);
}

rogsure_status rgs_mfcc_compute(rgs_mfcc *mfcc, const rgs_sound *sound, int64_t first,
                                int64_t count, rgs_cancel cancel, double *cepstra)
{
    const int64_t filters = mfcc->bank.filters, coefficients = mfcc->coefficients;
    RGS_SCRATCH(scratch);
    double *outputs = RGS_ALLOC_RAW(&scratch, double, (count * filters));
    double *energies = RGS_ALLOC_RAW(&scratch, double, count);
    RGS_TRY(scratch.status);
    double largest = 0;
    for (int64_t i = 0; i < count; i++) {
        if (i % FRAMES_PER_POLL == 0)
            RGS_TRY(rgs_cancel_poll(cancel));
        energies[i] = power_spectrum(mfcc, sound, (first + i) * mfcc->step);
        rgs_mel_bank_apply(&mfcc->bank, mfcc->power, outputs + i * filters);
        for (int64_t f = 0; f < filters; f++)
            largest = RGS_MAX(largest, outputs[i * filters + f]);
    }
    const double floor = mfcc->floor * largest;
    const double log_unit = log(sound->unit * sound->unit / (double)mfcc->fft_size);
    for (int64_t i = 0; i < count; i++) {
        double *row = memset(cepstra + i * coefficients, 0, (size_t)coefficients * sizeof *row);
        for (int64_t f = 0; f < filters; f++)
            rgs_daxpy(log_power(outputs[i * filters + f], floor, log_unit),
                      mfcc->cosines + f * coefficients, row, coefficients);
        if (mfcc->log_energy)
            row[0] = log_power(energies[i], floor, log_unit);
    }
    return ROGSURE_OK;
}
