/* Writes audio.csv, magnetic.csv and truth.csv into the current folder, for quickstart.sh. */
#include <stdio.h>
#include <stdlib.h>

#include "sensors.h"

enum { SAMPLES = 200 };

static void write_table(const char *path, const double *values, int columns)
{
    FILE *stream = fopen(path, "w");
    for (int i = 0; stream && i < SAMPLES * columns; i++)
        (void)fprintf(stream, "%.6g%c", values[i], (i + 1) % columns ? ',' : '\n');
    if (!stream || ferror(stream) || fclose(stream) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    static double audio[SAMPLES * AUDIO_FEATURES], magnetic[SAMPLES * MAGNETIC_FEATURES];
    int32_t kinds[SAMPLES];
    simulate(SAMPLES, 1, kinds, audio, magnetic);
    double truth[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        truth[i] = kinds[i];
    write_table("audio.csv", audio, AUDIO_FEATURES);
    write_table("magnetic.csv", magnetic, MAGNETIC_FEATURES);
    write_table("truth.csv", truth, 1);
    return 0;
}
