/* Writes simulated passes into the current folder, in random order: 000.wav and 000.csv, 001.wav
 * and so on, with the vehicle of each in labels.npy.
 *
 *     simulate PERCENT SEED
 *
 * 100 percent gives each vehicle as many passes as it has in the paper, 546 in all. */
#include <errno.h>
#include <string.h>

#include <sndfile.h>

#include "chance.h"
#include "program.h"
#include "road.h"

enum { MOST_PASSES = 546 };
static const int passes_of[VEHICLES] = {79, 69, 81, 74, 91, 70, 82};

static FILE *create(const char *path)
{
    FILE *stream = fopen(path, "wb");
    if (!stream)
        fail(path, strerror(errno));
    return stream;
}

static void finish(const char *path, FILE *stream)
{
    if (ferror(stream) || fclose(stream) != 0)
        fail(path, "cannot be written");
}

static void write_labels(const char *path, const int32_t *labels, int count)
{
    FILE *stream = create(path);
    /* The header's length, 118, pads it to 128 bytes. */
    (void)fprintf(stream, "\x93NUMPY\1%c%c%c", 0, 118, 0);
    (void)fprintf(stream, "{'descr': '<i4', 'fortran_order': False, 'shape': (%3d,), }%58s\n",
                  count, "");
    (void)fwrite(labels, sizeof *labels, (size_t)count, stream);
    finish(path, stream);
}

static void write_log(const char *path, const vehicle *car, const pass *drive, uint64_t *seed)
{
    double readings[LOG_LENGTH][3];
    log_field(car, drive, readings);
    disturb_log(seed, readings);
    FILE *stream = create(path);
    (void)fputs("x,y,z\n", stream);
    for (int i = 0; i < LOG_LENGTH; i++)
        (void)fprintf(stream, "%.3f,%.3f,%.3f\n", readings[i][0], readings[i][1], readings[i][2]);
    finish(path, stream);
}

static void write_sound(const char *path, const vehicle *car, const pass *drive, uint64_t *seed)
{
    static float source[SOURCE_LENGTH], heard[AUDIO_LENGTH];
    emit(car, drive, seed, source);
    propagate(drive, source, heard);
    disturb_sound(seed, heard);
    for (int i = 0; i < AUDIO_LENGTH; i++)
        heard[i] /= (float)FULL_SCALE;

    SF_INFO format = {
        .samplerate = AUDIO_RATE, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &format);
    if (!file)
        fail(path, sf_strerror(NULL));
    sf_command(file, SFC_SET_CLIPPING, NULL, SF_TRUE);
    if (sf_write_float(file, heard, AUDIO_LENGTH) != AUDIO_LENGTH || sf_close(file) != 0)
        fail(path, "cannot be written");
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("usage", "simulate PERCENT SEED");
    const int percent = whole_number(argv[1], 2, 100);
    uint64_t seed = (uint64_t)whole_number(argv[2], 0, INT32_MAX);

    int32_t labels[MOST_PASSES], count = 0;
    for (int32_t kind = 0; kind < VEHICLES; kind++)
        for (int i = 0; i < passes_of[kind] * percent / 100; i++)
            labels[count++] = kind;
    shuffle(&seed, labels, count);
    write_labels("labels.npy", labels, count);

    for (int i = 0; i < count; i++) {
        const vehicle *car = &fleet[labels[i]];
        const pass drive = draw_pass(car, &seed);
        char path[16];
        (void)snprintf(path, sizeof path, "%03d.csv", i);
        write_log(path, car, &drive, &seed);
        (void)snprintf(path, sizeof path, "%03d.wav", i);
        write_sound(path, car, &drive, &seed);
    }
    return 0;
}
