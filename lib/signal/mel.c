#include "signal/mel.h"

#include "core/numbers.h"
#include "core/options.h"
#include "linalg/vector.h"

enum { USUAL_FILTERS = 40 };

/* Places the edges on whole bins, and says whether each has a bin of its own. */
static bool place_edges(rgs_mel_bank *bank, double low, double high, int64_t rate, int64_t fft_size)
{
    const double first = log1p(low / 700), last = log1p(high / 700);
    bool distinct = true;
    for (int64_t i = 0; i < bank->filters + 2; i++) {
        const double share = (double)i / (double)(bank->filters + 1);
        const double hertz = 700 * expm1(first + share * (last - first));
        bank->edges[i] = (int64_t)((double)(fft_size + 1) * hertz / (double)rate);
        distinct &= i == 0 || bank->edges[i] > bank->edges[i - 1];
    }
    return distinct;
}

rogsure_status rgs_mel_bank_create(const rogsure_signal_config *config, int64_t rate,
                                   int64_t fft_size, rgs_arena *memory, rgs_mel_bank *bank)
{
    const double nyquist = 0.5 * (double)rate;
    const double low = rgs_option_number(config, RGS_OPT_LOW_FREQUENCY);
    const double high = rgs_option_or(config, RGS_OPT_HIGH_FREQUENCY, nyquist);
    if (low >= high || high > nyquist)
        return RGS_FAIL(ROGSURE_ERROR_OPTION,
                        "low_frequency (%g) must be below high_frequency (%g), and that at most "
                        "half the analysis rate (%g)",
                        low, high, nyquist);
    const int64_t asked = rgs_option_integer(config, RGS_OPT_FILTERS);
    const int64_t coefficients = rgs_option_integer(config, RGS_OPT_COEFFICIENTS);
    bank->high_frequency = high;
    bank->filters = asked > 0 ? asked : RGS_MAX(USUAL_FILTERS, coefficients);
    bank->edges = RGS_ALLOC(memory, int64_t, bank->filters + 2);
    bank->weights = RGS_ALLOC(memory, float, fft_size); /* a bin is in two filters at most */
    RGS_TRY(memory->status);
    while (!place_edges(bank, low, high, rate, fft_size) && asked < 0)
        if (--bank->filters == 0)
            return RGS_FAIL(ROGSURE_ERROR_OPTION,
                            "an FFT of %" PRId64 " points is too coarse for a filter from %g to "
                            "%g Hz: raise the option window",
                            fft_size, low, high);
    float *weight = bank->weights;
    for (const int64_t *edge = bank->edges; edge < bank->edges + bank->filters; edge++)
        for (int64_t bin = edge[0]; bin < edge[2]; bin++)
            *weight++ = bin < edge[1] ? (float)(bin - edge[0]) / (float)(edge[1] - edge[0])
                                      : (float)(edge[2] - bin) / (float)(edge[2] - edge[1]);
    return ROGSURE_OK;
}

void rgs_mel_bank_apply(const rgs_mel_bank *bank, const float *power, double *outputs)
{
    const float *weights = bank->weights;
    for (int64_t f = 0; f < bank->filters; f++) {
        const int64_t width = bank->edges[f + 2] - bank->edges[f];
        outputs[f] = rgs_sdot(weights, power + bank->edges[f], width);
        weights += width;
    }
}
