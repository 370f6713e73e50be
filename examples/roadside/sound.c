/* What a microphone hears while a vehicle passes: one moving point source in the open. */
#include "chance.h"
#include "road.h"

enum {
    CYCLE = 2048,   /* points in the table of one engine cycle, which is two turns */
    HARMONICS = 96, /* of that cycle */
    STRIDE = 64     /* samples between exact solutions for the path: a third of a millisecond */
};
_Static_assert(AUDIO_LENGTH % STRIDE == 0, "the strides must fill the recording");

#define IMBALANCE 0.15      /* of the cylinders, which sounds between the harmonics of firing */
#define TREAD_LEVEL (-12.0) /* the tread's tone, against the rest of the tyre noise */
#define HISS_LEVEL 40.0
#define WIND_HZ 100.0
#define BURST_CHANCE 0.15
#define BURST_LEVEL 100.0

static double pascals(double level)
{
    return 20e-6 * pow(10, level / 20);
}

static double interpolate(const float *values, double position)
{
    const int whole = (int)position;
    return values[whole] + (position - whole) * (values[whole + 1] - values[whole]);
}

/* Firing pulses, whose harmonics fall by 6 dB an octave above the exhaust's corner. The table has
 * unit power, and repeats its first point at the end. */
static void tabulate_cycle(const vehicle *car, double revs, uint64_t *seed, float table[CYCLE + 1])
{
    double sum[CYCLE + 1] = {0}, power = 0;
    for (int h = 1; h <= HARMONICS; h++) {
        const double size =
            (h % car->cylinders ? IMBALANCE : 1) / hypot(1, h * revs / 2 / car->exhaust_hz);
        const double phase = M_PI * uniform(seed), step = 2 * M_PI * h / CYCLE;
        /* sin(a + d) = 2 cos(d) sin(a) - sin(a - d) */
        const double twice_cosine = 2 * cos(step);
        double before = sin(phase - step), now = sin(phase);
        for (int i = 0; i <= CYCLE; i++) {
            sum[i] += size * now;
            const double next = twice_cosine * now - before;
            before = now;
            now = next;
        }
        power += size * size / 2;
    }
    for (int i = 0; i <= CYCLE; i++)
        table[i] = (float)(sum[i] / sqrt(power));
}

/* White noise through a two-pole band-pass filter of quality q, scaled to `level`. */
static void add_band(double level, double hz, double q, uint64_t *seed, float *source)
{
    const double angle = 2 * M_PI * hz / SOURCE_RATE, alpha = sin(angle) / (2 * q);
    const double feed = alpha / (1 + alpha); /* also the share of the power that passes */
    const double a1 = 2 * cos(angle) / (1 + alpha), a2 = 2 * feed - 1;
    const double gain = pascals(level) * sqrt(feed);
    double last = 0, older = 0;
    for (int i = 0; i < SOURCE_LENGTH; i++) {
        const double now = white(seed) + a2 * older + a1 * last;
        source[i] += (float)(gain * (now - older));
        older = last;
        last = now;
    }
}

/* The power of tyre noise grows with the third power of speed, and that of air flow the sixth. */
void emit(const vehicle *car, const pass *drive, uint64_t *seed, float source[SOURCE_LENGTH])
{
    float cycle[CYCLE + 1];
    tabulate_cycle(car, drive->revs, seed, cycle);
    const double faster = log10(drive->speed / 10);
    const double engine = pascals(car->engine_level + 20 * faster + drive->load);
    const double step = drive->revs / 2 / SOURCE_RATE;
    for (int i = 0; i < SOURCE_LENGTH; i++) {
        const double cycles = i * step;
        source[i] = (float)(engine * interpolate(cycle, (cycles - (int)cycles) * CYCLE));
    }
    const double tyres = car->tyre_level + 30 * faster;
    add_band(tyres, car->tyre_hz, 1.2, seed, source);
    add_band(tyres + TREAD_LEVEL, drive->speed / car->tread_pitch, 15, seed, source);
    add_band(car->body_level + 60 * faster, car->body_hz, 1, seed, source);
}

typedef struct path {
    double position; /* in the source */
    double gain;
} path;

/* Sound heard at time t left at the time e with c (t - e) = r(e). That delay is the Doppler shift.
 * The pressure is the source's over r (1 - M), M being the Mach number towards the microphone. */
static path path_to(const pass *drive, int sample)
{
    const double c = SPEED_OF_SOUND, v = drive->speed, d = drive->distance;
    const double t = (sample - AUDIO_LENGTH / 2.0) / AUDIO_RATE - drive->lateness;
    const double gap = c * c - v * v, root = sqrt(c * c * v * v * t * t + gap * d * d);
    const double emitted = (c * c * t - root) / gap;
    return (path){SOURCE_LENGTH / 2.0 + emitted * SOURCE_RATE, c / root};
}

void propagate(const pass *drive, const float source[SOURCE_LENGTH], float heard[AUDIO_LENGTH])
{
    path from = path_to(drive, 0);
    for (int start = 0; start < AUDIO_LENGTH; start += STRIDE) {
        const path to = path_to(drive, start + STRIDE);
        const double step = (to.position - from.position) / STRIDE;
        for (int i = 0; i < STRIDE; i++)
            heard[start + i] = (float)(from.gain * interpolate(source, from.position + i * step));
        from = to;
    }
}

/* The microphone's hiss, wind of 50 to 65 dB, and at times a crackle of 5 to 50 ms. */
void disturb_sound(uint64_t *seed, float heard[AUDIO_LENGTH])
{
    const double hiss = pascals(HISS_LEVEL), memory = exp(-2 * M_PI * WIND_HZ / AUDIO_RATE);
    const double gust = pascals(between(seed, 50, 65)) * sqrt(1 - memory * memory);
    double wind = 0;
    for (int i = 0; i < AUDIO_LENGTH; i++) {
        wind = memory * wind + gust * white(seed);
        heard[i] += (float)(wind + hiss * white(seed));
    }
    if (between(seed, 0, 1) >= BURST_CHANCE)
        return;
    const int length = (int)(between(seed, 0.005, 0.05) * AUDIO_RATE);
    const int start = below(seed, AUDIO_LENGTH - length);
    for (int i = start; i < start + length; i++)
        heard[i] += (float)(pascals(BURST_LEVEL) * white(seed));
}
